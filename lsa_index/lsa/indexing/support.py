"""Which relations do a paragraph's concepts support?

A link needs both its ends, where a subclass may stand for its parent. "Is a" needs its subject.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.ontology import IS_A, Relation
from lsa_index.core.records import Record
from lsa_index.core.store import Array
from lsa_index.language.concepts.parts import OntologyParts
from lsa_index.language.relations.links import Links
from lsa_index.language.text import Reader
from lsa_index.language.tokens import is_term
from lsa_index.language.words import MEMO_WORDS
from lsa_index.lsa.space.counts import Counts, binary, dense, incidence
from lsa_index.lsa.space.semantic import SemanticSpace


@dataclass(frozen=True)
class FewRelations(Record):
    """For the relations that questions ask about. It is quick enough for any batch.

    A paragraph names a class if it has all the words of one of its names, in any of their forms.
    """

    reader: Reader
    relations: tuple[Relation, ...]
    questions: tuple[str, ...]  # the one that asks about each relation

    @classmethod
    def of(cls, space: SemanticSpace, asked: Sequence[tuple[Relation, str]]) -> "FewRelations":
        relations = tuple(relation for relation, _ in asked)
        reader = Reader(space.analyser, OntologyParts(space.ontologies).around(relations))
        return cls(reader, relations, tuple(question for _, question in asked))

    @cached_property
    def _names(self) -> tuple[Counts, csr_array, csr_array]:
        """Three matrices: names x roots, and names x relations for subjects and for objects."""
        names = self.reader.names.names
        concept, above = self.reader.hierarchy.concept, self.reader.hierarchy.above
        subjects, objects = [], []
        for name in names:
            own = {concept[name.iri]}
            wider = own | above(name.iri)
            ends = [
                (r.subject, r.subject, own) if r.predicate in ("", IS_A) else (*r[::2], wider)
                for r in self.relations
            ]
            subjects.append([n for n, (iri, _, held) in enumerate(ends) if concept[iri] in held])
            objects.append([n for n, (_, iri, held) in enumerate(ends) if concept[iri] in held])
        roots = Counts.of(sorted(set(filter(is_term, name.roots))) for name in names)
        size = len(self.relations)
        return roots, incidence(subjects, size), incidence(objects, size)

    @cached_property
    def _roots(self) -> Callable[[str], list[str]]:
        """A function from a token to those of its roots that are in some name."""
        index, wanted = self.reader.names, self._names[0].index

        @lru_cache(MEMO_WORDS)
        def roots(token: str) -> list[str]:
            own = map(index.roots.__getitem__, index.lexicon.words(token).tokens)
            return [root for root in own if root in wanted]

        return roots

    def _ends(self, tokens: Counts) -> list[Array]:
        """Two matrices of texts x relations: whether the text names the subject, and the object."""
        roots, subjects, objects = self._names
        present = binary(tokens.map(self._roots).over(roots.index)) @ roots.matrix.T.tocsr()
        present.data = present.data == np.diff(roots.matrix.indptr)[present.indices]
        return [dense(present @ ends) > 0 for ends in (subjects, objects)]

    @cached_property
    def _asked(self) -> list[Array]:
        return [ends.diagonal() for ends in self._ends(Counts.of(map(str.split, self.questions)))]

    def __call__(self, tokens: Counts) -> Array:
        """Paragraphs x relations. An answer need not repeat an end that its question names."""
        (subjects, objects), (asked_subjects, asked_objects) = self._ends(tokens), self._asked
        return np.asarray(
            (subjects & objects)
            | (subjects & ~asked_subjects & asked_objects)
            | (objects & ~asked_objects & asked_subjects)
        )


@dataclass(frozen=True)
class AllRelations(Record):
    """For a whole space. It finds mentions as `annotate` does."""

    space: SemanticSpace

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.space.analyser, self.space.ontologies)

    @cached_property
    def _links(self) -> Links:
        return Links(self._reader)

    @cached_property
    def _places(self) -> dict[Relation, int]:
        return {relation: place for place, relation in enumerate(self.space.documents.relations)}

    @cached_property
    def _of_subject(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for relation, place in self._places.items():
            if relation.predicate in ("", IS_A):
                places.setdefault(relation.subject, []).append(place)
        return places

    def __call__(self, paragraphs: Sequence[str]) -> list[tuple[list[int], list[int]]]:
        """For each paragraph, the places of the relations with both ends named, and with one."""
        named: list[set[str]] = [set() for _ in paragraphs]
        for sentence in self._reader.read(paragraphs).sentences:
            for name in sentence.mentions:
                named[sentence.span.paragraph - 1].update(name.iris)
        supported = []
        for iris in named:
            links = self._links.among({self._reader.hierarchy.concept[i] for i in iris})
            both = sorted({self._places[relation] for relation in links})
            one = {place for iri in iris for place in self._of_subject.get(iri, ())}
            supported.append((both, sorted(one.difference(both))))
        return supported
