"""Fits a question to its rubric, the ontology, the notes and the class's texts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from lsa_index.core.workers import Workers
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.questions.model import Question
from lsa_index.formats.rubric.model import Criterion, KeyPoint, Kind, Rubric
from lsa_index.language.analysis import AnalysedText
from lsa_index.language.concepts.catalogue import Catalogue
from lsa_index.language.concepts.parts import OntologyParts
from lsa_index.language.words import Language
from lsa_index.lsa.measures.relations import RelationRanker
from lsa_index.lsa.space.counts import Counts, stacked
from lsa_index.lsa.space.semantic import SemanticSpace
from lsa_index.lsa.space.texts import Texts
from lsa_index.marking.judges.choice import JudgeChoice, Models
from lsa_index.marking.judges.judge import Judge
from lsa_index.marking.judges.meaning import MeaningFinder
from lsa_index.marking.judges.reading import EssayReader
from lsa_index.marking.judges.words import WordFinder
from lsa_index.marking.scoring.class_model import ClassModel, strong
from lsa_index.marking.scoring.classes import ordinary_rows
from lsa_index.marking.scoring.formula import ScoreFormula, on_points
from lsa_index.marking.scoring.profiles import Profiler, substance, topic_terms
from lsa_index.marking.scoring.question_scorer import QuestionScorer
from lsa_index.marking.scoring.relation_points import (
    RelationScore,
    RelationSpace,
    candidate_finder,
    candidate_relations,
    with_best_relations,
)
from lsa_index.marking.scoring.teacher import text_digest

# The largest share of a score that likeness to the class can have: with a reference, and without.
CLASS_SHARE, CLASS_SHARE_ALONE = 0.8, 1.0
FEWEST_ESSAYS, HALF_TRUST = 4, 6  # the share is 0 up to the first number, and then grows
LOWEST_LEVEL = 0.2  # without a reference, so that a class that states no relation is still ranked
SECOND_PROCESS_CHARACTERS = 700_000  # with less text, starting it costs more time than it saves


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
        """The notes that the space was built with are added to `notes`."""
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
    def parts(self) -> OntologyParts:
        return OntologyParts(self.space.ontologies if self.space else ())

    def relation_score(self, question: Question) -> RelationScore | None:
        if not (ranker := self.ranker):
            return None
        top = ranker.vectors[ranker.top_ranked(question)]
        return RelationScore(RelationSpace(ranker.space.lsa, ranker.space.method == "paper"), top)


def fit_question(
    question: Question, rubric: Rubric, sample: Sequence[Essay], course: Course, workers: Workers
) -> QuestionScorer:
    """`sample` has the class's distinct texts."""
    essays = [essay.paragraphs for essay in sample]
    candidates = candidate_relations(question, course.ranker) if course.ranker else {}
    finder = candidate_finder(candidates, course.parts, question.text, course.language)
    is_long = bool(candidates) and sum(map(len, chain(*essays))) > SECOND_PROCESS_CHARACTERS
    with (workers if is_long else Workers()).beside(finder.read, essays) as relations_read:
        reader, texts = _read_class(question, rubric, candidates.values(), essays, course)
        rows = ordinary_rows(texts, reader.lexicon.terms(" ".join([question.text, *reader.points])))
        ordinary = [texts[row] for row in rows]
        background = course.catalogue.said_of(reader.concepts)
        words = WordFinder.fit(reader, rubric.points, ordinary, background, course.notes)
        uses_models = course.models.encoder and words.wordings
        meaning = MeaningFinder.fit(words, ordinary, *course.models) if uses_models else None
        judge = Judge(words, meaning, finder)
        key_points = judge.examine_key_points(texts)
        said = relations_read()
    related = with_best_relations(finder, candidates, reader, ordinary, [said[n] for n in rows])
    judge = replace(judge, relations=related)
    findings = judge.with_relations(key_points, texts, said)
    criteria = (*rubric.criteria, *(Criterion((p,), p.weight) for p in related.points))
    rubric = replace(rubric, criteria=criteria)

    named = reader.lexicon.terms(" ".join(name for p in related.points for name in p.relation))
    wanted = reader.echoes.terms.union(words.weights, named)
    topic = topic_terms(wanted, ordinary if len(ordinary) > FEWEST_ESSAYS else ())
    profiler = Profiler(
        reader, words.weights, topic, ClassModel.empty(), course.relation_score(question)
    )
    features, formula = profiler.features(texts), ScoreFormula()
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
        having = Counts(features.features, features.matrix[rows]).used()
        model = ClassModel.fit(having, credits if taught else None, reader.echoes.features)
        profiler = replace(profiler, class_model=model)
        formula = ScoreFormula(
            spare / (spare + HALF_TRUST) * (CLASS_SHARE if taught else CLASS_SHARE_ALONE),
            max(strong(credits), 0 if taught else LOWEST_LEVEL),
        )
    known = profiler(list(map(text_digest, sample)), texts, findings, features)
    ids = tuple(essay.essay_id for essay in sample)
    return QuestionScorer(question.question_id, rubric, judge, profiler, formula, known, ids)


def _read_class(
    question: Question,
    rubric: Rubric,
    relations: Iterable[KeyPoint],
    essays: Sequence[Sequence[str]],
    course: Course,
) -> tuple[EssayReader, list[AnalysedText]]:
    def wordings(kind: Kind) -> list[str]:
        return [text for point in rubric.points if point.kind is kind for text in point.looked_for]

    names = [name for point in relations for name in point.relation[::2]]
    others = wordings(Kind.MISCONCEPTION) + names
    return EssayReader.fit(
        question.text, wordings(Kind.CONTENT), others, essays, course.catalogue, course.language
    )
