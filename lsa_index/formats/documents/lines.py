"""Boxes and lines of text on a page, in points from its lower left corner."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    def holds_middle_of(self, other: "Box") -> bool:
        return (
            self.left <= (other.left + other.right) / 2 <= self.right
            and self.bottom <= (other.bottom + other.top) / 2 <= self.top
        )

    def within(self, other: "Box") -> "Box":
        """The part of this box that lies in the other. It has no area if there is none."""
        return Box(
            left=max(self.left, other.left),
            bottom=max(self.bottom, other.bottom),
            right=min(self.right, other.right),
            top=min(self.top, other.top),
        )

    def widened(self, margin: float) -> "Box":
        return Box(self.left - margin, self.bottom - margin, self.right + margin, self.top + margin)


def around(boxes: Iterable[Box]) -> Box:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return Box(min(lefts), min(bottoms), max(rights), max(tops))


@dataclass(frozen=True, eq=False)
class Line:
    text: str
    left: float
    right: float
    y: float  # upwards
    height: float
    whole: bool = False  # a paragraph of its own: a form's field, or one that OCR read
    marks: tuple[str, ...] = ()  # the footnote marks that were taken out of the text
