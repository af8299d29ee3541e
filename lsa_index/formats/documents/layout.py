"""Paragraphs from lines on pages, by their gaps, indents and short last lines."""

import re
from itertools import pairwise
from math import inf
from statistics import median

from lsa_index.formats.documents.collector import Paragraph
from lsa_index.formats.documents.furniture import ANSWER, split_footnotes, without_furniture
from lsa_index.formats.documents.lines import Line
from lsa_index.language.segments import BULLET, ends_sentence, tidy

GAP = 1.2  # times the usual step between lines; a larger gap separates paragraphs
INDENT = 0.6  # of a line's height
HEADING = 1.12  # times the usual height of a line; less would count a change of font


def page_paragraphs(pages: list[list[Line]]) -> list[Paragraph]:
    """Footnotes come last, so that they do not cut a paragraph that continues on the next page."""
    split = [split_footnotes(page) for page in without_furniture(pages)]
    pages = [text for text, _ in split if text]
    if not pages:
        return []
    groups = _group(pages) + [note for _, notes in split for note in notes]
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


def _group(pages: list[list[Line]]) -> list[list[Line]]:
    step = _usual_step(pages)
    margins = [
        (min(line.left for line in page), max(line.right for line in page)) for page in pages
    ]
    width = max(right - left for left, right in margins)
    placed = [(line, n) for n, page in enumerate(pages) for line in page]
    paragraphs = [[placed[0][0]]]
    for (above, page), (line, next_page) in pairwise(placed):
        turned = page != next_page or line.y > above.y + above.height  # a new page or column
        shift = (line.left - margins[next_page][0]) - (above.left - margins[page][0])
        first_word = (len(line.text.split()[0]) + 2) * (line.right - line.left) / len(line.text)
        room = margins[page][0] + width - above.right
        ended = ends_sentence(above.text)
        runs_on = not ended and line.text[0].islower()
        if above.whole or line.whole:
            if not (runs_on and page != next_page):
                paragraphs.append([])
        elif (
            (not turned and above.y - line.y > GAP * step)
            or (ended and shift > INDENT * line.height and not BULLET.match(above.text))
            or (
                room > 1.5 * first_word + 0.03 * width
                and not runs_on
                and _has_room(above, pages[page], ended)
            )
            or (turned and not runs_on and ANSWER.match(line.text) and len(line.text.split()) < 4)
            or (turned and ended and ANSWER.match(line.text))
            or (BULLET.match(line.text) and (ended or not line.text[0].isalnum()))
        ):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def _has_room(line: Line, page: list[Line], ended: bool) -> bool:
    """Whether a line is short for its own column, where a page has several."""
    column = [
        other.right for other in page if other.left < line.right and other.right - other.left > 0
    ]
    usual = sorted(column)[int(0.8 * (len(column) - 1))] if column else line.right
    return len(column) < 5 or usual - line.right > (3 if ended else 6) * line.height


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
        compound = f"{head[1]}-{tail[0]}".lower() in whole_words or not (
            head[1].isalpha() and tail[0].islower()
        )
        parts.append(line if compound else line[:-1])
    return tidy("".join([*parts, lines[-1]]))
