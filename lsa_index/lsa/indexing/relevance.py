"""The combined method's relevance: keywords, LSA of the essays themselves, and feedback.

`ParagraphModel` is fitted to the paragraphs alone, so it can be saved and asked any question.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.records import Record
from lsa_index.core.store import Array
from lsa_index.core.vectors import reciprocal, unit
from lsa_index.formats.essays.batch import Sample
from lsa_index.formats.essays.model import Essay
from lsa_index.lsa.measures.cosine import Cosine
from lsa_index.lsa.measures.ranking import best, dots
from lsa_index.lsa.measures.weights import Weights
from lsa_index.lsa.space.bulk import bulk_texts
from lsa_index.lsa.space.counts import Counts, dense, incidence, stacked
from lsa_index.lsa.space.lsa import Lsa
from lsa_index.lsa.space.semantic import SemanticSpace
from lsa_index.lsa.space.weighting import log_entropy, unit_sparse

SAMPLE_PARAGRAPHS = 5000  # what the model learns from; more costs start-up time
SAMPLE_CHARACTERS = 6_000_000
RANK = 100  # dimensions are weighted by their singular values, so the exact cut matters little
ONTOLOGY_DOCUMENTS = 3000  # at most this many are added to the paragraphs, or they would dominate
LEAST_WEIGHT = 0.01  # so that a word in every document still counts when there is no other
FEEDBACK_PARAGRAPHS = 15  # the best ones, which show what answers look like; more drift off topic
FEEDBACK_ONE_IN = 10  # and at most one paragraph in this many
FEEDBACK_SHARE = 0.7  # of the relevance, with full feedback; the question's words have the rest
RELATION_SHARE = 0.1  # for `relation_score`; it rises to a third when there is no feedback


def paragraph_sample(essays: Iterable[Essay] = ()) -> Sample:
    sample = Sample(SAMPLE_PARAGRAPHS, SAMPLE_CHARACTERS)
    sample.add_paragraphs(essays)
    return sample


@dataclass(frozen=True)
class ParagraphModel(Record):
    lsa: Lsa
    sample: csr_array  # paragraphs x the model's terms, weighted

    @classmethod
    def fit(cls, paragraphs: Sequence[str], space: SemanticSpace) -> "ParagraphModel":
        sample = bulk_texts(paragraphs, space.analyser).terms
        lsa = Lsa.fit(stacked(sample, _nearest_documents(space, sample)), RANK, unit_rows=True)
        basis = lsa.basis * lsa.singular_values.astype(np.float32)
        lsa = replace(lsa, weights=np.maximum(lsa.weights, LEAST_WEIGHT), basis=basis)
        return cls(lsa, unit_sparse(lsa.weigh(sample)))

    def weights(self, counts: Counts) -> Array:
        """The weights of the features. One that is not in the sample gets the highest weight."""
        return np.asarray(np.append(self.lsa.weights, 1)[counts.columns_in(self.lsa.index)])

    def words(self, counts: Counts) -> Counts:
        """The weighted counts, with rows of length 1."""
        return Counts(
            counts.features, unit_sparse(log_entropy(counts.matrix, self.weights(counts)))
        )

    def ask(self, questions: Counts) -> "Relevance":
        lsa, asked = self.lsa, self.words(questions)
        known, vectors = asked.over(lsa.index), lsa.project(self.sample)
        asked_vectors = lsa.project(known)
        most = min(FEEDBACK_PARAGRAPHS, len(vectors) // FEEDBACK_ONE_IN)
        first = (dense(known @ self.sample.T) + asked_vectors @ vectors.T) / 2
        votes = _votes(first, most)
        trust = most / FEEDBACK_PARAGRAPHS
        share = FEEDBACK_SHARE * trust**0.5
        both = stacked(asked, Counts(lsa.terms, unit_sparse(csr_array(votes) @ self.sample)))
        keywords = (1 - share) * both.matrix[: len(asked)] + share * both.matrix[len(asked) :]
        latent = (1 - share) * asked_vectors + share * unit(votes @ vectors)
        return Relevance(
            model=self,
            keywords=Counts(both.features, keywords).used(),
            latent=latent.T.astype(np.float64),
            relation_share=RELATION_SHARE * trust + (1 - trust) / 3,
        )


def _votes(matches: Array, most: int) -> Array:
    """Questions x paragraphs. The `most` best paragraphs vote, each less than the one before."""
    votes = np.zeros(matches.shape, np.float32)
    if not most:
        return votes
    for row, scores in enumerate(matches):
        chosen = best(scores, most)
        votes[row, chosen] = scores[chosen] * (1 - np.arange(len(chosen)) / most)
    return votes


class Cosines(NamedTuple):
    """Each is paragraphs x questions."""

    keywords: Array
    latent: Array
    relation_score: Array


@dataclass(frozen=True)
class Relevance:
    """Scores each paragraph alone, so that paragraphs can be streamed."""

    model: ParagraphModel
    keywords: Counts  # questions x terms
    latent: Array  # rank x questions
    relation_share: float

    def __call__(self, paragraphs: Counts, relation_scores: Array) -> Array:
        words, lsa = self.model.words(paragraphs), self.model.lsa
        keywords = words.matrix @ dense(self.keywords.over(words.index)).T
        latent = dots(lsa.project(words.over(lsa.index)), self.latent.T)
        return self.mixed(Cosines(keywords, latent, relation_scores))

    def mixed(self, cosines: Cosines) -> Array:
        """Paragraphs x questions, from 0 to 1."""
        share, own = self.relation_share, (cosines.keywords + cosines.latent) / 2
        return np.asarray(((1 - share) * own + share * cosines.relation_score).clip(0, 1))


def against_rivals(relevance: Array) -> Array:
    """Multiplies each relevance by its ratio to the paragraph's best. One question is unchanged."""
    return np.asarray(relevance**2 * reciprocal(relevance.max(axis=1, keepdims=True)))


def _nearest_documents(space: SemanticSpace, sample: Counts) -> Counts:
    documents = stacked(space.documents.of_classes(), space.background)
    if len(documents) <= ONTOLOGY_DOCUMENTS:
        return documents
    whole = Counts(sample.features, incidence([range(len(sample))], len(sample)) @ sample.matrix)
    closeness = Cosine(documents, Weights.idf(documents))(whole)[0]
    return Counts(
        documents.features, documents.matrix[np.sort(best(closeness, ONTOLOGY_DOCUMENTS))]
    )
