"""A mapping as SSSOM TSV, OAEI Alignment RDF or Turtle."""

import csv
import hashlib
import io
import json
from collections.abc import Callable, Sequence
from xml.sax.saxutils import escape, quoteattr

from lsa_index.ontology.curies import Curies, escaped_iri
from lsa_index.ontology.mappings import BUILT_IN_PREFIXES, Match
from lsa_index.ontology.model import Ontology, base_iri
from lsa_index.ontology.names import SKOS
from lsa_index.reports.cells import inert, printable

_UNSPECIFIED_LICENCE = "https://w3id.org/sssom/license/unspecified"
_ALIGNMENT = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"


def _ontology_iri(ontology: Ontology) -> str:
    return escaped_iri(ontology.iris[0] if ontology.iris else base_iri(ontology.name))


def sssom(matches: Sequence[Match], source: Ontology, target: Ontology) -> str:
    curie, table = Curies(), io.StringIO()
    curie.prefixes = {name: BUILT_IN_PREFIXES[name] for name in ("semapv", "skos")}
    writer = csv.writer(table, delimiter="\t", lineterminator="\n")
    writer.writerow(
        [
            "subject_id",
            "subject_label",
            "predicate_id",
            "object_id",
            "object_label",
            "mapping_justification",
            "confidence",
        ]
    )
    for m in matches:
        ours = curie(m.subject_id, source), inert(printable(m.subject_label))
        theirs = curie(m.object_id, target), inert(printable(m.object_label))
        writer.writerow([*ours, "skos:exactMatch", *theirs, "semapv:CompositeMatching", m.score])
    return with_sssom_header(table.getvalue(), curie.prefixes, source.name, target.name)


def with_sssom_header(table: str, prefixes: dict[str, str], source: str, target: str) -> str:
    """`source` and `target` are the names of what is mapped."""
    digest = hashlib.sha256(f"{source} {target} {table}".encode()).hexdigest()
    metadata = {
        "license": _UNSPECIFIED_LICENCE,
        "mapping_set_id": base_iri(f"mappings/{digest[:16]}"),
        "mapping_set_title": f"{source} to {target}",
        "mapping_tool": "lsa-index",
    }
    # JSON strings are YAML too, which keeps any name or IRI a plain value.
    lines = [
        "curie_map:",
        *(f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in sorted(prefixes.items())),
    ]
    lines += [f"{key}: {json.dumps(value)}" for key, value in metadata.items()]
    return "".join(f"#{line}\n" for line in lines) + table


def alignment_rdf(matches: Sequence[Match], source: Ontology, target: Ontology) -> str:
    sides = "".join(
        f"  <onto{n}><Ontology rdf:about={quoteattr(_ontology_iri(ontology))}>"
        f"<location>{escape(printable(ontology.name))}</location></Ontology></onto{n}>\n"
        for n, ontology in enumerate((source, target), 1)
    )
    cells = "".join(
        f"  <map><Cell>\n"
        f"    <entity1 rdf:resource={quoteattr(escaped_iri(m.subject_id))}/>\n"
        f"    <entity2 rdf:resource={quoteattr(escaped_iri(m.object_id))}/>\n"
        f"    <relation>=</relation>\n"
        f'    <measure rdf:datatype="http://www.w3.org/2001/XMLSchema#float">{m.score}</measure>\n'
        f"  </Cell></map>\n"
        for m in matches
    )
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n'
        f'<rdf:RDF xmlns="{_ALIGNMENT}" xmlns:rdf="{BUILT_IN_PREFIXES["rdf"]}">\n'
        "<Alignment>\n  <xml>yes</xml>\n  <level>0</level>\n  <type>??</type>\n"
        f"{sides}{cells}</Alignment>\n</rdf:RDF>\n"
    )


def turtle(matches: Sequence[Match], *_: Ontology) -> str:
    pairs = (map(escaped_iri, (m.subject_id, m.object_id)) for m in matches)
    lines = (f"<{ours}> skos:exactMatch <{theirs}> .\n" for ours, theirs in pairs)
    return f"@prefix skos: <{SKOS}> .\n\n" + "".join(lines)


MAPPING_FORMATS: dict[str, Callable[[Sequence[Match], Ontology, Ontology], str]] = {
    ".sssom.tsv": sssom,
    ".rdf": alignment_rdf,
    ".ttl": turtle,
}
