"""A web page, or one that is packed with its pictures as MHTML."""

import base64
import binascii
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from lsa_index.core.errors import InputError
from lsa_index.core.files import decode
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.documents.appearance import BLACK, Appearance, integer, points, write
from lsa_index.formats.documents.collector import (
    TYPE_IT_IN,
    Collector,
    Picture,
    page_share,
)
from lsa_index.formats.documents.css import styled
from lsa_index.formats.documents.css_rules import Node, StyleSheet
from lsa_index.formats.documents.equations import mathml_text
from lsa_index.formats.documents.links import link_error
from lsa_index.formats.documents.numerals import numeral
from lsa_index.formats.documents.unread import is_bare

DEEPEST = 200  # elements inside elements that a selector looks through
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | set(
    """address article aside blockquote body caption dd div dl dt figcaption figure footer header
    hr li main ol p pre section table td th tr ul""".split()
)
_UNSEEN = {"script", "style", "title", "template", "nav", "noscript", "svg"}
_EMBEDDED = {"iframe", "object", "embed", "video", "audio"}
_BY_TAG = {tag: {"text-decoration": "line-through"} for tag in ("del", "s", "strike")} | {
    "sup": {"vertical-align": "super"},
    "mark": {"background": "yellow", "color": "black"},
}
_BY_ATTRIBUTE = {"color": "color", "text": "color", "bgcolor": "background", "face": "font-family"}
_NUMERALS = {
    "lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A",
    "lower-roman": "i", "upper-roman": "I",
}  # fmt: skip
# Canvas starts a text entry with the assignment's title and the student's name.
_CANVAS_HEADING = re.compile(
    r"(<title>([^<]*: [^<]*)</title>\s*</head>\s*<body>\s*)"
    r'<h1>\2</h1>(?=\s*<div style="width: 600px)'
)
_SHEET = re.compile(r"<style\b([^<>]*)>(.*?)(?:</style|\Z)", re.IGNORECASE | re.DOTALL)


@dataclass
class _Open:
    shown: Appearance
    count: int = 0  # of a list's items
    numeral: str = ""  # of a list; empty for bullets


class _Reader:
    """Receives lxml's events. Every start has its end, even in a badly written page."""

    def __init__(self, collector: Collector, sheet: StyleSheet, files: Mapping[str, bytes]) -> None:
        self._collector, self._sheet, self._files = collector, sheet, files
        self._path: list[Node] = []
        self._open = [_Open(Appearance(colour=BLACK, size=12))]
        self._lists: list[_Open] = []
        self._parts: list[str] = []
        self._pictures: list[Picture] = []
        self._unseen = 0  # how deep inside an element that is not text
        self._equation: list[Any] = []  # its open elements
        self._preformatted = self._heading = False
        self.is_redirect = self.has_embedded = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        from lxml import etree

        if self._unseen or tag in _UNSEEN:
            self._unseen += 1
            return
        if self._equation or tag == "math":
            self._collector.count_unpacked(tags=1)
            known = {k: v for k, v in attributes.items() if k == "accent" and v.isalpha()}
            element = etree.Element(tag if re.fullmatch("[a-z][a-z-]*", tag) else "mrow", known)
            if self._equation:
                self._equation[-1].append(element)
            self._equation.append(element)
            return
        self._path.append((tag, attributes))
        style = _BY_TAG.get(tag, {}) | _presentation(attributes)
        style |= self._sheet.declarations(self._path[-DEEPEST:])
        own = _Open(styled(self._open[-1].shown, style))
        self._open.append(own)
        if tag in ("ol", "ul"):
            kind = style.get("list-style-type") or style.get("list-style", "")
            if tag == "ol":
                own.numeral = _NUMERALS.get(kind) or attributes.get("type") or "1"
            own.count = integer(attributes.get("start"), 1) - 1
            self._lists.append(own)
        if not own.shown.hidden:
            self._start_shown(tag, attributes)

    def _start_shown(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in _BLOCKS:
            self._finish()
            self._preformatted = tag == "pre"
            self._heading = tag in _HEADINGS
        if tag == "table":
            self._collector.start_table()
        elif tag == "input" and attributes.get("type") in ("checkbox", "radio"):
            self._parts.append("☒ " if "checked" in attributes else "☐ ")
        elif tag == "br":
            self._parts.append("\n")
        elif tag == "li" and self._lists and (owner := self._lists[-1]).numeral:
            owner.count = integer(attributes.get("value"), owner.count + 1)
            typed = attributes.get("data-typed")  # from Markdown
            self._collector.add("", typed or f"{numeral(owner.count, owner.numeral)}.")
        elif tag == "img":
            width, height = (points(attributes.get(side), 450) for side in ("width", "height"))
            load = partial(self._load, attributes.get("src", ""))
            self._pictures.append(Picture(load, page_share(width, height)))
        elif tag == "meta" and attributes.get("http-equiv", "").lower() == "refresh":
            self.is_redirect = "url" in attributes.get("content", "").lower()
        elif tag in _EMBEDDED:
            self.has_embedded = True

    def _load(self, source: str) -> bytes:
        """Only what the file itself holds: nothing is fetched."""
        if not source.startswith("data:"):
            return self._files.get(re.split("[/:]", source)[-1], b"")
        try:
            return base64.b64decode(source.partition(",")[2])
        except (binascii.Error, ValueError):
            return b""

    def end(self, tag: str) -> None:
        if self._unseen:
            self._unseen -= 1
        elif self._equation:
            element = self._equation.pop()
            if not self._equation:
                write(self._parts, mathml_text(element), self._open[-1].shown, self._collector)
        elif self._path:
            _, attributes = self._path.pop()
            own = self._open.pop()
            if self._lists and self._lists[-1] is own:
                self._lists.pop()
            if tag in _BLOCKS and not own.shown.hidden:
                self._finish()
                self._preformatted = self._heading = False
                if tag in ("td", "th"):
                    self._collector.end_cell(integer(attributes.get("colspan"), 1))
                elif tag == "tr":
                    self._collector.end_row()
                elif tag == "table":
                    self._collector.end_table()

    def data(self, text: str) -> None:
        if self._equation:
            printable = "".join(each for each in text if each.isprintable() or each == "\u2061")
            self._equation[-1].text = (self._equation[-1].text or "") + printable
        elif not self._unseen:
            text = text if self._preformatted else re.sub(r"\s+", " ", text)
            write(self._parts, text, self._open[-1].shown, self._collector)

    def _finish(self) -> None:
        self._collector.add("".join(self._parts), heading=self._heading)
        self._collector.items += self._pictures
        self._parts, self._pictures = [], []

    def close(self) -> None:
        self._finish()


def _presentation(attributes: Mapping[str, str]) -> dict[str, str]:
    """The old attributes that CSS has replaced."""
    style = {}
    for name, value in attributes.items():
        if name in _BY_ATTRIBUTE:
            style[_BY_ATTRIBUTE[name]] = re.sub("^(?=[0-9a-f]{6}$)", "#", value.lower())
        elif name == "hidden":
            style["display"] = "none"
    return style


def _parse(text: str, collector: Collector, files: Mapping[str, bytes]) -> _Reader:
    from lxml import etree

    sheets = [body for options, body in _SHEET.findall(text) if "print" not in options]
    sheets += [data.decode("latin-1") for name, data in files.items() if name.endswith(".css")]
    reader = _Reader(collector, StyleSheet("\n".join(sheets)), files)
    parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)
    parser.feed((_CANVAS_HEADING.sub(r"\1", text) or " ").encode())
    parser.close()
    return reader


def read_html(text: str, collector: Collector, files: Mapping[str, bytes] | None = None) -> None:
    start = len(collector.items)
    collector.count_unpacked(tags=text.count("<"))
    page = _parse(text, collector, files or {})
    if page.is_redirect:
        raise link_error(collector.name)
    if page.has_embedded and is_bare(collector.items[start:]):
        collector.report(f"it shows a recording or another page, which was not read; {TYPE_IT_IN}")


def read_mhtml(data: bytes, collector: Collector) -> None:
    import email

    pages, files = [], {}
    for part in email.message_from_bytes(data).walk():
        if isinstance(content := part.get_payload(decode=True), bytes):
            if part.get_content_type() == "text/html":
                pages.append(decode(content, collector.name, part.get_content_charset()))
            for header in ("Content-Location", "Content-ID"):
                files[re.split("[/:]", str(part.get(header, "")).strip("<>"))[-1]] = content
    if not pages:
        raise InputError(f"{collector.name}: no web page inside; save it as .docx or .pdf")
    read_html(pages[0], collector, files)


def html_paragraphs(text: str) -> list[str]:
    collector = Collector("the online text", ReadOptions(), lambda *_: None)
    _parse(text, collector, {})
    return collector.texts()
