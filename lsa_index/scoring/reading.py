"""An essay's sentences, and which of them count."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise

from lsa_index.scoring.lexicon import Lexicon, is_term
from lsa_index.text.segments import split_sentences

RESTATING = 0.7  # of a question's sentence: one with this much of it and nothing else restates it
ON_TOPIC = 1 / 3  # of a sentence's terms must be the topic's
REPEAT = 0.7  # of a sentence's word pairs, said before, make it a repeat
DEPTH = 3  # a term counts again in a second and a third sentence, where the class's essays do so


@dataclass(frozen=True)
class Sentence:
    paragraph: int
    text: str
    tokens: list[str]
    terms: list[str]
    fresh: bool  # not a repeat of what the essay has said


class Reader:
    def __init__(self, lexicon: Lexicon, question: str, key_points: Sequence[str]) -> None:
        self.lexicon = lexicon
        asked = [lexicon.tokens(s) for s in split_sentences(question, lexicon.language.code)]
        self._asked_runs = [f" {' '.join(tokens)} " for tokens in asked if len(tokens) > 2]
        self._asked_sets = [
            terms for tokens in asked if len(terms := set(filter(is_term, tokens))) > 1
        ]
        self.asked = frozenset(token for tokens in asked for token in tokens if is_term(token))
        self.asked_features = self.asked | {pair for tokens in asked for pair in pairs(tokens)}
        # A yes-or-no question is answered in its own words, and then only a verbatim copy goes.
        self._echo_answers = any(self._is_echo(lexicon.terms(point)) for point in key_points)

    def _is_echo(self, tokens: list[str]) -> bool:
        terms = set(filter(is_term, tokens))
        return terms <= self.asked and any(
            len(terms & s) >= RESTATING * len(s) for s in self._asked_sets
        )

    def _without_question(self, tokens: list[str]) -> list[str]:
        text = f" {' '.join(tokens)} "
        for run in self._asked_runs:
            while run in text:
                text = text.replace(run, " ")
        tokens = text.split()
        return [] if not self._echo_answers and self._is_echo(tokens) else tokens

    def sentences(self, paragraphs: Sequence[str]) -> list[Sentence]:
        """Without those that restate the question or only say again what has been said."""
        found = []
        seen_terms: set[str] = set()
        seen: set[object] = set()
        for number, paragraph in enumerate(paragraphs, 1):
            for text in split_sentences(paragraph, self.lexicon.language.code):
                tokens = self._without_question(self.lexicon.tokens(text))
                terms = list(filter(is_term, tokens))
                runs = set(pairwise(tokens))
                fresh = frozenset(terms) not in seen and len(runs & seen) < REPEAT * max(
                    len(runs), 1
                )
                if tokens and (fresh or not seen_terms.issuperset(terms)):
                    found.append(Sentence(number, text, tokens, terms, fresh))
                seen_terms.update(terms)
                seen.update(runs, [frozenset(terms)])
        return found


def on_topic(sentences: list[Sentence], topic: Set[str], key_terms: Set[str]) -> list[Sentence]:
    def counts(terms: set[str]) -> bool:
        return len(terms & topic) >= ON_TOPIC * len(terms) or len(terms & key_terms) >= min(
            2, len(key_terms) or 2
        )

    return [sentence for sentence in sentences if counts(set(sentence.terms))]


def pairs(tokens: Sequence[str]) -> Iterator[str]:
    """Adjacent words, stop words included, as "not connected" and "by reference" need them."""
    return (f"{one} {other}" for one, other in pairwise(tokens) if is_term(one) or is_term(other))


def features(sentences: Sequence[Sentence]) -> list[str]:
    """What an essay has, each once: terms, terms it returns to ("mass#2"), and word pairs."""
    found = {feature for s in sentences for feature in (*s.terms, *pairs(s.tokens))}
    uses = Counter(term for s in sentences if s.fresh for term in set(s.terms))
    found.update(
        f"{term}#{n}" for term, count in uses.items() for n in range(2, min(count, DEPTH) + 1)
    )
    return sorted(found)
