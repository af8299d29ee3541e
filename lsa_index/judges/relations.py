"""Finds the sentences that state a relation of the ontology, in the right direction."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lsa_index.base.records import Record
from lsa_index.judges.checking import SWAPPED, Check, Checker
from lsa_index.judges.findings import Candidate, Findings
from lsa_index.judges.reading import EssayReader
from lsa_index.rubric.model import KeyPoint
from lsa_index.text.analysis import AnalysedText, Sentence
from lsa_index.text.senses import Senses

IS_A = "is a"
ONLY_NAMED = 0.35  # the likeness of a sentence that names both ends, and not the link


@dataclass(frozen=True)
class _Relation:
    subject: Set[str]
    link: Set[str]
    object: Set[str]
    is_a: bool


@dataclass(frozen=True)
class RelationFinder(Record):
    reader: EssayReader
    points: tuple[KeyPoint, ...]
    subjects: frozenset[str]  # the terms of the question's subject, which may be called "it"

    @cached_property
    def _wordings(self) -> list[Sentence]:
        return [self.reader.sentence(" ".join(point.relation)) for point in self.points]

    @cached_property
    def _senses(self) -> Senses:
        return Senses(self.reader.lexicon.language, self._wordings, self._links)

    @cached_property
    def _links(self) -> set[str]:
        return {t for point in self.points for t in self.reader.sentence(point.relation[1]).terms}

    @cached_property
    def _relations(self) -> list[_Relation]:
        found = []
        for point in self.points:
            subject, link, end = (set(self.reader.sentence(part).terms) for part in point.relation)
            keys = set(map(self._senses.key, link))
            found.append(_Relation(subject, keys, end, point.relation[1] == IS_A))
        return found

    @cached_property
    def _checker(self) -> Checker:
        weights = {term: 1.0 for wording in self._wordings for term in wording.terms}
        return Checker(self._wordings, self.reader, self._senses, weights, self._links)

    def _candidate(self, place: int, sentence: Sentence, terms: Set[str]) -> Candidate | None:
        relation, roles = self._relations[place], self._senses.roles
        by_pronoun = self.subjects >= relation.subject and not roles["pronouns"].isdisjoint(
            sentence.tokens
        )
        if not (by_pronoun or terms >= relation.subject):
            return None
        if relation.is_a:
            sides = [
                (set(sentence.marked[:n]), set(sentence.marked[n : n + 6]))
                for n, token in enumerate(sentence.marked)
                if token in roles["be"]
            ]
            linked = any(
                after >= relation.object and (by_pronoun or before >= relation.subject)
                for before, after in sides
            )
            if not linked and any(b >= relation.object and a >= relation.subject for b, a in sides):
                return Candidate(0, place, sentence.span, ONLY_NAMED, Check(0, reason=SWAPPED))
        else:
            linked = not relation.link or not relation.link.isdisjoint(map(self._senses.key, terms))
        if not linked:
            return Candidate(0, place, sentence.span, ONLY_NAMED)
        check = self._checker.check(place, sentence.text, self._checker.claim(sentence))
        check = Check(0) if check.reason.startswith("wrong") else check
        return Candidate(0, place, sentence.span, 1.0, check)

    def examine(self, texts: Sequence[AnalysedText], dimensions: int = 0) -> Findings:
        found: list[list[list[Candidate]]] = [[[] for _ in self.points] for _ in texts]
        for essay, text in zip(found, texts, strict=True):
            for sentence in text.sentences if self.points else ():
                terms = {*sentence.terms, *sentence.implied}
                for place, relation in enumerate(self._relations):
                    stated = essay[place] and essay[place][-1].support == 1
                    if not stated and terms >= (relation.object or relation.subject):
                        essay[place] += filter(None, [self._candidate(place, sentence, terms)])
        return Findings.of(found, np.zeros((len(texts), len(self.points), dimensions)))
