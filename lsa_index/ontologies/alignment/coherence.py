"""Keeps a mapping from making a class unsatisfiable: a subclass of two disjoint classes.

It follows subclass, equivalence and disjointness axioms between named classes, and the domains and
ranges of properties. A property stands for two classes: its subjects, and its objects.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lsa_index.core.ontology import Entity, Ontology, local_name

Edge = tuple[str, str]  # a class, and a superclass of it
SUBJECTS, OBJECTS = " subjects", " objects"  # after a property's IRI


class _Bits(NamedTuple):
    """Two sets of classes, with a bit for each class."""

    above: int = 0  # a class and its superclasses
    excluded: int = 0  # what those are disjoint with

    def joined(self, other: "_Bits") -> "_Bits":
        return _Bits(self.above | other.above, self.excluded | other.excluded)

    @property
    def is_unsatisfiable(self) -> bool:
        return bool(self.above & self.excluded)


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

    Only classes in a disjointness axiom have a bit, so most matches cost almost nothing.
    """

    def __init__(self, ontologies: Iterable[Ontology]) -> None:
        ontologies = list(ontologies)
        classes = [entity for ontology in ontologies for entity in ontology.classes]
        properties = [entity for ontology in ontologies for entity in ontology.properties]
        self._labels = {entity.iri: entity.label for entity in (*classes, *properties)}
        self._disjoint = [(c.iri, other) for c in classes for other in c.disjoint]
        in_axioms = dict.fromkeys(iri for pair in self._disjoint for iri in pair)
        self._bit = {iri: 1 << n for n, iri in enumerate(in_axioms)}
        self._sets = {iri: _Bits(above=bit) for iri, bit in self._bit.items()}
        for pair in self._disjoint:
            for one, other in (pair, pair[::-1]):
                self._sets[one] = self._sets[one].joined(_Bits(excluded=self._bit[other]))
        self._below: dict[str, list[str]] = defaultdict(list)
        edges = [(c.iri, parent) for c in classes for parent in c.parents]
        for own in ({c.iri: c for c in ontology.classes} for ontology in ontologies):
            edges += [(iri, e) for iri, c in own.items() for e in c.equivalents if e in own]
        self.add([*edges, *(edge for p in properties for edge in _property_edges(p))], force=True)

    def add(self, edges: Iterable[Edge], *, force: bool = False) -> str:
        """Says which conflict the edges would cause, if any. Only `force` adds them then."""
        edges, conflict = list(edges), ""
        for below, above in edges:
            self._below[above].append(below)
        changed: dict[str, _Bits] = {}
        waiting = edges[::-1]
        while waiting and (force or not conflict):
            below, above = waiting.pop()
            old, given = (changed.get(n) or self._sets.get(n, _Bits()) for n in (below, above))
            if (new := old.joined(given)) != old:
                changed[below] = new
                waiting += [(child, below) for child in self._below[below]]
                if new.is_unsatisfiable and not old.is_unsatisfiable and not conflict:
                    conflict = self._explained(below, new.above)
        if conflict and not force:
            for _, above in edges:
                self._below[above].pop()
        else:
            self._sets.update(changed)
        return conflict

    def _explained(self, iri: str, above: int) -> str:
        one, other = next(p for p in self._disjoint if all(above & self._bit[i] for i in p))
        own, _, part = iri.partition(" ")
        name, first, second = (self._labels.get(i) or local_name(i) for i in (own, one, other))
        subject = f"the {part} of {name}" if part else name
        return f"{subject} would be both {first} and {second}, which are disjoint"
