"""Finds an imported ontology's local file in an XML catalog, as Protégé and ROBOT write one."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import url2pathname

from lsa_index.core.files import read_bytes
from lsa_index.core.limits import DOCUMENT_BYTES
from lsa_index.core.xml import Element, parse_xml

CATALOG = "catalog-v001.xml"
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"


def from_catalog(iri: str, folder: Path) -> Path | None:
    if not (catalog := folder / CATALOG).is_file():
        return None
    root = parse_xml(read_bytes(catalog, DOCUMENT_BYTES), str(catalog))
    for entry, written in _entries(root, iri):
        address = own = catalog.resolve().as_uri()
        for element in reversed([entry, *entry.iterancestors()]):
            address = urljoin(address, element.get(_XML_BASE, ""))
        if (path := local_path(urljoin(address, written), own)) and Path(path).is_file():
            return Path(path)
    return None


def local_path(address: str, catalog: str) -> str:
    """The path of a file on this machine, or in the network folder that has the catalog, or ""."""
    target = urlsplit(address)
    is_near = target.netloc in ("", urlsplit(catalog).netloc) and not target.path.startswith("//")
    if target.scheme != "file" or not is_near:
        return ""
    return url2pathname(f"//{target.netloc}{target.path}" if target.netloc else target.path)


def _entries(root: Element, iri: str) -> Iterator[tuple[Element, str]]:
    """An entry for the whole IRI comes first, and then the longest prefix that is rewritten."""
    for entry in root.iter("{*}uri"):
        if entry.get("name", "").rstrip("#/") == iri.rstrip("#/"):
            yield entry, entry.get("uri", "")
    starts = {entry.get("uriStartString", ""): entry for entry in root.iter("{*}rewriteURI")}
    for start in sorted(filter(iri.startswith, starts), key=len, reverse=True):
        yield starts[start], starts[start].get("rewritePrefix", "") + iri.removeprefix(start)
