"""A clustered summary of a comparison, small enough to draw however many classes there are."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lsa_index.alignment.compare import Comparison, Item, Neighbour
from lsa_index.base.store import Array
from lsa_index.space.weighting import unit

MOST_GROUPS = 30  # on each side; more would not fit a screen


@dataclass(frozen=True)
class HeatMap:
    """Groups of items, each led by its most central one, and the cosines of their centres."""

    rows: list[list[Item]]
    columns: list[list[Item]]
    cells: Array


def heat_map(comparison: Comparison, pairs: Sequence[Neighbour]) -> HeatMap:
    """With several ontologies compared in full, the first one's items are the rows."""
    names = [ontology.name for ontology in comparison.space.ontologies]
    subjects = {(pair.subject_ontology, pair.subject_id) for pair in pairs}
    objects = {(pair.object_ontology, pair.object_id) for pair in pairs}
    rows = [item for item in comparison.items if (names[item.ontology], item.id) in subjects]
    columns = [item for item in comparison.items if (names[item.ontology], item.id) in objects]
    is_matrix = any(
        p.subject_id == p.object_id and p.subject_ontology == p.object_ontology for p in pairs
    )
    if not is_matrix and (rest := [item for item in rows if item.ontology != rows[0].ontology]):
        rows, columns = [item for item in rows if item.ontology == rows[0].ontology], rest
    (row_groups, left), (column_groups, right) = (
        _clustered(items, comparison.vectors) for items in (rows, columns)
    )
    cells = unit(left) @ unit(right).T
    # Each column goes by the row that it is closest to, which brings out the diagonal.
    order = np.argsort(cells.argmax(axis=0), kind="stable") if cells.size else np.arange(0)
    return HeatMap(row_groups, [column_groups[n] for n in order], cells[:, order])


def _clustered(items: list[Item], all_vectors: Array) -> tuple[list[list[Item]], Array]:
    """Groups with like ones side by side, and their mean vectors."""
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.cluster.vq import kmeans2

    vectors = all_vectors[[item.row for item in items]].astype(np.float64)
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
    return [[items[place] for place in group] for group in central], means[order]
