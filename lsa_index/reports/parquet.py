"""Results as a Parquet file, with a type for each column."""

from collections.abc import Iterable, Mapping, Sequence
from typing import IO, Any, get_args, get_origin

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from lsa_index.core.files import valid_unicode

_TYPES = {bool: pa.bool_(), int: pa.int64(), float: pa.float64()}


def _type(hint: Any) -> Any:
    if get_origin(hint) is tuple:
        return pa.list_(pa.string())
    kind, *_ = get_args(hint) or [hint]  # `int | None` is stored as `int`
    return _TYPES.get(kind, pa.string())


def _text(value: object) -> str:
    return valid_unicode(str(value))


def _column(values: list[Any], kind: Any) -> Any:
    if pa.types.is_list(kind):
        values = [list(map(_text, value)) for value in values]
    elif pa.types.is_string(kind):
        values = [None if value is None else _text(value) for value in values]
    return pa.array(values, kind)


def write_parquet(
    file: IO[bytes], columns: Mapping[str, Any], shards: Iterable[Sequence[Any]]
) -> None:
    """`columns` has each one's type hint. A shard becomes a row group."""
    schema = pa.schema({name: _type(hint) for name, hint in columns.items()})
    with ParquetWriter(file, schema, compression="zstd") as writer:
        for rows in filter(None, shards):
            arrays = [_column([getattr(r, own.name) for r in rows], own.type) for own in schema]
            writer.write_table(pa.Table.from_arrays(arrays, schema=schema))
