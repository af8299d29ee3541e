"""Markdown, by way of HTML."""

import re

from lsa_index.formats.documents.collector import Collector
from lsa_index.formats.documents.html import read_html

_FRONT_MATTER = re.compile(r"\A---\r?\n(?:[\w-]+:.*\n(?:[ -].*\n)*?)+---\r?\n")


def read_markdown(text: str, collector: Collector) -> None:
    from markdown_it import MarkdownIt

    # Without `html`, a student's "List<int>" stays text; with `breaks`, lines are judged as in
    # .txt.
    markdown = MarkdownIt("commonmark", {"html": False, "breaks": True})
    text = re.sub(r"<!--(?:(?!<!--).)*?-->", "", _FRONT_MATTER.sub("", text), flags=re.DOTALL)
    markdown.enable(["table", "strikethrough"]).disable("code")  # an indent is not a code block
    tokens = markdown.parse(text)
    for token in tokens:
        if token.type == "list_item_open" and token.info:  # a student who skips 2 types 1 and 3
            token.attrSet("data-typed", token.info + token.markup)
    read_html(markdown.renderer.render(tokens, markdown.options, {}), collector)
