"""Word relatedness from a wordnet, and the generalised vector space model (GVSM)."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.store import Array
from lsa_index.core.vectors import reciprocal
from lsa_index.language.wordnet import Wordnet
from lsa_index.lsa.measures.coverage import Relatedness
from lsa_index.lsa.space.counts import Counts, binary, with_data
from lsa_index.lsa.space.weighting import row_sums, scale_rows

_BLOCK = 5000  # texts whose norms are worked out at once


def synset_overlap(wordnet: Wordnet) -> Relatedness:
    """The Jaccard similarity of two words' senses. A word that is not listed is its own sense."""

    def senses(words: Sequence[str]) -> Counts:
        return Counts.of(sorted(wordnet.get(word, [word])) for word in words)

    def fit(known: Sequence[str]) -> Callable[[Sequence[str]], csr_array]:
        theirs = senses(known)
        return lambda words: jaccard(senses(words), theirs)

    return fit


def synonym(wordnet: Wordnet) -> Relatedness:
    """1 if two words share a synset."""

    def fit(known: Sequence[str]) -> Callable[[Sequence[str]], csr_array]:
        overlap = synset_overlap(wordnet)(known)
        return lambda words: binary(overlap(words))

    return fit


def jaccard(ours: Counts, theirs: Counts) -> csr_array:
    """|a and b| / |a or b|, for rows that are sets."""
    shared = ours.over(theirs.index) @ theirs.matrix.T
    return jaccard_of_sizes(csr_array(shared), row_sums(ours.matrix), row_sums(theirs.matrix))


def jaccard_of_sizes(shared: csr_array, ours: Array, theirs: Array) -> csr_array:
    sizes = np.repeat(ours, np.diff(shared.indptr)) + theirs[shared.indices]
    return with_data(shared, shared.data / (sizes - shared.data))


class Gvsm:
    """x R y / sqrt(x R x * y R y), where R holds the relatedness of every two words."""

    def __init__(self, targets: Counts, relatedness: Relatedness) -> None:
        self._relatedness = relatedness
        self._related = relatedness(targets.features)
        self._columns = csr_array(self._normalised(targets).T)

    def _normalised(self, counts: Counts) -> csr_array:
        related = self._relatedness(counts.features)(counts.features)
        blocks = (counts.matrix[start : start + _BLOCK] for start in range(0, len(counts), _BLOCK))
        squares = np.concatenate([row_sums((rows @ related).multiply(rows)) for rows in blocks])
        return scale_rows(counts.matrix, reciprocal(np.sqrt(squares)))

    def __call__(self, queries: Counts) -> Array:
        spread = self._normalised(queries) @ self._related(queries.features)
        return np.asarray((spread @ self._columns).toarray().clip(max=1))
