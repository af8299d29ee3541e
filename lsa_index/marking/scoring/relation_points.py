"""What an ontology adds to a question: relations to look for, and the paper's relation score."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lsa_index.core.ontology import Relation
from lsa_index.core.store import Array
from lsa_index.formats.questions.model import Question
from lsa_index.formats.rubric.model import KeyPoint, Kind
from lsa_index.language.analysis import AnalysedText
from lsa_index.language.concepts.parts import OntologyParts
from lsa_index.language.concepts.reader import ConceptReader
from lsa_index.language.words import Language, split_name
from lsa_index.lsa.measures.ranking import rounded
from lsa_index.lsa.measures.relations import RelationRanker, relation_score
from lsa_index.lsa.space.lsa import Lsa
from lsa_index.lsa.space.texts import Texts
from lsa_index.marking.judges.reading import EssayReader
from lsa_index.marking.judges.relations import RelationFinder, RelationUse

CANDIDATES = 15  # for each relation of the question
MOST_RELATIONS = 8
RELATION_SHARE = 0.2  # relations can make up this share of the credit that was missed on key points
IN_USE = 0.2  # with a reference, a relation is listed only if this share of the class states it
UNUSED = 0.1  # of its weight is kept by a relation that no one states


def candidate_relations(question: Question, ranker: RelationRanker) -> dict[Relation, KeyPoint]:
    """The question's top-ranked relations, weighted by their similarity to it."""
    documents = ranker.space.documents
    similarity: dict[int, float] = {}
    for ranking in ranker.rank(question, CANDIDATES):
        pairs = zip(ranking.relations.tolist(), ranking.similarities.tolist(), strict=True)
        for place, value in pairs:
            similarity[place] = max(value, similarity.get(place, 0))
    points: dict[frozenset[str], tuple[Relation, KeyPoint]] = {}
    for place in sorted(similarity, key=lambda place: (-similarity[place], place)):
        relation = documents.relations[place]
        subject, link, end = (split_name(documents.labels[iri]) for iri in relation)
        parts = subject, link, end
        text = documents.describe(relation)
        point = KeyPoint("", text, similarity[place], Kind.RELATION, relation=parts)
        points.setdefault(frozenset((subject, end)), (relation, point))
    return dict(points.values())


def candidate_finder(
    candidates: Collection[Relation], parts: OntologyParts, question: str, language: Language
) -> RelationFinder:
    concepts = ConceptReader(parts.around(candidates) if candidates else (), language)
    return RelationFinder(concepts, question, tuple(candidates))


def with_best_relations(
    finder: RelationFinder,
    candidates: Mapping[Relation, KeyPoint],
    reader: EssayReader,
    texts: Sequence[AnalysedText],
    said: Sequence[Sequence[RelationUse]],
) -> RelationFinder:
    """Chooses relations by their similarity to the question, and by how often the class uses them.

    The finder keeps the names of all candidates, so a late essay is read as the class was.
    """
    terms, beside_reference = reader.lexicon.terms, bool(reader.points)
    relations = [
        relation
        for relation, point in candidates.items()
        if not reader.echoes.terms >= set(terms(" ".join(point.relation[::2])))
    ]
    finder, new = replace(finder, relations=tuple(relations)), [candidates[r] for r in relations]
    if not new:
        return finder
    # Add-one smoothing, so that a small class does not decide alone.
    use = ((finder.findings(texts, said).support == 1).sum(axis=0) + 1) / (len(texts) + 2)
    weights = np.array([point.weight for point in new]) ** 2 * (use + UNUSED)
    ranked = np.argsort(-weights, kind="stable")
    chosen = (ranked[use[ranked] >= IN_USE] if beside_reference else ranked)[:MOST_RELATIONS]
    total = RELATION_SHARE * use[chosen].mean() if beside_reference and len(chosen) else 1
    # A relation's id stays the same in another class, where other relations are in use.
    points = (
        replace(
            new[n], point_id=f"rel{n + 1}", weight=float(total * weights[n] / weights[chosen].sum())
        )
        for n in chosen.tolist()
    )
    kept = tuple(relations[n] for n in chosen.tolist())
    return replace(finder, relations=kept, points=tuple(points))


@dataclass(frozen=True)
class RelationSpace:
    """The ontologies' space, which all the questions share."""

    lsa: Lsa
    is_score: bool  # with the paper's method, the relation score is the essay's score


@dataclass(frozen=True)
class RelationScore:
    """The figure of Burek et al.: a paragraph's mean cosine with the top-ranked relations."""

    space: RelationSpace
    top_relations: Array

    def by_paragraph(self, essays: Sequence[Sequence[str]], language: Language) -> list[Array]:
        texts = Texts([paragraph for essay in essays for paragraph in essay], language)
        vectors = self.space.lsa.fold_in(texts.terms).astype(np.float64)
        scores = relation_score(vectors, self.top_relations)
        return np.split(scores, np.cumsum(list(map(len, essays))))[:-1]


def essay_means(by_paragraph: Sequence[Array]) -> Array:
    return rounded(np.array([scores.mean() if len(scores) else 0 for scores in by_paragraph]))
