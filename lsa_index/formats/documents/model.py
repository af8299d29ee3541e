"""What was read from one file, and what was not."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

HIDDEN_TEXT, OCR, GARBLED = "hidden-text", "ocr", "garbled-text"


class Cell(NamedTuple):
    """A place in a table. Of tables inside tables, only the outermost counts."""

    table: int  # the count of the items before it
    row: int
    column: int


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    number: str = ""  # the list number that the word processor shows before it
    heading: bool = False
    cell: Cell | None = None


@dataclass(frozen=True)
class Document:
    paragraphs: tuple[str, ...]
    unread: tuple[str, ...] = ()  # a message for each part that may hold work and was not read
    flags: tuple[str, ...] = ()
    # By a paragraph's place: the number that the program draws before it, such as "2." or "b)".
    numbers: Mapping[int, str] = field(default_factory=dict)
    headings: frozenset[int] = frozenset()  # the places of the paragraphs that are headings
    cells: Mapping[int, Cell] = field(default_factory=dict)  # by a paragraph's place
