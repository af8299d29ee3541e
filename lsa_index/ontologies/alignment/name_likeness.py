"""How alike the names of any two items are: the cosine of their weighted character 3-grams."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.store import Array
from lsa_index.language.words import Language
from lsa_index.lsa.measures.ranking import blocks
from lsa_index.lsa.measures.weights import Weights
from lsa_index.lsa.space.counts import Counts, dense
from lsa_index.lsa.space.texts import trigrams
from lsa_index.lsa.space.weighting import scale_rows, unit_sparse
from lsa_index.ontologies.alignment.names import name_terms

CHANCE = 0.3  # unrelated names reach this cosine, so it counts as 0
SYNONYM_WEIGHT = 0.95  # a label has 1, so an equal label comes before a shared synonym


@dataclass(frozen=True)
class NameCosines:
    """One item's names (rows) against other items' names. Item n's columns begin at `starts[n]`."""

    cosines: Array
    starts: Array

    def likeness(self) -> Array:
        """For each other item, by the closest two names: from 0 for chance to 1 for equal."""
        closest = np.maximum.reduceat(self.cosines.max(axis=0), self.starts[:-1])
        return np.asarray(((closest - CHANCE) / (1 - CHANCE)).clip(0, 1))

    def closest(self, other: int) -> tuple[int, int]:
        """The places of those two names, each among its own item's names."""
        part = self.cosines[:, self.starts[other] : self.starts[other + 1]]
        return divmod(int(part.argmax()), int(part.shape[1]))


class NameVectors:
    def __init__(self, names: Sequence[Sequence[str]], language: Language) -> None:
        """`names` has each item's label, and then its synonyms."""
        self._sizes = np.array([len(own) for own in names])
        self._firsts = np.cumsum(self._sizes) - self._sizes
        counts = Counts.of(name_terms(name, language) for own in names for name in own)
        counts = counts.map(trigrams)
        weights = np.full(len(counts), SYNONYM_WEIGHT)
        weights[self._firsts] = 1
        self._vectors = scale_rows(unit_sparse(Weights.idf(counts).apply(counts)), weights)

    def _of(self, items: Sequence[int]) -> tuple[csr_array, Array]:
        """The vectors of these items' names, and the row at which each item begins."""
        sizes = self._sizes[items]
        starts = np.concatenate([[0], np.cumsum(sizes)])
        rows = np.repeat(self._firsts[items] - starts[:-1], sizes) + np.arange(starts[-1])
        return self._vectors[rows], starts

    def cosines(self, subjects: Sequence[int], objects: Sequence[int]) -> Iterator[NameCosines]:
        """For each subject, against all the objects."""
        targets, starts = self._of(objects)
        columns = csr_array(targets.T)
        for block in blocks(len(subjects), int(starts[-1] * self._sizes[subjects].mean())):
            queries, own_starts = self._of(subjects[block])
            for rows in np.split(dense(queries @ columns), own_starts[1:-1]):
                yield NameCosines(rows, starts)
