"""The small part of some ontologies that is needed to read a few of their relations."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from lsa_index.core.ontology import IS_A, Entity, Ontology, Relation, local_name
from lsa_index.language.concepts.hierarchy import Hierarchy

MOST_KINDS = 200  # at most this many subclasses can stand for an end, the nearest first


class OntologyParts:
    def __init__(self, ontologies: Sequence[Ontology]) -> None:
        self._ontologies = ontologies
        self._concept = Hierarchy(ontologies).concept
        self._children: dict[str, list[str]] = defaultdict(list)
        for entity in (entity for ontology in ontologies for entity in ontology.classes):
            for parent in filter(None, map(self._concept.get, entity.parents)):
                self._children[parent].append(self._concept[entity.iri])

    def kinds(self, iri: str) -> list[str]:
        """The class's concept, and its subclasses' concepts."""
        concepts = [self._concept.get(iri, iri)]
        for concept in concepts:
            room = MOST_KINDS + 1 - len(concepts)
            concepts += [
                child for child in self._children.get(concept, ()) if child not in concepts
            ][:room]
        return concepts

    def around(
        self, relations: Iterable[Relation], more: Iterable[str] = ()
    ) -> tuple[Ontology, ...]:
        """Small ontologies with only the relations' ends, subclasses, predicates and inverses.

        `more` are other concepts to keep.
        """
        relations = list(relations)
        ends = {iri for relation in relations for iri in relation[::2] if iri}
        concepts = {concept for iri in ends for concept in self.kinds(iri)}.union(more)
        predicates = {relation.predicate for relation in relations}
        parts = [
            Ontology(
                ontology.name,
                tuple(_named(c) for c in ontology.classes if self._concept[c.iri] in concepts),
                tuple(_named(p) for p in ontology.properties if predicates & {p.iri, *p.inverses}),
            )
            for ontology in self._ontologies
        ]
        undeclared = (Entity(iri, local_name(iri)) for iri in sorted(ends - self._concept.keys()))
        links = tuple(relation for relation in relations if relation.predicate not in ("", IS_A))
        parts.append(Ontology("", tuple(undeclared), links=links))
        return tuple(part for part in parts if part.classes or part.properties or part.links)


def _named(entity: Entity) -> Entity:
    return replace(entity, definitions=(), linked=(), translations=(), xrefs=(), properties=())
