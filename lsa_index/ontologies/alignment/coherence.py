"""Keeps a mapping from making a class unsatisfiable: a subclass of two disjoint classes.

It follows subclass, equivalence and disjointness axioms between named classes, and the domains and
ranges of properties. A property stands for two classes: its subjects, and its objects.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import copy
from typing import NamedTuple

from lsa_index.core.ontology import Entity, Ontology, local_name

Edge = tuple[str, str]  # a class, and a superclass of it
SUBJECTS, OBJECTS = " subjects", " objects"  # after a property's IRI


class Conflict(NamedTuple):
    disjoint: tuple[str, str]
    reason: str


def _property_edges(entity: Entity) -> Iterator[Edge]:
    subjects, objects = entity.iri + SUBJECTS, entity.iri + OBJECTS
    yield from ((subjects, domain) for domain in entity.required_domains)
    yield from ((objects, end) for end in entity.required_ranges)
    for parent in (*entity.parents, *entity.equivalents):
        yield from ((subjects, parent + SUBJECTS), (objects, parent + OBJECTS))
    for inverse in entity.inverses:
        yield from ((subjects, inverse + OBJECTS), (objects, inverse + SUBJECTS))


def equivalence(one: str, other: str, kind: str) -> list[Edge]:
    """What a match of two classes, or of two properties, adds."""
    ends = {"class": [""], "property": [SUBJECTS, OBJECTS]}.get(kind, [])
    return [(a + end, b + end) for a, b in ((one, other), (other, one)) for end in ends]


class Coherence:
    """Both ontologies as one hierarchy, to which matches are added one at a time.

    Each class has two sets of bits: the classes above it, and those that they are disjoint with.
    Only classes in a disjointness axiom have a bit, so most matches cost almost nothing.
    """

    def __init__(self, ontologies: Iterable[Ontology]) -> None:
        ontologies = list(ontologies)
        classes = [entity for ontology in ontologies for entity in ontology.classes]
        properties = [entity for ontology in ontologies for entity in ontology.properties]
        self._labels = {entity.iri: entity.label for entity in (*classes, *properties)}
        self._disjoint = [(c.iri, other) for c in classes for other in c.disjoint]
        self._bit = {iri: 1 << n for n, iri in enumerate({i: 0 for p in self._disjoint for i in p})}
        self._sets: dict[str, tuple[int, int]] = {iri: (bit, 0) for iri, bit in self._bit.items()}
        for pair in self._disjoint:
            for one, other in (pair, pair[::-1]):
                self._sets[one] = self._sets[one][0], self._sets[one][1] | self._bit[other]
        self._below: dict[str, list[str]] = defaultdict(list)
        edges = [(c.iri, parent) for c in classes for parent in c.parents]
        for own in ({c.iri: c for c in ontology.classes} for ontology in ontologies):
            edges += [(iri, e) for iri, c in own.items() for e in c.equivalents if e in own]
        self.add([*edges, *(edge for p in properties for edge in _property_edges(p))], force=True)

    def copy(self) -> "Coherence":
        other = copy(self)
        other._sets = dict(self._sets)
        other._below = defaultdict(list, {iri: list(own) for iri, own in self._below.items()})
        return other

    def add(self, edges: Iterable[Edge], *, force: bool = False) -> Conflict | None:
        """Returns the conflict that the edges would cause, if any. Only `force` adds them then."""
        edges, conflict = list(edges), None
        for below, above in edges:
            self._below[above].append(below)
        changed: dict[str, tuple[int, int]] = {}
        waiting = edges[::-1]
        while waiting and (force or not conflict):
            below, above = waiting.pop()
            old, given = (changed.get(n) or self._sets.get(n, (0, 0)) for n in (below, above))
            if (new := (old[0] | given[0], old[1] | given[1])) != old:
                changed[below] = new
                waiting += [(child, below) for child in self._below[below]]
                if new[0] & new[1] and not old[0] & old[1] and not conflict:
                    conflict = self._explained(below, new[0])
        if conflict and not force:
            for _, above in edges:
                self._below[above].pop()
        else:
            self._sets.update(changed)
        return conflict

    def _explained(self, iri: str, above: int) -> Conflict:
        one, other = next(p for p in self._disjoint if all(above & self._bit[i] for i in p))
        own, _, part = iri.partition(" ")
        name, first, second = (self._labels.get(i) or local_name(i) for i in (own, one, other))
        subject = f"the {part} of {name}" if part else name
        reason = f"{subject} would be both {first} and {second}, which are disjoint"
        return Conflict((one, other), reason)
