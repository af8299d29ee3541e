"""The sheets of an .xlsx workbook, with each cell as a reader sees it."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import cached_property
from typing import IO, Any, NamedTuple

from lsa_index.core.errors import InputError
from lsa_index.core.limits import WORKBOOK_BYTES, check_size

SHOWN_DIGITS = 15  # a spreadsheet shows no more digits, so 0.1 + 0.2 is shown as 0.3
_WORKBOOK_PART = "xl/workbook.xml"
# In a number format: text in quotes, an escaped or padding character, a colour or a locale.
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')


class MergedDown(str):
    """The text of a merged cell, repeated in a lower row. `top` is the cell's first row."""

    top: int


class Uncalculated(str):
    """A formula with no stored value. It reads as empty; `problem` is the message for the user."""

    problem: str


class _Merge(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


@dataclass(frozen=True)
class _Layout:
    merges: dict[int, list[_Merge]]  # by their top row
    uncalculated: set[tuple[int, int]]  # row and column, from 1


class Sheet:
    def __init__(self, source: Any, name: str, *, awaits_calculation: bool) -> None:
        self.title: str = source.title
        self._source, self._name, self._awaits_calculation = source, name, awaits_calculation
        source.reset_dimensions()  # some programs store a wrong size

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """The numbered rows.

        A merged cell is only in its first column, so no header is repeated.
        """
        merges: dict[_Merge, str] = {}
        try:
            for number, source in enumerate(self._source.iter_rows(), 1):
                cells = [self._cell(cell, number, n) for n, cell in enumerate(source, 1)]
                merges = {merge: text for merge, text in merges.items() if merge.bottom >= number}
                for merge in self._layout.merges.get(number, ()):
                    merges[merge] = cells[merge.left - 1] if merge.left <= len(cells) else ""
                yield number, _with_merges(cells, number, merges) if merges else cells
        except (
            SyntaxError,
            ValueError,
            LookupError,
            TypeError,
            ArithmeticError,
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            raise _damaged(self._name) from error

    def _cell(self, cell: Any, row: int, column: int) -> str:
        if (row, column) not in self._layout.uncalculated:
            return _shown(cell)
        empty = Uncalculated()
        empty.problem = (
            f"{self._name}: cell {cell.coordinate} of the sheet {self.title!r} is a formula with "
            "no stored value; recalculate and save the file in a spreadsheet, or type the value"
        )
        return empty

    @cached_property
    def _layout(self) -> _Layout:
        """Merged cells and formulas, which openpyxl does not report when it streams a sheet."""
        from lxml.etree import iterparse
        from openpyxl.utils import range_boundaries

        merges: dict[int, list[_Merge]] = {}
        stored: dict[tuple[int, int], str | None] = {}
        number = 0
        with self._source._get_source() as xml:
            tags = "{*}row", "{*}mergeCell"
            for _, element in iterparse(xml, tag=tags, resolve_entities=False, huge_tree=True):
                if element.tag.endswith("mergeCell"):
                    merge = _Merge(*map(int, range_boundaries(element.get("ref"))))
                    merges.setdefault(merge.top, []).append(merge)
                else:
                    number = int(float(element.get("r", number + 1)))
                    stored.update(((number, n), value) for n, value in _formulas(element))
                element.clear()
        # Some programs store 0 for every formula, and ask the spreadsheet to calculate on opening.
        placeholders = self._awaits_calculation and set(stored.values()) == {"0"}
        return _Layout(
            merges, {at for at, value in stored.items() if placeholders or value is None}
        )


def _formulas(row: Any) -> Iterator[tuple[int, str | None]]:
    """The column of each formula, and its stored value. Only a text may be stored as empty."""
    from openpyxl.utils import coordinate_to_tuple

    if row.find("{*}c/{*}f") is None:
        return
    column = 0
    for cell in row.iterfind("{*}c"):
        column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
        if cell.find("{*}f") is not None and cell.find("{*}is") is None:
            value = cell.findtext("{*}v")
            is_stored = value or cell.get("t") == "str"
            yield column, (value if is_stored else None)


def _with_merges(cells: list[str], number: int, merges: dict[_Merge, str]) -> list[str]:
    for merge in merges:  # LibreOffice can keep old, hidden values under a merged cell
        first = merge.left if merge.top == number else merge.left - 1
        cells[first : merge.right] = [""] * len(cells[first : merge.right])
    if not any(cell.strip() or isinstance(cell, Uncalculated) for cell in cells):
        return cells  # such a row only makes the one above it taller
    for merge, text in merges.items():
        if merge.top < number:
            cells += [""] * (merge.left - len(cells))
            repeated = MergedDown(text)
            repeated.top = merge.top
            cells[merge.left - 1] = repeated if text else text
    return cells


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _shown_number(value, cell.number_format or "")
    if isinstance(value, datetime):  # always year first, because 01/02 can be read in two ways
        return str(value.date()) if value.time() == time() else value.isoformat(" ", "seconds")
    return "" if value is None else str(value).replace("_x000D_", "")


def _shown_number(value: float, number_format: str) -> str:
    """12 is not 12.0, 7 in the format 000 is 007, and 0.8 in the format 0% is 80%."""
    digits = f"{value:.{SHOWN_DIGITS}g}"
    if "%" in number_format and "%" in (form := _LITERAL.sub("", number_format).split(";")[0]):
        decimals = len(re.findall("[0#?]", form.partition(".")[2]))
        with localcontext(rounding=ROUND_HALF_UP):
            return f"{Decimal(digits):.{decimals}%}"
    if value != int(value):
        return digits
    width = len(number_format) if set(number_format) == {"0"} else 0
    return str(int(value)).zfill(width)


def _damaged(name: str) -> InputError:
    return InputError(f"{name}: not a readable .xlsx workbook; save it again as .xlsx or CSV")


def visible_sheets(file: IO[bytes], name: str) -> list[Sheet]:
    import openpyxl

    try:
        archive = zipfile.ZipFile(file)
        check_size(name, sum(entry.file_size for entry in archive.infolist()), WORKBOOK_BYTES)
        settings = archive.read(_WORKBOOK_PART) if _WORKBOOK_PART in archive.namelist() else b""
        with warnings.catch_warnings(action="ignore"):  # they are about styles, which we do not use
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
    except InputError:
        raise
    except Exception as error:  # openpyxl can raise any kind of error
        raise _damaged(name) from error
    # This is read from the XML, because openpyxl reports a missing setting as on.
    awaits = bool(re.search(rb'fullCalcOnLoad="(1|true)"', settings))
    return [
        Sheet(sheet, name, awaits_calculation=awaits)
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
    ]
