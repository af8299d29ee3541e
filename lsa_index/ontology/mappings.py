"""Mappings between ontologies, and readers for SSSOM and the OAEI Alignment format."""

import io
import re
from dataclasses import dataclass
from pathlib import Path

from lsa_index.base.errors import InputError, listing
from lsa_index.base.files import StrPath, decode, read_bytes
from lsa_index.base.limits import ONTOLOGY_BYTES
from lsa_index.base.tables import Column, ReadOptions, table_rows
from lsa_index.base.xml import Element, local_tag, parse_xml
from lsa_index.ontology.names import SKOS
from lsa_index.ontology.syntaxes import syntax_of
from lsa_index.ontology.triples import OWL, RDF, RDFS, parse_rdf

EQUIVALENT = (
    SKOS + "exactMatch",
    OWL + "equivalentClass",
    OWL + "equivalentProperty",
    OWL + "sameAs",
)
# SSSOM lets a file use these prefixes without declaring them.
BUILT_IN_PREFIXES = {
    "owl": OWL,
    "rdf": RDF,
    "rdfs": RDFS,
    "semapv": "https://w3id.org/semapv/vocab/",
    "skos": SKOS,
    "sssom": "https://w3id.org/sssom/",
}
_COLUMNS = (
    Column("subject_id"),
    Column("object_id"),
    Column("predicate_id", required=False),
    Column("predicate_modifier", required=False),
    Column("status", required=False),
)


EXACT, BROAD, NARROW = "skos:exactMatch", "skos:broadMatch", "skos:narrowMatch"


@dataclass(frozen=True)
class Match:
    """Two entities that seem the same, or of which one seems broader.

    `status` is `match`, `near-miss` (just under the threshold), `dropped` (it would make a class
    unsatisfiable), or a person's `accepted` or `rejected`. The last five fields have SSSOM's names.
    """

    subject_id: str
    subject_label: str
    object_id: str
    object_label: str
    score: float
    kind: str  # "class", "property" or "individual"
    status: str
    reason: str = ""  # why it matched, or was dropped
    predicate_id: str = EXACT  # with BROAD, the object is the broader one
    mapping_justification: str = "semapv:CompositeMatching"
    subject_match_field: str = ""  # where the matched name or link stands, such as "rdfs:label"
    object_match_field: str = ""
    match_string: str = ""  # the name or id that both have

    @property
    def in_mapping(self) -> bool:
        return self.status in ("match", "accepted")


def read_mapping(path: StrPath, options: ReadOptions) -> set[tuple[str, str]]:
    """The equivalences; cells that say broader, narrower or "not" are left out."""
    data, shown = read_bytes(path, ONTOLOGY_BYTES), str(path)
    syntax = syntax_of(data)
    if syntax == "XML":
        return _alignment(data, shown)
    if syntax == "Turtle" or Path(path).suffix.lower() == ".ttl":
        text = decode(data, shown, options.encoding)
        return set(parse_rdf(text, "Turtle", shown, "http://lsa-index.invalid/").pairs(*EQUIVALENT))
    return _sssom(data, Path(path), options)


def _alignment(data: bytes, shown: str) -> set[tuple[str, str]]:
    # Real references write the relation `<` unescaped.
    root = parse_xml(re.sub(rb"(relation>\s*)<(?=\s*</)", rb"\1&lt;", data), shown)
    if not any(local_tag(element) == "Alignment" for element in root.iter()):
        raise InputError(f"{shown}: it has no Alignment element; give SSSOM or Alignment RDF")
    pairs = set()
    for cell in root.iter("{*}Cell"):
        ends = [_entity(cell, name) for name in ("entity1", "entity2")]
        relation = (cell.findtext("{*}relation") or "=").strip().lower()
        if all(ends) and (relation == "=" or "equiv" in relation):
            pairs.add((ends[0], ends[1]))
    return pairs


def _entity(cell: Element, name: str) -> str:
    elements = cell.xpath(f"*[local-name()='{name}'] | *[local-name()='{name}']/*")
    values = (
        v for e in elements for key, v in e.attrib.items() if key.endswith(("resource", "about"))
    )
    return str(next(values, "")).strip()


def _sssom(data: bytes, path: Path, options: ReadOptions) -> set[tuple[str, str]]:
    if not data.startswith(b"PK\x03\x04"):
        lines = decode(data, str(path), options.encoding).splitlines(keepends=True)
        size = next(
            (n for n, line in enumerate(lines) if line.strip() and line.lstrip('"')[0] != "#"),
            len(lines),
        )
        header = "\n".join(_uncommented(line) for line in lines[:size])
        data, options = "".join(lines[size:]).encode(), ReadOptions("utf-8", options.columns)
    else:
        header = ""
    prefixes = BUILT_IN_PREFIXES | _curie_map(header, path)
    undeclared = set()

    def expand(curie: str) -> str:
        prefix, _, rest = curie.partition(":")
        if prefix not in prefixes and not rest.startswith("//") and prefix != "urn":
            undeclared.add(prefix)
        return (
            prefixes[prefix] + rest if prefix in prefixes and not rest.startswith("//") else curie
        )

    pairs = {
        (expand(row["subject_id"]), expand(row["object_id"]))
        for row in table_rows(io.BytesIO(data), str(path), _COLUMNS, options)
        if expand(row["predicate_id"] or EQUIVALENT[0]) in EQUIVALENT
        and not row["predicate_modifier"]
        and row["status"] != "near-miss"
        and "sssom:NoTermFound" not in (row["subject_id"], row["object_id"])
    }
    if undeclared:
        raise InputError(
            f"{path}: the prefixes {listing(sorted(undeclared))} are not in its curie_map; add them"
        )
    return pairs


def _uncommented(line: str) -> str:
    """A spreadsheet pads a header line with tabs, and puts it in quotes if it has any."""
    line = line.rstrip()
    return (line[1:-1].replace('""', '"') if line.startswith('"') else line).lstrip("#")


def _curie_map(header: str, path: Path) -> dict[str, str]:
    """From the file's own header, or from the .yml file that SSSOM allows beside it."""
    import yaml

    if not header.strip() and (beside := path.with_suffix(".yml")).is_file():
        header = decode(read_bytes(beside, ONTOLOGY_BYTES), str(beside))
    try:
        return {
            str(k): str(v) for k, v in (yaml.safe_load(header) or {}).get("curie_map", {}).items()
        }
    except (yaml.YAMLError, AttributeError) as error:
        raise InputError(
            f"{path}: its `#` header is not SSSOM metadata in YAML; mend it"
        ) from error
