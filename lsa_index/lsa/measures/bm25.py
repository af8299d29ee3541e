"""Okapi BM25, as a share of the most that a query could score."""

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.store import Array
from lsa_index.core.vectors import reciprocal
from lsa_index.lsa.measures.weights import Weights
from lsa_index.lsa.space.counts import Counts, dense, document_frequency, with_data
from lsa_index.lsa.space.weighting import row_sums, scale_rows

K1 = 1.2  # how slowly repeated terms stop counting; this and B are the usual values
B = 0.75  # how much a long text is discounted


class Bm25:
    """sum_t idf(t) f / (f + k1 (1 - b + b length / mean length)), over sum_t idf(t)."""

    def __init__(self, targets: Counts) -> None:
        counts = targets.matrix
        frequency = np.append(document_frequency(counts), 0)
        idf = np.log1p((len(targets) - frequency + 0.5) / (frequency + 0.5))
        self._weights = Weights(targets.index, idf[:-1], float(idf[-1]))
        lengths = row_sums(counts)
        damping = K1 * (1 - B + B * lengths / (lengths.mean() or 1))
        saturated = counts.data / (counts.data + np.repeat(damping, np.diff(counts.indptr)))
        self._columns = csr_array(with_data(counts, saturated).T)

    def __call__(self, queries: Counts) -> Array:
        weighted = self._weights.apply(queries, once=True)
        shares = Counts(queries.features, scale_rows(weighted, reciprocal(row_sums(weighted))))
        return dense(shares.over(self._weights.index) @ self._columns)
