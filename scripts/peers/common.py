"""The steps that the peers share."""

import csv
import re
from collections.abc import Iterator

WORD = re.compile(r"[a-z0-9]+")


def paragraphs(path: str) -> Iterator[tuple[str, int, str]]:
    with open(path, encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            for number, text in enumerate(row["text"].split("\n\n"), 1):
                yield row["essay_id"], number, text


def skos_documents(path: str) -> tuple[list[str], list[str]]:
    """The pseudo-documents of a SKOS vocabulary's classes, and of its relations."""
    from rdflib import RDF, SKOS, Graph

    graph = Graph().parse(path)
    classes = {}
    for concept in graph.subjects(RDF.type, SKOS.Concept):
        lineage = [concept, *graph.transitive_objects(concept, SKOS.broader)]
        classes[concept] = " ".join(str(graph.value(c, SKOS.prefLabel)) for c in lineage)
    links = [*graph.subject_objects(SKOS.related), *graph.subject_objects(SKOS.broader)]
    return list(classes.values()), [f"{classes[a]} {classes[b]}" for a, b in links if b in classes]
