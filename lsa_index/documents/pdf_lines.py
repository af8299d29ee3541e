"""The lines of a PDF's page, with their places, as a reader would spell them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from lsa_index.documents.lines import Box, Line
from lsa_index.documents.pdf_text import PageText
from lsa_index.documents.symbols import PRIVATE, symbol

RAISED = 0.2  # of a line's height above the letter before it, for a power or a footnote mark
# Where a line crosses letters to strike them out, in heights of the line above their foot. An
# underline lies lower, and a fraction's bar lies higher.
STRIKE_BAND = (0.1, 0.48)

_LINE = re.compile(r"[^\r\n\x02\ufffe]+[\x02\ufffe]?")  # PDFium marks a line-end hyphen so
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_TEX_LIGATURES = {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl"}
_TEX_LIGATURE = re.compile("[\x1b-\x1f](?:(?=[a-z])|(?<=[a-z].))")
_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}]")
_NUMBER = re.compile(r"[-−\d*∗†‡][\d,–]*")
_MAYBE_RAISED = re.compile(r"(?:[-−]?\d{1,3}(?:[,–]\d{1,3})*|[*∗†‡])(?![\w])")
_ENDS_WORD = re.compile(r"(?:[^\W\d]{4}|[^\W\d]{2}[)\]]|\d{4}\)|[.,;:!?\"”’»])$")


def page_lines(text_page: Any, rules: Sequence[Box], struck: Sequence[Box]) -> list[Line]:
    """`rules` are thin lines drawn on the page, and `struck` are areas marked as struck out."""
    page = PageText(text_page)
    lines = []
    for start, end in _spans(page):
        first, last = page.box(start), page.box(end - 1)
        main = first
        if page.text[start].isdigit() and end - start > 3:  # perhaps a footnote's small number
            main = max(first, page.box((start + end) // 2), key=lambda box: box.height)
        changes = dict.fromkeys(_struck(page, start, end, main, rules, struck), "")
        marks = _take_marks(page, start, end, changes)
        _join_accents(page, start, end, changes)
        for private in PRIVATE.finditer(page.text, start, end):
            font = page.font(private.start())
            if re.search("symbol|dings", font, re.IGNORECASE):
                changes.setdefault(private.start(), symbol(ord(private[0]), font))
        text = page.text[start:end]
        if changes:
            text = "".join(changes.get(n, each) for n, each in enumerate(text, start))
        if text := _spelt_out(text):
            lines.append(Line(text, first.left, last.right, main.bottom, main.height, marks=marks))
    return lines


def _spelt_out(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
        text = _TEX_LIGATURE.sub(lambda ligature: _TEX_LIGATURES[ligature[0]], text)
        text = re.sub("[\x02\ufffe\u00ad]$", "-", text).replace("\0", "")
        text = re.sub("[\r\n]", "", text)
    return text.strip()


def _spans(page: PageText) -> Iterator[tuple[int, int]]:
    """PDFium may end a line at a raised or lowered character, though the line goes on."""
    pending: tuple[int, int] | None = None
    for line in _LINE.finditer(page.text):
        if not (text := line[0].strip(" \t\u00a0\u3000")):
            continue
        start = line.start() + line[0].index(text)
        if pending and _goes_on(page.box(pending[1] - 1), page.box(start)):
            start = pending[0]
        elif pending:
            yield pending
        pending = start, line.start() + line[0].index(text) + len(text)
    if pending:
        yield pending


def _goes_on(before: Box, after: Box) -> bool:
    height = max(before.height, after.height)
    overlap = min(before.top, after.top) - max(before.bottom, after.bottom)
    return -0.6 * height < after.left - before.right < 0.6 * height and overlap > 0.25 * height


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
        # The ruling of a worksheet or a chart runs on past the words that happen to lie on it.
        width = boxes[under[-1]].right - boxes[under[0]].left if under else 0
        if under and (area in areas or area.width - width < line.height):
            yield from range(under[0], under[-1] + 1)


def _take_marks(page: PageText, start: int, end: int, changes: dict[int, str]) -> tuple[str, ...]:
    """A raised number after a word is a footnote's mark. After a number, it is a power."""
    marks = []
    for digits in _NUMBER.finditer(page.text, start + 1, end):
        for place in range(digits.start(), min(digits.end(), digits.start() + 6)):
            before = place - 1 - 2 * (page.text[place - 1] == "\n")
            if page.text[before] == " " and page.text[before - 1] in ".,;:”":
                before -= 1
            if page.text[before] == " " or not (raised := _MAYBE_RAISED.match(page.text, place)):
                continue
            rise = page.foot(place) - page.foot(before)
            if rise > 1 and rise > RAISED * page.box(before).height:
                if _ENDS_WORD.search(page.text[max(start, before - 5) : before + 1]):
                    marks += raised[0].split(",")
                    changes |= dict.fromkeys(range(*raised.span()), "")
                elif page.text[before].isdigit():
                    changes.setdefault(place, f"^{page.text[place]}")
                break
    return tuple(marks)


def _join_accents(page: PageText, start: int, end: int, changes: dict[int, str]) -> None:
    """TeX draws an accent and its letter as two characters, one over the other."""
    for accent in _ACCENT.finditer(page.text, start, end):
        place, box = accent.start(), page.ink(accent.start())
        middle = (box.left + box.right) / 2
        near = (place + step for step in (1, -1, 2, -2, 3, -3, 4, -4))
        for other in (n for n in near if start <= n < end and page.text[n].isalpha()):
            letter = page.box(other)
            if letter.left < middle < letter.right and not _ACCENT.match(page.text[other]):
                base = changes.get(other, page.text[other]).replace("ı", "i")
                changes[other] = base and unicodedata.normalize("NFC", base + _ACCENTS[accent[0]])
                changes[place] = ""
                _close_up(page, place, changes)
                break


def _close_up(page: PageText, accent: int, changes: dict[int, str]) -> None:
    """Drop the spaces that PDFium guessed beside an accent, unless the letters stand apart."""
    before, after = accent - 1, accent + 1
    while before > 0 and page.text[before].isspace():
        before -= 1
    while after < len(page.text) - 1 and page.text[after].isspace():
        after += 1
    left, right = page.box(max(before, 0)), page.box(after)
    gap = range(before + 1, after)
    changes |= dict.fromkeys(gap, "")
    if len(gap) > 1 and right.left - left.right > 0.15 * left.height:
        changes[accent] = " "
