"""Latent semantic analysis: log-entropy weights, and the basis that texts are folded into."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.store import Array, Json, Reader, Writer
from lsa_index.core.vectors import unit
from lsa_index.lsa.space.counts import Counts
from lsa_index.lsa.space.svd import truncated_svd
from lsa_index.lsa.space.weighting import entropy_weights, log_entropy, row_norms, unit_sparse

# The default rank keeps this share of the matrix's energy. A higher share is closer to keyword
# matching; a lower one merges different topics.
ENERGY = 0.8
MOST_RANK = 300  # the highest default rank; time and memory grow with it
FEWEST_RANK = 10  # the lowest default rank; a tiny matrix has no noise to remove
# A text with less than this share of its length inside the space has only rounding error there.
OUTSIDE = 1e-4


@dataclass(frozen=True)
class Lsa:
    terms: Sequence[str]
    weights: Array
    basis: Array  # U: terms x rank
    singular_values: Array

    @classmethod
    def fit(cls, counts: Counts, rank: int | None = None, *, unit_rows: bool = False) -> "Lsa":
        """With `unit_rows`, a long document counts no more than a short one."""
        counts = counts.used()
        weights = entropy_weights(counts.matrix)
        matrix = log_entropy(counts.matrix, weights)
        matrix = unit_sparse(matrix) if unit_rows else matrix
        basis, values = truncated_svd(matrix, rank or MOST_RANK)
        if rank is None:
            kept = default_rank(values, float((row_norms(matrix) ** 2).sum()))
            basis, values = basis[:, :kept], values[:kept]
        return cls(counts.features, weights, np.ascontiguousarray(basis, np.float32), values)

    @property
    def rank(self) -> int:
        return len(self.singular_values)

    @cached_property
    def index(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}

    def weigh(self, counts: Counts) -> csr_array:
        return log_entropy(counts.over(self.index), self.weights)

    def fold_in(self, counts: Counts) -> Array:
        """U^T x at unit length, so that a dot product is a cosine; zeros with no known term."""
        return self.project(self.weigh(counts))

    def project(self, weighted: csr_array) -> Array:
        return unit(self._inside(weighted))

    def _inside(self, weighted: csr_array) -> Array:
        vectors = weighted @ self.basis
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
        vectors[lengths <= OUTSIDE * row_norms(weighted)] = 0
        return np.asarray(vectors)

    def lengths(self, weighted: csr_array) -> Array:
        """The lengths of the vectors before `project` scales them to 1."""
        return np.asarray(np.linalg.norm(self._inside(weighted), axis=1))

    def term_shares(self, vocabulary: Counts, directions: Array) -> Array:
        """Terms x directions: what one unit of log2(1 + f) adds to a dot product with each."""
        shares = self.weights[:, None] * (self.basis @ directions.astype(np.float32))
        padded = np.vstack([shares, np.zeros(directions.shape[1])])
        return np.asarray(padded[vocabulary.columns_in(self.index)])

    def dump(self, writer: Writer) -> Json:
        return {
            "terms": list(self.terms),
            "weights": writer.array(self.weights),
            "basis": writer.array(self.basis),
            "singular_values": writer.array(self.singular_values),
        }

    @classmethod
    def restore(cls, saved: Mapping[str, Any], reader: Reader) -> "Lsa":
        terms, values = saved["terms"], reader.array(saved["singular_values"])
        basis = reader.array(saved["basis"], len(terms), len(values))
        weights = reader.array(saved["weights"], len(terms))
        return cls(terms=terms, weights=weights, basis=basis, singular_values=values)


def default_rank(values: Array, energy: float) -> int:
    if not len(values):
        return 0
    enough = int(np.searchsorted(np.cumsum(values**2), ENERGY * energy)) + 1
    rank = min(max(enough, FEWEST_RANK), len(values))
    # Equal singular values have no order, so a cut between them would be arbitrary.
    return int((values >= values[rank - 1] * (1 - 1e-6)).sum())
