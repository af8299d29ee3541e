"""A mapping's precision, recall and F1 against a reference."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class MappingQuality:
    found: int
    expected: int
    right: int
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(
        cls, proposed: Iterable[tuple[str, str]], expected: Iterable[tuple[str, str]]
    ) -> "MappingQuality":
        """An equivalence is the same in either direction."""
        ours, theirs = set(map(frozenset, proposed)), set(map(frozenset, expected))
        right = len(ours & theirs)
        shares = (
            right / (size or 1) for size in (len(ours), len(theirs), (len(ours) + len(theirs)) / 2)
        )
        return cls(len(ours), len(theirs), right, *(round(share, 4) for share in shares))
