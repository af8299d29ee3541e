"""Queries, with or without the concepts that they are known to be about."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace

from lsa_index.core.errors import InputError, listing, notes
from lsa_index.core.files import StrPath
from lsa_index.core.grids import grids
from lsa_index.core.sources import Source
from lsa_index.core.tables import Column, ReadOptions, Table, read_table

QUERY_ID = Column("query_id", ("id|qid",), required=False)
_TEXT = Column("text", ("query|query text|sentence|phrase", "description", "term|name|label"))
_RELEVANT = Column("relevant", ("iris|iri|concepts|labels",))


@dataclass(frozen=True)
class Query:
    query_id: str
    text: str
    relevant: tuple[str, ...] = ()
    others: tuple[tuple[str, str], ...] = ()  # the header and cell of each other column


def read_queries(
    path: StrPath, options: ReadOptions, *, labelled: bool = False, with_others: bool = False
) -> Iterator[Query]:
    """Queries without an id column are q1, q2, and so on."""
    columns = [QUERY_ID, _TEXT, _RELEVANT] if labelled else [QUERY_ID, _TEXT]
    seen: Counter[str] = Counter()
    for number, row in enumerate(read_table(path, columns, options, with_others=with_others), 1):
        query_id = row.cells.get("query_id", f"q{number}")
        if not query_id:
            raise InputError(f"{path}: row {row.number} has no query_id; fill it in")
        seen[query_id] += 1
        relevant = tuple(dict.fromkeys(re.findall(r"[^|\s]+", row["relevant"])))
        yield Query(query_id, row["text"], relevant=relevant, others=tuple(row.others))
    if not seen:
        raise InputError(f"{path}: it has no query; add a row under the header")
    if twice := [query_id for query_id, count in seen.items() if count > 1]:
        raise InputError(f"{path}: duplicate query ids: {listing(twice)}; give each its own")


def known_examples(labelled: Sequence[Query], iris: Container[str]) -> list[Query]:
    """The labelled queries, without the IRIs that the ontology lacks. A warning names those."""
    examples, unknown = [], []
    for query in labelled:
        unknown += [f"{query.query_id} ({iri})" for iri in query.relevant if iri not in iris]
        if relevant := tuple(iri for iri in query.relevant if iri in iris):
            examples.append(replace(query, relevant=relevant))
    if unknown:
        notes.warning(
            f"labelled rows with IRIs that the ontology lacks, left out: {listing(unknown)}"
        )
    return sorted(examples, key=lambda query: (query.text, query.relevant))


def queries_in(source: Source, options: ReadOptions) -> Iterator[Query]:
    """The queries of one part of a larger input.

    They need ids, as their row numbers are not known.
    """
    columns = replace(QUERY_ID, required=True), _TEXT
    with source.open() as file:
        choices = grids(file, source.shown, options.encoding, source.row_groups)
        for row in Table(choices, source.shown, columns, options).rows():
            if not row["query_id"]:
                raise InputError(f"{source.shown}: row {row.number} has no query_id; fill it in")
            yield Query(row["query_id"], row["text"])
