"""Reads mappings, decisions and word synonyms: SSSOM, the OAEI Alignment format, Turtle, tables."""

import io
import re
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from lsa_index.core.errors import InputError, listing, notes
from lsa_index.core.files import StrPath, decode, is_zip, read_bytes
from lsa_index.core.grids import grids
from lsa_index.core.limits import DOCUMENT_BYTES, ONTOLOGY_BYTES
from lsa_index.core.ontology import base_iri
from lsa_index.core.tables import Column, ReadOptions, Row, table_rows
from lsa_index.core.xml import Element, local_tag, parse_xml
from lsa_index.formats.ontology.mappings import BROAD, BUILT_IN_PREFIXES, EXACT, NARROW, Cell
from lsa_index.formats.ontology.names import SKOS
from lsa_index.formats.ontology.syntaxes import syntax_of
from lsa_index.formats.ontology.triples import OWL, RDFS, parse_rdf

MOST_SYNONYMS = 50  # in one row
_PREDICATES = {
    SKOS + "exactMatch": EXACT,
    OWL + "equivalentClass": EXACT,
    OWL + "equivalentProperty": EXACT,
    OWL + "sameAs": EXACT,
    SKOS + "broadMatch": BROAD,
    RDFS + "subClassOf": BROAD,
    SKOS + "narrowMatch": NARROW,
    SKOS + "closeMatch": "skos:closeMatch",
    SKOS + "relatedMatch": "skos:relatedMatch",
}
_COLUMNS = (
    Column("subject_id", required=False),  # a file of literals has none
    Column("object_id"),
    Column("subject_label", required=False),
    Column("object_label", required=False),
    Column("comment", required=False),
    Column("subject_type", required=False),
    Column("predicate_id", required=False),
    Column("predicate_modifier", required=False),
    Column("mapping_justification", required=False),
    Column("status", required=False),
    Column("decision", ("review|verdict",), required=False),
)


class _Standing(NamedTuple):
    holds: bool  # the row is true
    is_decided: bool  # by a person


_ACCEPTED = _Standing(holds=True, is_decided=True)
_REJECTED = _Standing(holds=False, is_decided=True)
_PROPOSED = _Standing(holds=True, is_decided=False)
_DOUBTFUL = _Standing(holds=False, is_decided=False)
# The words in a table's status or decision.
_STATUSES = {
    **dict.fromkeys("accepted accept approved confirmed correct yes y ok true".split(), _ACCEPTED),
    **dict.fromkeys("rejected reject refused incorrect wrong no n false".split(), _REJECTED),
    **dict.fromkeys(("near-miss", "dropped", "unsure", "?"), _DOUBTFUL),
    "match": _PROPOSED,
}
_RELATIONS = {"=": EXACT, "<": BROAD, ">": NARROW}  # of the Alignment format
_BY_HAND = ("ManualMappingCuration", "MappingReview")


def read_mapping(path: StrPath, options: ReadOptions) -> set[tuple[str, str]]:
    """The equivalences. Rows that say broader, narrower, "not" or "rejected" are left out."""
    cells = _cells(Path(path), options)
    return {(c.subject, c.object) for c in cells if c.holds and c.predicate == EXACT}


def read_with_reference(
    path: StrPath, reference: StrPath, options: ReadOptions
) -> tuple[set[tuple[str, str]], set[tuple[str, str]]]:
    """The equivalences of a mapping, and those of the reference that it is measured against."""
    proposed, expected = read_mapping(path, options), read_mapping(reference, options)
    if not expected:
        raise InputError(f"{reference}: it has no equivalence to compare with; check the file")
    proposed_iris = {iri for pair in proposed for iri in pair}
    expected_iris = {iri for pair in expected for iri in pair}
    if proposed and proposed_iris.isdisjoint(expected_iris):
        notes.warning(f"{path} and {reference} share no IRI; are they for the same ontologies?")
    return proposed, expected


def read_decisions(path: StrPath, options: ReadOptions) -> list[Cell]:
    """The rows that a person accepted or rejected. A row that a program made is not a decision."""
    cells = list(_cells(Path(path), options, by_hand=True))
    decided = [cell for cell in cells if cell.is_decided]
    if not decided:
        notes.warning(
            f"{path}: it has no decision; write accepted or rejected in the column status, "
            "or use the review page"
        )
    return decided


def read_metadata(path: Path, options: ReadOptions) -> dict[str, Any]:
    """The header of an SSSOM file. It is empty for any other file."""
    data = read_bytes(path, ONTOLOGY_BYTES)
    if syntax_of(data) in ("XML", "Turtle") or path.suffix.lower() == ".ttl":
        return {}
    header, _, _ = _split_header(data, path, options)
    return _metadata(header, path)


def read_synonyms(path: StrPath, options: ReadOptions) -> list[tuple[str, str]]:
    """The cells of a row mean the same. A header does no harm, so none is needed."""
    file = io.BytesIO(read_bytes(path, DOCUMENT_BYTES))
    readings = []
    for grid in grids(file, str(path), options.encoding):
        rows = (re.split("[|;]", "|".join(cells)) for _, cells in grid.rows(lenient=True))
        named = ([cell.strip() for cell in row if cell.strip()][:MOST_SYNONYMS] for row in rows)
        readings.append([pair for row in named for pair in combinations(row, 2)])
    if not (pairs := max(readings, key=len, default=[])):
        raise InputError(f"{path}: no row has two cells; write a word and its synonym in each row")
    return pairs


def _cells(path: Path, options: ReadOptions, *, by_hand: bool = False) -> Iterator[Cell]:
    data, shown = read_bytes(path, ONTOLOGY_BYTES), str(path)
    syntax = syntax_of(data)
    if syntax == "XML":
        yield from _alignment(data, shown)
    elif syntax == "Turtle" or path.suffix.lower() == ".ttl":
        triples = parse_rdf(decode(data, shown, options.encoding), "Turtle", shown, base_iri(""))
        for iri, predicate in _PREDICATES.items():
            yield from (Cell(one, other, predicate) for one, other in triples.pairs(iri))
    else:
        yield from _table(data, path, options, by_hand=by_hand)


def _alignment(data: bytes, shown: str) -> Iterator[Cell]:
    # Real references write the relation `<` unescaped.
    root = parse_xml(re.sub(rb"(relation>\s*)<(?=\s*</)", rb"\1&lt;", data), shown)
    if not any(local_tag(element) == "Alignment" for element in root.iter()):
        raise InputError(f"{shown}: it has no Alignment element; give SSSOM or Alignment RDF")
    for cell in root.iter("{*}Cell"):
        one, other = (_entity(cell, name) for name in ("entity1", "entity2"))
        relation = (cell.findtext("{*}relation") or "=").strip().lower()
        predicate = EXACT if "equiv" in relation else _RELATIONS.get(relation)
        if one and other and predicate:
            yield Cell(one, other, predicate)


def _entity(cell: Element, name: str) -> str:
    elements = cell.xpath(f"*[local-name()='{name}'] | *[local-name()='{name}']/*")
    values = (
        v for e in elements for key, v in e.attrib.items() if key.endswith(("resource", "about"))
    )
    return str(next(values, "")).strip()


def _split_header(data: bytes, path: Path, options: ReadOptions) -> tuple[str, bytes, ReadOptions]:
    """The `#` lines, the table under them, and the options with which to read that."""
    if is_zip(data):
        return "", data, options
    lines = decode(data, str(path), options.encoding).splitlines(keepends=True)
    starts = (n for n, line in enumerate(lines) if line.strip() and line.lstrip('"')[0] != "#")
    size = next(starts, len(lines))
    header = "\n".join(_uncommented(line) for line in lines[:size])
    return header, "".join(lines[size:]).encode(), ReadOptions("utf-8", options.columns)


def _table(data: bytes, path: Path, options: ReadOptions, *, by_hand: bool) -> Iterator[Cell]:
    """In a table that is edited `by_hand`, a label may stand in place of an IRI."""
    header, data, options = _split_header(data, path, options)
    prefixes = BUILT_IN_PREFIXES | _metadata(header, path)["curie_map"]
    undeclared, incomplete = set(), []

    def expand(curie: str) -> str:
        prefix, colon, rest = curie.partition(":")
        is_label = by_hand and (not colon or " " in curie)
        if not (is_label or prefix in prefixes or rest.startswith("//") or prefix == "urn"):
            undeclared.add(prefix)
        is_curie = colon and prefix in prefixes and rest[:2] != "//"
        return f"{prefixes[prefix]}{rest}" if is_curie else curie

    for row in table_rows(io.BytesIO(data), str(path), _COLUMNS, options):
        if row.cells.keys().isdisjoint(("subject_id", "subject_type")):
            raise InputError(f"{path}: it has no column subject_id; give a mapping")
        ends = [row["subject_id"], row["object_id"]]
        if by_hand:
            ends = [ends[0] or row["subject_label"], ends[1] or row["object_label"]]
        status = row["decision"] or row["status"]
        if by_hand and "status" in row.cells and any(ends) and not (all(ends) and status):
            incomplete.append(row.number)
        if all(ends) and "sssom:NoTermFound" not in ends:
            one, other, predicate = map(expand, (*ends, row["predicate_id"] or EXACT))
            if predicate in _PREDICATES:
                holds, is_decided = _standing(row, path)
                yield Cell(one, other, _PREDICATES[predicate], holds, is_decided, row["comment"])
    if undeclared:
        raise InputError(
            f"{path}: the prefixes {listing(sorted(undeclared))} are not in its curie_map; "
            "add them there, or write full IRIs"
        )
    if incomplete:
        notes.warning(
            f"{path}: rows {listing(incomplete)} are not used; "
            "a decision needs a subject, an object and a status"
        )


def _standing(row: Row, path: Path) -> _Standing:
    if word := (row["decision"] or row["status"]).casefold().replace(" ", "-"):
        if word not in _STATUSES:
            raise InputError(
                f"{path}: row {row.number} has the status {word!r}; write accepted or rejected"
            )
        standing = _STATUSES[word]
        return standing._replace(holds=False) if row["predicate_modifier"] else standing
    if row["predicate_modifier"]:
        return _REJECTED
    if "decision" in row.cells or "status" in row.cells:
        return _PROPOSED
    justification = row["mapping_justification"]
    return _ACCEPTED if not justification or justification.endswith(_BY_HAND) else _PROPOSED


def _uncommented(line: str) -> str:
    """A spreadsheet pads a header line with tabs, and puts it in quotes if it has any."""
    line = line.rstrip()
    if line.startswith('"'):
        line = line[1:-1].replace('""', '"')
    return line.lstrip("#")


def _metadata(header: str, path: Path) -> dict[str, Any]:
    """From the file's own header, or from the .yml file that SSSOM allows beside it."""
    import yaml

    if not header.strip() and (beside := path.with_suffix(".yml")).is_file():
        header = decode(read_bytes(beside, ONTOLOGY_BYTES), str(beside))
    try:
        metadata = yaml.load(header, yaml.BaseLoader) or {}  # all strings, so NO is not false
        prefixes = {key: str(value) for key, value in (metadata.get("curie_map") or {}).items()}
        return {**metadata, "curie_map": prefixes}
    except (yaml.YAMLError, AttributeError) as error:
        raise InputError(
            f"{path}: its `#` header is not SSSOM metadata in YAML; correct it"
        ) from error
