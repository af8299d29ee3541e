"""Finds a key point that an essay states with the opposite polarity."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lsa_index.scoring.lexicon import STOP, Lexicon, is_term
from lsa_index.scoring.reading import Sentence

SAME_CLAIM = 0.75  # of a key clause's terms; lower takes a different claim for its denial
SAME_AFFIRMED = 0.9  # for a dropped negation, as "lacks" and "unlike" deny without one
OWN_TERMS = 0.5  # of the essay's clause must be the key clause's
_CLAUSE_END = re.compile(r"[,;:()]\s|\s[(–—-]|\n")
_NOT_DENYING = re.compile(
    r"\b(not (only|just)|(whether )?or not|no matter|no doubt|non solo|nicht nur)\b|^no,", re.I
)


@dataclass(frozen=True)
class Claim:
    terms: frozenset[str]
    negations: int

    @property
    def denies(self) -> bool:
        return self.negations % 2 == 1


class Contradictions:
    def __init__(self, points: Sequence[str], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._negations, self._breaks = lexicon.negations, lexicon.clause_words
        self._points = [list(self._claims(text)) for text in points]
        self._all = [claim for claims in self._points for claim in claims]

    def _claims(self, text: str) -> Iterator[Claim]:
        for clause in _CLAUSE_END.split(_NOT_DENYING.sub(" ", text)):
            run: list[str] = []
            for token in [*self._lexicon.tokens(clause), None]:
                if token is not None and token not in self._breaks:
                    run.append(token)
                    continue
                terms = frozenset(t for t in run if is_term(t) and t not in self._negations)
                if terms:  # "neither ... nor" is one denial
                    yield Claim(terms, sum(t in self._negations and t != STOP + "nor" for t in run))
                run = []

    def _may_bear(self, sentence: Sentence) -> bool:
        """Most sentences have too few of any key clause's terms to be worth taking apart."""
        terms = set(sentence.terms)
        return any(len(key.terms & terms) >= SAME_CLAIM * len(key.terms) for key in self._all)

    def find(self, sentences: Sequence[Sentence]) -> dict[int, Sentence]:
        """The places of the contradicted points, each with the sentence that contradicts it."""
        said = [(c, s) for s in sentences if self._may_bear(s) for c in self._claims(s.text)]
        found = {}
        for place, claims in enumerate(self._points):
            for key in claims:
                fits = [
                    (_fit(key, claim), claim, s)
                    for claim, s in said
                    if not key.terms.isdisjoint(claim.terms)
                ]
                agreeing = max(
                    (fit for fit, claim, _ in fits if not _opposed(key, claim)), default=(0, 0)
                )
                for fit, claim, sentence in fits:
                    if self._contradicts(key, claim, fit) and fit[0] > agreeing[0]:
                        found[place] = sentence
        return found

    def _contradicts(self, key: Claim, claim: Claim, fit: tuple[float, float]) -> bool:
        needed = SAME_CLAIM if claim.negations > key.negations else SAME_AFFIRMED
        enough = fit[0] >= needed and fit[1] >= OWN_TERMS and (len(key.terms) > 1 or fit[1] == 1)
        # A reference may state both sides, as in "UDP has no flags; TCP has flags".
        return (
            enough
            and _opposed(key, claim)
            and not any(
                not _opposed(other, claim) and _fit(other, claim) >= fit for other in self._all
            )
        )


def _opposed(key: Claim, claim: Claim) -> bool:
    return key.denies != claim.denies or (
        claim.negations > key.negations == 0 and claim.terms == key.terms
    )


def _fit(key: Claim, claim: Claim) -> tuple[float, float]:
    shared = len(key.terms & claim.terms)
    return shared / len(key.terms), shared / len(claim.terms)
