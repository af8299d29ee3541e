"""The ontology's relations that a question asks about."""

from collections.abc import Iterable
from dataclasses import dataclass

from lsa_index.core.errors import check_positive
from lsa_index.formats.questions.model import Question, as_questions
from lsa_index.lsa.measures.ranking import rounded
from lsa_index.lsa.measures.relations import TOP_RELATIONS, RelationRanker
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
    hits = []
    for question in asked:
        for ranking in ranker.rank(question, top):
            start = question.question_id, str(ranking.asked)
            unknown = tuple(
                space.unknown_words(ranking.asked.text(with_predicate=space.method != "paper"))
            )
            scores = rounded(ranking.similarities).tolist()
            for rank, (place, score) in enumerate(zip(ranking.relations, scores, strict=True), 1):
                relation = space.documents.relations[place]
                subject, predicate, end = (space.documents.labels[iri] for iri in relation)
                hits.append(
                    RelationHit(
                        *start,
                        rank,
                        subject,
                        predicate,
                        end,
                        score,
                        relation.subject,
                        relation.predicate,
                        relation.object,
                        unknown,
                    )
                )
            if not scores:
                hits.append(RelationHit(*start, None, "", "", "", 0.0, "", "", "", unknown))
    return hits
