"""Alignment, against the OAEI's references."""

from argparse import Namespace
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from lsa_index import Ontology, align_ontologies, read_ontology
from lsa_index.alignment.quality import MappingQuality
from lsa_index.base.tables import ReadOptions
from lsa_index.ontology.mappings import read_mapping
from lsa_index.text.language import words
from measure import Table

Pairs = list[tuple[str, str]]
TRACKS = ("anatomy", "conference")
read = cache(read_ontology)


def equal_labels(source: Ontology, target: Ontology) -> Pairs:
    found = []
    for ours, theirs in ((source.classes, target.classes), (source.properties, target.properties)):
        named = {tuple(words(entity.label)): entity.iri for entity in theirs}
        found += [(e.iri, named[key]) for e in ours if (key := tuple(words(e.label))) in named]
    return found


def aligned(source: Ontology, target: Ontology, **options: Any) -> Pairs:
    return [(m.subject_id, m.object_id) for m in align_ontologies(source, target, **options)]


def quality(folder: Path, matcher: Callable[[Ontology, Ontology], Pairs]) -> list[float]:
    found, expected = [], []
    for reference in sorted(folder.glob("*.rdf")):
        found += matcher(*(read(folder / f"{name}.owl") for name in reference.stem.split("-")))
        expected += read_mapping(reference, ReadOptions())
    figures = MappingQuality.of(found, expected)
    return [figures.precision, figures.recall, figures.f1]


def align(arguments: Namespace) -> Table:
    matchers = {
        "`--method paper`": partial(aligned, method="paper"),
        "`--method paper --threshold 0.3`": partial(aligned, method="paper", threshold=0.3),
        "Equal labels": equal_labels,
        "Default": aligned,
    }
    if arguments.encoder:
        matchers["With `--encoder`"] = partial(aligned, encoder=arguments.encoder)
    yield ["", *(f"{track} {figure}" for track in TRACKS for figure in ("P", "R", "F1"))]
    for name, matcher in matchers.items():
        yield [
            name,
            *(
                x
                for track in TRACKS
                for x in quality(arguments.data / "alignments" / track, matcher)
            ),
        ]
