"""A sentence's clauses, and what each of their negations denies."""

import re
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from itertools import groupby, islice, takewhile

from lsa_index.scoring.lexicon import STOP, Lexicon, is_term

REACH = 3  # terms after a negation that it may be about; more take in the next thing said
_CLAUSE_END = re.compile(r"[,;:()]\s|\s[(–—-]|\n|(?<=^no),", re.I)
_NOT_DENYING = re.compile(
    r"\b(not (only|just)|(whether )?or not|no matter|no doubt|nothing but|non solo|nicht nur)\b",
    re.I,
)
_AND = frozenset(STOP + word for word in ("and", "e", "und"))


@dataclass(frozen=True)
class Claim:
    terms: frozenset[str]
    denied: tuple[frozenset[str], ...]  # for each negation, the terms within its reach

    def negations(self, about: Set[str]) -> int:
        """One with nothing after it, as in "they do not", may be about anything."""
        return sum(not reach or not reach.isdisjoint(about) for reach in self.denied)


def claims(text: str, lexicon: Lexicon) -> Iterator[Claim]:
    def terms_of(tokens: Iterable[str]) -> Iterator[str]:
        return (token for token in tokens if is_term(token) and token not in lexicon.negations)

    for clause in _CLAUSE_END.split(_NOT_DENYING.sub(" ", text)):
        for is_break, group in groupby(lexicon.tokens(clause), lexicon.clause_words.__contains__):
            run = list(group)
            reaches = (
                frozenset(islice(terms_of(takewhile(lambda t: t not in _AND, run[n:])), REACH))
                for n, token in enumerate(run)
                if token in lexicon.negations and token != STOP + "nor"  # "neither" has denied
            )
            if not is_break:
                yield Claim(frozenset(terms_of(run)), tuple(reaches))
