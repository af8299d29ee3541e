"""Reads texts against ontologies. `annotate`, `index` and the judges all use this one reader."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lsa_index.core.ontology import Ontology
from lsa_index.core.records import Record
from lsa_index.language.concepts.mentions import MentionFinder
from lsa_index.language.concepts.occurrences import ReadSentence
from lsa_index.language.relations.finder import StatementFinder
from lsa_index.language.relations.model import Statement
from lsa_index.language.words import Language


@dataclass(frozen=True)
class ConceptReader(Record):
    ontologies: tuple[Ontology, ...]
    language: Language

    @cached_property
    def mentions(self) -> MentionFinder:
        return MentionFinder(self.ontologies, self.language)

    @cached_property
    def relations(self) -> StatementFinder:
        return StatementFinder(self.ontologies, self.mentions)

    def statements(self, sentences: Sequence[ReadSentence], question: str = "") -> list[Statement]:
        """At the start of an answer, "it" or "they" is the first thing that the question names."""
        asked = (o.iris for s in self.mentions.read([question]) for o in s.occurrences)
        return self.relations.find(sentences, next(asked, ()))
