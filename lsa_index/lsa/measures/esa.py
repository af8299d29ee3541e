"""Explicit Semantic Analysis: a text is the articles that it resembles."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array, vstack

from lsa_index.core.store import Array
from lsa_index.core.vectors import reciprocal
from lsa_index.lsa.measures.articles import Articles
from lsa_index.lsa.measures.ranking import keep_best
from lsa_index.lsa.measures.relatedness import jaccard_of_sizes
from lsa_index.lsa.space.counts import Counts, binary, dense
from lsa_index.lsa.space.weighting import row_norms, row_sums, scale_rows, unit_sparse

TOP_ARTICLES = 100  # the value in Mirylenka et al.'s best combination
_BLOCK = 2000  # texts whose article vectors are held at once


def _vectors(counts: Counts, articles: Articles) -> Iterator[csr_array]:
    weighted = articles.weigh(counts)
    for start in range(0, len(counts), _BLOCK):
        yield weighted[start : start + _BLOCK] @ articles.postings


class Esa:
    """The cosine of two texts' article vectors.

    (x A) . (y A) is taken as ((x A) A^T) . y, so the targets' long vectors are never kept.
    """

    def __init__(self, targets: Counts, articles: Articles) -> None:
        self._articles = articles
        norms = np.concatenate([row_norms(block) for block in _vectors(targets, articles)])
        weighted = scale_rows(articles.weigh(targets), reciprocal(norms))
        used = np.unique(weighted.indices)
        self._back = csr_array(articles.postings[used].T)
        self._targets = weighted[:, used]

    def __call__(self, queries: Counts) -> Array:
        vectors = unit_sparse(vstack(list(_vectors(queries, self._articles)), format="csr"))
        return np.asarray(self._targets @ (vectors @ self._back).toarray().T).T


class EsaJaccard:
    """The Jaccard similarity of two texts' best articles."""

    def __init__(self, targets: Counts, articles: Articles, top: int = TOP_ARTICLES) -> None:
        self._articles, self._top = articles, top
        chosen = self._chosen(targets)
        self._sizes, self._columns = row_sums(chosen), csr_array(chosen.T)

    def _chosen(self, counts: Counts) -> csr_array:
        blocks = _vectors(counts, self._articles)
        return vstack([binary(keep_best(block, self._top)) for block in blocks], format="csr")

    def __call__(self, queries: Counts) -> Array:
        chosen = self._chosen(queries)
        return dense(jaccard_of_sizes(chosen @ self._columns, row_sums(chosen), self._sizes))
