"""Paragraphs of a Word file, with tracked changes accepted and comments left out."""

import re
from collections.abc import Iterator

from lsa_index.base.errors import InputError
from lsa_index.base.xml import Element, local_tag, parse_xml
from lsa_index.documents.office import flat, package_parts, xml_paragraphs, xml_tables

_PARTS = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr"}  # Fallback repeats a text box
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def _unseen(element: Element) -> bool:
    tag = local_tag(element)
    if tag == "r":
        hidden = element.find("{*}rPr/{*}vanish")
        return hidden is not None and not {"0", "false"} & set(hidden.attrib.values())
    return tag in _UNSEEN or (
        tag == "sdt" and element.find("{*}sdtPr/{*}showingPlcHdr") is not None
    )


def _text(element: Element) -> str:
    tag = local_tag(element)
    return flat(element.text) if tag == "t" else _CHARACTERS.get(tag, "")


def _parts(data: bytes, name: str) -> Iterator[Element]:
    parts = package_parts(data, name, _PARTS.fullmatch)
    if not any("document" in part for part in parts):
        raise InputError(f"{name}: not a Word document inside; save it again as .docx")
    return (parse_xml(parts[part], name) for part in sorted(parts))


def _paragraphs(root: Element) -> list[str]:
    return xml_paragraphs(root, {"p"}, _unseen, _text, text_between_tags=False)


def docx_paragraphs(data: bytes, name: str) -> list[str]:
    return [paragraph for root in _parts(data, name) for paragraph in _paragraphs(root)]


def docx_tables(data: bytes, name: str) -> list[list[list[str]]]:
    return xml_tables(next(_parts(data, name)), ("tbl", "tr", "tc"), _paragraphs)
