"""One reader for every table that users give: finds the header, and names the columns."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import IO, NamedTuple
from unicodedata import normalize

from lsa_index.core.errors import InputError, listing, notes
from lsa_index.core.files import StrPath, open_binary
from lsa_index.core.given import FRAME, is_frame
from lsa_index.core.grids import Grid, Rows, frame_grid, grids
from lsa_index.core.sheets import MergedDown, Uncalculated

HEADER_ROWS = 30  # a header may be this far down, under titles and empty rows


@dataclass(frozen=True)
class ReadOptions:
    """The user's options for reading files: an encoding, the headers of columns, and OCR."""

    encoding: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    ocr: bool = False
    language: str = "en"  # for OCR

    @classmethod
    def of(cls, encoding: str | None, columns: Mapping[str, str] | None) -> "ReadOptions":
        return cls(encoding, dict(columns or {}))

    def chosen(self, column: str) -> str:
        """The header that the user gave for a column, in lower case, or ""."""
        return self.columns.get(column, "").strip().casefold()


@dataclass(frozen=True)
class Column:
    """A column, and the other headers that it often has. The most certain ones come first."""

    name: str
    headers: tuple[str, ...] = ()  # each group is written "one|another"
    required: bool = True


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    cells: dict[str, str]
    others: Sequence[tuple[str, str]] = ()  # the header and cell of each other column, if asked for
    merged: frozenset[str] = frozenset()  # the columns whose cell is shared with the row above

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


class HeaderNotFoundError(InputError):
    """No row names the required columns."""


def header_key(header: str) -> str:
    """A header without its case, punctuation and remarks in brackets."""
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", header).casefold()


def places_of(column: Column, header: Sequence[str], options: ReadOptions) -> list[int]:
    """The places in the header that could be this column."""
    groups = [column.name]
    if chosen := options.chosen(column.name):
        if named := [n for n, cell in enumerate(header) if cell.strip().casefold() == chosen]:
            return named
    else:
        groups += column.headers
    keys = [header_key(cell[:200]) for cell in header]
    for group in groups:
        wanted = set(map(header_key, group.split("|")))
        if places := [place for place, key in enumerate(keys) if key in wanted]:
            return places
    return []


class _Header(NamedTuple):
    grid: Grid
    last_row: int  # merged cells make a taller header
    cells: list[str]


def _find_header(grid: Grid, columns: Sequence[Column], options: ReadOptions) -> _Header | None:
    required = [column for column in columns if column.required]
    rows = islice(grid.rows(lenient=True), HEADER_ROWS)
    lone = None  # a row with one cell, such as "Rubric", is a title if a wider header follows
    for number, cells in rows:
        places = [places_of(column, cells, options) for column in required]
        if not all(places):
            continue
        header = _Header(grid, number, cells)
        filled = [cell for cell in cells if cell.strip()]
        if len(filled) == 1 and (grid.sheet or len(cells) > 1):
            lone = lone or header
            continue
        if grid.sheet:
            header = _with_merged_rows(header, rows, [own[0] for own in places])
        if all(places_of(column, header.cells, options) for column in required):
            return header
    return lone


def _with_merged_rows(header: _Header, rows: Rows, places: Sequence[int]) -> _Header:
    """Adds the next rows to the header, while one of its cells at `places` reaches into them."""
    for number, cells in rows:
        if not any(isinstance(cells[n], MergedDown) for n in places if n < len(cells)):
            break
        header = _Header(header.grid, number, _stacked(header.cells, cells))
    return header


def _stacked(upper: list[str], lower: list[str]) -> list[str]:
    """Joins two rows of a header: "Grade" above "out of 10" becomes "Grade (out of 10)".

    A caption above several columns is dropped, and their own headers are used.
    """
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    header = []
    for (above, below), (next_above, next_below) in zip(pairs, [*pairs[1:], ("", "")], strict=True):
        if not below or isinstance(below, MergedDown):
            header.append(above)
        elif not above or (next_below and not next_above):
            header.append(below)
        else:
            header.append(f"{above} ({below})")
    return header


def check_calculated(cells: Iterable[str]) -> None:
    """Refuses a formula with no stored value, which would otherwise look like an empty cell."""
    for cell in cells:
        if isinstance(cell, Uncalculated):
            raise InputError(cell.problem)


def _places(
    name: str, header: list[str], columns: Sequence[Column], options: ReadOptions
) -> dict[str, int]:
    candidates = {column.name: places_of(column, header, options) for column in columns}
    for column, places in candidates.items():
        chosen = options.columns.get(column)
        if len(places) > 1:
            raise InputError(
                f"{name}: {column} could be {' or '.join(repr(header[n]) for n in places)}; "
                f"choose with --column {column}=HEADER (headers: {listing(header, 30)})"
            )
        if chosen and chosen.strip().casefold() not in (cell.strip().casefold() for cell in header):
            notes.warning(f"{name}: no column {chosen!r} (headers: {listing(header, 30)})")
    return {column: places[0] for column, places in candidates.items() if places}


def _no_header(
    name: str, choices: Sequence[Grid], columns: Sequence[Column], options: ReadOptions
) -> InputError:
    def fit(cells: list[str]) -> tuple[int, int]:
        return sum(bool(places_of(c, cells, options)) for c in columns), len(cells)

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
    absent = [c.name for c in columns if c.required and not places_of(c, header, options)]
    absent = absent or [c.name for c in columns if c.required]
    return HeaderNotFoundError(
        f"{name}: no column for {' or '.join(absent)} among the headers {listing(header, 30)}; "
        f"rename one, or give --column {absent[0]}=HEADER"
    )


class Table:
    """A table with these columns.

    It tries each way to read the file, and keeps the one that fits.
    """

    def __init__(
        self, choices: Sequence[Grid], name: str, columns: Sequence[Column], options: ReadOptions
    ) -> None:
        headers = [header for grid in choices if (header := _find_header(grid, columns, options))]
        if not headers:
            for grid in choices:
                if grid.sheet:  # a header may be a formula
                    filled = (cells for _, cells in grid.rows(lenient=True) if any(cells))
                    check_calculated(next(filled, ()))
            raise _no_header(name, choices, columns, options)
        sheets = [header.grid.sheet for header in headers if header.grid.sheet]
        if len(sheets) > 1:
            raise InputError(
                f"{name}: the sheets {listing(sheets)} all have the needed columns; "
                "keep only one of them in the file"
            )
        self._grid, self._top, self.header = max(headers, key=lambda header: len(header.cells))
        check_calculated(self.header)
        self._name, self.places = name, _places(name, self.header, columns, options)

    def cells(self) -> Rows:
        """The numbered rows under the header, with all their cells."""
        return rows_under(self._grid, self._top, self.header, self._name)

    def rows(self, *, with_others: bool = False, check_others: bool = True) -> Iterator[Row]:
        """Streams the rows under the header, without the empty ones.

        A formula with no stored value is refused in any column that is returned. A caller that
        needs only some of the other columns turns `check_others` off, and calls `check_calculated`
        itself.
        """
        grid, header, places = self._grid, self.header, self.places
        width = max(place for place, cell in enumerate(header, 1) if cell.strip())
        rest = [n for n in range(width) if with_others and n not in places.values()]
        read = [*places.values(), *rest]
        checked = read if check_others else list(places.values())
        for number, cells in self.cells():
            merged: frozenset[str] = frozenset()
            if grid.sheet:
                check_calculated(cells[n] for n in checked)
                merged = frozenset(c for c, n in places.items() if isinstance(cells[n], MergedDown))
                if not any(map(str.strip, cells)):
                    continue
                own = (cells[n] for n in read)
                if merged and all(isinstance(cell, MergedDown) or not cell.strip() for cell in own):
                    continue  # it differs from the row above only in a column that we do not read
            yield Row(
                number,
                {column: tidied(cells[n]) for column, n in places.items()},
                [(header[n].strip(), tidied(cells[n])) for n in rest],
                merged,
            )


def rows_under(
    grid: Grid, top: int, header: list[str], name: str
) -> Iterator[tuple[int, list[str]]]:
    """The numbered, non-empty rows under the header in row `top`, each at least as wide as it."""
    for number, cells in grid.rows(lenient=False):
        if number <= top:
            continue
        if grid.sheet:  # skip a title whose merged cell reaches below the header
            cells = ["" if _is_from(top, cell) else cell for cell in cells]
        is_empty = not any(map(str.strip, cells)) and Uncalculated not in map(type, cells)
        if is_empty or cells[: len(header)] == header:
            continue
        # The code fence of a table that was pasted from a chat.
        if len(cells) == 1 and cells[0].strip() == "```":
            continue
        if grid.delimiter and any(map(str.strip, cells[len(header) :])):
            raise InputError(
                f"{name}: row {number} has more cells than the header; "
                f"put quotes around text that holds {grid.delimiter!r}"
            )
        yield number, cells + [""] * (len(header) - len(cells))


def _is_from(header_row: int, cell: str) -> bool:
    return isinstance(cell, MergedDown) and cell.top <= header_row


def tidied(cell: str) -> str:
    return cell if isinstance(cell, Uncalculated) else normalize("NFC", cell.strip())


def table_rows(
    file: IO[bytes],
    name: str,
    columns: Sequence[Column],
    options: ReadOptions,
    *,
    with_others: bool = False,
) -> Iterator[Row]:
    table = Table(grids(file, name, options.encoding), name, columns, options)
    yield from table.rows(with_others=with_others)


def read_table(
    path: StrPath, columns: Sequence[Column], options: ReadOptions, *, with_others: bool = False
) -> Iterator[Row]:
    """`path` may also be a pandas DataFrame."""
    if is_frame(path):
        yield from Table([frame_grid(path)], FRAME, columns, options).rows(with_others=with_others)
        return
    with open_binary(path) as file:
        yield from table_rows(file, str(path), columns, options, with_others=with_others)
