"""One reader for every table that users give: finds the header, and names the columns."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import isfinite
from typing import IO
from unicodedata import normalize

from lsa_index.base.errors import InputError, listing, notes
from lsa_index.base.files import StrPath, open_binary
from lsa_index.base.grids import Grid, grids

HEADER_ROWS = 30  # how far down a header may stand, under titles and empty rows


@dataclass(frozen=True)
class ReadOptions:
    """What the user says about their files: an encoding, columns' headers, and whether to OCR."""

    encoding: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    ocr: bool = False
    language: str = "en"  # for OCR

    @classmethod
    def of(cls, encoding: str | None, columns: Mapping[str, str] | None) -> "ReadOptions":
        return cls(encoding, dict(columns or {}))


@dataclass(frozen=True)
class Column:
    """A column and its other usual headers, in groups from the surest to the least sure."""

    name: str
    headers: tuple[str, ...] = ()  # each group is written "one|another"
    required: bool = True


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    cells: dict[str, str]
    others: Sequence[tuple[str, str]] = ()  # the header and cell of each other column, if asked for

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


class HeaderNotFoundError(InputError):
    """No row names the required columns."""


def header_key(header: str) -> str:
    """A header without its case, punctuation and remarks in brackets."""
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", header).casefold()


def _candidates(column: Column, header: Sequence[str], options: ReadOptions) -> list[int]:
    chosen = options.columns.get(column.name, "").strip().casefold()
    if chosen and (
        named := [n for n, cell in enumerate(header) if cell.strip().casefold() == chosen]
    ):
        return named
    keys = [header_key(cell[:200]) for cell in header]
    for group in (column.name, *(() if chosen else column.headers)):
        wanted = set(map(header_key, group.split("|")))
        if found := [place for place, key in enumerate(keys) if key in wanted]:
            return found
    return []


def _find_header(
    grid: Grid, columns: Sequence[Column], options: ReadOptions
) -> tuple[int, list[str]] | None:
    required = [column for column in columns if column.required]
    for number, cells in islice(grid.rows(lenient=True), HEADER_ROWS):
        if all(_candidates(column, cells, options) for column in required):
            return number, cells
    return None


def _places(
    name: str, header: list[str], columns: Sequence[Column], options: ReadOptions
) -> dict[str, int]:
    found = {column.name: _candidates(column, header, options) for column in columns}
    for column, places in found.items():
        chosen = options.columns.get(column)
        if len(places) > 1:
            raise InputError(
                f"{name}: {column} could be {' or '.join(repr(header[n]) for n in places)}; "
                f"choose with --column {column}=HEADER (headers: {listing(header, 30)})"
            )
        if chosen and chosen.strip().casefold() not in (cell.strip().casefold() for cell in header):
            notes.warning(f"{name}: no column {chosen!r} (headers: {listing(header, 30)})")
    return {column: places[0] for column, places in found.items() if places}


def _no_header(
    name: str, choices: Sequence[Grid], columns: Sequence[Column], options: ReadOptions
) -> InputError:
    def fit(cells: list[str]) -> tuple[int, int]:
        return sum(bool(_candidates(c, cells, options)) for c in columns), len(cells)

    tops = [
        [cell.strip()[:40] for cell in cells if cell.strip()]
        for grid in choices
        for _, cells in islice(grid.rows(lenient=True), 4)
    ]
    tops = [cells for cells in tops if cells]
    if not tops:
        return InputError(f"{name}: the table is empty")
    plain = [cells for cells in tops if all(len(cell) < 40 for cell in cells)]
    header = max(plain or tops, key=fit)
    absent = [c.name for c in columns if c.required and not _candidates(c, header, options)]
    absent = absent or [c.name for c in columns if c.required]
    return HeaderNotFoundError(
        f"{name}: no column for {' or '.join(absent)} among the headers {listing(header, 30)}; "
        f"rename one, or give --column {absent[0]}=HEADER"
    )


class Table:
    """The grid, among several ways to read a file, that has a header with these columns."""

    def __init__(
        self, choices: Sequence[Grid], name: str, columns: Sequence[Column], options: ReadOptions
    ) -> None:
        headed = [(g, found) for g in choices if (found := _find_header(g, columns, options))]
        if not headed:
            raise _no_header(name, choices, columns, options)
        if len(sheets := [grid.sheet for grid, _ in headed if grid.sheet]) > 1:
            raise InputError(f"{name}: the sheets {listing(sheets)} all fit; keep one in the file")
        self._grid, (self._top, self._header) = max(headed, key=lambda choice: len(choice[1][1]))
        self._name, self._places = name, _places(name, self._header, columns, options)

    def rows(self, *, with_others: bool = False) -> Iterator[Row]:
        """The non-empty rows under the header, streamed."""
        grid, header, places = self._grid, self._header, self._places
        width = max(place for place, cell in enumerate(header, 1) if cell.strip())
        rest = [n for n in range(width) if with_others and n not in places.values()]
        for number, cells in grid.rows(lenient=False):
            if number <= self._top or cells == header or not any(map(str.strip, cells)):
                continue
            if len(cells) == 1 and cells[0].strip() == "```":  # pasted from a chat, with its fence
                continue
            if grid.delimiter and any(map(str.strip, cells[len(header) :])):
                raise InputError(
                    f"{self._name}: row {number} has more cells than the header; "
                    f"put quotes around text that holds {grid.delimiter!r}"
                )
            cells += [""] * (width - len(cells))
            yield Row(
                number,
                {column: normalize("NFC", cells[n].strip()) for column, n in places.items()},
                [(header[n].strip(), normalize("NFC", cells[n].strip())) for n in rest],
            )


def table_rows(
    file: IO[bytes], name: str, columns: Sequence[Column], options: ReadOptions
) -> Iterator[Row]:
    yield from Table(grids(file, name, options.encoding), name, columns, options).rows()


def read_table(path: StrPath, columns: Sequence[Column], options: ReadOptions) -> Iterator[Row]:
    with open_binary(path) as file:
        yield from table_rows(file, str(path), columns, options)


def unescaped(cell: str) -> str:
    """Without the apostrophe that our own tables put before what would be a formula."""
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell


def parse_number(cell: str) -> float | None:
    """A number with a decimal point or comma; None for anything else."""
    text = cell.strip().replace(",", ".").replace("\u2212", "-")
    if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", text):
        return None
    return float(text) if isfinite(float(text)) else None
