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

        def share(size: float) -> float:
            return round(right / size, 4) if size else 0.0

        return cls(
            found=len(ours),
            expected=len(theirs),
            right=right,
            precision=share(len(ours)),
            recall=share(len(theirs)),
            f1=share((len(ours) + len(theirs)) / 2),
        )
