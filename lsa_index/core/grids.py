"""Delimited text, workbooks, JSON and Parquet as rows of strings."""

import codecs
import csv
import io
import json
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath
from typing import IO, Any

from lsa_index.core import parquet
from lsa_index.core.errors import InputError
from lsa_index.core.files import find_encoding, is_old_office, is_zip, not_text, valid_unicode
from lsa_index.core.limits import DOCUMENT_BYTES, ESSAY_CHARACTERS, MB, check_size
from lsa_index.core.sheets import Sheet, visible_sheets

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".jsonl", ".ndjson", ".parquet")
DELIMITERS = ",;\t|"
READ_BYTES = 1 << 16

Rows = Iterator[tuple[int, list[str]]]
Records = Iterable[tuple[int, dict[str, Any]]]

_parse_json = partial(json.loads, parse_int=str, parse_float=str)  # numbers stay as written


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a delimiter to try, or a sheet of a workbook."""

    read: Callable[[bool], Rows]
    delimiter: str = ""
    sheet: str = ""

    def rows(self, *, lenient: bool) -> Rows:
        """The numbered rows.

        With `lenient`, bad quotes are no error: that is for finding a header.
        """
        return self.read(lenient)


def grids(
    file: IO[bytes], name: str, encoding: str | None, row_groups: range | None = None
) -> list[Grid]:
    head = file.read(8 * MB)
    if head.startswith(parquet.SIGNATURE):
        return [_parquet_grid(partial(parquet.parquet_rows, file, name, row_groups))]
    if is_zip(head):
        return [_sheet_grid(sheet) for sheet in visible_sheets(file, name)]
    if is_old_office(head):
        raise InputError(f"{name}: an old or encrypted workbook; save it as .xlsx or CSV")
    while len(head) > 7 * MB and head[-1] >= 0x80:  # the sample must not end inside a character
        head = head[:-2]
    encoding = encoding or find_encoding(head)
    lines = partial(_lines, file, name, encoding)
    if PurePath(name).suffix.lower() in (".jsonl", ".ndjson", ".json"):
        first_line = next((line for line in lines() if line.strip()), "")
        if not first_line.lstrip().startswith("["):
            return [_json_grid(partial(_json_lines, lines, name))]
        check_size(name, file.seek(0, io.SEEK_END), DOCUMENT_BYTES)  # an array is read whole
        records = list(_json_array("".join(lines()), name))
        return [_json_grid(lambda: records)]
    is_large = len(head) > 7 * MB and encoding.lower() in ("utf-8", "utf-8-sig")
    read = partial(_large_rows, file) if is_large else partial(_delimited_rows, lines)
    return [Grid(partial(read, name, delimiter), delimiter) for delimiter in DELIMITERS]


class _Cursor(io.RawIOBase):
    """Reads a file with a position of its own. So two readings can overlap."""

    def __init__(self, file: IO[bytes], start: int) -> None:
        self._file, self._position = file, start

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._position)
        data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)


def _lines(file: IO[bytes], name: str, encoding: str, start: int = 0) -> Iterator[str]:
    try:
        data = io.BufferedReader(_Cursor(file, start), READ_BYTES)
        text = io.TextIOWrapper(data, encoding, newline="")
        yield text.readline().removeprefix("\ufeff")
        yield from text
    except (UnicodeError, LookupError) as error:
        raise not_text(name, encoding) from error


def _delimited_rows(
    lines: Callable[[], Iterator[str]], name: str, delimiter: str, lenient: bool, number: int = 0
) -> Rows:
    """`number` rows have been read before these lines."""
    csv.field_size_limit(max(csv.field_size_limit(), ESSAY_CHARACTERS))
    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=not lenient)
    try:
        for cells in reader:
            yield (number := number + 1), cells
    except csv.Error as error:
        if not lenient:
            raise InputError(
                f"{name}: row {number + 1} has a stray quote or too long a cell ({error}); "
                "close the quote, or save the table again from a spreadsheet"
            ) from error


def _large_rows(file: IO[bytes], name: str, delimiter: str, lenient: bool) -> Rows:
    """The same rows, of a file in UTF-8. Arrow reads as many as it can."""
    start = number = 0
    if not lenient:
        from lsa_index.core.arrow_csv import regular_rows

        start = len(codecs.BOM_UTF8) * (_Cursor(file, 0).read(3) == codecs.BOM_UTF8)
        for rows, size in regular_rows(io.BufferedReader(_Cursor(file, start)), delimiter):
            yield from enumerate(rows, number + 1)
            start, number = start + size, number + len(rows)
    rest = partial(_lines, file, name, "utf-8", start)
    yield from _delimited_rows(rest, name, delimiter, lenient, number)


def _json_lines(lines: Callable[[], Iterator[str]], name: str) -> Records:
    for number, line in enumerate(lines(), 1):
        if line.strip():
            try:
                yield number, {**_parse_json(line)}
            except (ValueError, TypeError, RecursionError) as error:
                raise InputError(
                    f"{name}: line {number} is not a JSON object; write one object a line"
                ) from error


def _json_array(text: str, name: str) -> Records:
    try:
        return enumerate([{**record} for record in _parse_json(text)], 1)
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(
            f"{name}: not a whole JSON array of objects ({error}); correct it or write it again"
        ) from error


def _cell(key: str, value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float):  # pandas stores whole numbers as floats when a value is missing
        if math.isnan(value):
            return ""
        return str(int(value) if value.is_integer() else value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, list):  # paragraphs, or a list of names
        separator = "\n\n" if key == "text" else "|"
        value = separator.join(map(str, value))
    return valid_unicode(str(value))


def _parquet_grid(read: Callable[[], Iterator[tuple[int, list[Any]]]]) -> Grid:
    def rows(_: bool) -> Rows:
        keys: list[str] = []
        for number, values in read():
            if not keys:  # the first row has the names
                keys = [name.casefold() for name in values]
            yield number, list(map(_cell, keys, values))

    return Grid(rows)


def frame_grid(frame: Any) -> Grid:
    """A pandas DataFrame. An index that has a name counts as a column."""
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
        frame = frame.loc[:, ~frame.columns.duplicated()]
    header = list(map(str, frame.columns))

    def rows(_: bool) -> Rows:
        yield 0, header
        cells = frame.astype(object).where(frame.notna(), None)
        for number, values in enumerate(cells.itertuples(index=False, name=None), 1):
            yield number, list(map(_cell, header, values))

    return Grid(rows)


def _json_grid(records: Callable[[], Records]) -> Grid:
    def rows(_: bool) -> Rows:
        yield 0, keys
        for number, record in records():
            folded = {key.casefold(): value for key, value in record.items()}
            yield number, [_cell(key, folded.get(key)) for key in keys]

    keys = list(dict.fromkeys(key.casefold() for _, record in records() for key in record))
    return Grid(rows)


def _sheet_grid(sheet: Sheet) -> Grid:
    return Grid(lambda _: sheet.rows(), sheet=sheet.title)
