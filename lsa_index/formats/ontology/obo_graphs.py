"""Reads OBO Graphs JSON, such as hp.json, by turning it into the triples that it stands for."""

import json
from collections.abc import Iterator
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, serialize

from lsa_index.core.errors import InputError
from lsa_index.formats.ontology.names import OBO, OBO_IN_OWL
from lsa_index.formats.ontology.triples import OWL, RDF, RDFS, Triples, parse_rdf

Json = dict[str, Any]
Node = str | BlankNode | Literal  # a string is an IRI or a CURIE
Statement = tuple[Node, str, Node]

_TYPES = {"CLASS": "Class", "PROPERTY": "ObjectProperty", "INDIVIDUAL": "NamedIndividual"}
_EDGES = {
    "is_a": RDFS + "subClassOf",
    "subPropertyOf": RDFS + "subPropertyOf",
    "inverseOf": OWL + "inverseOf",
    "type": RDF + "type",
}


def read_obo_graphs(text: str, shown: str, base: str) -> Triples:
    try:
        statements = [
            s for graph in json.loads(text, object_hook=_filled)["graphs"] for s in _graph(graph)
        ]
        triples = (Triple(*(_term(part, base) for part in parts)) for parts in statements)
        written = serialize(triples, format=RdfFormat.N_TRIPLES) or b""
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{shown}: it is not valid OBO Graphs JSON ({error}); download or export it again"
        ) from error
    return parse_rdf(written.decode(), "Turtle", shown, base)


def _filled(entry: Json) -> Json:
    """A null value is the same as none."""
    return {key: value for key, value in entry.items() if value is not None}


def _term(node: Node, base: str) -> Any:
    if not isinstance(node, str):
        return node
    prefix, colon, rest = node.partition(":")
    if not colon:
        return NamedNode(f"{base}#{node}")
    return NamedNode(node if rest.startswith("//") or prefix == "urn" else f"{OBO}{prefix}_{rest}")


def _graph(graph: Json) -> Iterator[Statement]:
    if graph.get("id"):
        yield graph["id"], RDF + "type", OWL + "Ontology"
    for node in graph.get("nodes", ()):
        yield from _node(node)
    individuals = {n["id"] for n in graph.get("nodes", ()) if n.get("type") == "INDIVIDUAL"}
    for edge in graph.get("edges", ()):
        subject, predicate, end = edge.get("sub") or edge["subj"], edge["pred"], edge["obj"]
        if predicate in _EDGES or subject in individuals:
            yield subject, _EDGES.get(predicate, predicate), end
        else:
            yield from _restriction(subject, predicate, end)
    for axiom in graph.get("logicalDefinitionAxioms", ()):
        defined = axiom["definedClassId"]
        yield from ((defined, _EDGES["is_a"], genus) for genus in axiom.get("genusIds", ()))
        for part in filter(None, axiom.get("restrictions", ())):
            yield from _restriction(defined, part["propertyId"], part["fillerId"])
    for equal in graph.get("equivalentNodesSets", ()):
        first, *others = equal["nodeIds"]
        yield from ((first, OWL + "equivalentClass", other) for other in others)
    for axiom in graph.get("domainRangeAxioms", ()):
        for side in ("domain", "range"):
            ends = axiom.get(f"{side}ClassIds", ())
            yield from ((axiom["predicateId"], RDFS + side, end) for end in ends)


def _node(node: Json) -> Iterator[Statement]:
    own, meta = node["id"], node.get("meta") or {}
    kind = _TYPES[node.get("type", "CLASS")]
    if node.get("propertyType") == "ANNOTATION":
        kind = "AnnotationProperty"
    if "type" in node or node.get("lbl"):  # a bare id only refers to a class of another file
        yield own, RDF + "type", OWL + kind
    texts = [
        (RDFS + "label", node.get("lbl")),
        (OBO + "IAO_0000115", meta.get("definition", {}).get("val")),
        *((RDFS + "comment", comment) for comment in meta.get("comments", ())),
        *((OBO_IN_OWL + entry["pred"], entry.get("val")) for entry in meta.get("synonyms", ())),
        *((OBO_IN_OWL + "hasDbXref", entry.get("val")) for entry in meta.get("xrefs", ())),
    ]
    yield from ((own, predicate, Literal(text)) for predicate, text in texts if text)
    if meta.get("deprecated"):
        yield own, OWL + "deprecated", Literal(True)
    for entry in meta.get("basicPropertyValues", ()):
        if entry["pred"].endswith("#exactMatch") and " " not in entry["val"]:
            yield own, entry["pred"], entry["val"]


def _restriction(subject: str, predicate: str, end: str) -> Iterator[Statement]:
    restriction = BlankNode()
    yield subject, _EDGES["is_a"], restriction
    yield restriction, RDF + "type", OWL + "Restriction"
    yield restriction, OWL + "onProperty", predicate
    yield restriction, OWL + "someValuesFrom", end
