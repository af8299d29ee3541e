"""Paragraphs of an OpenDocument text, with tracked changes accepted and comments left out."""

from lsa_index.base.errors import InputError
from lsa_index.base.xml import Element, local_tag, parse_xml
from lsa_index.documents.office import flat, package_parts, xml_paragraphs, xml_tables

_MANIFEST = "META-INF/manifest.xml"
_UNSEEN = {"tracked-changes", "annotation", "note-citation", "desc", "title", "binary-data"}
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}


def _unseen(element: Element) -> bool:
    return local_tag(element) in _UNSEEN


def _text(element: Element) -> str:
    return _CHARACTERS.get(local_tag(element)) or flat(element.text)


def _content(data: bytes, name: str) -> Element:
    parts = package_parts(data, name, {"content.xml", _MANIFEST}.__contains__)
    if b"encryption-data" in parts.get(_MANIFEST, b""):
        raise InputError(f"{name}: it is encrypted; ask for a copy without a password")
    if "content.xml" not in parts:
        raise InputError(f"{name}: not an OpenDocument text inside; save it again as .odt")
    return parse_xml(parts["content.xml"], name)


def _paragraphs(root: Element) -> list[str]:
    return xml_paragraphs(root, {"p", "h"}, _unseen, _text, text_between_tags=True)


def odt_paragraphs(data: bytes, name: str) -> list[str]:
    return _paragraphs(_content(data, name))


def odt_tables(data: bytes, name: str) -> list[list[list[str]]]:
    return xml_tables(_content(data, name), ("table", "table-row", "table-cell"), _paragraphs)
