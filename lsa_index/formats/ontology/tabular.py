"""A teacher's concept map or glossary, given as a table."""

import io
import re
import unicodedata
from collections import defaultdict
from urllib.parse import quote

from lsa_index.core.errors import InputError, listing
from lsa_index.core.grids import Grid, grids
from lsa_index.core.ontology import Entity, Ontology, Relation, base_iri, distinct
from lsa_index.core.tables import Column, HeaderNotFoundError, ReadOptions, Row, table_rows
from lsa_index.language.segments import tidy
from lsa_index.language.words import words

CONCEPT_MAP = (
    Column("subject", ("source|from|concept 1|concept a|soggetto|subjekt", "concept")),
    Column(
        "relation",
        (
            "predicate|link|linking phrase|linking words|relationship|property|relazione|beziehung",
            "label|verb",
        ),
    ),
    Column("object", ("target|to|concept 2|concept b|oggetto|objekt",)),
)
GLOSSARY = (
    Column("term", ("concept|word|keyword|entry|termine|begriff", "name|label")),
    Column(
        "definition", ("meaning|description|explanation|definizione|erklärung",), required=False
    ),
    Column(
        "synonyms",
        ("synonym|aliases|alias|also known as|other names|sinonimi|synonyme",),
        required=False,
    ),
)
_IS_A = re.compile(
    r"(is|are) ?(an?)?( (kind|type|sort|subclass|form)s? of)?|(kind|type|sub ?class) of|broader"
    r"|è una?|ist eine?|es una?|est une?|is een|é uma?"
)


def read_tabular(data: bytes, name: str, shown: str, options: ReadOptions) -> Ontology:
    try:
        rows = list(table_rows(io.BytesIO(data), shown, CONCEPT_MAP, options))
    except HeaderNotFoundError as not_a_map:
        rows = _glossary_or_propositions(data, shown, options, not_a_map)
    is_map = rows and "subject" in rows[0].cells
    needed = [column.name for column in CONCEPT_MAP] if is_map else ["term"]

    def is_whole(row: Row) -> bool:
        # A subject alone is a concept that the map has not linked yet.
        is_lone = row["subject"] and not row["relation"] and not row["object"]
        return bool(is_lone) or all(row[column] for column in needed)

    if broken := [row.number for row in rows if not is_whole(row)]:
        raise InputError(
            f"{shown}: row {listing(broken)} lacks a {' or '.join(needed)}; fill it in"
        )
    return ontology_from_rows(rows, name)


def _glossary_or_propositions(
    data: bytes, shown: str, options: ReadOptions, not_a_map: InputError
) -> list[Row]:
    try:
        rows = list(table_rows(io.BytesIO(data), shown, GLOSSARY, options))
    except HeaderNotFoundError:
        rows = []
    if rows and len(rows[0].cells) > 1:
        return rows
    for grid in grids(io.BytesIO(data), shown, options.encoding):
        if grid.delimiter == "\t" and (propositions := _propositions(grid)):
            return propositions
    if rows:
        return rows
    raise InputError(
        f"{not_a_map}. A table needs subject, relation and object, or term and definition; "
        "other ontologies are RDF, OWL or OBO"
    )


def _propositions(grid: Grid) -> list[Row]:
    """Lines of a subject, a relation and an object, with no header."""
    names = [column.name for column in CONCEPT_MAP]
    rows = []
    for number, cells in grid.rows(lenient=True):
        filled = [cell.strip() for cell in cells if cell.strip()]
        if len(filled) > len(names):  # its object is unclear, so it will be reported as missing
            filled = filled[:2]
        if filled:
            rows.append(Row(number, dict(zip(names, filled, strict=False))))
    return rows if any(row["object"] for row in rows) else []


def ontology_from_rows(rows: list[Row], name: str) -> Ontology:
    labels: dict[str, str] = {}
    said: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    links = set()

    def iri(label: str, kind: str = "") -> str:
        label = unicodedata.normalize("NFKC", label).rstrip(".,;") or label
        named = f"{base_iri(name)}{kind}#{quote('_'.join(label.casefold().split()))}"
        labels[named] = min(tidy(label), labels.get(named, tidy(label)))
        return named

    for row in rows:
        subject = iri(row["subject"] or row["term"])
        own = said[subject]
        own["definitions"].add(tidy(row["definition"]))
        own["synonyms"].update(map(tidy, re.split(r"[|;,\n]", row["synonyms"])))
        if row["object"]:
            target = iri(row["object"])
            said.setdefault(
                target, defaultdict(set)
            )  # it is a class, even if nothing is said of it
            link = " ".join(words(row["relation"]))
            if link not in ("is", "are") and _IS_A.fullmatch(link):
                own["parents"].add(target)
            else:
                predicate = iri(row["relation"], "/relation")
                own["properties"].add(predicate)
                links.add(Relation(subject, predicate, target))
    classes = tuple(
        Entity(
            own,
            labels[own],
            **{key: distinct(values, own, labels[own]) for key, values in parts.items()},
        )
        for own, parts in sorted(said.items())
    )
    properties = tuple(Entity(own, labels[own]) for own in sorted(labels.keys() - said.keys()))
    return Ontology(name, classes, properties, tuple(sorted(links)))
