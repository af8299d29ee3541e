"""Paragraphs from lines on pages, by their gaps, indents and short last lines."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from lsa_index.text.segments import BULLET, ends_sentence, tidy

GAP = 1.2  # times the usual step between lines: more than this parts paragraphs
INDENT = 0.6  # of a line's height
EDGE_LINES = 2  # a running header or footer is among this many lines at a page's edge
_PAGE_NUMBER = re.compile(
    r"\W*((page|pag|pagina|seite|p)\W*)?\d{1,4}(\W*(of|di|von|/)\W*\d+)?[^\w.]*", re.I
)


@dataclass(frozen=True, eq=False)
class Line:
    text: str
    left: float
    right: float
    y: float  # upwards
    height: float


def page_paragraphs(pages: list[list[Line]]) -> list[str]:
    pages = [page for page in _without_furniture(pages) if page]
    if not pages:
        return []
    step = _usual_step(pages)
    margins = [
        (min(line.left for line in page), max(line.right for line in page)) for page in pages
    ]
    width = max(right - left for left, right in margins)
    placed = [(line, n) for n, page in enumerate(pages) for line in page]
    paragraphs = [[placed[0][0].text]]
    for (above, page), (line, next_page) in pairwise(placed):
        turned = page != next_page or line.y > above.y + above.height  # a new page or column
        shift = (line.left - margins[next_page][0]) - (above.left - margins[page][0])
        first_word = (len(line.text.split()[0]) + 2) * (line.right - line.left) / len(line.text)
        room = margins[page][0] + width - above.right
        ended = ends_sentence(above.text)
        runs_on = not ended and line.text[0].islower()
        if (
            (not turned and above.y - line.y > GAP * step)
            or (ended and shift > INDENT * line.height and not BULLET.match(above.text))
            or (
                room > 1.5 * first_word + 0.03 * width
                and not runs_on
                and _has_room(above, pages[page], ended)
            )
            or (BULLET.match(line.text) and (ended or not line.text[0].isalnum()))
        ):
            paragraphs.append([])
        paragraphs[-1].append(line.text)
    whole = {word.lower() for line, _ in placed for word in re.findall(r"\w+(?:-\w+)*", line.text)}
    return [_join(lines, whole) for lines in paragraphs]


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


def _without_furniture(pages: list[list[Line]]) -> list[list[Line]]:
    """Drop page numbers, and lines that recur at the same height at the pages' edges."""

    def edges(page: list[Line]) -> set[Line]:
        ordered = sorted(page, key=lambda line: line.y)
        return {*ordered[:EDGE_LINES], *ordered[-EDGE_LINES:]}

    def key(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.y / 4)

    def is_furniture(line: Line, page: list[Line]) -> bool:
        outermost = line.y in (min(other.y for other in page), max(other.y for other in page))
        # A third of the pages, as odd and even ones may differ, and a title page may have none.
        running = seen[key(line)] >= max(2, len(pages) / 3) and not ends_sentence(line.text)
        return running or (outermost and bool(_PAGE_NUMBER.fullmatch(line.text)))

    seen = Counter(found for page in pages for found in set(map(key, edges(page))))
    dropped = {line for page in pages for line in edges(page) if is_furniture(line, page)}
    return [[line for line in page if line not in dropped] for page in pages]


def _join(lines: list[str], whole_words: set[str]) -> str:
    """A hyphen at a line's end goes, unless the document writes that word with one elsewhere."""
    parts = []
    for line, following in pairwise(lines):
        head, tail = re.search(r"(\w+)-$", line), re.match(r"\w+", following)
        if not (head and tail):
            parts.append(line + " ")
            continue
        compound = f"{head[1]}-{tail[0]}".lower() in whole_words or not (
            head[1].isalpha() and tail[0].islower()
        )
        parts.append(line if compound else line[:-1])
    return tidy("".join([*parts, lines[-1]]))
