"""The classes, properties and relations in a graph of OWL, RDFS or SKOS."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from lsa_index.core.ontology import (
    Entity,
    Ontology,
    Relation,
    both_ways,
    distinct,
    local_name,
    reachable,
)
from lsa_index.formats.ontology import axioms
from lsa_index.formats.ontology.axioms import AND, OR, named_in, parts
from lsa_index.formats.ontology.names import DEFINITIONS, OBO_IN_OWL, SKOS, SYNONYMS, NameReader
from lsa_index.formats.ontology.triples import OWL, RDF, RDFS, XSD, Literal, Triples, is_named

_SCHEMA = ("http://schema.org/", "https://schema.org/")

CLASS_TYPES = {OWL + "Class", RDFS + "Class", SKOS + "Concept"}
PROPERTY_TYPES = {RDF + "Property"} | {
    f"{OWL}{kind}Property"
    for kind in ("Object", "Datatype", "Functional", "InverseFunctional", "Transitive", "Symmetric")
}
DOMAINS = (RDFS + "domain", *(space + "domainIncludes" for space in _SCHEMA))
RANGES = (RDFS + "range", *(space + "rangeIncludes" for space in _SCHEMA))
FILLERS = (OWL + "someValuesFrom", OWL + "allValuesFrom", OWL + "onClass")
_SKOS_RELATIONS = tuple(SKOS + name for name in ("broader", "narrower", "related"))
_BUILT_IN = (RDF, RDFS, OWL, XSD, SKOS, OBO_IN_OWL, "http://www.w3.org/2008/05/skos-xl#")


def _is_ordinary(iri: str) -> bool:
    """Named, and not part of the languages themselves, as owl:Thing and xsd:string are."""
    return is_named(iri) and not iri.startswith(_BUILT_IN)


class _Graph:
    def __init__(self, triples: Triples, language: str) -> None:
        self.triples = triples
        self.names = NameReader(triples, language)
        self.obsolete = set(self._obsolete())
        self.parents: dict[str, set[str]] = defaultdict(set)
        self.applies: dict[str, set[str]] = defaultdict(set)
        self.linked: dict[str, set[str]] = defaultdict(set)
        self.links: set[Relation] = set()

    def usable(self, iris: Iterable[str]) -> set[str]:
        return {iri for iri in iris if _is_ordinary(iri) and iri not in self.obsolete}

    def _obsolete(self) -> Iterator[str]:
        for subject, values in self.triples.by_predicate[OWL + "deprecated"].items():
            if any(isinstance(v, Literal) and v.text.lower() in ("true", "1") for v in values):
                yield subject
        yield from self.triples.typed({OWL + "DeprecatedClass", OWL + "DeprecatedProperty"})
        for subject, parent in self.triples.pairs(RDFS + "subClassOf"):
            if parent == OBO_IN_OWL + "ObsoleteClass":
                yield subject

    def read_hierarchy(self, superclasses: list[tuple[str, str]]) -> None:
        pairs = self.triples.pairs
        for child, parent in pairs(SKOS + "broader", SKOS + "broaderTransitive"):
            self.parents[child].add(parent)
        for parent, child in pairs(SKOS + "narrower", SKOS + "narrowerTransitive"):
            self.parents[child].add(parent)
        for child, expression in superclasses:
            self.parents[child] |= parts(self.triples, expression, AND)
            for node in parts(self.triples, expression, AND, OR):
                for prop in self.triples.resources(node, OWL + "onProperty"):
                    self._read_restriction(child, prop, node)

    def _read_restriction(self, owner: str, prop: str, restriction: str) -> None:
        resources = self.triples.resources
        fillers = named_in(self.triples, resources(restriction, *FILLERS), AND, OR)
        for value in filter(is_named, resources(restriction, OWL + "hasValue")):
            self.linked[owner].add(self.names.label(value) or local_name(value))
            fillers.update(resources(value, RDF + "type"))
        if self._is_forbidden(restriction):
            fillers.clear()
        if is_named(prop):
            self.applies[owner].add(prop)
            self.links.update(Relation(owner, prop, filler) for filler in fillers)
        else:  # "Leaf: inverse eats some Koala" says that koalas eat leaves
            inverted = filter(is_named, resources(prop, OWL + "inverseOf"))
            self.links.update(map(Relation._make, product(fillers, inverted, [owner])))

    def _is_forbidden(self, restriction: str) -> bool:
        most = (OWL + "maxQualifiedCardinality", OWL + "qualifiedCardinality")
        return Literal("0", "") in self.triples.values(restriction, *most)

    def ends(self, prop: str, predicates: tuple[str, ...]) -> set[str]:
        return named_in(self.triples, self.triples.resources(prop, *predicates), AND, OR)

    def required(self, prop: str, end: str) -> set[str]:
        return named_in(self.triples, self.triples.resources(prop, RDFS + end), AND)

    def read_properties(self, properties: set[str]) -> None:
        for prop in properties:
            domains = self.ends(prop, DOMAINS)
            for domain in domains:
                self.applies[domain].add(prop)
            self.links.update(
                map(Relation._make, product(domains, [prop], self.ends(prop, RANGES)))
            )

    def _concepts(self) -> set[str]:
        """The resources that SKOS implies are concepts, although the file does not say so."""
        triples, children = self.triples, defaultdict(list)
        for child, parent in triples.pairs(RDFS + "subClassOf"):
            children[parent].append(child)
        kinds = reachable([SKOS + "Concept"], lambda kind: children[kind])
        tops = {top for _, top in triples.pairs(SKOS + "hasTopConcept")}
        tops.update(triples.by_predicate[SKOS + "topConceptOf"])
        # One with no label may only be mentioned here, and belong to another vocabulary.
        related = {iri for pair in triples.pairs(*_SKOS_RELATIONS) for iri in pair}
        return triples.typed(set(kinds)) | tops | set(filter(self.names.label, related))

    def classes(self, properties: set[str], has_imports: bool) -> set[str]:
        """The declared classes, and those only used as classes, unless another file has them."""
        declared = set(filter(is_named, self.triples.typed(CLASS_TYPES))) or set(self.parents)
        declared.update(filter(is_named, self._concepts()))
        own = {_namespace(iri) for iri in declared or properties}
        used = set(self.parents)
        if not has_imports:
            ends = set().union(*self.parents.values(), *((s, o) for s, _, o in self.links))
            used.update(iri for iri in ends if self.names.label(iri) or local_name(iri).isalpha())
        return declared | {iri for iri in used if _namespace(iri) in own}

    def read_statements(self, classes: set[str]) -> None:
        """Reads the direct links from each class, and from its individuals."""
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
                    if relates:
                        self.links.add(Relation(subject, predicate, value))
                elif label := self.names.label(value):
                    for owner in owners.get(subject, ()):
                        self.linked[owner].add(label)

    def individuals(self, classes: set[str]) -> dict[str, set[str]]:
        """The classes of each individual. A declared individual's class may be in another file."""
        declared = self.triples.typed({OWL + "NamedIndividual"})
        kinds = defaultdict(set)
        for iri, kind in self.triples.pairs(RDF + "type"):
            if iri not in classes and (kind in classes or (iri in declared and _is_ordinary(kind))):
                kinds[iri].add(kind)
        return kinds


def from_triples(triples: Triples, name: str, language: str) -> Ontology:
    graph = _Graph(triples, language)
    imports = distinct(iri for _, iri in triples.pairs(OWL + "imports"))
    with_ends = {subject for subject, _ in triples.pairs(*DOMAINS, *RANGES)}
    annotations = triples.typed({OWL + "AnnotationProperty"}) - triples.typed(
        {OWL + "ObjectProperty"}
    )
    properties = graph.usable((triples.typed(PROPERTY_TYPES) | with_ends) - annotations)
    superclasses = list(axioms.superclasses(triples))
    graph.read_hierarchy(superclasses)
    graph.read_properties(properties)

    datatypes = triples.typed({RDFS + "Datatype"})
    classes = graph.usable(graph.classes(properties, has_imports=bool(imports)) - datatypes)
    graph.read_statements(classes)
    disjoint = both_ways(axioms.disjoint_classes(triples, superclasses))
    equivalents = both_ways(axioms.equivalents(triples))
    inverses = both_ways(axioms.inverses(triples))
    individuals = graph.individuals(classes)
    ends = graph.usable(iri for s, _, o in graph.links for iri in (s, o)) - datatypes
    headers = triples.typed({OWL + "Ontology"})

    def entity(iri: str, **links: Iterable[str]) -> Entity:
        return graph.names.describe(
            iri,
            equivalents=distinct(graph.usable(equivalents.get(iri, ())), iri),
            **{field: distinct(values) for field, values in links.items() if values},
        )

    return Ontology(
        name,
        classes=tuple(
            entity(
                iri,
                parents=graph.usable(graph.parents.get(iri, ())) - {iri},
                properties=graph.usable(graph.applies.get(iri, ())),
                linked=graph.linked.get(iri, ()),
                disjoint=graph.usable(disjoint.get(iri, ())),
            )
            for iri in sorted(classes)
        ),
        properties=tuple(
            entity(
                iri,
                parents=graph.usable(triples.resources(iri, RDFS + "subPropertyOf")),
                domains=graph.usable(graph.ends(iri, DOMAINS)),
                ranges=graph.ends(iri, RANGES) - {OWL + "Thing"},
                inverses=graph.usable(inverses.get(iri, ())),
                required_domains=graph.usable(graph.required(iri, "domain")),
                required_ranges=graph.required(iri, "range") - {OWL + "Thing"},
            )
            for iri in sorted(properties)
        ),
        links=tuple(sorted(r for r in graph.links if r.subject in ends and r.object in ends)),
        iris=distinct([*headers, *(v for _, v in triples.pairs(OWL + "versionIRI"))]),
        imports=imports,
        individuals=tuple(
            entity(iri, parents=individuals[iri])
            for iri in sorted(graph.usable(individuals) - properties - headers)
        ),
    )


def _namespace(iri: str) -> str:
    return iri[: max(iri.rfind("#"), iri.rfind("/"), iri.rfind(":"))]
