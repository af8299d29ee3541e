"""The pseudo-documents of classes and relations, as in Burek et al. (2004)."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from scipy.sparse import csr_array

from lsa_index.core.ontology import IS_A, Entity, Ontology, Relation, local_name, merge_entities
from lsa_index.language.words import Language
from lsa_index.lsa.space.counts import Counts, binary, incidence
from lsa_index.lsa.space.hierarchy import ancestors, link_matrix
from lsa_index.lsa.space.texts import Texts

NAME_WEIGHT = 2
# A class with more properties is described without them. They would outweigh its name, and be
# copied into each of its relations and subclasses.
MOST_PROPERTIES = 1000


def pseudo_document(
    names: csr_array, property_names: csr_array, above: csr_array, applies: csr_array
) -> csr_array:
    """For every class: its name twice, its ancestors' names, and own and inherited properties.

    `above` is classes x ancestors, and `applies` is classes x their own properties.
    """
    return NAME_WEIGHT * names + above @ names + binary(applies + above @ applies) @ property_names


def texts_of(entity: Entity, scope: str) -> tuple[str, ...]:
    texts = entity.names if scope == "names" else entity.names + entity.definitions + entity.linked
    return (". ".join(texts),) if scope == "concept" else texts


class _Words(NamedTuple):
    """The counts of `terms` in each kind of text. A row is a class, or a property."""

    terms: Sequence[str]
    names: csr_array
    property_names: csr_array
    synonyms: csr_array
    definitions: csr_array


class Documents:
    """Several ontologies as one. Classes are identified by IRI, so equal names are not merged.

    `rich` adds synonyms, definitions and predicates, which the paper's method leaves out.
    """

    def __init__(
        self,
        ontologies: Sequence[Ontology],
        language: Language,
        *,
        rich: bool,
        equivalences: Sequence[tuple[str, str]] = (),
    ) -> None:
        self._ontologies, self._language, self._rich = ontologies, language, rich
        self._equivalences = equivalences
        self.classes = _in_order(merge_entities(c for o in ontologies for c in o.classes))

    @cached_property
    def sources(self) -> dict[Relation, str]:
        """Each relation, and the name of the first ontology that has it.

        A flat list has no relations, so each of its classes counts as one, with no predicate.
        """
        sources: dict[Relation, str] = {}
        for ontology in reversed(self._ontologies):
            own = ontology.relations or (Relation(c.iri, "", "") for c in ontology.classes)
            sources.update(dict.fromkeys(own, ontology.name))
        return sources

    @cached_property
    def relations(self) -> list[Relation]:
        return sorted(self.sources)

    @cached_property
    def nodes(self) -> list[Entity]:
        """The declared classes, and then those that are only mentioned, named after their IRIs."""
        mentioned = {iri for r in self.relations for iri in (r.subject, r.object)}
        return self.classes + _stand_ins(mentioned - {c.iri for c in self.classes})

    @cached_property
    def properties(self) -> list[Entity]:
        declared = merge_entities(p for o in self._ontologies for p in o.properties)
        used = {iri for c in self.classes for iri in c.properties}
        used.update(relation.predicate for relation in self.relations)
        return _in_order(declared) + _stand_ins(used - declared.keys())

    @cached_property
    def labels(self) -> dict[str, str]:
        return {"": ""} | {entity.iri: entity.label for entity in self.properties + self.nodes}

    def describe(self, relation: Relation) -> str:
        subject, predicate, end = (self.labels[iri] for iri in relation)
        return f"{predicate}({subject}, {end})" if predicate else subject

    @cached_property
    def _words(self) -> _Words:
        names = [node.label for node in self.nodes]
        property_names = ["" if p.iri in UNSAID else p.label for p in self.properties]
        synonyms = [" ".join(node.synonyms) if self._rich else "" for node in self.nodes]
        definitions = [" ".join(node.definitions) if self._rich else "" for node in self.nodes]
        # They are counted together, so that they have the same columns.
        counts = Texts(names + synonyms + definitions + property_names, self._language).terms
        size = len(self.nodes)
        return _Words(
            terms=counts.features,
            names=counts.matrix[:size],
            synonyms=binary(counts.matrix[size : 2 * size]),
            definitions=counts.matrix[2 * size : 3 * size],
            property_names=counts.matrix[3 * size :],
        )

    def _pooled(self, documents: csr_array) -> csr_array:
        """Each class gets the sum over the classes that are equivalent to it."""
        if not self._equivalences:
            return documents
        from scipy.sparse.csgraph import connected_components

        place = {node.iri: row for row, node in enumerate(self.nodes)}
        pairs = incidence(([place[a], place[b]] for a, b in self._equivalences), len(place))
        size, group = connected_components(pairs.T @ pairs)
        member = incidence(group[:, None], size)
        return member @ (member.T @ documents).tocsr()

    @cached_property
    def _node_documents(self) -> csr_array:
        above = ancestors(link_matrix(self.nodes, "parents", self.nodes))
        described = [
            node if len(node.properties) <= MOST_PROPERTIES else replace(node, properties=())
            for node in self.nodes
        ]
        applies = link_matrix(described, "properties", self.properties)
        words = self._words
        documents = pseudo_document(words.names, words.property_names, above, applies)
        return self._pooled(documents + words.synonyms + words.definitions)

    def of_classes(self) -> Counts:
        return Counts(self._words.terms, self._node_documents[: len(self.classes)])

    def of_relations(self) -> Counts:
        """The sum of each relation's two classes."""
        return self._summed(self._node_documents)

    def relation_names(self) -> Counts:
        """Only the words that name each relation and its two classes."""
        return self._summed(self._pooled(NAME_WEIGHT * self._words.names + self._words.synonyms))

    def _summed(self, per_node: csr_array) -> Counts:
        node = {entity.iri: row for row, entity in enumerate(self.nodes)}
        ends = ([node[iri] for iri in (r.subject, r.object) if iri] for r in self.relations)
        matrix = incidence(ends, len(node)) @ per_node
        if self._rich:
            prop = {entity.iri: row for row, entity in enumerate(self.properties)}
            predicates = ([prop[r.predicate]] if r.predicate else [] for r in self.relations)
            matrix = matrix + incidence(predicates, len(prop)) @ self._words.property_names
        matrix.sort_indices()
        return Counts(self._words.terms, matrix)


# The names of these predicates say nothing about the subject.
UNSAID = (IS_A, "http://www.w3.org/2004/02/skos/core#related")


def _in_order(entities: dict[str, Entity]) -> list[Entity]:
    return [entities[iri] for iri in sorted(entities)]


def _stand_ins(iris: set[str]) -> list[Entity]:
    return [Entity(iri, local_name(iri)) for iri in sorted(iris) if iri]
