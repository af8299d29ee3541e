"""A rubric: what a good answer should have, and what each part is worth."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from lsa_index.core.errors import InputError, listing, repeated
from lsa_index.core.records import Record

MOST_POINTS = 500
MOST_WEIGHT = 1_000_000


class Kind(StrEnum):
    CONTENT = "content"  # a claim that the essay should make
    MISCONCEPTION = "misconception"  # a claim that it should not make
    BY_HAND = "by hand"  # only a person can mark it
    RELATION = "relation"  # from the ontology


@dataclass(frozen=True)
class Level:
    name: str
    mark: float
    description: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.mark:g})" if self.name else f"{self.mark:g}"


@dataclass(frozen=True)
class KeyPoint:
    point_id: str
    text: str
    weight: float = 1.0
    kind: Kind = Kind.CONTENT
    wordings: tuple[str, ...] = ()  # what a judge looks for, if not `text`; any one is enough
    levels: tuple[Level, ...] = ()  # the best first
    relation: tuple[str, ...] = ()  # the labels of a relation's subject, predicate and object

    @property
    def earns_marks(self) -> bool:
        return self.kind in (Kind.CONTENT, Kind.BY_HAND)

    @property
    def looked_for(self) -> tuple[str, ...]:
        if self.kind is Kind.BY_HAND:
            return ()
        return self.wordings or (self.text,)


@dataclass(frozen=True)
class Criterion:
    """One key point, or a list such as "any two of". Its points earn `weight` at most."""

    points: tuple[KeyPoint, ...]
    weight: float
    title: str = ""
    source: str = ""  # its line or row in the teacher's file


@dataclass(frozen=True)
class LeftOut:
    source: str
    text: str
    reason: str


@dataclass(frozen=True)
class Rubric(Record):
    criteria: tuple[Criterion, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    remarks: tuple[str, ...] = ()  # choices made in reading it, which the teacher should check

    def __post_init__(self) -> None:
        if len(self.points) > MOST_POINTS:
            raise InputError(f"a rubric may have {MOST_POINTS} key points at most; shorten it")
        if heavy := [point.point_id for point in self.points if point.weight > MOST_WEIGHT]:
            raise InputError(f"point {listing(heavy)} weighs over {MOST_WEIGHT:,}; correct it")
        if twice := repeated(point.point_id.casefold() for point in self.points):
            raise InputError(f"two key points have the id {listing(twice)}; give each its own")

    @cached_property
    def points(self) -> tuple[KeyPoint, ...]:
        return tuple(point for criterion in self.criteria for point in criterion.points)

    @property
    def total(self) -> float:
        """The marks that an essay can earn. Relations have none."""
        return sum(c.weight for c in self.criteria if c.points[0].kind is not Kind.RELATION)

    def __str__(self) -> str:
        """What a good answer says."""
        return "\n".join(t for p in self.points if p.kind is Kind.CONTENT for t in p.looked_for)
