"""Version 1's tokens and negations."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from itertools import groupby, islice, takewhile
from typing import NamedTuple

from lsa_index.language.analysis import Sentence
from lsa_index.language.spelling import Speller
from lsa_index.language.tokens import STOP, is_term
from lsa_index.language.words import LONGEST_WORD, MEMO_WORDS, Language, words

_NEGATIONS = {
    "en": """not no never none nothing neither nor cannot nobody nowhere without hardly untrue
        false incorrect wrong fail fails failed lack lacks unable impossible myth""",
    "it": "non mai nessun nessuno nessuna niente nulla né neanche nemmeno senza falso impossibile",
    "de": """nicht nie niemals kein keine keinem keinen keiner keines nichts weder ohne falsch
        keineswegs unmöglich""",
}
_CLAUSE_WORDS = {
    "en": "but whereas while because although though however so if when unless which instead",
    "it": "ma mentre perché però sebbene quindi se quando bensì invece",
    "de": "aber sondern während weil obwohl jedoch wenn falls denn",
}
_NEGATIVE_PREFIX = re.compile(r"(?:un|non|dis(?=conn|agr|sim))(\w{5,})")
_CLAUSE_END = re.compile(r"[,;:()]\s|\s[(–—-]|\n|(?<=^no),", re.I)
_NOT_DENYING = re.compile(
    r"\b(not (only|just)|(whether )?or not|no matter|no doubt|nothing but|non solo|nicht nur)\b",
    re.I,
)
_NOT_ASSERTED = re.compile(
    r"^(if|unless|se|wenn)\b|\b(this|that|which) is (wrong|false|not true)\W*$", re.I
)
_AND = frozenset(STOP + word for word in ("and", "e", "und"))
LONGEST_NAME, REACH = 5, 3
ADDED, DROPPED = (0.75, 0.5), (0.9, 0.8)  # the overlaps for an added and a dropped negation


class Clause(NamedTuple):
    terms: frozenset[str]
    denied: tuple[frozenset[str], ...]  # for each negation, the terms that it applies to

    def negations(self, about: Set[str]) -> int:
        return sum(not reach or not reach.isdisjoint(about) for reach in self.denied)

    def fit(self, other: "Clause") -> tuple[float, float]:
        shared = len(self.terms & other.terms)
        return shared / len(self.terms), shared / len(other.terms)

    def is_opposed_by(self, other: "Clause") -> bool:
        ours, theirs = len(self.denied), other.negations(about=self.terms)
        return ours % 2 != theirs % 2 or (theirs > ours == 0 and other.terms == self.terms)


class Wording:
    def __init__(
        self, language: Language, spellings: Sequence[str], synonyms: Mapping[str, str]
    ) -> None:
        self._language, self._synonyms = language, synonyms
        self._speller = Speller(language, spellings)
        self._negations, self._clause_words = (
            {STOP + w if w in language.stop_words else language.stem(w) for w in listed.split()}
            for listed in (_NEGATIONS.get(language.code, ""), _CLAUSE_WORDS.get(language.code, ""))
        )
        self._openers = {name.split()[0] for name in synonyms}
        self._read: Callable[[str], list[str]] = lru_cache(MEMO_WORDS)(self._chunk_tokens)

    def _chunk_tokens(self, chunk: str) -> list[str]:
        language, known, tokens = self._language, self._speller.stems, []
        for word in words(chunk):
            rest = _NEGATIVE_PREFIX.fullmatch(word) if language.code == "en" else None
            if word in language.stop_words or len(word) > LONGEST_WORD:
                tokens.append(STOP + word)
            elif language.stem(word) in known:
                tokens.append(language.stem(word))
            elif rest and language.stem(rest[1]) in known:
                tokens += [STOP + "not", language.stem(rest[1])]
            else:
                tokens.append(language.stem(self._speller.corrected(word)))
        return tokens

    def tokens(self, text: str) -> list[str]:
        tokens = [token for chunk in text.split() for token in self._read(chunk)]
        renamed, place = [], 0
        while place < len(tokens):
            sizes = range(LONGEST_NAME, 0, -1) if tokens[place] in self._openers else ()
            names = ((size, " ".join(tokens[place : place + size])) for size in sizes)
            size, name = next((pair for pair in names if pair[1] in self._synonyms), (1, ""))
            renamed += self._synonyms[name].split() if name else [tokens[place]]
            place += size
        return renamed

    def terms(self, text: str) -> list[str]:
        return list(filter(is_term, self.tokens(text)))

    def has_negation(self, sentence: Sentence) -> bool:
        return not self._negations.isdisjoint(sentence.tokens)

    def clauses(self, text: str) -> Iterator[Clause]:
        def terms_of(tokens: Iterable[str]) -> Iterator[str]:
            return (token for token in tokens if is_term(token) and token not in self._negations)

        for part in _CLAUSE_END.split(_NOT_DENYING.sub(" ", text)):
            for is_break, group in groupby(self.tokens(part), self._clause_words.__contains__):
                run = list(group)
                reaches = (
                    frozenset(islice(terms_of(takewhile(lambda t: t not in _AND, run[n:])), REACH))
                    for n, token in enumerate(run)
                    if token in self._negations and token != STOP + "nor"
                )
                if not is_break:
                    yield Clause(frozenset(terms_of(run)), tuple(reaches))

    def denials(self, points: Sequence[str], sentences: Sequence[Sentence]) -> dict[int, Sentence]:
        """The places of the contradicted points, each with the sentence that contradicts it."""
        keys = [[clause for clause in self.clauses(text) if clause.terms] for text in points]
        every = [key for own in keys for key in own]
        said = [
            (clause, s)
            for s in sentences
            if any(len(k.terms.intersection(s.terms)) >= ADDED[0] * len(k.terms) for k in every)
            for clause in self.clauses(s.text)
        ]
        denied = {}
        for place, key in ((place, key) for place, own in enumerate(keys) for key in own):
            fits = [(key.fit(c), c, s) for c, s in said if not key.terms.isdisjoint(c.terms)]
            agreeing = max((fit[0] for fit, c, _ in fits if not key.is_opposed_by(c)), default=0)
            for fit, clause, sentence in fits:
                needed = ADDED if len(clause.denied) > len(key.denied) else DROPPED
                enough = fit[0] >= needed[0] and fit[1] >= (needed[1] if len(key.terms) > 1 else 1)
                opposed = all(k.is_opposed_by(clause) for k in every if k.fit(clause) >= fit)
                claimed = _NOT_ASSERTED.search(points[place]) or not _NOT_ASSERTED.search(
                    sentence.text
                )
                if fit[0] > agreeing and enough and opposed and claimed:
                    denied[place] = sentence
        return denied
