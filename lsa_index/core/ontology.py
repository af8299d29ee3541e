"""The library's model of an ontology, which is the same for every syntax."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from typing import NamedTuple, TypeVar
from urllib.parse import quote, unquote

Node = TypeVar("Node")

IS_A = "http://www.w3.org/2000/01/rdf-schema#subClassOf"


@dataclass(frozen=True, slots=True)
class Entity:
    """A class, a property or an individual. Links to other entities are IRIs."""

    iri: str
    label: str
    synonyms: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()  # for an individual, its classes
    properties: tuple[str, ...] = ()  # those that apply to a class
    linked: tuple[str, ...] = ()  # labels of its individuals, and of what it or they point to
    disjoint: tuple[str, ...] = ()
    translations: tuple[str, ...] = ()  # its names in other languages, as "de:Wald"
    domains: tuple[str, ...] = ()
    ranges: tuple[str, ...] = ()  # a property's classes, or its datatypes
    # Those of `synonyms` that the file does not call exact.
    broad_synonyms: tuple[str, ...] = ()
    narrow_synonyms: tuple[str, ...] = ()
    related_synonyms: tuple[str, ...] = ()
    xrefs: tuple[str, ...] = ()  # as the file writes them, such as "MSH:D012640"
    equivalents: tuple[str, ...] = ()  # by owl:equivalentClass, skos:exactMatch and the like
    inverses: tuple[str, ...] = ()  # of a property; a symmetric one is its own inverse
    # Those of `domains` and `ranges` that always hold, and are not one choice of a union.
    required_domains: tuple[str, ...] = ()
    required_ranges: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (self.label, *self.synonyms)

    @property
    def exact_names(self) -> tuple[str, ...]:
        loose = self.broad_synonyms + self.narrow_synonyms + self.related_synonyms
        return tuple(name for name in self.names if name not in loose) if loose else self.names


ENTITY_FIELDS = tuple(field.name for field in fields(Entity))
# The field for each scope of synonym, other than exact.
SCOPES = {"BROAD": "broad_synonyms", "NARROW": "narrow_synonyms", "RELATED": "related_synonyms"}


class Relation(NamedTuple):
    subject: str
    predicate: str
    object: str


@dataclass(frozen=True, repr=False)
class Ontology:
    """One file's classes, properties and binary relations. Get one from `read_ontology`."""

    name: str
    classes: tuple[Entity, ...]
    properties: tuple[Entity, ...] = ()
    links: tuple[Relation, ...] = ()  # the relations other than is_a
    iris: tuple[str, ...] = ()  # what other files import it as
    imports: tuple[str, ...] = ()
    individuals: tuple[Entity, ...] = ()

    @property
    def relations(self) -> list[Relation]:
        """Every binary relation, with subclass and broader links as `is_a`."""
        is_a = (Relation(c.iri, IS_A, parent) for c in self.classes for parent in c.parents)
        return [*self.links, *is_a]

    def __repr__(self) -> str:
        return f"<Ontology {self.name}: {len(self.classes)} classes>"


def local_name(iri: str) -> str:
    if iri == IS_A:
        return "is_a"
    name = re.split(r"[#/:]", iri.rstrip("#/"))[-1]
    return unquote(unquote(name)) or iri


def base_iri(name: str) -> str:
    """The namespace of a file that states none. This host can never exist (RFC 2606)."""
    return f"http://lsa-index.invalid/{quote(name)}"


def distinct(values: Iterable[str], *without: str) -> tuple[str, ...]:
    """Sorted, so that the order of a file's statements changes nothing."""
    return tuple(sorted(set(values).difference(without, [""])))


def reachable(starts: Iterable[Node], following: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """The starts and all that they lead to, each once and the nearest first. Loops are safe."""
    reached = list(dict.fromkeys(starts))
    seen = set(reached)
    for node in reached:  # the list grows meanwhile
        for other in following(node):
            if other not in seen:
                seen.add(other)
                reached.append(other)
    return reached


def both_ways(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    """What each IRI is paired with, on either side."""
    partners = defaultdict(set)
    for one, other in pairs:
        partners[one].add(other)
        partners[other].add(one)
    return partners


def synonym_fields(label: str, scoped: list[tuple[str, str]]) -> dict[str, tuple[str, ...]]:
    """An entity's synonyms, from (name, scope). A name that is also exact gets no other scope."""
    if not scoped:
        return {}
    synonyms = {"synonyms": distinct([name for name, _ in scoped], label)}
    if loose := {scope for _, scope in scoped if scope in SCOPES}:
        exact = [name for name, scope in scoped if scope not in SCOPES]
        for scope in loose:
            names = (name for name, own in scoped if own == scope)
            synonyms[SCOPES[scope]] = distinct(names, label, *exact)
    return synonyms


def merge_entities(entities: Iterable[Entity]) -> dict[str, Entity]:
    """Entities by IRI, with what several files say about one of them put together."""
    merged: dict[str, Entity] = {}
    for entity in entities:
        first = merged.setdefault(entity.iri, entity)
        if first is not entity and first != entity:
            merged[entity.iri] = _merged(first, entity)
    return merged


def _merged(first: Entity, second: Entity) -> Entity:
    has_own_label = first.label != local_name(first.iri)
    lists = [field for field in ENTITY_FIELDS if field not in ("iri", "label")]
    both = {field: distinct(getattr(first, field) + getattr(second, field)) for field in lists}
    for field in SCOPES.values():
        both[field] = distinct(both[field], *first.exact_names, *second.exact_names)
    return Entity(first.iri, first.label if has_own_label else second.label, **both)


def combined(ontologies: list[Ontology]) -> Ontology:
    """The first ontology, with the others' content in it."""
    if len(ontologies) == 1:
        return ontologies[0]
    return replace(
        ontologies[0],
        classes=tuple(merge_entities(c for o in ontologies for c in o.classes).values()),
        properties=tuple(merge_entities(p for o in ontologies for p in o.properties).values()),
        links=tuple(dict.fromkeys(link for o in ontologies for link in o.links)),
        individuals=tuple(merge_entities(i for o in ontologies for i in o.individuals).values()),
    )
