"""What an answer should cover, and how far each essay does."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np

from lsa_index.base.store import Array
from lsa_index.measures.coverage import Coverage
from lsa_index.measures.encoder import get_encoder
from lsa_index.measures.relations import RelationRanker
from lsa_index.measures.weights import Weights
from lsa_index.questions.model import Question
from lsa_index.scoring.claims import claims
from lsa_index.scoring.lexicon import Lexicon
from lsa_index.scoring.reading import Sentence
from lsa_index.space.counts import Counts

CANDIDATE_RELATIONS = 15  # for each relation of the question
COVERED = 0.45  # of a point's weighted words; lower credits near misses, higher misses paraphrase
UNDENIED = 0.7  # of its coverage is left when a point denies something and the sentence does not
WHOLE_NAME = 3  # the power of a class name's coverage: "eucalypt" does not name a eucalypt leaf
FULL = 0.9  # earns all of a point's credit, as nobody uses every word of a model answer
UNRELATED, PARAPHRASE = 0.3, 0.8  # an encoder's cosines that stand for no coverage and for all


@dataclass(frozen=True)
class Point:
    """A teacher's key point, or a relation, whose `ends` are the classes that must be named."""

    text: str
    weight: float
    ends: tuple[str, ...] = ()
    wording: str = ""  # a relation as a sentence

    @property
    def said(self) -> str:
        return self.wording or self.text


def relation_points(question: Question, ranker: RelationRanker) -> list[Point]:
    """The question's top-ranked relations, weighted by their similarity to it."""
    documents = ranker.space.documents
    similarity: dict[int, float] = {}
    for ranking in ranker.rank(question, CANDIDATE_RELATIONS):
        for place, value in zip(
            ranking.relations.tolist(), ranking.similarities.tolist(), strict=True
        ):
            similarity[place] = max(value, similarity.get(place, 0))
    points: dict[frozenset[str], Point] = {}
    for place in sorted(similarity, key=lambda place: (-similarity[place], place)):
        relation = documents.relations[place]
        subject, predicate, end = (documents.labels[iri] for iri in relation)
        ends = tuple(filter(None, (subject, end)))
        point = Point(
            documents.describe(relation), similarity[place], ends, f"{subject} {predicate} {end}"
        )
        points.setdefault(frozenset(ends), point)
    return list(points.values())


@dataclass(frozen=True)
class Matches:
    """For one essay: each point's coverage from 0 to 1, and the sentence that does most for it."""

    coverage: Array
    sentence: Array


class PointMatcher:
    def __init__(
        self,
        points: Sequence[Point],
        lexicon: Lexicon,
        asked: Set[str],
        weights: Weights,
        encoder: str | None,
    ) -> None:
        self._points, self._lexicon, self._encoder = points, lexicon, encoder
        # Where a point is the question's own words denied, the negation is all that it says.
        self._denials = [
            (place, terms := set(lexicon.terms(p.said)), UNDENIED * (not asked >= terms))
            for place, p in enumerate(points)
            if any(claim.denied for claim in claims(p.said, lexicon))
        ]
        self._cosines: dict[str, Array] = {}  # fitting meets each sentence twice
        parts = []
        for point in points:
            ends = list(filter(None, map(lexicon.terms, point.ends)))
            # "Yes" and "no" are stop words, and may be the whole answer.
            parts.append(ends or [lexicon.terms(point.said) or lexicon.tokens(point.said)])
        self._starts = np.cumsum([0, *map(len, parts)])[:-1]
        self._coverage = Coverage(_sets([terms for ends in parts for terms in ends]), weights)

    def _of(self, texts: Sequence[Sequence[str]]) -> Array:
        """Texts x points. A relation goes by its weaker end."""
        found = np.minimum.reduceat(self._coverage.of_targets(_sets(texts)), self._starts, axis=1)
        return np.asarray(found ** [WHOLE_NAME if point.ends else 1 for point in self._points])

    def match(self, essays: Sequence[Sequence[Sentence]]) -> list[Matches]:
        """Coverage is the mean of the best sentence's and the whole essay's: words that are
        scattered through an essay earn half of what they earn together.
        """
        nothing = Matches(np.zeros(len(self._points)), np.zeros(len(self._points), int))
        sentences = [sentence for essay in essays for sentence in essay]
        if not self._points or not sentences:
            return [nothing] * len(essays)
        near = self._of([sentence.tokens for sentence in sentences])
        tokens = [[token for sentence in essay for token in sentence.tokens] for essay in essays]
        whole = self._of(tokens)
        agreeing = self._agreeing(sentences)
        meaning = self._meaning(sentences) if self._encoder else None
        found, start = [], 0
        for essay, overall in zip(essays, whole, strict=True):
            rows, start = slice(start, start + len(essay)), start + len(essay)
            each = (near[rows] + overall) / 2
            if meaning is not None:
                each = (each + np.maximum(each, meaning[rows]) + meaning[rows]) / 3
            each = each * agreeing[rows]
            found.append(
                Matches(each.max(axis=0).astype(float), each.argmax(axis=0)) if essay else nothing
            )
        return found

    def _agreeing(self, sentences: Sequence[Sentence]) -> Array:
        """Sentences x points: less than 1 where a point denies what the sentence does not."""
        found = np.ones((len(sentences), len(self._points)))
        for row, sentence in enumerate(sentences if self._denials else ()):
            plain = self._lexicon.negations.isdisjoint(sentence.tokens)
            said = [] if plain else list(claims(sentence.text, self._lexicon))
            for place, terms, left in self._denials:
                if not any(claim.negations(about=terms) for claim in said):
                    found[row, place] = left
        return found

    def _meaning(self, sentences: Sequence[Sentence]) -> Array:
        encode = get_encoder(self._encoder).vectors
        texts = {sentence.text for sentence in sentences}
        self._cosines = {text: row for text, row in self._cosines.items() if text in texts}
        new = sorted(texts - self._cosines.keys())
        self._cosines.update(
            zip(new, encode(new) @ encode([p.said for p in self._points]).T, strict=True)
        )
        cosines = np.array([self._cosines[sentence.text] for sentence in sentences])
        return np.asarray(((cosines - UNRELATED) / (PARAPHRASE - UNRELATED)).clip(0, 1))


def _sets(rows: Sequence[Sequence[str]]) -> Counts:
    return Counts.of(sorted(set(row)) for row in rows)
