"""Delimited text, workbooks and JSON Lines as rows of strings."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath
from typing import IO, Any

from lsa_index.base.errors import InputError
from lsa_index.base.files import find_encoding, not_text
from lsa_index.base.limits import ESSAY_CHARACTERS, MB, WORKBOOK_BYTES, check_size

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".jsonl", ".ndjson")
DELIMITERS = ",;\t|"

Rows = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a delimiter to try, or a sheet of a workbook."""

    read: Callable[[bool], Rows]
    delimiter: str = ""
    sheet: str = ""

    def rows(self, *, lenient: bool) -> Rows:
        """Numbered rows from the top. Lenient reading is for finding the header."""
        return self.read(lenient)


def grids(file: IO[bytes], name: str, encoding: str | None) -> list[Grid]:
    head = file.read(8 * MB)
    if head.startswith(b"PK\x03\x04"):
        return _sheets(file, name)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name}: an old or encrypted workbook; save it as .xlsx or CSV")
    while len(head) > 7 * MB and head[-1] >= 0x80:  # the sample must not end inside a character
        head = head[:-2]
    encoding = encoding or find_encoding(head, name)
    lines = partial(_lines, file, name, encoding)
    if PurePath(name).suffix.lower() in (".jsonl", ".ndjson", ".json"):
        return [_json_grid(lines, name)]
    return [
        Grid(partial(_delimited_rows, lines, name, delimiter), delimiter)
        for delimiter in DELIMITERS
    ]


def _lines(file: IO[bytes], name: str, encoding: str) -> Iterator[str]:
    file.seek(0)
    try:
        text = io.TextIOWrapper(file, encoding, newline="")
        try:
            yield text.readline().removeprefix("\ufeff")
            for line in text:  # noqa: UP028 (`yield from` would close the file when left early)
                yield line
        finally:
            if not file.closed:
                text.detach()
    except (UnicodeError, LookupError) as error:
        raise not_text(name, encoding) from error


def _delimited_rows(
    lines: Callable[[], Iterator[str]], name: str, delimiter: str, lenient: bool
) -> Rows:
    csv.field_size_limit(max(csv.field_size_limit(), ESSAY_CHARACTERS))
    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=not lenient)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error as error:
        if not lenient:
            raise InputError(
                f"{name}: row {number + 1} has a stray quote or too long a cell ({error}); "
                "close the quote, or save the table again from a spreadsheet"
            ) from error


def _json_grid(lines: Callable[[], Iterator[str]], name: str) -> Grid:
    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        for number, line in enumerate(lines(), 1):
            if line.strip():
                try:
                    yield number, {**json.loads(line, parse_int=str, parse_float=str)}
                except (ValueError, TypeError, RecursionError) as error:
                    raise InputError(
                        f"{name}: line {number} is not a JSON object; write one object a line"
                    ) from error

    def cell(key: str, value: Any) -> str:
        if isinstance(value, list):  # paragraphs, or a list of names
            value = ("\n\n" if key == "text" else "|").join(map(str, value))
        # JSON can hold half of a character, such as a cut emoji.
        return "" if value is None else str(value).encode(errors="replace").decode()

    def rows(_: bool) -> Rows:
        yield 0, keys
        for number, record in records():
            folded = {key.casefold(): value for key, value in record.items()}
            yield number, [cell(key, folded.get(key)) for key in keys]

    keys = list(dict.fromkeys(key.casefold() for _, record in records() for key in record))
    return Grid(rows)


def _sheets(file: IO[bytes], name: str) -> list[Grid]:
    import openpyxl

    def rows(sheet: Any, _: bool) -> Rows:
        sheet.reset_dimensions()  # some writers record a wrong extent
        try:
            for number, cells in enumerate(sheet.iter_rows(), 1):
                yield number, [_shown(cell) for cell in cells]
        except (SyntaxError, ValueError, LookupError, zipfile.BadZipFile) as error:
            raise damaged from error

    damaged = InputError(f"{name}: not a readable .xlsx workbook; save it again as .xlsx or CSV")
    try:
        size = sum(entry.file_size for entry in zipfile.ZipFile(file).infolist())
        check_size(name, size, WORKBOOK_BYTES)
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets any kind of error through
        raise damaged from error
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    return [Grid(partial(rows, sheet), sheet=sheet.title) for sheet in visible]


def _shown(cell: Any) -> str:
    """A cell as the spreadsheet shows it: 12 is not 12.0, and 7 in the format 000 is 007."""
    value = cell.value
    if isinstance(value, int | float) and value == int(value):
        padded = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return "" if value is None else str(value).replace("_x000D_", "")
