"""The best few of many scores, with ties broken the same way on every run."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.store import Array

DIGITS = 6  # scores are rounded to this, so that rounding error decides no order
BLOCK_CELLS = 4_000_000  # of a score matrix held at once


def rounded(scores: Array) -> Array:
    return np.asarray(np.round(scores.astype(np.float64), DIGITS) + 0.0)  # no negative zero


def best(scores: Array, most: int | None, above: float = 0.0) -> Array:
    """The positions of the highest scores above `above`, best first.

    Of equal ones, the earlier wins.
    """
    if most is not None and most < len(scores):
        above = max(above, float(np.partition(scores, -most)[-most]) - 2 * 10.0**-DIGITS)
    places = np.flatnonzero(scores > above)
    values = rounded(scores[places])
    order = np.argsort(-values, kind="stable")[:most]
    if above >= 0:  # a score that rounds to 0 is no match
        order = order[values[order] > 0]
    return np.asarray(places[order])


def blocks(rows: int, columns: int) -> Iterator[slice]:
    step = max(1, BLOCK_CELLS // max(columns, 1))
    return (slice(start, start + step) for start in range(0, rows, step))


def dots(rows: Array, others: Array) -> Array:
    """The dot product of each row with a few others. BLAS would be slower, as it starts threads."""
    return np.asarray(np.einsum("ij,kj->ik", rows, others, dtype=np.float64))


def keep_best(matrix: csr_array, most: int) -> csr_array:
    """Each row's `most` largest entries."""
    matrix = matrix.copy()
    for row in np.flatnonzero(np.diff(matrix.indptr) > most):
        values = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
        values[np.argpartition(values, -most)[:-most]] = 0
    matrix.eliminate_zeros()
    return matrix
