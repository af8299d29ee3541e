"""A mapping as SSSOM TSV, OAEI Alignment RDF or Turtle."""

import csv
import hashlib
import io
import json
import re
from collections.abc import Callable, Sequence
from urllib.parse import quote
from xml.sax.saxutils import escape, quoteattr

from lsa_index.ontology.mappings import BUILT_IN_PREFIXES, Match
from lsa_index.ontology.model import Ontology, base_iri
from lsa_index.ontology.names import OBO, SKOS
from lsa_index.reports.cells import inert, printable

_UNSPECIFIED_LICENCE = "https://w3id.org/sssom/license/unspecified"
_ALIGNMENT = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"


def _iri(text: str) -> str:
    """With the characters that no IRI may hold escaped."""
    return re.sub(r'[\x00-\x20<>"{}|\\^`]', lambda found: quote(found[0]), text)


def _ontology_iri(ontology: Ontology) -> str:
    return _iri(ontology.iris[0] if ontology.iris else base_iri(ontology.name))


class _Curies:
    def __init__(self) -> None:
        self.prefixes = {name: BUILT_IN_PREFIXES[name] for name in ("semapv", "skos")}
        self._names = {space: name for name, space in BUILT_IN_PREFIXES.items()}

    def __call__(self, iri: str, ontology: Ontology) -> str:
        iri = _iri(iri)
        if obo := re.fullmatch(re.escape(OBO) + r"([A-Za-z]+)_(\w+)", iri):
            space, name = f"{OBO}{obo[1]}_", obo[1]
        else:
            space = iri[: max(iri.rfind(mark, 0, -1) for mark in "#/:") + 1]
            name = re.sub(r"^[^A-Za-z]+|[^A-Za-z0-9_]", "", ontology.name.partition(".")[0]) or "ns"
        if space not in self._names:
            taken = {known.lower() for known in self._names.values()}
            choices = (f"{name}{n or ''}" for n in range(len(taken) + 1))
            self._names[space] = next(choice for choice in choices if choice.lower() not in taken)
        self.prefixes[self._names[space]] = space
        return f"{self._names[space]}:{iri[len(space) :]}"


def sssom(matches: Sequence[Match], source: Ontology, target: Ontology) -> str:
    curie, table = _Curies(), io.StringIO()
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
    digest = hashlib.sha256(f"{source.name} {target.name} {table.getvalue()}".encode()).hexdigest()
    metadata = {
        "license": _UNSPECIFIED_LICENCE,
        "mapping_set_id": base_iri(f"mappings/{digest[:16]}"),
        "mapping_set_title": f"{source.name} to {target.name}",
        "mapping_tool": "lsa-index",
    }
    # JSON strings are YAML too, which keeps any name or IRI a plain value.
    lines = [
        "curie_map:",
        *(f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in sorted(curie.prefixes.items())),
    ]
    lines += [f"{key}: {json.dumps(value)}" for key, value in metadata.items()]
    return "".join(f"#{line}\n" for line in lines) + table.getvalue()


def alignment_rdf(matches: Sequence[Match], source: Ontology, target: Ontology) -> str:
    sides = "".join(
        f"  <onto{n}><Ontology rdf:about={quoteattr(_ontology_iri(ontology))}>"
        f"<location>{escape(printable(ontology.name))}</location></Ontology></onto{n}>\n"
        for n, ontology in enumerate((source, target), 1)
    )
    cells = "".join(
        f"  <map><Cell>\n"
        f"    <entity1 rdf:resource={quoteattr(_iri(m.subject_id))}/>\n"
        f"    <entity2 rdf:resource={quoteattr(_iri(m.object_id))}/>\n"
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
    lines = (f"<{_iri(m.subject_id)}> skos:exactMatch <{_iri(m.object_id)}> .\n" for m in matches)
    return f"@prefix skos: <{SKOS}> .\n\n" + "".join(lines)


MAPPING_FORMATS: dict[str, Callable[[Sequence[Match], Ontology, Ontology], str]] = {
    ".sssom.tsv": sssom,
    ".rdf": alignment_rdf,
    ".ttl": turtle,
}
