"""Finds the sentences that state a relation of the ontology, in the right direction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lsa_index.core.ontology import Relation
from lsa_index.core.records import Record
from lsa_index.formats.rubric.model import KeyPoint
from lsa_index.language.analysis import AnalysedText, Span
from lsa_index.language.concepts.reader import ConceptReader
from lsa_index.language.relations.model import Stance
from lsa_index.marking.judges.checking import SWAPPED, Check
from lsa_index.marking.judges.findings import Candidate, Findings
from lsa_index.marking.judges.polarity import NEGATED

ONLY_NAMED = 0.35  # the likeness of a sentence that names both ends, and not the link
_CHECKS = {Stance.DENIED: Check(0, True, NEGATED), Stance.REVERSED: Check(0, True, SWAPPED)}

RelationUse = tuple[Relation, Stance, Span]


@dataclass(frozen=True)
class RelationFinder(Record):
    concepts: ConceptReader
    question: str
    relations: tuple[Relation, ...]
    points: tuple[KeyPoint, ...] = ()  # one for each relation, once they are chosen

    @cached_property
    def _places(self) -> dict[Relation, int]:
        return {relation: place for place, relation in enumerate(self.relations)}

    def _stances(self, paragraphs: Sequence[str]) -> Iterator[RelationUse]:
        mentions = self.concepts.mentions
        sentences = mentions.read(paragraphs)
        yield from (each[:3] for each in self.concepts.statements(sentences, self.question))
        if all(relation.predicate for relation in self.relations):
            return
        for sentence in sentences:  # a class of a flat list is stated when it is named
            absent = mentions.negated(sentence)
            for name in sentence.occurrences:
                stance = Stance.MENTIONED if name in absent else Stance.STATED
                yield from ((Relation(iri, "", ""), stance, sentence.span) for iri in name.iris)

    def read(self, essays: Sequence[Sequence[str]]) -> list[list[RelationUse]]:
        """What each essay says of the relations. This is the slow step."""
        return [list(self._stances(essay)) if self.relations else [] for essay in essays]

    def findings(
        self,
        texts: Sequence[AnalysedText],
        said: Sequence[Sequence[RelationUse]],
        dimensions: int = 0,
    ) -> Findings:
        """`said` comes from `read`. Only the sentences that count in `texts` are kept."""
        passages: list[list[list[Candidate]]] = [[[] for _ in self.relations] for _ in texts]
        for essay, text, own in zip(passages, texts, said, strict=True):
            counted = {sentence.span for sentence in text.sentences}
            for relation, stance, span in own:
                if span in counted and (place := self._places.get(relation)) is not None:
                    likeness = ONLY_NAMED if stance is Stance.MENTIONED else 1.0
                    check = _CHECKS.get(stance, Check())
                    essay[place].append(Candidate(0, place, span, likeness, check))
        return Findings.of(passages, np.zeros((len(texts), len(self.relations), dimensions)))
