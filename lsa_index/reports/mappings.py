"""A mapping as SSSOM TSV, OAEI Alignment RDF or Turtle."""

import csv
import hashlib
import io
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from lsa_index.core.ontology import Ontology, base_iri
from lsa_index.formats.ontology.curies import Curies, escaped_iri
from lsa_index.formats.ontology.mappings import BROAD, BUILT_IN_PREFIXES, EXACT, NARROW, Match
from lsa_index.formats.ontology.names import OBO_IN_OWL, SKOS
from lsa_index.reports.cells import inert, printable

_UNSPECIFIED_LICENCE = "https://w3id.org/sssom/license/unspecified"
_ALIGNMENT = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"
_RELATIONS = {EXACT: "=", BROAD: "&lt;", NARROW: "&gt;"}
_COLUMNS = """subject_id subject_label predicate_id predicate_modifier object_id object_label
    mapping_justification confidence subject_match_field object_match_field match_string
    comment""".split()
# A label that starts with a hyphen, with no function call and no reference to another sheet.
_HYPHENATED = re.compile(r"-(?!.*(?:[|!=]|[^\W\d]\s*\()).*")


def ontology_iri(ontology: Ontology) -> str:
    return escaped_iri(ontology.iris[0] if ontology.iris else base_iri(ontology.name))


def sssom_line(cells: Iterable[object]) -> str:
    """A label such as "-OH group" is written unchanged.

    Text that could run as a formula is escaped.
    """

    def written(cell: object) -> object:
        is_label = isinstance(cell, str) and _HYPHENATED.fullmatch(cell)
        return printable(str(cell)) if is_label else inert(cell)

    line = io.StringIO()
    csv.writer(line, delimiter="\t", lineterminator="\n").writerow(map(written, cells))
    return line.getvalue()


class SssomTable:
    """Collects the prefixes of the lines that it makes, and declares them in its header.

    `metadata` is the header of an earlier version of the mapping, with its licence and authors.
    """

    def __init__(
        self,
        ontologies: Sequence[Ontology],
        metadata: Mapping[str, Any],
        *,
        with_modifier: bool,
    ) -> None:
        self._metadata = metadata
        self._ontologies = {ontology.name: ontology for ontology in ontologies}
        self._columns = [c for c in _COLUMNS if with_modifier or c != "predicate_modifier"]
        self._curie = Curies()
        self._curie.prefixes = {name: BUILT_IN_PREFIXES[name] for name in ("semapv", "skos")}

    def line(self, m: Match) -> str:
        if "oboInOwl:" in m.subject_match_field + m.object_match_field:
            self._curie.prefixes["oboInOwl"] = OBO_IN_OWL
        cells = {
            **vars(m),  # most of its fields have SSSOM's names
            "subject_id": self._curie(m.subject_id, self._ontologies[m.subject_source]),
            "object_id": self._curie(m.object_id, self._ontologies[m.object_source]),
            "predicate_modifier": "Not" if m.status == "rejected" else "",
            "confidence": m.score,
            "match_string": m.match_string.replace("|", " "),
            "comment": m.reason,
        }
        return sssom_line(cells[column] for column in self._columns)

    def text(self, lines: Iterable[str]) -> str:
        table = "".join([sssom_line(self._columns), *lines])
        kept = {key: value for key, value in self._metadata.items() if not _is_ours(key, value)}
        earlier, values = self._metadata.get("curie_map", {}), json.dumps(kept)
        prefixes = {name: iri for name, iri in earlier.items() if f'"{name}:' in values}
        prefixes |= self._curie.prefixes
        source, *targets = self._ontologies
        return with_sssom_header(table, prefixes, source, " and ".join(targets), kept)


def _is_ours(key: str, value: object) -> bool:
    """Whether an entry of a header is written anew each time."""
    return key == "curie_map" or str(value).startswith(base_iri(""))


def sssom(
    matches: Sequence[Match], ontologies: Sequence[Ontology], metadata: Mapping[str, Any]
) -> str:
    has_rejected = any(match.status == "rejected" for match in matches)
    table = SssomTable(ontologies, metadata, with_modifier=has_rejected)
    return table.text(list(map(table.line, matches)))


def with_sssom_header(
    table: str,
    prefixes: dict[str, str],
    source: str,
    target: str,
    given: Mapping[str, Any] | None = None,
) -> str:
    """`source` and `target` are the names of what is mapped."""
    digest = hashlib.sha256(f"{source} {target} {table}".encode()).hexdigest()
    metadata = {
        "license": _UNSPECIFIED_LICENCE,
        "mapping_set_id": base_iri(f"mappings/{digest[:16]}"),
        "mapping_set_title": f"{source} to {target}",
        "mapping_tool": "lsa-index",
        **(given or {}),
    }
    # JSON strings are YAML too, which keeps any name or IRI a plain value.
    lines = [
        "curie_map:",
        *(f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in sorted(prefixes.items())),
    ]
    lines += [
        f"{key if key.isidentifier() else json.dumps(key)}: {json.dumps(value)}"
        for key, value in metadata.items()
    ]
    return "".join(f"#{line}\n" for line in lines) + table


def alignment_rdf(matches: Sequence[Match], ontologies: Sequence[Ontology]) -> str:
    sides = "".join(
        f"  <onto{n}><Ontology rdf:about={quoteattr(ontology_iri(ontology))}>"
        f"<location>{escape(printable(ontology.name))}</location></Ontology></onto{n}>\n"
        for n, ontology in enumerate(ontologies, 1)
    )
    cells = "".join(
        f"  <map><Cell>\n"
        f"    <entity1 rdf:resource={quoteattr(escaped_iri(m.subject_id))}/>\n"
        f"    <entity2 rdf:resource={quoteattr(escaped_iri(m.object_id))}/>\n"
        f"    <relation>{_RELATIONS[m.predicate_id]}</relation>\n"
        f'    <measure rdf:datatype="http://www.w3.org/2001/XMLSchema#float">{m.score}</measure>\n'
        f"  </Cell></map>\n"
        for m in matches
        if m.predicate_id in _RELATIONS
    )
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n'
        f'<rdf:RDF xmlns="{_ALIGNMENT}" xmlns:rdf="{BUILT_IN_PREFIXES["rdf"]}">\n'
        "<Alignment>\n  <xml>yes</xml>\n  <level>0</level>\n  <type>??</type>\n"
        f"{sides}{cells}</Alignment>\n</rdf:RDF>\n"
    )


def turtle(matches: Sequence[Match], _: Sequence[Ontology]) -> str:
    lines = (
        f"<{escaped_iri(m.subject_id)}> {m.predicate_id} <{escaped_iri(m.object_id)}> .\n"
        for m in matches
    )
    return f"@prefix skos: <{SKOS}> .\n\n" + "".join(lines)


RDF_FORMATS: dict[str, Callable[[Sequence[Match], Sequence[Ontology]], str]] = {
    ".rdf": alignment_rdf,
    ".ttl": turtle,
}
