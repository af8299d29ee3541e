"""Term weights, and rows of unit length."""

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.store import Array
from lsa_index.core.vectors import TINY, reciprocal
from lsa_index.lsa.space.counts import with_data


def entropy_weights(counts: csr_array) -> Array:
    """g_i = 1 + sum_j p_ij log p_ij / log n, where p_ij = f_ij / sum_j f_ij."""
    documents, terms = counts.shape
    if documents < 2:
        return np.ones(terms)
    totals = np.bincount(counts.indices, counts.data, terms)
    p = counts.data / totals[counts.indices]
    weights = 1 + np.bincount(counts.indices, p * np.log(p), terms) / np.log(documents)
    return np.where(weights > TINY, weights, 0)


def log_entropy(counts: csr_array, weights: Array) -> csr_array:
    """a_ij = log2(1 + f_ij) g_i, with a row for each document."""
    return with_data(counts, np.log2(1 + counts.data) * weights[counts.indices])


def idf(frequency: Array, documents: int) -> Array:
    """log(N / N_t + 1), as in Mirylenka et al. An unseen term counts as seen once."""
    return np.asarray(np.log1p(max(documents, 1) / np.maximum(frequency, 1)))


def row_sums(matrix: csr_array) -> Array:
    return np.asarray(matrix @ np.ones(matrix.shape[1]))


def row_norms(matrix: csr_array) -> Array:
    return np.asarray(np.sqrt(row_sums(with_data(matrix, matrix.data**2))))


def scale_rows(matrix: csr_array, factors: Array) -> csr_array:
    return with_data(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def unit_sparse(matrix: csr_array) -> csr_array:
    return scale_rows(matrix, reciprocal(row_norms(matrix)))
