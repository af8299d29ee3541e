"""The ontology's relations that a question asks about."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from lsa_index.core.errors import check_positive
from lsa_index.core.results import Results
from lsa_index.formats.questions.model import Question, as_questions
from lsa_index.lsa.measures.ranking import rounded
from lsa_index.lsa.measures.relations import TOP_RELATIONS, RelationRanker, RelationRanking
from lsa_index.lsa.space.semantic import SemanticSpace


@dataclass(frozen=True)
class RelationHit:
    """A question relation that matches nothing gets one row, with no rank and similarity 0."""

    question_id: str
    question_relation: str
    rank: int | None
    subject: str
    predicate: str
    object: str
    similarity: float
    subject_id: str
    predicate_id: str
    object_id: str
    unknown_words: tuple[str, ...]


def rank_relations(
    space: SemanticSpace,
    questions: str | Question | Iterable[str | Question],
    *,
    top: int = TOP_RELATIONS,
) -> list[RelationHit]:
    """Parse each question to relations, and rank the space's relations for each of those.

    Args:
        space: The ontologies.
        questions: One question or several.
        top: How many relations for each part of a question.

    Example:
        for hit in rank_relations(space, "What do koalas eat?"):
            print(hit.subject, hit.predicate, hit.object, hit.similarity)
    """
    check_positive("top", top)
    ranker, asked = RelationRanker(space), as_questions(questions)
    ranker.note_unknown_words(asked)
    return Results(hit for question in asked for hit in ranked_relations(ranker, question, top))


def ranked_relations(
    ranker: RelationRanker, question: Question, top: int = TOP_RELATIONS
) -> Iterator[RelationHit]:
    return (hit for own in ranker.rank(question, top) for hit in _hits(ranker, question, own))


def _hits(
    ranker: RelationRanker, question: Question, ranking: RelationRanking
) -> Iterator[RelationHit]:
    documents = ranker.space.documents
    unmatched = RelationHit(
        question_id=question.question_id,
        question_relation=str(ranking.asked),
        rank=None,
        subject="",
        predicate="",
        object="",
        similarity=0.0,
        subject_id="",
        predicate_id="",
        object_id="",
        unknown_words=tuple(ranker.space.unknown_words(ranker.text_of(ranking.asked))),
    )
    scores = rounded(ranking.similarities).tolist()
    if not scores:
        yield unmatched
    for rank, (place, score) in enumerate(zip(ranking.relations, scores, strict=True), 1):
        relation = documents.relations[place]
        yield replace(
            unmatched,
            rank=rank,
            subject=documents.labels[relation.subject],
            predicate=documents.labels[relation.predicate],
            object=documents.labels[relation.object],
            similarity=score,
            subject_id=relation.subject,
            predicate_id=relation.predicate,
            object_id=relation.object,
        )
