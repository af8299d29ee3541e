"""Fits a question to its rubric, the ontology, the notes and the class's texts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lsa_index.concepts.catalogue import Catalogue
from lsa_index.concepts.parts import Parts
from lsa_index.essays.model import Essay
from lsa_index.judges.choice import JudgeChoice, Models
from lsa_index.judges.judge import Judge
from lsa_index.judges.meaning import MeaningFinder
from lsa_index.judges.reading import EssayReader
from lsa_index.judges.words import WordFinder
from lsa_index.measures.relations import RelationRanker
from lsa_index.questions.model import Question
from lsa_index.rubric.model import Criterion, Kind, Rubric
from lsa_index.scoring.class_model import ClassModel, strong
from lsa_index.scoring.classes import ordinary_rows
from lsa_index.scoring.formula import ScoreFormula, on_points
from lsa_index.scoring.profiles import Profiler, substance, topic_terms
from lsa_index.scoring.question_scorer import QuestionScorer
from lsa_index.scoring.relation_points import (
    RelationScore,
    RelationSpace,
    candidate_relations,
    relation_finder,
)
from lsa_index.scoring.teacher import text_digest
from lsa_index.space.counts import Counts, stacked
from lsa_index.space.semantic import SemanticSpace
from lsa_index.space.texts import Texts
from lsa_index.text.language import Language

# Likeness to the class gets at most this much of a score: beside a reference, and without one.
CLASS_SHARE, CLASS_SHARE_ALONE = 0.8, 1.0
FEWEST_ESSAYS, HALF_TRUST = 4, 6  # with no more than the first it gets none; it then grows
LOWEST_LEVEL = 0.2  # without a reference, so that a class that shuns the relations is still ranked


@dataclass(frozen=True)
class Course:
    """What all the questions of an assignment share."""

    language: Language
    space: SemanticSpace | None
    notes: Counts  # the terms of each paragraph
    models: Models

    @classmethod
    def of(
        cls,
        language: Language,
        space: SemanticSpace | None,
        notes: Iterable[str],
        judge: JudgeChoice,
    ) -> "Course":
        """A space brings the notes that it was built with."""
        models = judge.models(language.code)
        own = Texts(sorted(notes), language).terms
        return cls(language, space, stacked(own, space.background) if space else own, models)

    @cached_property
    def ranker(self) -> RelationRanker | None:
        return RelationRanker(self.space) if self.space else None

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.space.ontologies if self.space else (), self.language)

    @cached_property
    def parts(self) -> Parts:
        return Parts(self.space.ontologies if self.space else ())

    def relation_score(self, question: Question) -> RelationScore | None:
        if not (ranker := self.ranker):
            return None
        top = ranker.vectors[ranker.top_ranked(question)]
        return RelationScore(RelationSpace(ranker.space.lsa, ranker.space.method == "paper"), top)


def fit_question(
    question: Question, rubric: Rubric, sample: Sequence[Essay], course: Course
) -> QuestionScorer:
    """`sample` has the class's distinct texts."""
    relations = candidate_relations(question, course.ranker) if course.ranker else {}
    reader, texts = EssayReader.fit(
        question.text,
        [text for p in rubric.points if p.kind is Kind.CONTENT for text in p.looked_for],
        [
            *(text for p in rubric.points if p.kind is Kind.MISCONCEPTION for text in p.looked_for),
            *(name for point in relations.values() for name in point.relation[::2]),
        ],
        [essay.paragraphs for essay in sample],
        course.catalogue,
        course.language,
    )
    rows = ordinary_rows(texts, reader.lexicon.terms(" ".join([question.text, *reader.points])))
    ordinary = [texts[row] for row in rows]
    background = course.catalogue.said_of(reader.concepts)
    words = WordFinder.fit(reader, rubric.points, ordinary, background, course.notes)
    related = relation_finder(relations, course.parts, reader, ordinary)
    uses_models = course.models.encoder and words.wordings
    meaning = MeaningFinder.fit(words, ordinary, *course.models) if uses_models else None
    judge = Judge(words, meaning, related)
    criteria = (*rubric.criteria, *(Criterion((p,), p.weight) for p in related.points))
    rubric = replace(rubric, criteria=criteria)
    findings = judge.examine(texts)

    named = reader.lexicon.terms(" ".join(name for p in related.points for name in p.relation))
    wanted = reader.echoes.terms.union(words.weights, named)
    topic = topic_terms(wanted, ordinary if len(ordinary) > FEWEST_ESSAYS else ())
    profiler = Profiler(
        reader, words.weights, topic, ClassModel.empty(), course.relation_score(question)
    )
    formula = ScoreFormula()
    if (spare := len(ordinary) - FEWEST_ESSAYS) > 0:
        usual, taught = findings[rows], bool(reader.points)
        credits = np.array(
            [
                on_points(rubric, verdicts)
                if verdicts
                else substance(profiler.counted(text), reader.echoes.terms)
                for text, verdicts in zip(ordinary, judge.verdicts(usual), strict=True)
            ]
        )
        having = profiler.features(ordinary)
        model = ClassModel.fit(having, credits if taught else None, reader.echoes.features)
        profiler = replace(profiler, class_model=model)
        formula = ScoreFormula(
            spare / (spare + HALF_TRUST) * (CLASS_SHARE if taught else CLASS_SHARE_ALONE),
            max(strong(credits), 0 if taught else LOWEST_LEVEL),
        )
    known = profiler(list(map(text_digest, sample)), texts, findings)
    ids = tuple(essay.essay_id for essay in sample)
    return QuestionScorer(question.question_id, rubric, judge, profiler, formula, known, ids)
