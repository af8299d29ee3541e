"""Several ontologies and their matches as one OWL ontology, in Turtle."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from lsa_index.core.ontology import Entity, Ontology, Relation, base_iri, combined
from lsa_index.formats.ontology.curies import escaped_iri
from lsa_index.formats.ontology.mappings import BROAD, BUILT_IN_PREFIXES, EXACT, NARROW, Match
from lsa_index.formats.ontology.names import OBO_IN_OWL
from lsa_index.formats.ontology.triples import RDFS, XSD
from lsa_index.reports.mappings import ontology_iri

Statement = tuple[str, str]  # a predicate and an object, as Turtle writes them

_PREFIXES = {name: BUILT_IN_PREFIXES[name] for name in ("owl", "rdfs", "skos", "xsd")}
_PREFIXES |= {"oboInOwl": OBO_IN_OWL, "dcterms": "http://purl.org/dc/terms/"}
_SAME = {
    "class": "owl:equivalentClass",
    "property": "owl:equivalentProperty",
    "individual": "owl:sameAs",
}
_BELOW = {"class": "rdfs:subClassOf", "property": "rdfs:subPropertyOf", "individual": "a"}


def _iri(iri: str) -> str:
    return f"<{escaped_iri(iri)}>"


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # Turtle has JSON's escapes


def _type_of(entity: Entity, kind: str) -> str:
    if kind != "property":
        return "owl:Class" if kind == "class" else "owl:NamedIndividual"
    has_values = any(end.startswith((XSD, RDFS + "Literal")) for end in entity.ranges)
    return "owl:DatatypeProperty" if has_values else "owl:ObjectProperty"


def _statements(entity: Entity, kind: str) -> Iterator[Statement]:
    yield "a", _type_of(entity, kind)
    texts = {
        "rdfs:label": [entity.label],
        "skos:altLabel": entity.exact_names[1:],
        "oboInOwl:hasBroadSynonym": entity.broad_synonyms,
        "oboInOwl:hasNarrowSynonym": entity.narrow_synonyms,
        "oboInOwl:hasRelatedSynonym": entity.related_synonyms,
        "oboInOwl:hasDbXref": entity.xrefs,
        "skos:definition": entity.definitions,
    }
    yield from ((name, _literal(text)) for name, own in texts.items() for text in own)
    for language, _, text in (own.partition(":") for own in entity.translations):
        yield "skos:altLabel", f"{_literal(text)}@{language}"
    links = {
        _BELOW[kind]: entity.parents,
        "skos:exactMatch": entity.equivalents,
        "owl:disjointWith": entity.disjoint,
        "owl:inverseOf": entity.inverses,
        "rdfs:domain": entity.required_domains,
        "rdfs:range": entity.required_ranges,
    }
    yield from ((name, _iri(iri)) for name, own in links.items() for iri in own)


def _link(link: Relation) -> Statement:
    """As "may have": it is not known here whether the source said "some" or "only"."""
    limit = 'owl:minQualifiedCardinality "0"^^xsd:nonNegativeInteger'
    ends = f"owl:onProperty {_iri(link.predicate)} ; owl:onClass {_iri(link.object)}"
    return "rdfs:subClassOf", f"[ a owl:Restriction ; {ends} ; {limit} ]"


def merged_turtle(ontologies: Sequence[Ontology], matches: Iterable[Match]) -> str:
    """Each entity keeps its IRI."""
    whole = combined(list(ontologies))
    about: dict[str, list[Statement]] = defaultdict(list)
    about[base_iri("merged")] = [
        ("a", "owl:Ontology"),
        *(("dcterms:source", f"<{ontology_iri(ontology)}>") for ontology in ontologies),
    ]
    kinds = {"class": whole.classes, "property": whole.properties, "individual": whole.individuals}
    for kind, entities in kinds.items():
        for entity in entities:
            about[entity.iri] += _statements(entity, kind)
    for link in whole.links:
        about[link.subject].append(_link(link))
    for m in (match for match in matches if match.subject_id != match.object_id):
        if m.predicate_id == EXACT:
            about[m.subject_id].append((_SAME[m.kind], _iri(m.object_id)))
        elif m.predicate_id in (BROAD, NARROW):
            below, above = (m.subject_id, m.object_id)[:: 1 if m.predicate_id == BROAD else -1]
            about[below].append((_BELOW[m.kind], _iri(above)))
    head = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in _PREFIXES.items())
    blocks = (
        f"\n{_iri(iri)} " + " ;\n    ".join(map(" ".join, own)) + " .\n"
        for iri, own in about.items()
    )
    return head + "".join(blocks)
