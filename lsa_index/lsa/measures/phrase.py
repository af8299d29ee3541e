"""Whether a name occurs in a text as a phrase, not just as scattered words."""

import numpy as np

from lsa_index.core.store import Array
from lsa_index.lsa.measures.coverage import Coverage
from lsa_index.lsa.measures.weights import Weights
from lsa_index.lsa.space.counts import Counts
from lsa_index.lsa.space.texts import Texts, pair
from lsa_index.lsa.space.weighting import row_sums


class Phrase:
    """(The share of a target's adjacent term pairs that are close together in the query) squared,
    times m / (m + 1), where m is the target's weight in rarest words: long names beat short ones.
    """

    def __init__(self, targets: Texts, weights: Weights) -> None:
        self._coverage = Coverage(targets.pairs)
        mass = row_sums(weights.apply(targets.terms, once=True)) / weights.unseen
        self._specific = (mass / (mass + 1)).astype(np.float32)

    def __call__(self, queries: Texts) -> Array:
        rows = [
            [*terms, *map(pair, terms, terms[1:]), *map(pair, terms, terms[2:])]
            for terms in map(queries.language.terms, queries.strings)
        ]
        return np.asarray(self._coverage.of_targets(Counts.of(rows).summed()) ** 2 * self._specific)
