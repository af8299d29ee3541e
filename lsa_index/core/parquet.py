"""Reads a Parquet file's rows, a batch at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from lsa_index.core.errors import InputError

SIGNATURE = b"PAR1"
BATCH_ROWS = 1024


@contextmanager
def _opened(file: IO[bytes], name: str) -> Iterator[Any]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        yield ParquetFile(file)
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"{name}: a damaged Parquet file ({error}); write it again") from error


def group_sizes(file: IO[bytes], name: str) -> list[int]:
    """The bytes of each row group, when it is unpacked."""
    with _opened(file, name) as table:
        return [table.metadata.row_group(n).total_byte_size for n in range(table.num_row_groups)]


def parquet_rows(
    file: IO[bytes], name: str, groups: range | None
) -> Iterator[tuple[int, list[Any]]]:
    """The column names as row 0, then the numbered rows of `groups` (None means all groups)."""
    with _opened(file, name) as table:
        yield 0, table.schema_arrow.names
        groups = range(table.num_row_groups) if groups is None else groups
        number = sum(table.metadata.row_group(n).num_rows for n in range(groups.start))
        for group in groups:
            for batch in table.iter_batches(BATCH_ROWS, [group], use_threads=False):
                for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    number += 1
                    yield number, list(row)
