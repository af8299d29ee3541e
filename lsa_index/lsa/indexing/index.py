"""Indexes essay paragraphs against questions, in shards."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from lsa_index.core.errors import check_positive
from lsa_index.core.runs import Run
from lsa_index.core.workers import Workers
from lsa_index.formats.essays.batch import Batch, Sample
from lsa_index.formats.essays.model import Essay, GivenEssays
from lsa_index.formats.questions.asking import batch_for
from lsa_index.formats.questions.model import Question, as_questions
from lsa_index.lsa.indexing.hits import HitMaker, ParagraphHit
from lsa_index.lsa.indexing.raters import OpenRater, QuestionRater
from lsa_index.lsa.indexing.relevance import ParagraphModel, paragraph_sample
from lsa_index.lsa.indexing.support import AllRelations
from lsa_index.lsa.measures.relations import RelationRanker
from lsa_index.lsa.space.semantic import SemanticSpace, as_space

JOINED_SHARDS = 2  # in a large batch, so that words are analysed less often; more need more memory


def index_paragraphs(
    essays: GivenEssays,
    space: SemanticSpace,
    questions: str | Question | Iterable[str | Question] = (),
    *,
    best: int | None = None,
    workers: int | None = 1,
    scheduler: str | None = None,
) -> Iterator[ParagraphHit]:
    """Yield a hit for every paragraph and question.

    Args:
        essays: Essays, or a mapping from id to text, or a pandas Series of texts.
        space: The ontologies.
        questions: With none, a hit names relations of the paragraph's concepts.
        best: Keep only this many paragraphs of each essay, the most relevant ones.
        workers: How many cores to use. None uses them all.
        scheduler: The address of a Dask cluster.

    Example:
        for hit in index_paragraphs(essays, space, "What do koalas eat?", best=1):
            print(hit.essay_id, hit.paragraph, hit.relevance)
    """
    asked = as_questions(questions)
    batch = batch_for(essays, [question.question_id for question in asked])
    return iter(index_batch(batch, as_space(space), asked, best, Workers(workers, scheduler)))


@dataclass(frozen=True)
class Indexer:
    """The whole work on one shard."""

    rater: QuestionRater | OpenRater
    hits: HitMaker

    @classmethod
    def fit(
        cls,
        space: SemanticSpace,
        questions: Sequence[Question],
        best: int | None,
        sample: Callable[[], Sample],
    ) -> "Indexer":
        """`sample` is called only if the method learns from the paragraphs."""
        check_positive("best", best)
        ranker, is_paper = RelationRanker(space), space.method == "paper"
        hits = HitMaker(space, [question.question_id for question in questions], best)
        if not questions:
            return cls(OpenRater(ranker, None if is_paper else AllRelations(space)), hits)
        model = None if is_paper else ParagraphModel.fit(sample().texts(), space)
        return cls(QuestionRater.of(ranker, questions, model), hits)

    def __call__(self, essays: list[Essay]) -> list[ParagraphHit]:
        return list(self.hits(essays, self.rater(essays)))


def index_batch(
    batch: Batch,
    space: SemanticSpace,
    questions: list[Question],
    best: int | None,
    workers: Workers,
) -> Run[ParagraphHit]:
    batch.check_language(space.analyser)
    indexer = Indexer.fit(space, questions, best, partial(paragraph_sample, batch))
    # With questions, the work is in Arrow and SciPy, which threads can share.
    workers = replace(workers, as_threads=True, shards_each=1) if questions else workers
    size = JOINED_SHARDS if questions and batch.shard_count > JOINED_SHARDS**2 else 1
    total = math.ceil(batch.shard_count / size)

    def shards(start: int) -> Iterator[list[ParagraphHit]]:
        for essays, ratings in workers.run(indexer.rater, batch.joined(size, start), total - start):
            yield list(indexer.hits(essays, ratings))

    return Run(total, shards)
