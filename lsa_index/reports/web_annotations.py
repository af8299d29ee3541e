"""Mentions, statements and indexed paragraphs as W3C Web Annotations, and compared pairs as RDF.

Every node has an IRI that comes from its content. So shards can be written one at a time, and two
runs can be loaded into one store.
"""

import json
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from lsa_index.core.ontology import base_iri
from lsa_index.formats.essays.batch import fingerprint
from lsa_index.formats.ontology.curies import escaped_iri
from lsa_index.lsa.indexing.hits import ParagraphHit
from lsa_index.ontologies.alignment.compare import Neighbour
from lsa_index.ontologies.annotating.results import ConceptMention, RelationMention
from lsa_index.reports.tables import Format, utf8

Node = dict[str, Any]
Row = ConceptMention | RelationMention | ParagraphHit | Neighbour

W3C_CONTEXT = "http://www.w3.org/ns/anno.jsonld"
PREFIXES = {
    "oa": "http://www.w3.org/ns/oa#",
    "lsa": base_iri("terms") + "#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "dcterms": "http://purl.org/dc/terms/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
# The terms of the W3C's context that we use. A reader that is offline can do with these.
_TERMS = {
    "id": "@id",
    "type": "@type",
    "label": "rdfs:label",
    "exact": "oa:exact",
    "motivation": {"@id": "oa:motivatedBy", "@type": "@vocab"},
    **{n: f"oa:{n}" for n in ("identifying", "describing", "classifying", "Annotation")},
    **{n: f"oa:{n}" for n in ("SpecificResource", "TextPositionSelector", "TextQuoteSelector")},
    **{
        n: {"@id": f"oa:has{n.title()}", "@type": "@id"}
        for n in ("body", "target", "source", "selector")
    },
    **{n: {"@id": f"oa:{n}", "@type": "xsd:nonNegativeInteger"} for n in ("start", "end")},
}
CONTEXT = [W3C_CONTEXT, PREFIXES | _TERMS]


def _named(iri: str, label: str = "") -> Node:
    return {"id": escaped_iri(iri), "label": label} if label else {"id": escaped_iri(iri)}


def _paragraph(essay_id: str, question_id: str, number: int) -> Node:
    parts = (quote(part, safe="") for part in (essay_id, question_id) if part)
    essay = {"id": "/".join([base_iri("essays"), *parts]), "dcterms:identifier": essay_id}
    if question_id:
        essay["lsa:question"] = question_id
    return {"id": f"{essay['id']}#p{number}", "lsa:paragraph": number, "dcterms:isPartOf": essay}


def _passage(row: ConceptMention | RelationMention, exact: str) -> Node:
    source = _paragraph(row.essay_id, row.question_id, row.paragraph)
    iri = f"{source['id']}-{row.start}-{row.end}"
    selectors = [
        {
            "id": f"{iri}-position",
            "type": "TextPositionSelector",
            "start": row.start,
            "end": row.end,
        },
        {"id": f"{iri}-quote", "type": "TextQuoteSelector", "exact": exact},
    ]
    return {"id": iri, "type": "SpecificResource", "source": source, "selector": selectors}


def _statement(iris: Sequence[str], labels: Sequence[str] = ("", "", "")) -> Node:
    """A relation is quoted, never asserted: an essay may deny it. One IRI alone is a class."""
    if len(iris) == 1:
        return _named(iris[0], labels[0])
    roles = "rdf:subject", "rdf:predicate", "rdf:object"
    own = {
        "id": f"{base_iri('relations')}/{quote(' '.join(iris), safe='')}",
        "type": "rdf:Statement",
    }
    return own | dict(zip(roles, map(_named, iris, labels), strict=True))


def _annotation(target: Node, name: str, motivation: str, more: Node) -> Node:
    iri = f"{target['id']}-{fingerprint(name):08x}"
    return {"id": iri, "type": "Annotation", "motivation": motivation, "target": target} | more


def _hit(row: ParagraphHit) -> Node | None:
    if row.paragraph is None:
        return None
    pairs = zip(row.relation_ids, row.relations, strict=True)
    more: Node = {"lsa:relevance": row.relevance, "lsa:relationScore": row.relation_score}
    if row.relations:
        more["body"] = [_statement(iris.split(" ")) | {"label": label} for iris, label in pairs]
    if row.question_id:
        more["lsa:question"] = row.question_id
    target = _paragraph(row.essay_id, getattr(row, "answer_to", ""), row.paragraph)
    more["lsa:excerpt"] = row.excerpt
    return _annotation(target, f"{row.question_id} {row.excerpt}", "classifying", more)


def _comparison(row: Neighbour) -> Node:
    ends = quote(f"{row.subject_id} {row.object_id}", safe="")
    return {
        "id": f"{base_iri('comparisons')}/{ends}",
        "type": "lsa:Comparison",
        "lsa:subject": _statement(row.subject_id.split(" ")) | {"label": row.subject_label},
        "lsa:object": _statement(row.object_id.split(" ")) | {"label": row.object_label},
        "lsa:score": row.score,
        "lsa:reason": row.reason,
    }


def _node(row: Row) -> Node | None:
    if isinstance(row, ConceptMention):
        more = {"body": _named(row.iri, row.label), "lsa:negated": row.negated}
        return _annotation(_passage(row, row.text), escaped_iri(row.iri), "identifying", more)
    if isinstance(row, RelationMention):
        iris = row.subject_id, row.predicate_id, row.object_id
        body = _statement(iris, (row.subject, row.predicate, row.object))
        said = {"body": body, "lsa:status": row.status}
        return _annotation(_passage(row, row.sentence), body["id"], "describing", said)
    return _hit(row) if isinstance(row, ParagraphHit) else _comparison(row)


def _nodes(rows: Sequence[Row]) -> list[Node]:
    return list(filter(None, map(_node, rows)))


def turtle() -> Format:
    from pyoxigraph import RdfFormat, parse, serialize

    def written(rows: Sequence[Row]) -> bytes:
        document = json.dumps(
            {"@context": PREFIXES | _TERMS, "@graph": _nodes(rows)}, ensure_ascii=False
        )
        quads = parse(utf8(document), RdfFormat.JSON_LD, lenient=True)
        triples = sorted({quad.triple for quad in quads}, key=str)
        return serialize(triples, format=RdfFormat.TURTLE, prefixes=PREFIXES) or b""

    return Format("", written)


def json_ld() -> Format:
    def written(rows: Sequence[Row]) -> bytes:
        return b",\n".join(utf8(json.dumps(node, ensure_ascii=False)) for node in _nodes(rows))

    start = f'{{"@context": {json.dumps(CONTEXT)},\n"@graph": [\n'
    return Format(start=start, rows=written, between=",\n", end="\n]}\n")
