"""Paragraphs from lines on pages, by their gaps, indents and short last lines."""

import re
from itertools import pairwise
from math import inf
from statistics import median
from typing import NamedTuple

from lsa_index.formats.documents.furniture import (
    ANSWER,
    Footnote,
    split_footnotes,
    without_furniture,
)
from lsa_index.formats.documents.lines import Line
from lsa_index.formats.documents.model import Paragraph
from lsa_index.language.segments import BULLET, ends_sentence, tidy

GAP = 1.2  # times the usual step between lines; a larger gap separates paragraphs
INDENT = 0.6  # of a line's height
HEADING = 1.12  # times the usual height of a line; less would count a change of font


def page_paragraphs(pages: list[list[Line]]) -> list[Paragraph]:
    """A footnote comes after the paragraph that has its mark."""
    split = [split_footnotes(page) for page in without_furniture(pages)]
    pages = [text for text, _ in split if text]
    if not pages:
        return []
    groups = _with_footnotes(_group(pages), [note for _, notes in split for note in notes])
    texts = "\n".join(line.text for lines in groups for line in lines)
    words = set(re.findall(r"\w+(?:-\w+)*", texts.lower())) if "-\n" in texts else set()
    height = median([line.height for page in pages for line in page if not line.whole] or [inf])
    return [
        Paragraph(
            join_lines([line.text for line in lines], words),
            heading=len(lines) < 3 and min(line.height for line in lines) > HEADING * height,
        )
        for lines in groups
    ]


def _with_footnotes(groups: list[list[Line]], notes: list[Footnote]) -> list[list[Line]]:
    places = {line: place for place, lines in enumerate(groups) for line in lines}
    after = [(places.get(note.holder, len(groups)), note.lines) for note in notes]
    return [lines for _, lines in sorted([*enumerate(groups), *after], key=lambda pair: pair[0])]


class _Margins(NamedTuple):
    left: float
    right: float


def _group(pages: list[list[Line]]) -> list[list[Line]]:
    step = _usual_step(pages)
    margins = [
        _Margins(min(line.left for line in page), max(line.right for line in page))
        for page in pages
    ]
    width = max(own.right - own.left for own in margins)

    def starts_paragraph(above: Line, page: int, line: Line, next_page: int) -> bool:
        ended = ends_sentence(above.text)
        runs_on = not ended and line.text[0].islower()
        if above.whole or line.whole:
            return not (runs_on and page != next_page)
        turned = page != next_page or line.y > above.y + above.height  # a new page or column
        if not turned and above.y - line.y > GAP * step:
            return True
        indent = (line.left - margins[next_page].left) - (above.left - margins[page].left)
        if ended and indent > INDENT * line.height and not BULLET.match(above.text):
            return True
        room = margins[page].left + width - above.right
        had_room = room > 1.5 * _first_word_width(line) + 0.03 * width
        if had_room and not runs_on and _has_room(above, pages[page], ended):
            return True
        is_label = not runs_on and len(line.text.split()) < 4
        if turned and ANSWER.match(line.text) and (ended or is_label):
            return True
        return bool(BULLET.match(line.text)) and (ended or not line.text[0].isalnum())

    placed = [(line, n) for n, page in enumerate(pages) for line in page]
    paragraphs = [[pages[0][0]]]
    for (above, page), (line, next_page) in pairwise(placed):
        if starts_paragraph(above, page, line, next_page):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def _first_word_width(line: Line) -> float:
    letters = len(line.text.split()[0]) + 2  # with a space on each side
    return letters * (line.right - line.left) / len(line.text)


def _has_room(line: Line, page: list[Line], ended: bool) -> bool:
    """Whether a line is short for its own column, where a page has several."""
    column = [
        other.right for other in page if other.left < line.right and other.right - other.left > 0
    ]
    if len(column) < 5:
        return True
    usual = sorted(column)[int(0.8 * (len(column) - 1))]
    return usual - line.right > (3 if ended else 6) * line.height


def _usual_step(pages: list[list[Line]]) -> float:
    """The distance between two lines of one paragraph."""
    pairs = [(a, b) for page in pages for a, b in pairwise(page) if a.y - b.y > 0.5 * a.height]
    inside = [a.y - b.y for a, b in pairs if not ends_sentence(a.text) and b.text[0].islower()]
    steps = inside or [
        a.y - b.y for a, b in pairs if not ends_sentence(a.text) and len(a.text) > 50
    ]
    return median(steps) if steps else 1.2 * pages[0][0].height


def join_lines(lines: list[str], whole_words: set[str]) -> str:
    """A hyphen at a line's end is removed, unless the document has that word with one elsewhere."""
    parts = []
    for line, following in pairwise(lines):
        head = re.search(r"\b(\w+)-$", line) if line.endswith("-") else None
        tail = re.match(r"\w+", following)
        if not (head and tail):
            parts.append(line + " ")
            continue
        is_cut_word = head[1].isalpha() and tail[0].islower()
        is_compound = f"{head[1]}-{tail[0]}".lower() in whole_words
        parts.append(line[:-1] if is_cut_word and not is_compound else line)
    return tidy("".join([*parts, lines[-1]]))
