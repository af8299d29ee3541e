"""Results as an .xlsx workbook, in which users' text is always text."""

import errno
import io
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from lsa_index.core.errors import InputError
from lsa_index.core.files import StrPath, atomic_file
from lsa_index.core.results import joined
from lsa_index.reports.cells import printable

MOST_ROWS, LONGEST_CELL = 1_048_575, 32_767  # Excel's limits


def write_workbook(path: Path, columns: Sequence[str], results: Iterable[Any]) -> None:
    data = workbook(path, columns, ([getattr(r, name) for name in columns] for r in results))
    with atomic_file(path) as file:
        file.write(data)


def workbook(path: StrPath, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    """`path` is only for messages."""
    from lxml.etree import LxmlError
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("results")
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if len(value) > LONGEST_CELL:
            raise InputError(f"{path}: a text is too long for a workbook's cell; write .csv")
        text = WriteOnlyCell(sheet, printable(value))
        text.data_type = "s"
        return text

    # The zip is made in memory, because one that fails on disk prints a second error later.
    packed = io.BytesIO()
    try:
        sheet.append(list(map(cell, columns)))
        for number, row in enumerate(rows, 1):
            if number > MOST_ROWS:
                raise InputError(f"{path}: more rows than a workbook holds; write .csv")
            sheet.append([cell(joined(value)) for value in row])
        book.save(packed)
    except BaseException as error:
        with suppress(Exception):  # after a failed write, closing fails too
            sheet.close()
        if isinstance(error, LxmlError):  # a full disk gives this error
            cause = f"its rows cannot be kept in {tempfile.gettempdir()}; check its free space"
            raise OSError(errno.EIO, cause, str(path)) from error
        raise
    return packed.getvalue()
