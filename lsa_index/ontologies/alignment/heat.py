"""A clustered summary of a comparison, small enough to draw however many classes there are."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lsa_index.core.store import Array
from lsa_index.ontologies.alignment.compare import Comparison

MOST_GROUPS = 30  # on each side; more would not fit a screen


@dataclass(frozen=True)
class HeatMap:
    """Groups of items, by their places. Each starts with its most central one."""

    rows: list[list[int]]
    columns: list[list[int]]
    cells: dict[tuple[int, int], list[float]]  # the scores of the pairs in each row and column


def heat_map(
    comparison: Comparison, pairs: Sequence[tuple[int, int]], scores: Sequence[float]
) -> HeatMap:
    """With several ontologies compared in full, the first one's items are the rows."""
    items = comparison.items
    rows, columns = (sorted({pair[side] for pair in pairs}) for side in (0, 1))
    is_matrix = any(one == other for one, other in pairs)
    first = items[rows[0]].ontology if rows else 0
    if not is_matrix and any(items[n].ontology != first for n in rows):
        every = sorted({*rows, *columns})
        rows = [n for n in every if items[n].ontology == first]
        columns = [n for n in every if items[n].ontology != first]
    row_groups, column_groups = (
        _clustered(own, comparison.vectors[[items[n].row for n in own]]) for own in (rows, columns)
    )
    cells = _cells(row_groups, column_groups, pairs, scores)
    # Each column is placed by its most similar row, so that the diagonal shows.
    home = {column: row for (row, column), _ in sorted(cells.items(), key=lambda c: sum(c[1]))}
    column_groups = [column_groups[n] for n in sorted(home, key=lambda n: (home[n], n))]
    return HeatMap(row_groups, column_groups, _cells(row_groups, column_groups, pairs, scores))


def _cells(
    rows: list[list[int]],
    columns: list[list[int]],
    pairs: Sequence[tuple[int, int]],
    scores: Sequence[float],
) -> dict[tuple[int, int], list[float]]:
    row_of, column_of = ({n: at for at, own in enumerate(g) for n in own} for g in (rows, columns))
    both_ways = {
        ends: s for pair, s in zip(pairs, scores, strict=True) for ends in (pair, pair[::-1])
    }
    cells: dict[tuple[int, int], list[float]] = {}
    for (one, other), score in both_ways.items():
        if one in row_of and other in column_of:
            cells.setdefault((row_of[one], column_of[other]), []).append(score)
    return cells


def _clustered(items: list[int], vectors: Array) -> list[list[int]]:
    """Groups of items. Similar groups are side by side."""
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.cluster.vq import kmeans2

    vectors = vectors.astype(np.float64)
    labels = np.arange(len(items))
    if len(items) > MOST_GROUPS:
        distinct = np.unique(vectors.round(4), axis=0)
        starts = np.random.default_rng(0).permutation(distinct)[:MOST_GROUPS]
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "One of the clusters is empty")
            labels = kmeans2(vectors, starts, minit="matrix")[1]
    members = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    means = np.array([vectors[group].mean(axis=0) for group in members]).reshape(
        -1, vectors.shape[1]
    )
    order = (
        leaves_list(linkage(means, "average", optimal_ordering=True))
        if len(means) > 2
        else np.arange(len(means))
    )
    central = (
        members[n][np.argsort(-vectors[members[n]] @ means[n], kind="stable")] for n in order
    )
    return [[items[place] for place in group] for group in central]
