"""Detects an ontology's syntax from its content, and calls that syntax's reader."""

import gzip
import io
import re
import zlib
from pathlib import Path

from lsa_index.core.errors import InputError
from lsa_index.core.files import decode, read_bytes
from lsa_index.core.limits import MB, ONTOLOGY_BYTES, check_size
from lsa_index.core.ontology import Ontology, base_iri
from lsa_index.core.tables import ReadOptions
from lsa_index.core.xml import Element, local_tag, parse_xml
from lsa_index.formats.ontology.cxl import read_cxl
from lsa_index.formats.ontology.obo import read_obo
from lsa_index.formats.ontology.obo_graphs import read_obo_graphs
from lsa_index.formats.ontology.rdf import from_triples
from lsa_index.formats.ontology.tabular import read_tabular
from lsa_index.formats.ontology.triples import OWL, Triples, parse_owl, parse_rdf

# How each syntax starts, after any comment lines. The first match wins; no match is a table.
SIGNATURES = {
    "XML": r"<\?xml|<!|<[\w:.-]+\s+[\w:.-]+\s*=|<html",
    "OWL functional": r"(Prefix|Ontology)\s*\(",
    "Manchester": r"(Prefix|Ontology|Class|ObjectProperty):\s",
    "Turtle": r"@prefix|@base|(?i:prefix\s+[\w.-]*:|base\s+<)|<[^<>\s]*>\s*[<a]|_:\w",
    "OBO": r"format-version:|(?s:.*?)^\[(Term|Typedef)\]",
    "OBO Graphs": r'\{(?s:.*?)"graphs"\s*:\s*\[',
    "JSON-LD": r"\{|\[\s*[{\]]",
}
_COMMENTS = re.compile(r"(?:\s++|[#!][^\r\n]*+)*+")
_SNIFFED = 200_000


def syntax_of(data: bytes) -> str:
    # Signatures are ASCII, so they match in any encoding after its mark and padding are removed.
    head = data[:_SNIFFED].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1")
    head = _COMMENTS.sub("", head, count=1)
    return next((s for s, start in SIGNATURES.items() if re.match(start, head, re.M)), "table")


def read_file(path: Path, name: str, language: str, options: ReadOptions) -> Ontology:
    data = read_bytes(path, ONTOLOGY_BYTES)
    if data.startswith(b"\x1f\x8b"):
        data = _gunzip(data, path)
    if path.suffix.lower() == ".cmap" and syntax_of(data) != "XML":
        raise InputError(f"{path}: this is CmapTools' own format; export the map as CXL")
    if not data.strip():
        raise InputError(f"{path}: the file is empty")
    shown, base = str(path), base_iri(name)
    syntax = syntax_of(data)
    if syntax == "table" or path.suffix.lower() in (".jsonl", ".ndjson"):
        return read_tabular(data, name, shown, options)
    if syntax == "XML":
        root = parse_xml(data, shown)
        if local_tag(root) == "cmap":
            return read_cxl(root, name)
        return from_triples(_xml_triples(root, shown, base), name, language)
    text = decode(data, shown, options.encoding)
    if syntax == "OBO":
        return read_obo(text, name)
    if syntax == "OBO Graphs":
        return from_triples(read_obo_graphs(text, shown, base), name, language)
    parse = parse_rdf if syntax in ("Turtle", "JSON-LD") else parse_owl
    return from_triples(parse(text, syntax, shown, base), name, language)


def _gunzip(data: bytes, path: Path) -> bytes:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            while file.read(16 * MB):  # measured first, so that a huge file uses no memory
                check_size(f"{path}, unzipped", file.tell(), ONTOLOGY_BYTES)
        return gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: a damaged gzip file; download or pack it again") from error


def _xml_triples(root: Element, shown: str, base: str) -> Triples:
    """The XML is written out again, which resolves its encoding and entities for the parser."""
    from lxml import etree

    if local_tag(root).lower() == "html":
        raise InputError(f"{shown}: this is a web page; download the ontology's raw file")
    text = etree.tostring(root, encoding="unicode")
    is_owl_xml = root.tag == f"{{{OWL}}}Ontology" and not any("about" in key for key in root.attrib)
    if is_owl_xml:
        return parse_owl(text, "OWL/XML", shown, base)
    return parse_rdf(text, "RDF/XML", shown, base)
