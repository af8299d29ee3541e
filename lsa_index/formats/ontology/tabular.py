"""A teacher's concept map or glossary, given as a table."""

import io
import re
import unicodedata
from collections import defaultdict
from urllib.parse import quote

from lsa_index.core.errors import InputError, listing
from lsa_index.core.grids import grids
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
    needed = (
        [column.name for column in CONCEPT_MAP] if rows and "subject" in rows[0].cells else ["term"]
    )
    # A subject alone is a concept that the map has not linked yet.
    broken = [
        r.number
        for r in rows
        if not all(map(r.__getitem__, needed))
        and not (r["subject"] and not r["relation"] + r["object"])
    ]
    if broken:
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
        if grid.delimiter == "\t":
            lines = [
                (n, [c.strip() for c in cells if c.strip()]) for n, cells in grid.rows(lenient=True)
            ]
            if any(len(cells) == 3 for _, cells in lines):
                names = [column.name for column in CONCEPT_MAP]
                lines = [
                    (n, cells if len(cells) <= 3 else cells[:2]) for n, cells in lines if cells
                ]
                return [Row(n, dict(zip(names, cells, strict=False))) for n, cells in lines]
    if rows:
        return rows
    raise InputError(
        f"{not_a_map}. A table needs subject, relation and object, or term and definition; "
        "other ontologies are RDF, OWL or OBO"
    )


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
        own = said[subject := iri(row["subject"] or row["term"])]
        own["definitions"].add(tidy(row["definition"]))
        own["synonyms"].update(map(tidy, re.split(r"[|;,\n]", row["synonyms"])))
        if row["object"]:
            said[target := iri(row["object"])]
            link = " ".join(words(row["relation"]))
            if link not in ("is", "are") and _IS_A.fullmatch(link):
                own["parents"].add(target)
            else:
                own["properties"].add(predicate := iri(row["relation"], "/relation"))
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
