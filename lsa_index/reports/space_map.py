"""A map of a part of the space: things that have a high cosine are near each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lsa_index.core.store import Array
from lsa_index.lsa.exploring import CLASS, FAIRLY_NEAR, WORD, Explorer, Near, Query
from lsa_index.lsa.measures.ranking import best
from lsa_index.lsa.space.hierarchy import ancestors, link_matrix
from lsa_index.reports.concept_map import spread
from lsa_index.reports.pages import write_page

AROUND, OVERVIEW = 45, 90  # the dots around a query, and those for the whole space
WIDTH, HEIGHT, MARGIN = 1000, 620, 24
LETTER, LINE, DOT = 7.0, 15, 6
ANCHORS = {"middle": 0.5, "start": 0.0, "end": 1.0}  # the share of a label that is on the left
LONGEST_LABEL = 28
CLOSEST = 0.25  # is added to each distance, so that equal vectors do not hide each other
SHOWN_WORDS = 25  # of a pseudo-document


class Point(NamedTuple):
    label: str
    target: str  # what to type, to go there
    group: int | None  # its ontology's place; None for the query, and for words


@dataclass(frozen=True)
class Dot:
    point: Point
    x: float
    y: float
    text: str = ""  # its label, if there is room for that
    text_x: float = 0
    text_y: float = 0
    anchor: str = "start"


@dataclass(frozen=True)
class SpaceMap:
    dots: Sequence[Dot]
    legend: Sequence[str]  # the ontologies' names
    caption: str
    is_around: bool  # the first dot is the query


def _overlaps(boxes: Sequence[Sequence[float]], box: Sequence[float]) -> bool:
    left, top, right, bottom = box
    return any(left < r and own < right and top < b and t < bottom for own, t, r, b in boxes)


def _dots(points: Sequence[Point], vectors: Array) -> list[Dot]:
    """The earlier points get their labels first."""
    if not points:
        return []
    distances = np.arccos((vectors @ vectors.T).clip(-1, 1)).astype(float) + CLOSEST
    np.fill_diagonal(distances, 0)
    places = spread(distances)[:, ::-1]
    places = MARGIN + places / places.max(axis=0).clip(1e-9) * (
        np.array([WIDTH, HEIGHT]) - 2 * MARGIN
    )
    taken = [(x - DOT, y - DOT, x + DOT, y + DOT) for x, y in places.tolist()]
    dots = []
    for point, (x, y) in zip(points, places.round(1).tolist(), strict=True):
        text = (
            point.label if len(point.label) <= LONGEST_LABEL else point.label[:LONGEST_LABEL] + "…"
        )
        width, gap = LETTER * len(text), DOT + 2
        spots = [("start", x + gap, y - LINE / 2), ("end", x - gap, y - LINE / 2)]
        spots += [(anchor, x, top) for anchor in ANCHORS for top in (y - gap - LINE, y + gap)]
        for anchor, at, top in spots:
            left = at - ANCHORS[anchor] * width
            box = left, top, left + width, top + LINE
            if 0 <= left <= WIDTH - width and not _overlaps(taken, box):
                taken.append(box)
                dots.append(Dot(point, x, y, text, round(at, 1), round(top + LINE - 3, 1), anchor))
                break
        else:
            dots.append(Dot(point, x, y))
    return dots


def _broadest(explorer: Explorer) -> list[int]:
    """Of each ontology, the classes with the most subclasses, taken from the ontologies in turn."""
    space = explorer.space
    classes = space.documents.classes
    sizes = ancestors(link_matrix(classes, "parents", classes)).sum(axis=0)
    ranked: list[tuple[int, int]] = []
    for ontology in space.ontologies:
        rows = sorted((explorer.rows[c.iri] for c in ontology.classes), key=lambda row: -sizes[row])
        ranked += enumerate(rows[:OVERVIEW])
    return list(dict.fromkeys(row for _, row in sorted(ranked)))[:OVERVIEW]


def space_map(explorer: Explorer, query: Query | None) -> SpaceMap:
    """Of the classes or, in a space with none, of the words."""
    space = explorer.space
    classes, names = space.documents.classes, [ontology.name for ontology in space.ontologies]
    kind, things = (CLASS, "classes") if classes else (WORD, "words")
    vectors = explorer.targets(CLASS)[1] if classes else explorer.word_vectors
    if query:
        nearest = explorer.nearest(query, kind, AROUND)
        rows = [near.row for near in nearest if near.score >= FAIRLY_NEAR]
    elif classes:
        rows = _broadest(explorer)
    else:
        lengths = np.linalg.norm(space.lsa.basis * space.lsa.singular_values, axis=1)
        rows = best(lengths, OVERVIEW).tolist()

    def point(row: int) -> Point:
        if not classes:
            return Point(explorer.word(row), explorer.word(row), None)
        iri = classes[row].iri
        return Point(classes[row].label, iri, names.index(explorer.directory.home[iri].name))

    points, chosen = list(map(point, rows)), vectors[rows]
    caption = f"The {len(rows)} broadest of {len(vectors):,} {things}"
    if query:
        own = query.vector if classes else query.vector * space.lsa.singular_values
        centre = Point(query.label, "", None) if query.row is None else point(query.row)
        points, chosen = [centre, *points], np.vstack([own / np.linalg.norm(own), chosen])
        caption = f"The {len(rows)} nearest {things}"
    elif len(rows) == len(vectors):
        caption = f"All {len(rows)} {things}"
    return SpaceMap(_dots(points, chosen), names, caption, is_around=bool(query))


def write_neighbours_page(
    path: Path, explorer: Explorer, query: Query, nearest: Sequence[Near]
) -> None:
    write_page(
        path,
        "neighbours.html",
        query=query,
        nearest=nearest,
        drawn=space_map(explorer, query),
        words=explorer.pseudo_document(query, SHOWN_WORDS),
    )
