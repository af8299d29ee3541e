"""What was read from one file, and what was not."""

from collections.abc import Mapping
from dataclasses import dataclass, field

HIDDEN_TEXT, OCR, GARBLED = "hidden-text", "ocr", "garbled-text"


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    number: str = ""  # the list number that the word processor shows before it
    heading: bool = False


@dataclass(frozen=True)
class Document:
    paragraphs: tuple[str, ...]
    unread: tuple[str, ...] = ()  # a message for each part that may hold work and was not read
    flags: tuple[str, ...] = ()
    # By a paragraph's place: the number that the program draws before it, such as "2." or "b)".
    numbers: Mapping[int, str] = field(default_factory=dict)
    headings: frozenset[int] = frozenset()  # the places of the paragraphs that are headings
