"""The classes, properties and relations in a graph of OWL, RDFS or SKOS."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import permutations, product

from lsa_index.ontology.model import Ontology, Relation, distinct, local_name
from lsa_index.ontology.names import DEFINITIONS, OBO_IN_OWL, SKOS, SYNONYMS, Names
from lsa_index.ontology.triples import OWL, RDF, RDFS, XSD, Literal, Triples, is_named

_SCHEMA = ("http://schema.org/", "https://schema.org/")

MOST_DISJOINT = 200  # a larger group of disjoint classes is ignored, as its pairs are too many

CLASS_TYPES = {OWL + "Class", RDFS + "Class", SKOS + "Concept"}
PROPERTY_TYPES = {RDF + "Property"} | {
    f"{OWL}{kind}Property"
    for kind in ("Object", "Datatype", "Functional", "InverseFunctional", "Transitive", "Symmetric")
}
DOMAINS = (RDFS + "domain", *(space + "domainIncludes" for space in _SCHEMA))
RANGES = (RDFS + "range", *(space + "rangeIncludes" for space in _SCHEMA))
FILLERS = (OWL + "someValuesFrom", OWL + "allValuesFrom", OWL + "onClass")
_BUILT_IN = (RDF, RDFS, OWL, XSD, SKOS, OBO_IN_OWL, "http://www.w3.org/2008/05/skos-xl#")


def _is_ordinary(iri: str) -> bool:
    """Named, and not part of the languages themselves, as owl:Thing and xsd:string are."""
    return is_named(iri) and not iri.startswith(_BUILT_IN)


class _Graph:
    def __init__(self, triples: Triples, language: str) -> None:
        self.triples = triples
        self.names = Names(triples, language)
        self.obsolete = set(self._obsolete())
        self.parents: dict[str, set[str]] = defaultdict(set)
        self.applies: dict[str, set[str]] = defaultdict(set)
        self.linked: dict[str, set[str]] = defaultdict(set)
        self.links: set[Relation] = set()

    def typed(self, types: set[str]) -> set[str]:
        return {subject for subject, kind in self.triples.pairs(RDF + "type") if kind in types}

    def usable(self, iris: Iterable[str]) -> set[str]:
        return {iri for iri in iris if _is_ordinary(iri) and iri not in self.obsolete}

    def _obsolete(self) -> Iterator[str]:
        for subject, values in self.triples.by_predicate[OWL + "deprecated"].items():
            if any(isinstance(v, Literal) and v.text.lower() in ("true", "1") for v in values):
                yield subject
        yield from self.typed({OWL + "DeprecatedClass", OWL + "DeprecatedProperty"})
        for subject, parent in self.triples.pairs(RDFS + "subClassOf"):
            if parent == OBO_IN_OWL + "ObsoleteClass":
                yield subject

    def parts(self, expression: str, *operators: str) -> set[str]:
        """An anonymous class expression, with all that the operators join in it."""
        seen, waiting = set(), [expression]
        while waiting:
            if (node := waiting.pop()) not in seen:
                seen.add(node)
                waiting += [] if is_named(node) else self.triples.members(node, *operators)
        return seen

    def named_in(self, expressions: Iterable[str]) -> set[str]:
        parts = (self.parts(e, OWL + "unionOf", OWL + "intersectionOf") for e in expressions)
        return {node for nodes in parts for node in nodes if is_named(node)}

    def read_hierarchy(self) -> None:
        pairs = self.triples.pairs
        for child, parent in pairs(SKOS + "broader", SKOS + "broaderTransitive"):
            self.parents[child].add(parent)
        for parent, child in pairs(SKOS + "narrower"):
            self.parents[child].add(parent)
        for child, expression in pairs(RDFS + "subClassOf"):
            self._read_superclass(child, expression)
        for one, other in pairs(OWL + "equivalentClass"):
            if is_named(one) != is_named(other):
                self._read_superclass(*((one, other) if is_named(one) else (other, one)))
        for child in list(self.triples.by_predicate[OWL + "intersectionOf"]):
            for expression in self.triples.members(child, OWL + "intersectionOf"):
                self._read_superclass(child, expression)

    def _read_superclass(self, child: str, expression: str) -> None:
        if not is_named(child):
            return
        self.parents[child] |= self.parts(expression, OWL + "intersectionOf")
        for node in self.parts(expression, OWL + "intersectionOf", OWL + "unionOf"):
            for prop in filter(is_named, self.triples.resources(node, OWL + "onProperty")):
                self.applies[child].add(prop)
                fillers = self.named_in(self.triples.resources(node, *FILLERS))
                for value in filter(is_named, self.triples.resources(node, OWL + "hasValue")):
                    self.linked[child].add(self.names.label(value) or local_name(value))
                    fillers.update(self.triples.resources(value, RDF + "type"))
                if not self._is_forbidden(node):
                    self.links.update(Relation(child, prop, filler) for filler in fillers)

    def _is_forbidden(self, restriction: str) -> bool:
        most = (OWL + "maxQualifiedCardinality", OWL + "qualifiedCardinality")
        return Literal("0", "") in self.triples.values(restriction, *most)

    def ends(self, prop: str, predicates: tuple[str, ...]) -> set[str]:
        return self.named_in(self.triples.resources(prop, *predicates))

    def read_properties(self, properties: set[str]) -> None:
        for prop in properties:
            domains = self.ends(prop, DOMAINS)
            for domain in domains:
                self.applies[domain].add(prop)
            self.links.update(
                map(Relation._make, product(domains, [prop], self.ends(prop, RANGES)))
            )

    def classes(self, properties: set[str], has_imports: bool) -> set[str]:
        """Those declared, and those only used as classes if they are not another file's."""
        declared = set(filter(is_named, self.typed(CLASS_TYPES))) or set(self.parents)
        own = {_namespace(iri) for iri in declared or properties}
        used = set(self.parents)
        if not has_imports:
            ends = set().union(*self.parents.values(), *((s, o) for s, _, o in self.links))
            used.update(iri for iri in ends if self.names.label(iri) or local_name(iri).isalpha())
        return declared | {iri for iri in used if _namespace(iri) in own}

    def read_statements(self, classes: set[str]) -> None:
        """What a class, or an individual of it, is directly said to be linked to."""
        owners = defaultdict(list, {iri: [iri] for iri in classes})
        for individual, kind in self.triples.pairs(RDF + "type"):
            if kind in classes and individual not in classes:
                owners[individual].append(kind)
                self.linked[kind].add(self.names.label(individual))
        for predicate in list(self.triples.by_predicate):
            relates = predicate == SKOS + "related" or _is_ordinary(predicate)
            points = predicate == RDFS + "seeAlso" or (
                predicate.startswith(SKOS) and predicate.endswith("Match")
            )
            if not (relates or points) or predicate in SYNONYMS + DEFINITIONS + DOMAINS + RANGES:
                continue
            for subject, value in self.triples.pairs(predicate):
                if subject in classes and value in classes:
                    self.links.update([Relation(subject, predicate, value)] * relates)
                elif label := self.names.label(value):
                    for owner in owners.get(subject, ()):
                        self.linked[owner].add(label)

    def disjoint(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        pairs = list(self.triples.pairs(OWL + "disjointWith"))
        for group in self.typed({OWL + "AllDisjointClasses"}):
            if len(members := self.triples.members(group, OWL + "members")) <= MOST_DISJOINT:
                pairs += permutations(members, 2)
        for one, other in pairs:
            found[one].add(other)
            found[other].add(one)
        return found


def from_triples(triples: Triples, name: str, language: str) -> Ontology:
    graph = _Graph(triples, language)
    imports = distinct(iri for _, iri in triples.pairs(OWL + "imports"))
    with_ends = {subject for subject, _ in triples.pairs(*DOMAINS, *RANGES)}
    annotations = graph.typed({OWL + "AnnotationProperty"}) - graph.typed({OWL + "ObjectProperty"})
    properties = graph.usable((graph.typed(PROPERTY_TYPES) | with_ends) - annotations)
    graph.read_hierarchy()
    graph.read_properties(properties)

    datatypes = graph.typed({RDFS + "Datatype"})
    classes = graph.usable(graph.classes(properties, has_imports=bool(imports)) - datatypes)
    graph.read_statements(classes)
    disjoint = graph.disjoint()
    ends = graph.usable(iri for s, _, o in graph.links for iri in (s, o)) - datatypes
    headers = graph.typed({OWL + "Ontology"})
    return Ontology(
        name,
        classes=tuple(
            graph.names.describe(
                iri,
                parents=distinct(graph.usable(graph.parents.get(iri, ())), iri),
                properties=distinct(graph.usable(graph.applies.get(iri, ()))),
                linked=distinct(graph.linked.get(iri, ())),
                disjoint=distinct(graph.usable(disjoint.get(iri, ()))),
            )
            for iri in sorted(classes)
        ),
        properties=tuple(
            graph.names.describe(
                iri,
                parents=distinct(graph.usable(triples.resources(iri, RDFS + "subPropertyOf"))),
                domains=distinct(graph.usable(graph.ends(iri, DOMAINS))),
                ranges=distinct(graph.ends(iri, RANGES), OWL + "Thing"),
            )
            for iri in sorted(properties)
        ),
        links=tuple(sorted(r for r in graph.links if r.subject in ends and r.object in ends)),
        iris=distinct([*headers, *(v for _, v in triples.pairs(OWL + "versionIRI"))]),
        imports=imports,
    )


def _namespace(iri: str) -> str:
    return iri[: max(iri.rfind("#"), iri.rfind("/"), iri.rfind(":"))]
