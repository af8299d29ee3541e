"""The rows of `index`, from a shard's scores."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from lsa_index.core.records import Record
from lsa_index.formats.essays.model import Essay
from lsa_index.lsa.indexing.raters import Ratings
from lsa_index.lsa.space.semantic import SemanticSpace

EXCERPT = 160
REMEMBERED = 10_000  # sets of relations whose descriptions are kept for reuse

RelationTexts = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]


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


def _excerpt(text: str) -> str:
    return text if len(text) <= EXCERPT else text[:EXCERPT].rsplit(" ", 1)[0] + "…"


def _empty_hit(essay: Essay, question_id: str) -> ParagraphHit:
    return ParagraphHit(
        essay_id=essay.essay_id,
        paragraph=None,
        question_id=question_id,
        relevance=None,
        relation_score=None,
        relations=(),
        excerpt="",
        problem=essay.problem or "empty",
    )


@dataclass(frozen=True)
class HitMaker(Record):
    space: SemanticSpace
    question_ids: Sequence[str]
    best: int | None = None  # paragraphs of each essay

    @cached_property
    def _described(self) -> Callable[..., RelationTexts]:
        documents = self.space.documents

        @lru_cache(REMEMBERED)
        def describe(*places: int) -> RelationTexts:
            relations = [documents.relations[place] for place in places if place >= 0]
            return (
                tuple(map(documents.describe, relations)),
                tuple(" ".join(relation).strip() for relation in relations),
                tuple(documents.sources[relation] for relation in relations),
            )

        return describe

    def __call__(self, essays: Sequence[Essay], ratings: Ratings) -> Iterator[ParagraphHit]:
        relevance, scores = ratings.relevance.T.tolist(), ratings.relation_score.T.tolist()
        relations, describe = ratings.relations.transpose(1, 0, 2).tolist(), self._described
        start = 0
        for essay in essays:
            rows = range(start, start + len(essay.paragraphs))
            for column, question_id in enumerate(self.question_ids or [essay.question_id]):
                if not essay.meets(question_id):
                    continue
                if not rows:
                    yield _empty_hit(essay, question_id)
                kept: Sequence[int] = rows
                if self.best:
                    kept = sorted(rows, key=relevance[column].__getitem__, reverse=True)[
                        : self.best
                    ]
                for row in kept:
                    labels, iris, ontologies = describe(*relations[column][row])
                    # This runs for every row of a batch, and keywords would make it slower.
                    yield ParagraphHit(
                        essay.essay_id,
                        row - start + 1,
                        question_id,
                        relevance[column][row],
                        scores[column][row],
                        labels,
                        _excerpt(essay.paragraphs[row - start]),
                        essay.problem,
                        iris,
                        ontologies,
                    )
            start = rows.stop
