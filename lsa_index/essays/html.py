"""Paragraphs of HTML and Markdown."""

import re
from html.parser import HTMLParser

from lsa_index.text.segments import split_paragraphs

_BLOCKS = """address article aside blockquote body caption dd div dl dt figcaption figure footer h1
    h2 h3 h4 h5 h6 header hr li main ol p pre section table td th tr ul""".split()
_UNSEEN = "script style title template del s strike nav noscript svg".split()
_VOID = "area base br col embed hr img input link meta source track wbr".split()
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
# Canvas heads a text entry with the assignment's title and the student's name.
_CANVAS_HEADING = re.compile(
    r"(<title>([^<]*: [^<]*)</title>\s*</head>\s*<body>\s*)"
    r'<h1>\2</h1>(?=\s*<div style="width: 600px)'
)
_FRONT_MATTER = re.compile(r"\A---\r?\n(?:[\w-]+:.*\n(?:[ -].*\n)*?)+---\r?\n")


class _Blocks(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[list[str]] = [[]]
        self._unseen: list[str] = []  # the hidden element, once for each level of its own kind
        self._preformatted = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        hidden = (
            tag in _UNSEEN or "hidden" in given or _HIDDEN_STYLE.search(given.get("style") or "")
        )
        if tag not in _VOID and (tag in self._unseen[:1] or (hidden and not self._unseen)):
            self._unseen.append(tag)
        elif tag == "br":
            self.blocks[-1].append("\n")
        elif tag in _BLOCKS:
            self.blocks.append([])
            self._preformatted = tag == "pre"

    def handle_endtag(self, tag: str) -> None:
        if tag in self._unseen[:1]:
            self._unseen.pop()
        elif tag in _BLOCKS:
            self.blocks.append([])
            self._preformatted = False

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.blocks[-1].append(data if self._preformatted else re.sub(r"\s+", " ", data))


def html_paragraphs(text: str) -> list[str]:
    parser = _Blocks()
    parser.feed(_CANVAS_HEADING.sub(r"\1", text))
    parser.close()
    return [part for block in parser.blocks for part in split_paragraphs("".join(block))]


def markdown_paragraphs(text: str) -> list[str]:
    from markdown_it import MarkdownIt

    # Without `html`, a student's "List<int>" stays text; with `breaks`, lines are judged as in
    # .txt.
    markdown = MarkdownIt("commonmark", {"html": False, "breaks": True})
    text = re.sub(r"<!--(?:(?!<!--).)*?-->", "", _FRONT_MATTER.sub("", text), flags=re.DOTALL)
    markdown.enable(["table", "strikethrough"]).disable("code")  # an indent is not a code block
    return html_paragraphs(markdown.render(text))
