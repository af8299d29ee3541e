"""The work on one shard of paragraphs. These objects are what workers are sent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lsa_index.core.store import Array
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.questions.model import Question
from lsa_index.language.words import Language
from lsa_index.lsa.indexing.answering import Answering
from lsa_index.lsa.indexing.relevance import ParagraphModel, Relevance, against_rivals
from lsa_index.lsa.indexing.support import AllRelations, FewRelations
from lsa_index.lsa.measures.ranking import best, blocks, dots, rounded
from lsa_index.lsa.measures.relations import ABOUT_ZERO, RelationRanker, relation_score
from lsa_index.lsa.space.bulk import bulk_texts
from lsa_index.lsa.space.counts import Counts
from lsa_index.lsa.space.lsa import Lsa
from lsa_index.lsa.space.texts import Texts

SHOWN_RELATIONS = 3


class Ratings(NamedTuple):
    """Paragraphs x questions. `relations` adds an axis: the nearest ones' places, or -1."""

    relevance: Array
    relation_score: Array
    relations: Array


def _texts(essays: list[Essay], language: Language) -> Texts:
    return bulk_texts([text for essay in essays for text in essay.paragraphs], language)


def _nearest_listed(places: Array, cosines: Array, is_listed: Array) -> Array:
    """For each paragraph, the places of its nearest listed relations, and then -1."""
    distances = np.where(is_listed, -cosines, np.inf)
    order = np.argsort(distances, axis=1, kind="stable")[:, :SHOWN_RELATIONS]
    return np.where(np.take_along_axis(is_listed, order, axis=1), places[order], -1)


@dataclass(frozen=True)
class QuestionRater:
    language: Language
    lsa: Lsa
    top_places: list[Array]  # each question's top-ranked relations
    top_vectors: list[Array]
    relevance: Relevance | None  # None for the paper's method, like the next two
    answering: Answering | None
    support: FewRelations | None  # for all the `top_places`, one question after another

    @classmethod
    def of(
        cls, ranker: RelationRanker, questions: Sequence[Question], model: ParagraphModel | None
    ) -> "QuestionRater":
        space = ranker.space
        ranker.note_unknown_words(questions)
        places = [np.array(ranker.top_ranked(question), int) for question in questions]
        relevance, answering, support = None, None, None
        if model:
            relevance = model.ask(Texts([q.full_text for q in questions], space.analyser).terms)
            answering = Answering.of(ranker, questions)
            relations, tops = space.documents.relations, zip(places, questions, strict=True)
            support = FewRelations.of(
                space, [(relations[n], q.text) for top, q in tops for n in top]
            )
        vectors = [ranker.vectors[top] for top in places]
        return cls(
            language=space.analyser,
            lsa=space.lsa,
            top_places=places,
            top_vectors=vectors,
            relevance=relevance,
            answering=answering,
            support=support,
        )

    def __call__(self, essays: list[Essay]) -> Ratings:
        texts = _texts(essays, self.language)
        counts = texts.terms
        vectors = self.lsa.fold_in(counts)
        scores = np.stack([relation_score(vectors, top) for top in self.top_vectors], axis=1)
        nearest = np.full((*scores.shape, SHOWN_RELATIONS), -1, np.int32)
        ends = np.cumsum(list(map(len, self.top_places)))
        supported = np.split(self.support(texts.tokens), ends, axis=1) if self.support else None
        for column, (places, top) in enumerate(zip(self.top_places, self.top_vectors, strict=True)):
            cosines = rounded(dots(vectors, top.astype(np.float64)))
            # A relation whose ends are named is listed, even with a low cosine.
            is_listed = supported[column] if supported else cosines > ABOUT_ZERO
            nearest[:, column, : len(places)] = _nearest_listed(places, cosines, is_listed)
        if not (self.relevance and self.answering):
            return Ratings(rounded(scores), rounded(scores), nearest)
        relevance = self.relevance(counts, scores)
        # If an essay names its question, the other questions are not compared.
        named = np.repeat(
            [bool(e.question_id) for e in essays], [len(e.paragraphs) for e in essays]
        )
        relevance = np.where(named[:, None], relevance, against_rivals(relevance))
        return Ratings(rounded(self.answering(relevance, texts)), rounded(scores), nearest)


@dataclass(frozen=True)
class OpenRater:
    """With no question: the nearest of all the relations that each paragraph supports."""

    ranker: RelationRanker
    support: AllRelations | None  # None for the paper's method

    def __call__(self, essays: list[Essay]) -> Ratings:
        space, relations = self.ranker.space, self.ranker.vectors
        counts = _texts(essays, space.analyser).terms
        vectors = space.lsa.fold_in(counts)
        relevance, scores = np.zeros((2, len(counts), 1))
        nearest = np.full((len(counts), 1, SHOWN_RELATIONS), -1, np.int32)
        supported = [p for e in essays for p in self.support(e.paragraphs)] if self.support else []
        for block in blocks(len(counts), len(relations)):
            similarities = self.ranker.similarities(Counts(counts.features, counts.matrix[block]))
            for row, cosines in enumerate(similarities, block.start):
                if len(places := best(cosines, SHOWN_RELATIONS, above=ABOUT_ZERO)):
                    relevance[row] = cosines[places].mean()
                    scores[row] = relation_score(vectors[[row]], relations[places])
                if supported:
                    tiers = (np.array(own, int) for own in supported[row])
                    places = np.concatenate(
                        [own[best(cosines[own], None, above=-np.inf)] for own in tiers]
                    )
                nearest[row, 0, : len(places)] = places[:SHOWN_RELATIONS]
        if space.method == "paper":
            relevance = scores
        return Ratings(rounded(relevance), rounded(scores), nearest)
