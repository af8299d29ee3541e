"""Paragraphs of HTML and Markdown."""

import re
from collections.abc import Mapping

from lsa_index.text.segments import split_paragraphs

_BLOCKS = """address article aside blockquote body caption dd div dl dt figcaption figure footer h1
    h2 h3 h4 h5 h6 header hr li main ol p pre section table td th tr ul""".split()
_UNSEEN = "script style title template del s strike nav noscript svg".split()
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
# Canvas heads a text entry with the assignment's title and the student's name.
_CANVAS_HEADING = re.compile(
    r"(<title>([^<]*: [^<]*)</title>\s*</head>\s*<body>\s*)"
    r'<h1>\2</h1>(?=\s*<div style="width: 600px)'
)
_FRONT_MATTER = re.compile(r"\A---\r?\n(?:[\w-]+:.*\n(?:[ -].*\n)*?)+---\r?\n")


class _Blocks:
    """Takes lxml's events, in which every start has its end, however the page was written."""

    def __init__(self) -> None:
        self._blocks: list[list[str]] = [[]]
        self._unseen = 0  # how deep inside a hidden element
        self._preformatted = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        styled = _HIDDEN_STYLE.search(attributes.get("style") or "")
        if self._unseen or tag in _UNSEEN or "hidden" in attributes or styled:
            self._unseen += 1
        elif tag == "br":
            self._blocks[-1].append("\n")
        elif tag in _BLOCKS:
            self._blocks.append([])
            self._preformatted = tag == "pre"

    def end(self, tag: str) -> None:
        if self._unseen:
            self._unseen -= 1
        elif tag in _BLOCKS:
            self._blocks.append([])
            self._preformatted = False

    def data(self, text: str) -> None:
        if not self._unseen:
            self._blocks[-1].append(text if self._preformatted else re.sub(r"\s+", " ", text))

    def close(self) -> list[str]:
        return [part for block in self._blocks for part in split_paragraphs("".join(block))]


def html_paragraphs(text: str) -> list[str]:
    from lxml import etree

    parser = etree.HTMLParser(target=_Blocks(), encoding="utf-8", huge_tree=True)
    parser.feed((_CANVAS_HEADING.sub(r"\1", text) or " ").encode())
    return list(parser.close())


def markdown_paragraphs(text: str) -> list[str]:
    from markdown_it import MarkdownIt

    # Without `html`, a student's "List<int>" stays text; with `breaks`, lines are judged as in
    # .txt.
    markdown = MarkdownIt("commonmark", {"html": False, "breaks": True})
    text = re.sub(r"<!--(?:(?!<!--).)*?-->", "", _FRONT_MATTER.sub("", text), flags=re.DOTALL)
    markdown.enable(["table", "strikethrough"]).disable("code")  # an indent is not a code block
    return html_paragraphs(markdown.render(text))
