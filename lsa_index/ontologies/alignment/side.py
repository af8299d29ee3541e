"""One ontology's classes, or its properties, as alignment sees them."""

from collections.abc import Sequence
from functools import cache, cached_property, partial
from itertools import pairwise

from scipy.sparse import csr_array

from lsa_index.core.ontology import Entity, Ontology
from lsa_index.language.words import Language
from lsa_index.lsa.space.counts import binary, incidence
from lsa_index.lsa.space.hierarchy import ancestors, link_matrix
from lsa_index.ontologies.alignment.names import Name, Written, name_terms, parts_of, written_names

Ends = tuple[int, int]  # a place in the source, and one in the target


def rows_of(matrix: csr_array) -> list[frozenset[int]]:
    indices, starts = matrix.indices.tolist(), matrix.indptr.tolist()
    return [frozenset(indices[start:end]) for start, end in pairwise(starts)]


class Side:
    def __init__(self, entities: Sequence[Entity], ontology: Ontology, language: Language) -> None:
        self.entities, self.ontology, self.language = entities, ontology, language
        self.place = {entity.iri: n for n, entity in enumerate(entities)}
        self.terms = cache(partial(name_terms, language=language))
        has_scopes = any(len(entity.exact_names) > 1 for entity in entities)
        self.names = [self._names(entity, has_scopes) for entity in entities]
        self.labels = [self.terms(entity.label) for entity in entities]

    def _names(self, entity: Entity, has_scopes: bool) -> dict[Name, Written]:
        ordered = sorted(written_names(entity, has_scopes=has_scopes), key=lambda own: own.trust)
        return {name: written for written in ordered if (name := self.terms(written.text))}

    @cached_property
    def spelled(self) -> list[str]:
        """Each label, without case and separators."""
        return [" ".join(parts_of(entity.label)) or entity.label for entity in self.entities]

    @cached_property
    def parents(self) -> csr_array:
        return link_matrix(self.entities, "parents", self.entities)

    @cached_property
    def above(self) -> list[frozenset[int]]:
        return rows_of(ancestors(self.parents))

    @cached_property
    def _linked(self) -> csr_array:
        ends: list[list[int]] = [[] for _ in self.entities]
        for subject, _, end in self.ontology.links:
            if subject in self.place and end in self.place:
                ends[self.place[subject]].append(self.place[end])
        return binary(incidence(ends, len(ends)))

    @cached_property
    def outward(self) -> csr_array:
        """Parents, and the classes that a class's relations lead to."""
        return binary(self.parents + self._linked)

    @cached_property
    def context(self) -> list[frozenset[str]]:
        """The words that an entity's place implies: a ventricle that is part of the heart."""
        near = self.outward + self.outward @ self.outward + csr_array(self._linked.T)
        own = [{word for name in names for word in name} for names in self.names]
        classes = {c.iri: c.label for c in self.ontology.classes}
        for implied, entity in zip(own, self.entities, strict=True):
            for iri in entity.domains + entity.ranges:  # of a property
                implied.update(self.terms(classes.get(iri, "")))
        return [
            frozenset(own[n].union(*(self.labels[m] for m in row)))
            for n, row in enumerate(rows_of(near))
        ]
