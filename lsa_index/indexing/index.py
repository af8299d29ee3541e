"""Indexes essay paragraphs against questions, in shards."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lsa_index.base.errors import check_positive
from lsa_index.base.runs import Run
from lsa_index.base.workers import Workers
from lsa_index.essays.batch import Batch, Sample
from lsa_index.essays.model import Essay, GivenEssays
from lsa_index.indexing.judges import Judged, OpenJudge, QuestionJudge
from lsa_index.indexing.relevance import Relevance
from lsa_index.indexing.support import AllRelations, FewRelations
from lsa_index.measures.relations import RelationRanker
from lsa_index.questions.asking import batch_for
from lsa_index.questions.model import Question, as_questions
from lsa_index.space.semantic import SemanticSpace

SAMPLE_PARAGRAPHS = 5000  # what the combined method learns from; more costs start-up time
SAMPLE_CHARACTERS = 6_000_000
EXCERPT = 160


@dataclass(slots=True)
class ParagraphHit:
    """An essay with no paragraph gets one row with no numbers, which `problem` explains."""

    essay_id: str
    paragraph: int | None
    question_id: str
    relevance: float | None
    relation_score: float | None
    relations: tuple[str, ...]
    excerpt: str
    problem: str
    relation_ids: tuple[str, ...] = ()  # for each relation: subject, predicate and object IRIs
    ontologies: tuple[str, ...] = ()  # for each relation: the ontology that has it


Described = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]


def index_paragraphs(
    essays: GivenEssays,
    space: SemanticSpace,
    questions: str | Question | Iterable[str | Question] = (),
    *,
    best: int | None = None,
    workers: int | None = 1,
    scheduler: str | None = None,
) -> Iterator[ParagraphHit]:
    """Yield a hit for every paragraph and question, or for each essay's `best` paragraphs.

    Without questions, a hit names relations of the paragraph's concepts. `workers=None` uses every
    core, and `scheduler` is the address of a Dask cluster.
    """
    asked = as_questions(questions)
    batch = batch_for(essays, [question.question_id for question in asked])
    return iter(index_batch(batch, space, asked, best, Workers(workers, scheduler)))


def index_batch(
    batch: Batch,
    space: SemanticSpace,
    questions: list[Question],
    best: int | None,
    workers: Workers,
) -> Run[ParagraphHit]:
    check_positive("best", best)
    ranker = RelationRanker(space)
    batch.check_language(space.analyser)
    judge: Callable[[list[Essay]], Judged] = (
        _question_judge(batch, ranker, questions)
        if questions
        else OpenJudge(ranker, None if space.method == "paper" else AllRelations(space))
    )
    question_ids = [question.question_id for question in questions]

    @lru_cache(10_000)
    def describe(places: tuple[int, ...]) -> Described:
        documents = space.documents
        relations = [documents.relations[place] for place in places if place >= 0]
        return (
            tuple(map(documents.describe, relations)),
            tuple(" ".join(relation).strip() for relation in relations),
            tuple(documents.sources[relation] for relation in relations),
        )

    def shards(start: int) -> Iterator[list[ParagraphHit]]:
        for essays, judged in workers.run(judge, batch.shards(start), batch.shard_count - start):
            yield list(_hits(essays, judged, question_ids, best, describe))

    return Run(batch.shard_count, shards)


def _question_judge(
    batch: Batch, ranker: RelationRanker, questions: list[Question]
) -> QuestionJudge:
    space = ranker.space
    ranker.note_unknown_words(questions)
    places = [np.array(ranker.top_ranked(question), int) for question in questions]
    relevance, support = None, None
    if space.method != "paper":
        sample = Sample(SAMPLE_PARAGRAPHS, SAMPLE_CHARACTERS)
        for essay in batch:
            for paragraph in essay.paragraphs:
                sample.add(paragraph)
        relevance = Relevance.fit(
            sample.texts(), [f"{q.text} {q.reference}" for q in questions], space
        )
        relations = space.documents.relations
        tops = zip(places, questions, strict=True)
        support = FewRelations.of(space, [(relations[n], q.text) for top, q in tops for n in top])
    vectors = [ranker.vectors[top] for top in places]
    return QuestionJudge(space.analyser, space.lsa, places, vectors, relevance, support)


def _excerpt(text: str) -> str:
    return text if len(text) <= EXCERPT else text[:EXCERPT].rsplit(" ", 1)[0] + "…"


def _hits(
    essays: list[Essay],
    judged: Judged,
    question_ids: list[str],
    best: int | None,
    describe: Callable[[tuple[int, ...]], Described],
) -> Iterator[ParagraphHit]:
    relevance, scores = judged.relevance.T.tolist(), judged.relation_score.T.tolist()
    relations = judged.relations.transpose(1, 0, 2).tolist()
    start = 0
    for essay in essays:
        rows = range(start, start + len(essay.paragraphs))
        for column, question_id in enumerate(question_ids or [essay.question_id]):
            if not essay.meets(question_id):
                continue
            if not rows:
                yield ParagraphHit(
                    essay.essay_id, None, question_id, None, None, (), "", essay.problem or "empty"
                )
            for row in (
                sorted(rows, key=relevance[column].__getitem__, reverse=True)[:best]
                if best
                else rows
            ):
                names, iris, ontologies = describe(tuple(relations[column][row]))
                yield ParagraphHit(
                    essay.essay_id,
                    row - start + 1,
                    question_id,
                    relevance[column][row],
                    scores[column][row],
                    names,
                    _excerpt(essay.paragraphs[row - start]),
                    essay.problem,
                    iris,
                    ontologies,
                )
        start = rows.stop
