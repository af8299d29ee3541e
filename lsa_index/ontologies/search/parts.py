"""Queries in parts, each of which a worker can read by itself."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lsa_index.core import parts
from lsa_index.core.errors import InputError
from lsa_index.core.grids import TABLE_SUFFIXES
from lsa_index.core.runs import batched
from lsa_index.core.sources import Source, find_sources
from lsa_index.core.tables import ReadOptions
from lsa_index.ontologies.search.queries import Query, queries_in
from lsa_index.ontologies.search.search import SHARD_QUERIES

SLOWER = 32  # a byte of queries takes about this many times as long as a byte of essays


@dataclass(frozen=True)
class QueryPart:
    sources: list[Source]
    options: ReadOptions

    def shards(self) -> Iterator[list[Query]]:
        queries = (query for source in self.sources for query in queries_in(source, self.options))
        return batched(queries, SHARD_QUERIES)


def query_parts(path: Path, options: ReadOptions) -> list[QueryPart]:
    """`path` is a table, or a folder of tables."""
    room = max(parts.PART_BYTES // SLOWER, 1)
    tables = [s for s in find_sources(Path(os.path.abspath(path))) if s.suffix in TABLE_SUFFIXES]
    if not (pieces := [piece for table in tables for piece in parts.pieces(table, room)]):
        raise InputError(f"{path}: no table of queries found; give Parquet or CSV files")
    return [QueryPart(run, options) for run in parts.packed(pieces, lambda s: s.size, room)]
