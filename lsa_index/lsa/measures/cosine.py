"""Cosines of weighted counts, and in a latent space."""

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.store import Array
from lsa_index.lsa.measures.weights import UNIFORM, Weights
from lsa_index.lsa.space.counts import Counts, dense
from lsa_index.lsa.space.lsa import Lsa
from lsa_index.lsa.space.weighting import unit_sparse


class Cosine:
    """x . y / (|x| |y|). A word that no target has still adds to the query's length."""

    def __init__(self, targets: Counts, weights: Weights = UNIFORM, *, once: bool = False) -> None:
        self._index, self._weights, self._once = targets.index, weights, once
        self.targets = unit_sparse(weights.apply(targets, once=once))
        self._columns = csr_array(self.targets.T)

    def vectors(self, queries: Counts) -> csr_array:
        weighted = unit_sparse(self._weights.apply(queries, once=self._once))
        return Counts(queries.features, weighted).over(self._index)

    def sparse(self, vectors: csr_array) -> csr_array:
        return vectors @ self._columns

    def __call__(self, queries: Counts) -> Array:
        return dense(self.sparse(self.vectors(queries)))


class LsaCosine:
    """The cosine of U^T x and U^T y."""

    def __init__(self, targets: Counts, lsa: Lsa) -> None:
        self._lsa = lsa
        # In single precision, a row's last digit would depend on its place in the batch.
        self.targets = lsa.fold_in(targets).astype(np.float64)

    def __call__(self, queries: Counts) -> Array:
        return self._lsa.fold_in(queries) @ self.targets.T
