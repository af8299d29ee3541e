"""Parses users' XML safely: entity expansion is limited, and nothing is downloaded."""

from typing import Any

from lsa_index.core.errors import InputError

Element = Any  # lxml ships no types


def parse_xml(data: bytes, name: str) -> Element:
    from lxml import etree

    parser = etree.XMLParser(
        resolve_entities="internal",
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        if "amplification" in error.msg or "Excessive depth" in error.msg:
            raise InputError(
                f"{name}: past the limit of XML entity expansion or nesting; export it again"
            ) from error
        raise InputError(
            f"{name}: malformed XML ({error.msg}); correct it or export it again"
        ) from error


def local_tag(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]
