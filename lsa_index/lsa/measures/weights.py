"""The weight of each feature, and of features that were never seen."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.store import Array
from lsa_index.lsa.space.counts import Counts, document_frequency, with_data
from lsa_index.lsa.space.weighting import idf


@dataclass(frozen=True)
class Weights:
    index: Mapping[str, int]
    values: Array
    unseen: float

    @classmethod
    def idf(cls, documents: Counts) -> "Weights":
        return cls.from_frequency(
            documents.index, document_frequency(documents.matrix), len(documents)
        )

    @classmethod
    def from_frequency(
        cls, index: Mapping[str, int], frequency: Array, documents: int
    ) -> "Weights":
        return cls(index, idf(frequency, documents), float(idf(np.ones(1), documents)[0]))

    def of(self, counts: Counts) -> Array:
        """A weight for each column of `counts`."""
        if counts.index is self.index:
            return self.values
        return np.append(self.values, self.unseen)[counts.columns_in(self.index)]

    def apply(self, counts: Counts, *, once: bool = False) -> csr_array:
        """Count x weight; with `once`, a feature counts once however often it occurs."""
        weights = self.of(counts)[counts.matrix.indices]
        return with_data(counts.matrix, weights if once else weights * counts.matrix.data)


UNIFORM = Weights({}, np.zeros(0), 1.0)
