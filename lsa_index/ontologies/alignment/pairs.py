"""Pairs of entities that may be the same, and the choice of one partner for each entity."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from lsa_index.lsa.measures.ranking import DIGITS
from lsa_index.ontologies.alignment.lexical import NameLikeness


class Priority(IntEnum):
    """Pairs are chosen in this order, and then by their scores."""

    ACCEPTED = 0  # by a person
    DECLARED = 1  # by one of the files
    NAMESAKE = 2  # the labels are equal
    SIMILAR = 3
    REJECTED = 4  # by a person, so it is never chosen


class DeclaredLink(NamedTuple):
    """A link that the files declare: the field on each side, and the id in it."""

    subject_field: str
    object_field: str
    text: str
    trust: float


@dataclass(slots=True, eq=False)
class Pair:
    one: int  # its place in the source
    other: int  # its place in the target
    names: NameLikeness = field(default_factory=lambda: NameLikeness(0))
    meaning: float = 0.0  # the likeness of the labels, by an encoder
    neighbours: float = 0.0  # how well the neighbours agree, or a property's domain and range
    link: DeclaredLink | None = None
    priority: Priority = Priority.SIMILAR
    score: float = 0.0

    @property
    def likeness(self) -> float:
        return max(self.names.value, self.meaning)

    @property
    def is_decided(self) -> bool:
        return self.priority in (Priority.ACCEPTED, Priority.REJECTED)

    def passes(self, floor: float) -> bool:
        if self.is_decided:
            return self.priority is Priority.ACCEPTED
        return round(self.score, DIGITS) >= floor

    def order(self) -> tuple[int, float]:
        return self.priority, -round(self.score, DIGITS)


def one_to_one(pairs: Iterable[Pair], floor: float) -> list[Pair]:
    """Chooses pairs greedily, best first."""
    chosen, ours, theirs = [], set[int](), set[int]()
    for pair in sorted((pair for pair in pairs if pair.passes(floor)), key=Pair.order):
        if (pair.one not in ours and pair.other not in theirs) or pair.is_decided:
            chosen.append(pair)
            ours.add(pair.one)
            theirs.add(pair.other)
    return chosen
