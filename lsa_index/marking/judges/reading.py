"""Reads the answers to one question: which sentences count, and what they name."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise

from lsa_index.core.records import Record
from lsa_index.language.analysis import AnalysedText, Sentence, Span, sentences_of
from lsa_index.language.apparatus import apparatus
from lsa_index.language.concepts.catalogue import Catalogue
from lsa_index.language.concepts.renaming import QuestionConcepts, Renamer
from lsa_index.language.lexicon import Lexicon
from lsa_index.language.segments import split_sentences
from lsa_index.language.tokens import PUNCTUATION, STOP, is_term, is_value, pairs
from lsa_index.language.words import Language
from lsa_index.lsa.space.counts import document_frequency
from lsa_index.lsa.space.texts import Texts
from lsa_index.marking.judges.shuffling import ShuffleTest

RESTATING = 0.7  # a sentence with this share of the question, and nothing else, restates it
REPEAT = 0.7  # a sentence is a repeat if this share of its word pairs came earlier
COMMON_WORD = 0.1  # typos are corrected to words that this share of the class uses
COMMON_ESSAYS = 3  # the fewest essays for that
# A text counts as handed out if this share of the class, and this many essays, have it word for
# word, and it has this many words.
HANDED_SHARE, HANDED_ESSAYS, HANDED_WORDS = 0.6, 4, 12
SHUFFLED, HANDED_OUT, QUESTION = "shuffled words", "handed out", "the question"
_NOWHERE = Span(0, 0, 0)


class Echoes:
    """Takes the question's own words out of a sentence."""

    def __init__(self, asked: Sequence[Sequence[str]], points: Iterable[Sequence[str]]) -> None:
        """Both are lists of tokens: for the question's sentences, and for the key points."""
        self._runs = [f" {' '.join(tokens)} " for tokens in asked if len(tokens) > 2]
        self._sets = [terms for tokens in asked if len(terms := set(filter(is_term, tokens))) > 1]
        self.terms = frozenset(token for tokens in asked for token in tokens if is_term(token))
        self.features = self.terms | {pair for tokens in asked for pair in pairs(tokens)}
        # The answer to a yes-or-no question uses its words. Then only an exact copy is removed.
        self._echo_answers = any(map(self._is_echo, points))

    def _is_echo(self, tokens: Sequence[str]) -> bool:
        terms = set(filter(is_term, tokens))
        return terms <= self.terms and any(len(terms & s) >= RESTATING * len(s) for s in self._sets)

    def removed_from(self, tokens: Sequence[str]) -> list[str]:
        text = f" {' '.join(tokens)} "
        for run in self._runs:
            while run in text:
                text = text.replace(run, " ")
        rest = text.split()
        return [] if not self._echo_answers and self._is_echo(rest) else rest


class Repeats:
    """Follows one essay, to tell which sentences say something new."""

    def __init__(self) -> None:
        self._terms: set[str] = set()
        self._seen: set[object] = set()

    def __call__(self, tokens: Sequence[str], terms: Sequence[str]) -> tuple[bool, bool]:
        """Returns the sentence's `fresh` and `adds`, which `Sentence` explains."""
        runs, together = set(pairwise(tokens)), frozenset(terms)
        fresh = together not in self._seen and len(runs & self._seen) < REPEAT * max(len(runs), 1)
        adds = fresh or not self._terms >= together
        self._terms |= together
        self._seen.update(runs, [together])
        return fresh, adds


@dataclass(frozen=True)
class EssayReader(Record):
    question: str
    points: tuple[str, ...]  # the wordings of the teacher's key points
    lexicon: Lexicon
    concepts: QuestionConcepts
    handed_out: tuple[str, ...] = ()  # sentences that the whole class was given

    @classmethod
    def fit(
        cls,
        question: str,
        points: Sequence[str],
        others: Sequence[str],
        sample: Sequence[Sequence[str]],
        catalogue: Catalogue,
        language: Language,
    ) -> tuple["EssayReader", list[AnalysedText]]:
        """`others` are more texts to look for, and `sample` has each essay's paragraphs."""
        texts = [*points, question, *others]
        concepts = catalogue.for_texts([*points, question], others)
        plain = Lexicon(language)
        lettered = {
            word
            for tokens in map(plain.tokens, texts)
            for word, after in pairwise(tokens)
            if is_term(word) and is_value(after) and after.isalpha()
        }
        spellings = _spellings([*texts, *concepts.names], sample, language)
        reader = cls(
            question, tuple(points), Lexicon(language, spellings, frozenset(lettered)), concepts
        )
        read = list(map(reader.analyse, sample))
        if handed_out := reader._handed_out(read):
            reader = replace(reader, handed_out=handed_out)
            read = list(map(reader.analyse, sample))
        return reader, read

    def _handed_out(self, texts: Sequence[AnalysedText]) -> tuple[str, ...]:
        """A right answer that the class has learned by heart is not a handout, unless other text is
        shared too.
        """
        uses = Counter(key for text in texts for key in {tuple(s.tokens) for s in text.sentences})
        enough = max(HANDED_ESSAYS, HANDED_SHARE * len(texts))
        shared = {
            key: sentence
            for text in texts
            for sentence in text.sentences
            if uses[key := tuple(sentence.tokens)] >= enough
        }
        answer = self.echoes.terms.union(*(self.sentence(point).terms for point in self.points))
        other = sum(len(key) for key, s in shared.items() if not answer.issuperset(s.terms))
        return tuple(sorted(s.text for s in shared.values())) if other >= HANDED_WORDS else ()

    @cached_property
    def _mentions(self) -> Renamer:
        return Renamer(self.concepts, self.lexicon)

    @cached_property
    def echoes(self) -> Echoes:
        asked = split_sentences(self.question, self.lexicon.language.code)
        return Echoes(*([self.sentence(t).tokens for t in texts] for texts in (asked, self.points)))

    @cached_property
    def _handed_tokens(self) -> set[tuple[str, ...]]:
        return {tuple(self.sentence(text).tokens) for text in self.handed_out}

    def sentence(self, text: str, span: Span = _NOWHERE) -> Sentence:
        """A text, analysed as one sentence."""
        typed = self.lexicon.tokens(text)
        marked, mentions = self._mentions(typed)
        implied = [t for m in mentions for t in self.concepts.implied.get(m.concept, ())]
        if mentions:
            implied += sorted(set(filter(is_term, typed)).difference(marked))
        tokens = [token for token in marked if token not in PUNCTUATION]
        terms = [token for token in tokens if token[0] != STOP]
        return Sentence(span, text, tokens, terms, marked, mentions, implied)

    @cached_property
    def _is_shuffled(self) -> ShuffleTest:
        return ShuffleTest((self.sentence(t).tokens for t in self.points), self.lexicon.language)

    def analyse(self, paragraphs: Sequence[str]) -> AnalysedText:
        language = self.lexicon.language
        not_answer, repeats = apparatus(paragraphs, language), Repeats()
        sentences: dict[tuple[str, ...], Sentence] = {}  # a sentence that is repeated counts once
        set_aside = []
        located = sentences_of(paragraphs, language.code)
        for number, group in groupby(located, lambda pair: pair[0].paragraph):
            read = [self.sentence(text, span) for span, text in group]
            why = not_answer.get(number, "")
            if not why and self._is_shuffled([token for s in read for token in s.marked]):
                why = SHUFFLED
            for s in read:
                handed = self.handed_out and tuple(s.tokens) in self._handed_tokens
                tokens = self.echoes.removed_from(s.tokens)
                if reason := why or (HANDED_OUT if handed else "" if tokens else QUESTION):
                    set_aside.append((s.span, reason))
                    continue
                terms = s.terms if len(tokens) == len(s.tokens) else list(filter(is_term, tokens))
                fresh, adds = repeats(tokens, terms)
                new = s._replace(tokens=tokens, terms=terms, fresh=fresh, adds=adds)
                sentences.setdefault(tuple(tokens), new)
        return AnalysedText(paragraphs, list(sentences.values()), set_aside)


def _spellings(
    texts: Sequence[str], sample: Sequence[Sequence[str]], language: Language
) -> tuple[str, ...]:
    counts = Texts([" ".join(essay) for essay in sample], language).words
    used = dict(zip(counts.features, document_frequency(counts.matrix).tolist(), strict=True))
    common = [
        word for word, n in used.items() if n >= max(COMMON_ESSAYS, COMMON_WORD * len(sample))
    ]
    common.sort(key=lambda word: (-used[word], word))
    # A misspelling is still wrong if the whole class shares it.
    known = filter(language.in_dictionary, common)
    return tuple(dict.fromkeys([*language.content_words(" ".join(texts)), *known]))
