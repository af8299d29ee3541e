"""The weighted share of one text's words that another text has, exactly or nearly."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.store import Array
from lsa_index.core.vectors import reciprocal
from lsa_index.lsa.measures.weights import UNIFORM, Weights
from lsa_index.lsa.space.counts import Counts, binary, dense
from lsa_index.lsa.space.weighting import row_sums, scale_rows

# Given the targets' words, a function from any words to their relatedness with those, 0 to 1.
Relatedness = Callable[[Sequence[str]], Callable[[Sequence[str]], csr_array]]


def same_word(known: Sequence[str]) -> Callable[[Sequence[str]], csr_array]:
    """Zero-one relatedness: 1 if the two words are equal."""
    index = {word: column for column, word in enumerate(known)}
    return lambda words: Counts.of([word] for word in words).over(index)


def max_product(left: csr_array, right: csr_array) -> csr_array:
    """The matrix product with max in place of the sum: a word counts by its best match."""
    expanded = right[left.indices]
    lengths = np.diff(expanded.indptr)
    rows = np.repeat(np.repeat(np.arange(left.shape[0]), np.diff(left.indptr)), lengths)
    cells = rows * right.shape[1] + expanded.indices
    order = np.argsort(cells, kind="stable")
    cells, values = cells[order], (expanded.data * np.repeat(left.data, lengths))[order]
    starts = np.flatnonzero(np.diff(cells, prepend=-1))
    best = np.maximum.reduceat(values, starts) if len(starts) else values
    row, column = np.divmod(cells[starts], max(right.shape[1], 1))
    return csr_array(
        (best, (row.astype(np.int32), column.astype(np.int32))),
        shape=(left.shape[0], right.shape[1]),
    )


class Coverage:
    """sum_w weight(w) best(w) / sum_w weight(w), over the distinct words w of the covered text."""

    def __init__(
        self, targets: Counts, weights: Weights = UNIFORM, relatedness: Relatedness = same_word
    ) -> None:
        self._weights = weights
        self._related = relatedness(targets.features)
        self._target_shares = csr_array(self._shares(targets).T)
        self._having = csr_array(binary(targets.matrix).T)

    def _shares(self, counts: Counts) -> csr_array:
        weighted = self._weights.apply(counts, once=True)
        return scale_rows(weighted, reciprocal(row_sums(weighted)))

    def of_targets(self, queries: Counts) -> Array:
        """How much of each target each query has."""
        present = max_product(binary(queries.matrix), self._related(queries.features))
        return dense(present @ self._target_shares)

    def of_queries(self, queries: Counts) -> Array:
        """How much of each query each target has."""
        present = max_product(self._related(queries.features), self._having)
        return dense(self._shares(queries) @ present)

    def both_ways(self, queries: Counts) -> Array:
        """The mean of the two, which is the formula of Mihalcea et al. (2006)."""
        return np.asarray((self.of_targets(queries) + self.of_queries(queries)) / 2)
