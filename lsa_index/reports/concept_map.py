"""Lays out a concept map, so that closely linked concepts are near each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import shortest_path

from lsa_index.core.store import Array

MOST_DRAWN = 25  # links: more cannot be read
STEP = (290, 115)  # the length of a link, across and down: labels are wide
LETTER, BOX_HEIGHT, MARGIN = 7.6, 28, 110
BEND = 44  # between two links that join the same concepts
WIDEST = 1100
ROUNDS = 200
LONGEST_LABEL = 18  # letters of a link's label, which is followed by a count
ALONG = (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74)  # the places on its arrow that a label may take
STRETCHES = ((1, 1), (1, 1.25), (1.1, 1.5), (1.2, 1.9), (1.4, 2.4), (1.7, 3))  # across and down


@dataclass(frozen=True)
class Box:
    label: str
    x: float
    y: float

    @property
    def width(self) -> float:
        return LETTER * len(self.label) + 18

    def overlaps(self, other: "Box") -> bool:
        across = abs(self.x - other.x) < (self.width + other.width) / 2
        return across and abs(self.y - other.y) < BOX_HEIGHT


@dataclass(frozen=True)
class Arrow:
    path: str
    x: float  # of its label
    y: float


@dataclass(frozen=True)
class Drawing:
    boxes: Sequence[Box]
    arrows: Sequence[Arrow]
    width: float
    height: float
    overlaps: int  # of labels and boxes with each other


def spread(steps: Array) -> Array:
    """Stress majorisation, from classical scaling, so the same map always gives one picture."""
    count = len(steps)
    centring = np.eye(count) - 1 / count
    values, vectors = np.linalg.eigh(-centring @ steps**2 @ centring / 2)
    angles = np.arange(count) * 2.4  # separates concepts that have the same links
    places = np.c_[np.cos(angles), np.sin(angles)] / 20
    # The longest direction goes down the page, so that links' labels have room beside the boxes.
    places[:, -min(count, 2) :] += (vectors * np.sqrt(values.clip(0)))[:, -2:]
    weights = np.divide(1, steps**2, out=np.zeros_like(steps), where=steps > 0)
    solver = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    for _ in range(ROUNDS):
        pulls = weights * steps / np.linalg.norm(places[:, None] - places, axis=2).clip(1e-9)
        places = solver @ (np.diag(pulls.sum(axis=1)) - pulls) @ places
    return np.asarray(places - places.min(axis=0))


def _places(count: int, pairs: Sequence[tuple[int, int]], stretch: tuple[float, float]) -> Array:
    """Unconnected parts of the map are placed side by side, the largest first."""
    linked = np.zeros((count, count))
    linked[tuple(zip(*pairs, strict=True))] = 1
    steps = shortest_path(linked, directed=False, unweighted=True)
    parts = dict.fromkeys(tuple(np.flatnonzero(np.isfinite(row))) for row in steps)
    places, left, top, bottom = np.zeros((count, 2)), 0.0, 0.0, 0.0
    for part in sorted(map(list, parts), key=len, reverse=True):
        own = spread(steps[np.ix_(part, part)]) * STEP * stretch
        width, height = own.max(axis=0) + np.array([2 * MARGIN, 3 * BOX_HEIGHT])
        if left and left + width > WIDEST:
            left, top = 0, bottom
        places[part] = own + np.array([left + MARGIN, top + 2 * BOX_HEIGHT])
        left, bottom = left + width, max(bottom, top + height)
    return places


def _edge(box: Box, towards: Array) -> Array:
    way = towards - (centre := np.array([box.x, box.y]))
    share = (np.array([box.width / 2 + 4, BOX_HEIGHT / 2 + 4]) / np.abs(way).clip(1e-9)).min()
    return np.asarray(centre + way * min(share, 1))


def _bend(a: int, b: int, earlier: Sequence[tuple[int, int]]) -> int:
    """Links between the same two concepts bend to each side in turn: 0, -1, 1, -2, 2."""
    before = sum({a, b} == set(pair) for pair in earlier)
    bend = before // 2 if before % 2 == 0 else -(before + 1) // 2
    return bend + 2 if a == b else bend  # a loop must be clear of its own box


@lru_cache(16)
def drawn(links: tuple[tuple[str, str, str], ...]) -> Drawing:
    """An arrow for each (subject, label, object). The map is stretched until all can be read."""
    drawings = []
    for stretch in STRETCHES:
        drawings.append(_drawing(links, stretch))
        if not drawings[-1].overlaps:
            break
    return min(drawings, key=lambda drawing: drawing.overlaps)


def _drawing(links: Sequence[tuple[str, str, str]], stretch: tuple[float, float]) -> Drawing:
    names = {name.casefold(): name for link in links for name in link[::2]}
    order = list(names)
    pairs = [(order.index(a.casefold()), order.index(b.casefold())) for a, _, b in links]
    places = _places(len(names), pairs, stretch).round(1)
    boxes = [
        Box(name if len(name) <= 26 else name[:25] + "…", x, y)
        for name, (x, y) in zip(names.values(), places.tolist(), strict=True)
    ]
    arrows, taken = [], list(boxes)
    for place, (a, b) in enumerate(pairs):
        way = np.array([1.0, 0]) if a == b else places[max(a, b)] - places[min(a, b)]
        sideways = way[::-1] * (1, -1) / np.hypot(*way)
        middle = (places[a] + places[b]) / 2 + _bend(a, b, pairs[:place]) * BEND * sideways
        start, end = _edge(boxes[a], middle), _edge(boxes[b], middle)
        path = "M{:.0f} {:.0f}Q{:.0f} {:.0f} {:.0f} {:.0f}".format(*start, *middle, *end)
        text = f"{links[place][1][:LONGEST_LABEL]} 00"
        points = ((1 - t) ** 2 * start + 2 * t * (1 - t) * middle + t**2 * end for t in ALONG)
        labels = (Box(text, *point.round(1).tolist()) for point in points)
        taken.append(min(labels, key=lambda label: sum(map(label.overlaps, taken))))
        arrows.append(Arrow(path, taken[-1].x, taken[-1].y))
    overlaps = sum(one.overlaps(other) for one, other in combinations(taken, 2))
    width, height = (places.max(axis=0) + np.array([MARGIN, BOX_HEIGHT * 2])).tolist()
    return Drawing(boxes, arrows, width, height, overlaps)
