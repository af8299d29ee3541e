"""A grid search as a curve, like the two figures of Mirylenka et al."""

from collections.abc import Sequence
from math import ceil, floor
from pathlib import Path

from lsa_index.ontologies.search.quality import GridPoint
from lsa_index.reports.pages import write_page


def write_curve(path: Path, points: Sequence[GridPoint]) -> None:
    figures = [point.reciprocal_ranks for point in points]
    low = floor(min(figures) * 20) / 20
    high = max(ceil(max(figures) * 20) / 20, low + 0.05)
    top = max(points, key=lambda point: point.reciprocal_ranks)
    write_page(path, "curve.svg", points=points, low=low, high=high, top=top)
