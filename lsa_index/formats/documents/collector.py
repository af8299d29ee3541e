"""What the reader of a format collects, before its pictures are looked at."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from lsa_index.core import limits
from lsa_index.core.errors import InputError
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.documents.model import HIDDEN_TEXT, Cell, Paragraph
from lsa_index.language.segments import split_paragraphs

PAGE_AREA = 595 * 842  # A4, in square points
TYPE_IT_IN = "ask for its content in the document itself, or mark by hand"
_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")


@dataclass(frozen=True, slots=True)
class Picture:
    load: Callable[[], bytes]  # empty if the file does not hold the picture
    share: float | None  # of a page's area, if the file says how large it is shown


def page_share(width: float | None, height: float | None) -> float | None:
    """The share of a page that a picture covers, if its size in points is known."""
    return width * height / PAGE_AREA if width and height else None


@dataclass
class Collector:
    """The content of one file. Files inside it share it, so the limits apply to them together."""

    name: str
    options: ReadOptions
    read_inner: Callable[[bytes, str, "Collector"], None]
    items: list[Paragraph | Picture] = field(default_factory=list)
    tables: list[list[list[str]]] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    flags: set[str] = field(default_factory=set)
    _characters: int = 0
    _bytes: int = 0
    _tags: int = 0
    _depth: int = 0
    _number: str = ""
    _last_hidden: str = ""
    _cell: Cell | None = None
    _table_depth: int = 0

    def add(self, text: str, number: str = "", heading: bool = False) -> None:
        """A number that is alone on its line is given to the next paragraph."""
        self._number = number or self._number
        if not text:
            return
        for paragraph in split_paragraphs(text):
            self._characters += len(paragraph)
            self.items.append(Paragraph(paragraph, self._number, heading, self._cell))
            self._number = ""
            if self._characters > limits.ESSAY_CHARACTERS:
                raise InputError(
                    f"{self.name}: longer than the limit of {limits.ESSAY_CHARACTERS:,} "
                    "characters; split it up"
                )

    def start_table(self) -> None:
        self._table_depth += 1
        if self._table_depth == 1:
            self._cell = Cell(len(self.items), row=0, column=0)

    def end_table(self) -> None:
        self._table_depth -= 1
        if not self._table_depth:
            self._cell = None

    def end_cell(self, columns: int = 1) -> None:
        if self._cell and self._table_depth == 1:
            self._cell = self._cell._replace(column=self._cell.column + columns)

    def end_row(self) -> None:
        if self._cell and self._table_depth == 1:
            self._cell = self._cell._replace(row=self._cell.row + 1, column=0)

    def texts(self, start: int = 0) -> list[str]:
        return [item.text for item in self.items[start:] if isinstance(item, Paragraph)]

    def hide(self, text: str) -> None:
        """Programs hide stray marks of their own, so only two letters in a row raise the flag."""
        if _TWO_LETTERS.search(self._last_hidden + text):
            self.flags.add(HIDDEN_TEXT)
        self._last_hidden = text[-1:]

    def report(self, cause_and_fix: str) -> None:
        if (message := f"{self.name}: {cause_and_fix}") not in self.unread:
            self.unread.append(message)

    def embed(self, data: bytes, name: str) -> None:
        """Read a file that lies inside this one, or report it."""
        self._depth += 1
        try:
            if self._depth >= limits.DOCUMENT_DEPTH or not data:
                raise InputError(name)
            self.read_inner(data, name, self)
        except InputError:
            self.report(f"the file {name} inside it could not be read; {TYPE_IT_IN}")
        finally:
            self._depth -= 1

    def count_unpacked(self, *, size: int = 0, tags: int = 0) -> None:
        self._bytes += size
        self._tags += tags
        limits.check_size(f"{self.name}, unpacked", self._bytes, limits.DOCUMENT_BYTES)
        if self._tags > limits.DOCUMENT_TAGS:
            raise InputError(
                f"{self.name}: larger than the limit of {limits.DOCUMENT_TAGS:,} tags and "
                "attributes; split it up, or save it as .pdf"
            )
