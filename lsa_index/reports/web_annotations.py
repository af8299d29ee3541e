"""Mentions and statements as W3C Web Annotations, in Turtle or JSON-LD.

Every node has an IRI that comes from its content. So shards can be written one at a time, and two
runs can be loaded into one store.
"""

import json
from collections.abc import Sequence
from urllib.parse import quote

from rdflib import DCTERMS, RDF, RDFS, XSD, Graph, Literal, Namespace, URIRef

from lsa_index.core.ontology import base_iri
from lsa_index.formats.essays.batch import fingerprint
from lsa_index.formats.ontology.curies import escaped_iri
from lsa_index.ontologies.annotating.results import ConceptMention, RelationMention
from lsa_index.reports.tables import Format, utf8

OA = Namespace("http://www.w3.org/ns/oa#")
LSA = Namespace(base_iri("terms") + "#")
PREFIXES = {"oa": OA, "lsa": LSA, "rdf": RDF, "rdfs": RDFS, "dcterms": DCTERMS, "xsd": XSD}
_CONTEXT = {prefix: str(namespace) for prefix, namespace in PREFIXES.items()}

Annotation = ConceptMention | RelationMention


def _iri(text: str) -> URIRef:
    return URIRef(escaped_iri(text))


def _target(graph: Graph, row: Annotation, exact: str) -> URIRef:
    parts = (quote(part, safe="") for part in (row.essay_id, row.question_id) if part)
    essay = URIRef("/".join([base_iri("essays"), *parts]))
    paragraph = URIRef(f"{essay}#p{row.paragraph}")
    target = URIRef(f"{paragraph}-{row.start}-{row.end}")
    position, quotation = URIRef(f"{target}-position"), URIRef(f"{target}-quote")
    start, end = (Literal(n, datatype=XSD.nonNegativeInteger) for n in (row.start, row.end))
    for triple in (
        (essay, DCTERMS.identifier, Literal(row.essay_id)),
        (paragraph, DCTERMS.isPartOf, essay),
        (paragraph, LSA.paragraph, Literal(row.paragraph)),
        (target, RDF.type, OA.SpecificResource),
        (target, OA.hasSource, paragraph),
        (target, OA.hasSelector, position),
        (target, OA.hasSelector, quotation),
        (position, RDF.type, OA.TextPositionSelector),
        (position, OA.start, start),
        (position, OA.end, end),
        (quotation, RDF.type, OA.TextQuoteSelector),
        (quotation, OA.exact, Literal(exact)),
    ):
        graph.add(triple)
    if row.question_id:
        graph.add((essay, LSA.question, Literal(row.question_id)))
    return target


def _annotation(graph: Graph, target: URIRef, body: URIRef, motive: URIRef) -> URIRef:
    annotation = URIRef(f"{target}-{fingerprint(body):08x}")
    graph.add((annotation, RDF.type, OA.Annotation))
    graph.add((annotation, OA.motivatedBy, motive))
    graph.add((annotation, OA.hasTarget, target))
    graph.add((annotation, OA.hasBody, body))
    return annotation


def _add_mention(graph: Graph, row: ConceptMention) -> None:
    body = _iri(row.iri)
    annotation = _annotation(graph, _target(graph, row, row.text), body, OA.identifying)
    graph.add((annotation, LSA.negated, Literal(row.negated)))
    graph.add((body, RDFS.label, Literal(row.label)))


def _add_relation(graph: Graph, row: RelationMention) -> None:
    """The relation is quoted, never asserted: an essay may deny it."""
    iris = row.subject_id, row.predicate_id, row.object_id
    body = URIRef(f"{base_iri('relations')}/{quote(' '.join(iris), safe='')}")
    annotation = _annotation(graph, _target(graph, row, row.sentence), body, OA.describing)
    graph.add((annotation, LSA.status, Literal(row.status)))
    graph.add((body, RDF.type, RDF.Statement))
    roles = RDF.subject, RDF.predicate, RDF.object
    labels = row.subject, row.predicate, row.object
    for role, iri, label in zip(roles, map(_iri, iris), labels, strict=True):
        graph.add((body, role, iri))
        graph.add((iri, RDFS.label, Literal(label)))


def _graph(rows: Sequence[Annotation]) -> Graph:
    graph = Graph(bind_namespaces="none")
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace)
    for row in rows:
        if isinstance(row, ConceptMention):
            _add_mention(graph, row)
        else:
            _add_relation(graph, row)
    return graph


def turtle() -> Format:
    return Format("", lambda rows: _graph(rows).serialize(format="turtle", encoding="utf-8"))


def json_ld() -> Format:
    def nodes(rows: Sequence[Annotation]) -> bytes:
        written = json.loads(_graph(rows).serialize(format="json-ld", context=_CONTEXT))
        ordered = sorted(written.get("@graph", ()), key=lambda node: node["@id"])
        return b",\n".join(utf8(json.dumps(n, ensure_ascii=False, sort_keys=True)) for n in ordered)

    # The context is in the file, so a reader fetches nothing.
    start = f'{{"@context": {json.dumps(_CONTEXT)},\n"@graph": [\n'
    return Format(start=start, rows=nodes, between=",\n", end="\n]}\n")
