"""Reads a large delimited file with Arrow, in other threads, as far as it is plainly regular.

Arrow accepts a stray quote, and then joins rows. So it gets only blocks that fit a strict pattern.
"""

import codecs
from collections.abc import Iterator
from functools import partial
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from lsa_index.core.limits import MB
from lsa_index.core.workers import Workers

BLOCK_BYTES = 2 * MB  # two of them are shorter than the longest cell that is allowed
MOST_COLUMNS = 100
_AS_TEXT = {f"f{n}": pa.string() for n in range(MOST_COLUMNS)}


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    """Each ends at a line's end, outside quotes. They stop if there is no such place."""
    rest = b""
    while more := file.read(BLOCK_BYTES):
        data = rest + more
        end, quotes = len(data), np.count_nonzero(np.frombuffer(data, np.uint8) == ord('"'))
        while (line_end := data.rfind(b"\n", 0, end)) >= 0:
            quotes -= data.count(b'"', line_end, end)
            end = line_end
            if quotes % 2 == 0:
                break
        else:
            return
        yield data[: end + 1]
        rest = data[end + 1 :]


def _is_regular(block: bytes, delimiter: str) -> bool:
    """Whether quotes are only around whole cells, and no cell starts with a space."""
    cell = f'(?:"(?:[^"]|"")*"|[^" {delimiter}\r\n][^"{delimiter}\r\n]*)?'
    ends = pa.py_buffer(np.array([0, len(block)], np.int32))
    whole = pa.Array.from_buffers(pa.binary(), 1, [None, ends, pa.py_buffer(block)])
    pattern = rf"\A(?:{cell}(?:[{delimiter}]{cell})*\r?\n)*\z"
    return bool(pc.match_substring_regex(whole, pattern)[0].as_py())


def _table(delimiter: str, block: bytes) -> pa.Table | None:
    if block.startswith((codecs.BOM_UTF8, b"\n", b"\r")) or not _is_regular(block, delimiter):
        return None
    try:
        table = csv.read_csv(
            pa.BufferReader(block),
            csv.ReadOptions(
                use_threads=False, block_size=len(block) + 1, autogenerate_column_names=True
            ),
            csv.ParseOptions(
                delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False
            ),
            csv.ConvertOptions(column_types=_AS_TEXT),
        )
    except pa.ArrowInvalid:  # rows of different widths, or not UTF-8
        return None
    return table if table.num_columns <= MOST_COLUMNS else None


def regular_rows(file: IO[bytes], delimiter: str) -> Iterator[tuple[list[list[str]], int]]:
    """The rows of each block, and its size in bytes. The caller reads what is left of the file."""
    threads = Workers(2, as_threads=True)
    for block, table in threads.run(partial(_table, delimiter), _blocks(file), total=2):
        if table is None:
            return
        columns = (column.to_pylist() for column in table.columns)
        yield list(map(list, zip(*columns, strict=True))), len(block)
