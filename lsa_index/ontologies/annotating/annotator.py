"""Annotates a shard of essays. An `Annotator` is what workers are sent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from lsa_index.core.ontology import base_iri
from lsa_index.core.records import Record
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.ontology.directory import Directory
from lsa_index.language.relations.finder import StatementFinder
from lsa_index.language.text import Reader
from lsa_index.lsa.space.semantic import SemanticSpace
from lsa_index.ontologies.annotating.results import ConceptMention, RelationMention
from lsa_index.ontologies.annotating.senses import SenseChooser

CONTEXT = 600  # characters on each side of a name decide its sense; more may be another topic


class _Named(NamedTuple):
    essay: Essay
    paragraph: int
    start: int
    end: int
    iris: Sequence[str]
    negated: bool

    @property
    def context(self) -> str:
        text = self.essay.paragraphs[self.paragraph - 1]
        return f"{text[max(self.start - CONTEXT, 0) : self.start]} {text[self.end :][:CONTEXT]}"


@dataclass(frozen=True)
class Annotator(Record):
    space: SemanticSpace
    branch: frozenset[str] | None = None  # the IRIs of the classes that are wanted

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.space.analyser, self.space.ontologies)

    @cached_property
    def _statements(self) -> StatementFinder:
        return StatementFinder(self._reader)

    @cached_property
    def _directory(self) -> Directory:
        return Directory(self.space.ontologies)

    @cached_property
    def _labels(self) -> dict[str, str]:
        return {entity.iri: entity.label for entity in self.space.documents.classes}

    @cached_property
    def _choose(self) -> SenseChooser:
        return SenseChooser(self.space)

    def _named(self, essay: Essay) -> Iterator[_Named]:
        branch = self.branch
        for sentence in self._reader.read(essay.paragraphs).sentences:
            absent = sentence.absent
            for name in sentence.mentions:
                if iris := [iri for iri in name.iris if branch is None or iri in branch]:
                    offsets = sentence.words.offsets(name.places)
                    yield _Named(essay, sentence.span.paragraph, *offsets, iris, name in absent)

    def _shared(self, iri: str) -> str:
        """A term that is in two tables, such as a glossary and a concept map, gets one IRI."""
        first = self._reader.hierarchy.concept[iri]
        is_wanted = self.branch is None or first in self.branch
        are_made_up = all(own.startswith(base_iri("")) for own in (iri, first))
        return first if is_wanted and are_made_up else iri

    def mentions(self, essays: Sequence[Essay]) -> list[ConceptMention]:
        named = [each for essay in essays for each in self._named(essay)]
        chosen = iter(self._choose([(n.iris, n.context) for n in named if len(n.iris) > 1]))
        rows = []
        for essay, paragraph, start, end, iris, negated in named:
            iri = self._shared(next(chosen) if len(iris) > 1 else iris[0])
            rows.append(
                ConceptMention(
                    essay.essay_id,
                    paragraph,
                    start,
                    end,
                    essay.paragraphs[paragraph - 1][start:end],
                    iri,
                    self._directory.curies[iri],
                    self._labels[iri],
                    self._directory.home[iri].name,
                    negated,
                    essay.question_id,
                )
            )
        return rows

    def relations(self, essays: Sequence[Essay], question: str = "") -> list[RelationMention]:
        documents, rows = self.space.documents, []
        for essay in essays:
            sentences = self._reader.read(essay.paragraphs).sentences
            for relation, stance, span, *_ in self._statements.find(sentences, question):
                if self.branch is None or not self.branch.isdisjoint(relation):
                    subject, predicate, end = (documents.labels[iri] for iri in relation)
                    rows.append(
                        RelationMention(
                            essay.essay_id,
                            *span,
                            subject,
                            predicate,
                            end,
                            stance.value,
                            span.text(essay.paragraphs),
                            *relation,
                            documents.sources[relation],
                            essay.question_id,
                        )
                    )
        return rows
