"""Words related by their spelling: "renal" and "renals", "oesophag" and "esophag"."""

from collections.abc import Callable, Sequence

from scipy.sparse import csr_array

from lsa_index.lsa.measures.cosine import Cosine
from lsa_index.lsa.space.counts import Counts, with_data
from lsa_index.lsa.space.texts import trigrams

ALIKE = 0.5  # the 3-gram cosine below which two words count as unrelated


def _spelled(words: Sequence[str]) -> Counts:
    return Counts.of(map(trigrams, words)).summed()


def alike_in_spelling(known: Sequence[str]) -> Callable[[Sequence[str]], csr_array]:
    cosine = Cosine(_spelled(known))

    def related(words: Sequence[str]) -> csr_array:
        cosines = cosine.sparse(cosine.vectors(_spelled(words)))
        cosines = with_data(cosines, cosines.data.clip(max=1))
        cosines.data[cosines.data < ALIKE] = 0
        cosines.eliminate_zeros()
        return cosines

    return related
