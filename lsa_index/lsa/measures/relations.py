"""Burek et al.'s steps from a question to the ontology's relations, and on to a paragraph."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lsa_index.core.errors import listing, notes, quoted
from lsa_index.core.store import Array
from lsa_index.formats.questions.model import Question
from lsa_index.language.questions import STRUCTURAL, QuestionRelation, parse_question
from lsa_index.lsa.measures.cosine import Cosine, LsaCosine
from lsa_index.lsa.measures.ranking import best, dots
from lsa_index.lsa.measures.relation_parts import RelationParts
from lsa_index.lsa.measures.weights import Weights
from lsa_index.lsa.space.counts import Counts
from lsa_index.lsa.space.semantic import SemanticSpace, as_space
from lsa_index.lsa.space.texts import Texts

TOP_RELATIONS = 5  # for each relation of a question; more make the topic wider
ABOUT_ZERO = 0.1  # a relation with a lower similarity is never top-ranked
# Outside the paper's method, this much of a relation's similarity comes from its own names.
# LSA alone cannot tell a relation from those of its sibling classes.
NAME_SHARE = 0.5
# Outside the paper's method, half of a relation's rank is how its parts fit the question's: these
# shares for a subject, a predicate and an object that the question names.
SUBJECT, PREDICATE, OBJECT = 0.5, 0.3, 0.2
INHERITED = 0.6  # of the subject's share, if the question names one of its subclasses
OTHER_FORM = 0.5  # is kept of an "is a", if the question asks what something does
NOTED_QUESTIONS = 5  # questions with unknown words that are named; the rest are counted


@dataclass(frozen=True)
class RelationRanking:
    asked: QuestionRelation
    relations: Array  # places in the space's relations, from the best down
    similarities: Array


def relation_score(paragraphs: Array, top_relations: Array) -> Array:
    """Each paragraph's mean cosine with the top-ranked relations. Rows are at unit length."""
    if not len(top_relations):
        return np.zeros(len(paragraphs))
    return dots(paragraphs, top_relations.mean(axis=0, dtype=np.float64, keepdims=True))[:, 0]


class RelationRanker:
    def __init__(self, space: SemanticSpace) -> None:
        self.space = as_space(space)
        self._latent = LsaCosine(space.relation_counts, space.lsa)
        self._paper = space.method == "paper"

    @property
    def vectors(self) -> Array:
        return self._latent.targets

    @cached_property
    def _named(self) -> Cosine:
        names = self.space.documents.relation_names()
        return Cosine(names, Weights(names.index, Weights.idf(names).values, unseen=0))

    def similarities(self, texts: Counts) -> Array:
        latent = self._latent(texts)
        if self._paper:
            return latent
        return (1 - NAME_SHARE) * latent + NAME_SHARE * self._named(texts)

    def text_of(self, asked: QuestionRelation) -> str:
        """The words that are compared. The paper's method leaves out the predicate."""
        return asked.text(with_predicate=not self._paper)

    @cached_property
    def parts(self) -> RelationParts:
        return RelationParts(self.space)

    def _with_fit(self, asked: QuestionRelation, similarities: Array) -> Array:
        """LSA finds the topic, but cannot tell what the koala does from what a koala is."""
        parts = self.parts
        named = parts.named(" ".join(asked.arguments))
        is_inherited = parts.above(named)[parts.subjects] & ~parts.is_kind
        fit = SUBJECT * np.maximum(named[parts.subjects], INHERITED * is_inherited)
        fit += OBJECT * named[parts.objects]
        if not fit.any():
            return similarities
        fit += PREDICATE * parts.with_predicate(self.text_of(asked))
        scores = (similarities + fit) / 2
        if asked.predicate not in STRUCTURAL:
            scores[parts.is_kind] *= OTHER_FORM
        return np.asarray(scores)

    def rank(self, question: Question, top: int = TOP_RELATIONS) -> list[RelationRanking]:
        asked = parse_question(question.text, self.space.analyser)
        texts = Texts(list(map(self.text_of, asked)), self.space.analyser)
        rankings = []
        for relation, scores in zip(asked, self.similarities(texts.terms), strict=True):
            if not self._paper:
                scores = self._with_fit(relation, scores)
            places = best(scores, top, above=ABOUT_ZERO)
            rankings.append(RelationRanking(relation, places, scores[places]))
        return rankings

    def top_ranked(self, question: Question) -> list[int]:
        """The top-ranked relations for all parts of the question, best first."""
        pairs = [
            pair
            for r in self.rank(question)
            for pair in zip(-r.similarities, r.relations, strict=True)
        ]
        return list(dict.fromkeys(int(place) for _, place in sorted(pairs)))

    def note_unknown_words(self, questions: Sequence[Question]) -> None:
        lacking = []
        for question in questions:
            asked = parse_question(question.text, self.space.analyser)
            text = " ".join(map(self.text_of, asked))
            if unknown := self.space.unknown_words(text):
                lacking.append(
                    f"{question.question_id}: these words of the question are not in the space: "
                    + listing(map(quoted, unknown))
                )
            elif not asked:
                lacking.append(f"{question.question_id}: the question has no content word")
        for line in lacking[:NOTED_QUESTIONS]:
            notes.warning(line)
        if rest := len(lacking[NOTED_QUESTIONS:]):
            notes.warning(f"{rest} more questions have unknown words; `relations` lists them all")
