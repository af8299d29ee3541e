"""Annotation, against the concepts and relations that people marked."""

import csv
from argparse import Namespace
from pathlib import Path

from lsa_index import SemanticSpace, annotate_concepts, annotate_relations, read_ontology
from measure import Table


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def figures(found: set[tuple[str, ...]], expected: set[tuple[str, ...]]) -> list[float]:
    right = len(found & expected)
    return [right / len(found), right / len(expected), 2 * right / (len(found) + len(expected))]


def plain(*names: str) -> tuple[str, ...]:
    return tuple("".join(filter(str.isalnum, name.lower())) for name in names)


def annotate(arguments: Namespace) -> Table:
    yield ["", "Precision", "Recall", "F1"]
    for name, ontology, branch in (
        ("hpo-gsc", "ontologies/hp.obo", ["HP:0000118"]),
        ("ncbi-disease", "concepts/ncbi-disease/ontology.ttl", []),
    ):
        rows = rows_of(arguments.data / "concepts" / name / "queries.csv")
        texts = {row["query_id"]: " ".join(row["text"].split()) for row in rows}
        space = SemanticSpace.build(read_ontology(arguments.data / ontology))
        named = {(m.essay_id, m.iri) for m in annotate_concepts(texts, space, branch=branch)}
        marked = {(row["query_id"], iri) for row in rows for iri in row["relevant"].split("|")}
        yield [f"Concepts, on {name}", *figures(named, marked)]

    folder = arguments.data / "relations/webnlg"
    texts = {row["essay_id"]: row["text"] for row in rows_of(folder / "paragraphs.csv")}
    found = annotate_relations(texts, SemanticSpace.build(read_ontology(folder / "map.csv")))
    stated = {
        plain(r.essay_id, r.subject, r.predicate, r.object) for r in found if r.status == "stated"
    }
    marked = {plain(*row.values()) for row in rows_of(folder / "stated.csv")}
    yield ["Relations, on webnlg", *figures(stated, marked)]
