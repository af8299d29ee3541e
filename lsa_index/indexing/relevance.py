"""The combined method's relevance: keywords, LSA of the essays themselves, and feedback."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from lsa_index.base.store import Array
from lsa_index.measures.cosine import Cosine
from lsa_index.measures.ranking import best
from lsa_index.measures.weights import Weights
from lsa_index.space.counts import Counts, incidence, stacked
from lsa_index.space.lsa import Lsa
from lsa_index.space.semantic import SemanticSpace
from lsa_index.space.texts import Texts
from lsa_index.space.weighting import reciprocal, unit, unit_sparse

RANK = 100  # dimensions are weighted by their singular values, so the exact cut matters little
ONTOLOGY_DOCUMENTS = 3000  # the most that join the paragraphs; a large ontology would swamp them
FEEDBACK_PARAGRAPHS = 15  # the best ones, which say what answers look like; more drift off topic
FEEDBACK_ONE_IN = 10  # and at most one paragraph in this many
FEEDBACK_SHARE = 0.7  # of relevance, with all of those; the rest stays with the question's words
RELATION_SHARE = 0.1  # for `relation_score`, rising to a third as feedback falls away


@dataclass(frozen=True)
class Relevance:
    """Once fitted, it judges each paragraph alone, so it can be streamed."""

    lsa: Lsa
    keywords: csr_array  # terms x questions
    latent: Array  # rank x questions
    relation_share: float

    @classmethod
    def fit(
        cls, paragraphs: Sequence[str], questions: Sequence[str], space: SemanticSpace
    ) -> "Relevance":
        sample, asked = (Texts(texts, space.analyser).terms for texts in (paragraphs, questions))
        lsa = Lsa.fit(
            stacked(sample, asked, _nearest_documents(space, sample)), RANK, unit_rows=True
        )
        # A word in every document is no evidence, unless there is hardly another to go by.
        weights = np.maximum(lsa.weights, 0.01)
        lsa = replace(
            lsa, weights=weights, basis=lsa.basis * lsa.singular_values.astype(np.float32)
        )
        words, asked_words = unit_sparse(lsa.weigh(sample)), unit_sparse(lsa.weigh(asked))
        vectors, asked_vectors = lsa.project(words), lsa.project(asked_words)

        most = min(FEEDBACK_PARAGRAPHS, len(sample) // FEEDBACK_ONE_IN)
        first = ((asked_words @ words.T).toarray() + asked_vectors @ vectors.T) / 2
        votes = np.zeros(first.shape, np.float32)
        for row, scores in enumerate(first if most else []):
            chosen = best(scores, most)
            votes[row, chosen] = scores[chosen] * (1 - np.arange(len(chosen)) / most)
        trust = most / FEEDBACK_PARAGRAPHS
        share = FEEDBACK_SHARE * trust**0.5
        keywords = (1 - share) * asked_words + share * unit_sparse(csr_array(votes) @ words)
        latent = (1 - share) * asked_vectors + share * unit(votes @ vectors)
        return cls(
            lsa,
            csr_array(keywords.T),
            latent.T.astype(np.float64),
            RELATION_SHARE * trust + (1 - trust) / 3,
        )

    def __call__(self, paragraphs: Counts, relation_scores: Array) -> Array:
        """Paragraphs x questions, from 0 to 1."""
        words = unit_sparse(self.lsa.weigh(paragraphs))
        found = ((words @ self.keywords).toarray() + self.lsa.project(words) @ self.latent) / 2
        found = ((1 - self.relation_share) * found + self.relation_share * relation_scores).clip(
            0, 1
        )
        return np.asarray(found)


def against_rivals(relevance: Array) -> Array:
    """Each relevance, times its ratio to the paragraph's best. A lone question's is unchanged."""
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
