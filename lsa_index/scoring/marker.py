"""Scores the answers to one question."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from lsa_index.base.store import Array
from lsa_index.measures.weights import Weights
from lsa_index.questions.model import Question
from lsa_index.scoring import flags
from lsa_index.scoring.contradiction import Contradictions
from lsa_index.scoring.lexicon import Lexicon
from lsa_index.scoring.peers import ASKED_WEIGHT, Peers
from lsa_index.scoring.points import COVERED, FULL, Matches, Point, PointMatcher
from lsa_index.scoring.reading import Reader, Sentence, features, on_topic, pairs
from lsa_index.space.counts import Counts

DENIED = 0.25  # of a point's credit is left when it seems negated; the flag may be wrong
SUBSTANCE = 10  # with nothing to compare with, this many on-topic terms earn a half
COMPLETE = 12  # the higher, the later the key points alone take over as an essay nears them all


@dataclass(frozen=True)
class Evidence:
    """The sentence that covers a point, or that seems to deny it, and its paragraph's number."""

    point: str
    paragraph: int
    sentence: str

    def __str__(self) -> str:
        return f"{self.point} [¶{self.paragraph}: {self.sentence}]"


@dataclass(frozen=True)
class Marked:
    score: float
    covered: tuple[Evidence, ...]
    missing: tuple[str, ...]
    denied: tuple[Evidence, ...]
    flags: tuple[str, ...]
    relevance: tuple[float, ...]  # of each paragraph
    features: list[str]


@dataclass(frozen=True)
class Marker:
    """All that is learned about a question. It then judges each essay alone."""

    question: Question
    points: Sequence[Point]
    lexicon: Lexicon
    word_weights: dict[str, float]  # of the points' terms
    topic: frozenset[str]
    peers: Peers
    peer_share: float
    level: float  # what a strong answer of the class earns on the key points
    encoder: str | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Without what is cached, which each worker makes for itself."""
        return Marker, tuple(getattr(self, field.name) for field in fields(self))

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.lexicon, self.question.text, [p.text for p in self.points if not p.ends])

    @cached_property
    def _matcher(self) -> PointMatcher:
        index = {term: n for n, term in enumerate(self.word_weights)}
        weights = Weights(index, np.array(list(self.word_weights.values())), ASKED_WEIGHT)
        return PointMatcher(self.points, self.lexicon, self.reader.asked, weights, self.encoder)

    @cached_property
    def _contradictions(self) -> Contradictions:
        return Contradictions([point.said for point in self.points], self.lexicon)

    @cached_property
    def _key_terms(self) -> frozenset[str]:
        return (
            frozenset(t for p in self.points if not p.ends for t in self.lexicon.terms(p.text))
            - self.reader.asked
        )

    @cached_property
    def _known_features(self) -> frozenset[str]:
        said = (pairs(self.lexicon.tokens(point.said)) for point in self.points)
        return self.reader.asked_features.union(self.peers.features, *said)

    def counted(self, sentences: list[Sentence]) -> list[Sentence]:
        """The sentences that bear on the topic. Only these earn anything."""
        if not self.points and self.topic == self.reader.asked:
            return _linked(sentences, self.topic)
        found = on_topic(sentences, self.topic, self._key_terms)
        # An encoder may yet find the meaning in an essay that has none of the words.
        return found or (sentences if self.encoder else [])

    def match(self, essays: Sequence[list[Sentence]]) -> list[Matches]:
        return self._matcher.match(essays)

    def mark(self, essays: Sequence[Sequence[str]]) -> list[Marked]:
        return self.mark_read(essays, [self.reader.sentences(paragraphs) for paragraphs in essays])

    def mark_read(
        self, essays: Sequence[Sequence[str]], read: list[list[Sentence]]
    ) -> list[Marked]:
        counted = list(map(self.counted, read))
        having = list(map(features, counted))
        standing = self.peers(Counts.of(having), self.reader.asked_features)
        cases = zip(
            essays, read, counted, self.match(counted), standing.tolist(), having, strict=True
        )
        return [self._marked(*case) for case in cases]

    def key_score(self, counted: list[Sentence], coverage: Array) -> float:
        if not self.points:
            terms = len({term for s in counted for term in s.terms} - self.reader.asked)
            return terms / (terms + SUBSTANCE)
        weights = np.array([point.weight for point in self.points])
        taught = np.array([not point.ends for point in self.points])
        earned = weights * (coverage / FULL).clip(max=1)
        # Relations only add, so the model answer itself has full credit. Their weights are shares.
        key = earned[taught].sum() / weights[taught].sum() if taught.any() else 0
        return float(key + (1 - key) * earned[~taught].sum())

    def _marked(
        self,
        paragraphs: Sequence[str],
        read: list[Sentence],
        counted: list[Sentence],
        matches: Matches,
        standing: float,
        having: list[str],
    ) -> Marked:
        denials = self._contradictions.find(counted)
        key = self.key_score(counted, matches.coverage)
        left = [DENIED if place in denials else 1 for place in range(len(self.points))]
        undenied = self.key_score(counted, matches.coverage * left) / key if key else 1
        peer_share = self.peer_share * (1 - key**COMPLETE)
        score = undenied * min(1.0, (1 - peer_share) * key + peer_share * self.level * standing)
        covered, missing, denied = [], [], []
        for place, point in enumerate(self.points):
            if place in denials:
                denied.append(Evidence(point.text, denials[place].paragraph, denials[place].text))
            if matches.coverage[place] >= COVERED and place not in denials:
                sentence = counted[matches.sentence[place]]
                covered.append(Evidence(point.text, sentence.paragraph, sentence.text))
            else:
                missing.append(point.text)
        terms = [term for paragraph in paragraphs for term in self.lexicon.terms(paragraph)]
        raised = {
            "empty": not any(char.isalnum() for paragraph in paragraphs for char in paragraph),
            "restates-question": flags.restates_question(terms, self.reader.asked)
            and key < COVERED,
            "keyword-list": flags.is_keyword_list(read, self.topic, self._known_features),
            "contradiction": bool(denied),
            "off-topic": flags.is_off_topic(read, counted),
        }
        found = tuple(flag for flag, is_raised in raised.items() if is_raised)
        return Marked(
            score,
            tuple(covered),
            tuple(missing),
            tuple(denied),
            found,
            self._relevance(len(paragraphs), counted),
            having,
        )

    def _relevance(self, paragraphs: int, counted: list[Sentence]) -> tuple[float, ...]:
        """The share of the points' words that each paragraph holds."""
        held: list[set[str]] = [set() for _ in range(paragraphs)]
        for sentence in counted:
            held[sentence.paragraph - 1].update(sentence.terms)
        weights = self.word_weights or dict.fromkeys(self.topic, 1.0)
        total = sum(weights.values()) or 1
        return tuple(
            round(sum(weights.get(t, 0) for t in sorted(terms)) / total, 3) for terms in held
        )


def _linked(sentences: list[Sentence], topic: frozenset[str]) -> list[Sentence]:
    """With only the question to go by: sentences that share a term with it, or with such a one."""
    near = set(topic).union(*(s.terms for s in sentences if not topic.isdisjoint(s.terms)))
    return [sentence for sentence in sentences if not near.isdisjoint(sentence.terms)]
