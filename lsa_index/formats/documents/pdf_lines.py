"""The lines of a PDF's page, with their places, as a reader would spell them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from lsa_index.formats.documents.appearance import takes_a_mark
from lsa_index.formats.documents.lines import Box, Line
from lsa_index.formats.documents.pdf_objects import PageObjects
from lsa_index.formats.documents.pdf_spelling import join_accents, join_fractions, spell_symbols
from lsa_index.formats.documents.pdf_text import PageText

RAISED = 0.2  # of a line's height above the letter before it, for a power or a footnote mark
# Where a line crosses letters to strike them out, in line heights above the baseline. An underline
# is lower, and a fraction's bar is higher.
STRIKE_BAND = (0.1, 0.48)

_LINE = re.compile(r"[^\r\n\x02\ufffe]+[\x02\ufffe]?")  # PDFium marks a line-end hyphen so
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_TEX_LIGATURES = {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl"}
_TEX_LIGATURE = re.compile("[\x1b-\x1f](?:(?=[a-z])|(?<=[a-z].))")
_NUMBER = re.compile(r"[-−\d*∗†‡][\d,–]*")
_WORD = re.compile(r"[^\W\d]{4}")
_MAYBE_RAISED = re.compile(r"(?:[-−]?\d{1,3}(?:[,–]\d{1,3})*|[*∗†‡])(?![\w])")


def page_lines(text_page: Any, contents: PageObjects, struck: Sequence[Box]) -> list[Line]:
    """`struck` are the areas that a note marks as struck out."""
    page, rules = PageText(text_page), contents.rules
    join_accents(page)
    spell_symbols(page, contents.has_symbols)
    fractions = join_fractions(page, rules, [p.box for p in contents.pieces]) if rules else set()
    lines = []
    for start, end, first, last in _spans(page, fractions):
        main = first
        if not page.text[start].isalpha() or start in fractions:  # perhaps small, and raised
            main = max(first, page.box((start + end) // 2), key=lambda box: box.height)
        if rules or struck:
            crossed = set(_struck(page, start, end, main, rules, struck)) - fractions
            page.changes |= dict.fromkeys(crossed, "")
        marks = _take_marks(page, start, end)
        if text := _spelt_out(page.changed(start, end)):
            lines.append(Line(text, first.left, last.right, main.bottom, main.height, marks=marks))
    return lines


def _spelt_out(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
        text = _TEX_LIGATURE.sub(lambda ligature: _TEX_LIGATURES[ligature[0]], text)
        text = re.sub("[\x02\ufffe\u00ad]$", "-", text).replace("\0", "")
        text = re.sub("[\r\n]", "", text)
    return text.strip()


class _Span(NamedTuple):
    """A line's offsets, and the boxes of its first and last characters."""

    start: int
    end: int
    first: Box
    last: Box


def _spans(page: PageText, fractions: set[int]) -> list[_Span]:
    spans: list[_Span] = []
    for line in _LINE.finditer(page.text):
        shown = range(*line.span())
        start = next((n for n in shown if page.is_shown(n) or n in fractions), None)
        if start is None:
            continue
        end = next(n for n in reversed(shown) if page.is_shown(n) or n in fractions) + 1
        span = _Span(start, end, page.box(start), page.box(end - 1))
        after_fraction = start - 1 in fractions
        # PDFium may end a line at a raised or lowered character, though the line goes on.
        if spans and (after_fraction or _goes_on(spans[-1].last, span.first)):
            before = spans.pop()
            if not after_fraction and page.are_apart(before.end - 1, start):
                page.changes[start - 1] = " "
            span = _Span(before.start, end, before.first, span.last)
        spans.append(span)
    return spans


def _goes_on(before: Box, after: Box) -> bool:
    height = max(before.height, after.height)
    overlap = min(before.top, after.top) - max(before.bottom, after.bottom)
    return abs(after.left - before.right) < 0.6 * height and overlap > 0.25 * height


def _struck(
    page: PageText, start: int, end: int, line: Box, rules: Sequence[Box], areas: Sequence[Box]
) -> Iterator[int]:
    middle = (line.bottom + line.top) / 2
    areas = [area for area in areas if area.bottom < middle < area.top]
    rules = [rule for rule in rules if line.bottom < rule.bottom < line.top]
    if rules:
        low, high = (page.foot(start) + each * line.height for each in STRIKE_BAND)
        rules = [rule for rule in rules if low < (rule.bottom + rule.top) / 2 < high]
    if not (areas or rules):
        return
    boxes = {n: page.box(n) for n in range(start, end) if not page.text[n].isspace()}
    for area in (*areas, *rules):
        under = [
            n for n, box in boxes.items() if area.left < (box.left + box.right) / 2 < area.right
        ]
        # The lines of a worksheet or a chart continue past the words on them.
        width = boxes[under[-1]].right - boxes[under[0]].left if under else 0
        if under and (area in areas or area.width - width < line.height):
            yield from range(under[0], under[-1] + 1)


def _take_marks(page: PageText, start: int, end: int) -> tuple[str, ...]:
    """A raised number after a word is a footnote's mark. After a number, it is a power."""
    marks, text = [], page.text
    for digits in _NUMBER.finditer(text, start + 1, end):
        for place in range(digits.start(), min(digits.end(), digits.start() + 6)):
            before = place - 1
            if text[before] == "\n":  # PDFium ends a line with two characters
                before -= 2
            if text[before] == " " and text[before - 1] in ".,;:”":
                before -= 1
            raised = text[before] != " " and _MAYBE_RAISED.match(text, place)
            if not raised or place in page.changes:
                continue
            rise = page.foot(place) - page.foot(before)
            if rise > 1 and rise > RAISED * page.box(before).height:
                if takes_a_mark(text[max(start, before - 80) : before + 1]):
                    marks += raised[0].split(",")
                    page.changes |= dict.fromkeys(range(*raised.span()), "")
                elif text[before].isdigit() or _WORD.fullmatch(text, before - 3, before + 1):
                    page.changes[place] = f"^{text[place]}"
                break
    return tuple(marks)
