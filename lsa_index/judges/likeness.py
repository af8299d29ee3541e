"""How like each sentence is to each key point, and the settings that weigh it."""

from collections.abc import Sequence
from dataclasses import dataclass

from lsa_index.base.store import Array
from lsa_index.text.analysis import Sentence


@dataclass(frozen=True)
class WordSettings:
    # A sentence's likeness to a point is a mean of three figures. The rest of it is the overlap.
    feedback: float = 0.35
    latent: float = 0.15  # the cosine with the point in the LSA space
    # Each of those gets half of its share with this many essays, or with this many documents.
    half_trust_essays: int = 6
    half_trust_documents: int = 60
    half_trust_notes: int = 10  # paragraphs
    fewest_essays: int = 3  # with no more, there is no feedback
    only_asked: float = 0.3  # the most likeness for a sentence with none of the point's own words
    long_point: int = 7  # terms: from here on, the sentences on each side count more and more
    candidates: int = 4  # sentences that are checked, for each essay and point
    # In a longer answer a sentence may be about anything, so it contradicts only with this overlap.
    short_answer: int = 2  # sentences
    plainly: float = 0.7
    contradiction: float = 0.5  # the least likeness of a sentence that the checker finds wrong
    weakest: float = 0.1  # a sentence with less likeness is not checked


@dataclass(frozen=True)
class Likeness:
    """The sentences of some essays, beside the wordings of the key points."""

    sentences: Sequence[Sentence]
    starts: Array  # each essay's first row, and then the number of rows
    present: Array  # sentences x terms
    overlap: Array  # sentences x wordings, as is `values`
    values: Array
    vectors: Array
