"""Finds what is not a page's main text: page numbers, headers, footers and footnotes."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from lsa_index.formats.documents.lines import Line
from lsa_index.language.segments import ends_sentence

EDGE_LINES = 2  # a running header or footer is among this many lines at a page's edge
HEADER_WORDS = 14  # a higher value finds longer headers, but may remove a line of the essay
APART = 1.3  # times the usual step between lines, from a header or footer to the text
SMALLER = 0.93  # of the text's height: a footnote is set smaller than this
FOOT_GAP = 5  # lines; a footnote as large as the text must be this far below it

_PAGE = r"page|pag|p[aá]g(ina)?|seite|blz|bladzijde|p"
PAGE_NUMBER = re.compile(
    rf"\W*(({_PAGE})\W*)?\d{{1,4}}(\W*(of|di|von|de|sur|van|/)\W*\d+)?[^\w.]*", re.I
)
_NAMES_A_PAGE = re.compile(rf"\b({_PAGE})\W{{0,3}}\d+\b|\b\d+ ?\| ?P ?a ?g ?e", re.I)
_BROWSER_FOOTER = re.compile(r"\b(file|https?)://\S+ \d+/\d+$")
# An exam may start each answer on a new page, where its number looks like a running header.
ANSWER = re.compile(
    r"\W*(q|questions?|answer|task|exercise|problem|part|frage|aufgabe|antwort"
    r"|pregunta|respuesta|ejercicio|exercice|réponse|domanda|risposta|esercizio|vraag|opgave"
    r"|antwoord|questão|pergunta|resposta)\W{0,3}\d|\(?\d{1,2}[.)](\s|$)",
    re.I,
)


def without_furniture(pages: list[list[Line]]) -> list[list[Line]]:
    """Drop page numbers, and lines that recur at the same height at the pages' edges."""
    ordered = [sorted((x for x in page if not x.whole), key=lambda x: x.y) for page in pages]
    edges = [{*page[:EDGE_LINES], *page[-EDGE_LINES:]} for page in ordered]

    def key(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.y / 4)

    seen = Counter(each for edge in edges for each in set(map(key, edge)))
    texts = Counter(line.text for edge in edges for line in edge)
    steps = [b.y - a.y for page in ordered for a, b in pairwise(page) if b.y - a.y > a.height / 2]
    step = sorted(steps)[len(steps) // 4] if steps else 0.0  # the larger ones are gaps
    dropped = set()
    for number, (page, edge) in enumerate(zip(ordered, edges, strict=True), 1):
        for line in edge:
            outermost = line.y in (page[0].y, page[-1].y)
            # A third of the pages, as odd and even ones may differ, and a title page may have none.
            running = seen[key(line)] >= max(2, len(pages) / 3)
            apart = len(pages) > 1 and _stands_apart(line, page, step)
            if not _starts_answer(line, texts) and (
                (running and not ends_sentence(line.text))
                or (outermost and _BROWSER_FOOTER.search(line.text))
                or (outermost and PAGE_NUMBER.fullmatch(line.text))
                or (apart and _has_page_number(line, number, ordered))
            ):
                dropped.add(line)
    pages = [[line for line in page if line not in dropped] for page in pages]
    return _without_interruptions(pages, step)


def _starts_answer(line: Line, edge_texts: Counter[str]) -> bool:
    is_header = edge_texts[line.text] > 1 or _NAMES_A_PAGE.search(line.text)
    return bool(ANSWER.match(line.text)) and not is_header


def _stands_apart(line: Line, page: list[Line], step: float) -> bool:
    """Whether a short line is at a page's edge, with a gap between it and the text."""
    if len(line.text.split()) > HEADER_WORDS:
        return False
    others = [other.y - line.y for other in page if abs(other.y - line.y) > line.height / 2]
    if not others:
        return False
    return min(others) > APART * step or max(others) < -APART * step


def _has_page_number(line: Line, number: int, pages: list[list[Line]]) -> bool:
    """Such as "Roe 2", in the margin where the other pages have no text."""
    if _NAMES_A_PAGE.search(line.text) and not ends_sentence(line.text):
        return True
    numbers = re.findall(r"^\d+\b|\b\d+$", line.text)
    if str(number) not in numbers or number == 1:
        return False
    before = [other.y for other in pages[number - 2]]
    if not before:
        return False
    return line.y <= min(before) - line.height or line.y >= max(before) + line.height


def _without_interruptions(pages: list[list[Line]], step: float) -> list[list[Line]]:
    """Removes a header that only one page has, if it is in the middle of a sentence."""
    for before, page in pairwise(pages):
        if len(before) < 2 or len(page) < 2:
            continue
        top = max(page, key=lambda line: line.y)
        following = page[1] if page[0] is top else page[0]
        if (
            not (top.whole or top.text[0].islower() or ANSWER.match(top.text))
            and not ends_sentence(split_footnotes(before)[0][-1].text)
            and following.text[0].islower()
            and top.y > max(line.y for line in before) + top.height
            and _stands_apart(top, page, step)
        ):
            page.remove(top)
    return pages


class Footnote(NamedTuple):
    holder: Line  # the line that has its mark
    lines: list[Line]  # without its number


def split_footnotes(page: list[Line]) -> tuple[list[Line], list[Footnote]]:
    """A page's text, and its footnotes."""
    marked = [line for line in page if line.marks]
    if not marked:
        return page, []
    marks = sorted({mark for line in marked for mark in line.marks}, key=len, reverse=True)
    start = re.compile(rf"({'|'.join(map(re.escape, marks))})(?!\d)[.)]?\s*")
    height = median(line.height for line in marked)
    text: list[Line] = []
    notes: list[Footnote] = []
    for line in page:
        is_small = line.height < SMALLER * height
        gap = text[-1].y - line.y if text else 0
        is_low = line.y < marked[0].y and not line.whole
        number = start.match(line.text) if is_low else None
        if number and (is_small or (gap > FOOT_GAP * height and not ANSWER.match(line.text))):
            rest = line.text[number.end() :]
            holder = next(own for own in marked if number[1] in own.marks)
            notes.append(Footnote(holder, [replace(line, text=rest)] if rest else []))
        elif is_low and notes and (is_small or gap > FOOT_GAP * height):
            notes[-1].lines.append(line)
        else:
            text.append(line)
    return text, [note for note in notes if note.lines]
