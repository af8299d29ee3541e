"""One ontology's classes, or its properties, as alignment sees them."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from scipy.sparse import csr_array

from lsa_index.ontology.model import Entity, Ontology, local_name
from lsa_index.space.counts import binary, incidence
from lsa_index.space.hierarchy import ancestors, link_matrix
from lsa_index.text.language import Language, words

Name = tuple[str, ...]  # its terms, in order
SYNONYM = 0.96  # how far a match through a synonym is trusted, against a label's 1


def name_terms(text: str, language: Language) -> Name:
    """Codes come apart ("L2" is l, 2), and a final letter is no stop word ("vitamin A").

    "Phalanx of the foot" is turned to "foot phalanx", so that the head noun comes last.
    """
    parts = [part for word in words(text) for part in re.findall(r"\d+|\D+", word)]
    if "of" in parts[1:-1]:
        cut = parts.index("of", 1)
        parts = parts[cut + 1 :] + parts[:cut]
    kept = [
        p
        for n, p in enumerate(parts, 1)
        if p not in language.stop_words or (len(p) == 1 and n == len(parts))
    ]
    return tuple(map(language.stem, kept or parts))


def rows_of(matrix: csr_array) -> list[frozenset[int]]:
    indices, starts = matrix.indices.tolist(), matrix.indptr.tolist()
    return [frozenset(indices[start:end]) for start, end in pairwise(starts)]


class Side:
    def __init__(self, entities: Sequence[Entity], ontology: Ontology, language: Language) -> None:
        self.entities, self._ontology, self.language = entities, ontology, language
        self.place = {entity.iri: n for n, entity in enumerate(entities)}
        self.names = [self._names(entity) for entity in entities]
        self.labels = [name_terms(entity.label, language) for entity in entities]

    def _names(self, entity: Entity) -> dict[Name, float]:
        """Each name, in any language, and how far it is trusted."""
        others = [*entity.synonyms, *(text.partition(":")[2] for text in entity.translations)]
        if re.fullmatch(r"[^\W\d]{4,}", own := local_name(entity.iri)):
            others.append(own)
        found = {name_terms(text, self.language): SYNONYM for text in others}
        found[name_terms(entity.label, self.language)] = 1.0
        found.pop((), None)
        return found

    @cached_property
    def parents(self) -> csr_array:
        return link_matrix(self.entities, "parents", self.entities)

    @cached_property
    def above(self) -> list[frozenset[int]]:
        return rows_of(ancestors(self.parents))

    @cached_property
    def _linked(self) -> csr_array:
        ends: list[list[int]] = [[] for _ in self.entities]
        for subject, _, end in self._ontology.links:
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
        classes = {c.iri: c.label for c in self._ontology.classes}
        for implied, entity in zip(
            own, self.entities, strict=True
        ):  # a property's domain and range
            for iri in entity.domains + entity.ranges:
                implied.update(name_terms(classes.get(iri, ""), self.language))
        return [
            frozenset(own[n].union(*(self.labels[m] for m in row)))
            for n, row in enumerate(rows_of(near))
        ]

    @cached_property
    def excluded(self) -> list[frozenset[int]]:
        """The classes that each is declared, or inherits being, disjoint with."""
        declared = link_matrix(self.entities, "disjoint", self.entities)
        declared = declared + csr_array(declared.T)
        return rows_of(declared + ancestors(self.parents) @ declared)
