"""Alignment, against the OAEI's references."""

import io
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from lsa_index import Ontology, align_ontologies, read_ontology
from lsa_index.core.models.encoder import MULTILINGUAL
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.ontology.mapping_files import read_mapping
from lsa_index.formats.ontology.mappings import Match
from lsa_index.language.words import words
from lsa_index.ontologies.alignment.align import THRESHOLD
from lsa_index.ontologies.alignment.quality import MappingQuality
from lsa_index.ontologies.alignment.review import by_doubt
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
    for source, target, right in cases(folder):
        found += matcher(read(source), read(target))
        expected += right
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


def languages(arguments: Namespace) -> Table:
    yield ["", "Precision", "Recall", "F1"]
    matcher = partial(aligned, encoder=MULTILINGUAL)
    yield ["multifarm", *quality(arguments.data / "alignments/multifarm", matcher)]


def cases(folder: Path) -> Iterator[tuple[Path, Path, set[tuple[str, str]]]]:
    for reference in sorted(folder.glob("*.rdf")):
        source, target = (folder / f"{name}.owl" for name in reference.stem.split("-"))
        yield source, target, read_mapping(reference, ReadOptions())


def review(arguments: Namespace) -> Table:
    """The reference stands in for a person who decides the first pairs of the review page."""
    yield ["Pairs reviewed in each mapping", *TRACKS]
    for count in (0, 20, 100):
        row = []
        for track in TRACKS:
            found, expected = [], []
            for *paths, right in cases(arguments.data / "alignments" / track):
                sides = list(map(read, paths))
                decisions = [
                    replace(
                        m, status="accepted" if (m.subject_id, m.object_id) in right else "rejected"
                    )
                    for m in by_doubt(align_ontologies(*sides, near_misses=True), THRESHOLD)[:count]
                ]
                found += aligned(*sides, decisions=decisions)
                expected += right
            row.append(MappingQuality.of(found, expected).f1)
        yield [str(count), *row]


def together(arguments: Namespace) -> Table:
    """All of a track's ontologies in one run. The F1 is of the pairs that were not reviewed."""
    yield ["Pairs reviewed", *(f"{t}, {when}" for t in TRACKS for when in ("before", "after"))]
    for count in (0, 20, 40):
        row = []
        for track in TRACKS:
            own = list(cases(arguments.data / "alignments" / track))
            sides = list(map(read, dict.fromkeys(path for case in own for path in case[:2])))
            right = {frozenset(pair) for case in own for pair in case[2]}
            first = align_ontologies(*sides, near_misses=True)
            decisions = [
                replace(m, status="accepted" if ends(m) in right else "rejected")
                for m in by_doubt(first, THRESHOLD)[:count]
            ]
            seen = set(map(ends, decisions))
            for run in (first, align_ontologies(*sides, decisions=decisions)):
                found = {ends(m) for m in run if m.in_mapping} - seen
                row.append(2 * len(found & right) / (len(found) + len(right - seen)))
        yield [str(count), *row]


def ends(match: Match) -> frozenset[str]:
    return frozenset((match.subject_id, match.object_id))


def unsatisfiable(paths: list[Path], matches: list[Match]) -> int:
    """By HermiT, which needs owlready2 and Java. Each match is taken as an OWL equivalence."""
    import owlready2
    from rdflib import OWL, RDF, Graph, URIRef

    graph = Graph()
    for path in paths:
        graph.parse(path)
    for m in matches:
        ends = URIRef(m.subject_id), URIRef(m.object_id)
        if m.kind == "class":
            graph.add((ends[0], OWL.equivalentClass, ends[1]))
        elif len({(end, RDF.type, OWL.ObjectProperty) in graph for end in ends}) == 1:
            graph.add((ends[0], OWL.equivalentProperty, ends[1]))
    graph.remove((None, OWL.imports, None))
    world = owlready2.World()
    merged = world.get_ontology("http://lsa-index.invalid/merged")
    merged.load(
        fileobj=io.BytesIO(graph.serialize(format="nt", encoding="utf-8")), format="ntriples"
    )
    owlready2.sync_reasoner(world, debug=0, ignore_unsupported_datatypes=True)
    return len(set(world.inconsistent_classes()) - {owlready2.Nothing})


def coherence(arguments: Namespace) -> Table:
    yield ["Mapping", "Unsatisfiable classes", "Without the property matches"]
    for track in TRACKS:
        for *paths, _ in cases(arguments.data / "alignments" / track):
            found = align_ontologies(*map(read, paths), near_misses=True)
            kept = [m for m in found if m.in_mapping]
            classes = [m for m in kept if m.kind == "class"]
            count = unsatisfiable(paths, kept)
            counts = count, unsatisfiable(paths, classes) if count else 0
            yield ["-".join(path.stem for path in paths), *map(str, counts)]
