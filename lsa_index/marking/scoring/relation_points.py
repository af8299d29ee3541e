"""What an ontology adds to a question: relations to look for, and the paper's relation score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lsa_index.core.ontology import Relation
from lsa_index.core.store import Array
from lsa_index.formats.questions.model import Question
from lsa_index.formats.rubric.model import KeyPoint, Kind
from lsa_index.language.words import Language, split_name
from lsa_index.lsa.measures.ranking import rounded
from lsa_index.lsa.measures.relations import RelationRanker, relation_score
from lsa_index.lsa.space.lsa import Lsa
from lsa_index.lsa.space.texts import Texts
from lsa_index.marking.judges.reading import AnswerText, EssayReader
from lsa_index.marking.judges.relations import RelationJudge

CANDIDATES = 15  # for each relation of the question
MOST_RELATIONS = 8
RELATION_SHARE = 0.2  # relations can make up this share of the credit that was missed on key points
IN_USE = 0.2  # with a reference, a relation is listed only if this share of the class states it
UNUSED = 0.1  # of its weight is kept by a relation that no one states


@dataclass(frozen=True)
class RelationPoint:
    relation: Relation
    point: KeyPoint


def candidate_relations(question: Question, ranker: RelationRanker) -> list[RelationPoint]:
    """The question's top-ranked relations, weighted by their similarity to it."""
    documents = ranker.space.documents
    similarity: dict[int, float] = {}
    for ranking in ranker.rank(question, CANDIDATES):
        pairs = zip(ranking.relations.tolist(), ranking.similarities.tolist(), strict=True)
        for place, value in pairs:
            similarity[place] = max(value, similarity.get(place, 0))
    points: dict[frozenset[str], RelationPoint] = {}
    for place in sorted(similarity, key=lambda place: (-similarity[place], place)):
        relation = documents.relations[place]
        subject, link, end = (split_name(documents.labels[iri]) for iri in relation)
        parts = subject, link, end
        text = documents.describe(relation)
        point = KeyPoint("", text, similarity[place], Kind.RELATION, relation=parts)
        points.setdefault(frozenset((subject, end)), RelationPoint(relation, point))
    return list(points.values())


def best_relations(
    candidates: Sequence[RelationPoint], reader: EssayReader, texts: Sequence[AnswerText]
) -> tuple[RelationPoint, ...]:
    """Chooses relations by their similarity to the question, and by their use in the class."""
    terms, asked = reader.reader.lexicon.terms, reader.echoes.terms
    new = [c for c in candidates if not asked.issuperset(terms(" ".join(c.point.relation[::2])))]
    stating = np.zeros(len(new))
    for opinions in RelationJudge(reader, tuple(c.relation for c in new)).opinions(texts):
        stating += [opinion.level >= 1 for opinion in opinions]
    use = (stating + 1) / (len(texts) + 2)  # smoothed, so that a small class does not decide alone
    weights = np.array([c.point.weight for c in new]) ** 2 * (use + UNUSED)
    ranked = np.argsort(-weights, kind="stable").tolist()
    chosen = [n for n in ranked if use[n] >= IN_USE or not reader.points][:MOST_RELATIONS]
    if not chosen:
        return ()
    total = RELATION_SHARE * use[chosen].mean() if reader.points else 1
    weights *= total / weights[chosen].sum()
    # A relation's id stays the same in another class, where other relations are in use.
    points = {
        n: replace(new[n].point, point_id=f"rel{n + 1}", weight=float(weights[n])) for n in chosen
    }
    return tuple(RelationPoint(new[n].relation, point) for n, point in points.items())


@dataclass(frozen=True)
class RelationScore:
    """The figure of Burek et al.: a paragraph's mean cosine with the top-ranked relations."""

    lsa: Lsa  # the ontologies' space, which all the questions share
    top_relations: Array
    is_score: bool  # with the paper's method, it is the essay's score

    @classmethod
    def of(cls, question: Question, ranker: RelationRanker) -> "RelationScore":
        top = ranker.vectors[ranker.top_ranked(question)]
        return cls(ranker.space.lsa, top, is_score=ranker.space.method == "paper")

    def by_paragraph(self, essays: Sequence[Sequence[str]], language: Language) -> list[Array]:
        texts = Texts([paragraph for essay in essays for paragraph in essay], language)
        vectors = self.lsa.fold_in(texts.terms).astype(np.float64)
        scores = relation_score(vectors, self.top_relations)
        return np.split(scores, np.cumsum(list(map(len, essays))))[:-1]


def essay_means(by_paragraph: Sequence[Array]) -> Array:
    return rounded(np.array([scores.mean() if len(scores) else 0 for scores in by_paragraph]))
