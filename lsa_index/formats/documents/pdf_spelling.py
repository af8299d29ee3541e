"""Joins what a PDF draws as separate characters but a reader sees as one: accents and fractions."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from lsa_index.formats.documents.equations import operand
from lsa_index.formats.documents.lines import Box, around
from lsa_index.formats.documents.pdf_text import PageText
from lsa_index.formats.documents.symbols import PRIVATE, draws_symbols, symbol

REACH = 150  # characters between an accent and its letter; PDFium may put it at the line's end
WIDEST_BAR = 160  # points. Wider finds longer fractions, and tries more of a table's borders.
MOST_BARS = 100  # on a page; more are a chart's or a table's
NEAR = 9  # points from a bar to what is over and under it

_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}]")


def join_accents(page: PageText) -> None:
    """TeX draws an accent and its letter as two characters, one over the other."""
    text, changes = page.text, page.changes
    for accent in _ACCENT.finditer(text):
        place, box = accent.start(), page.ink(accent.start())
        reach = 2 if accent[0].isascii() and accent[0] != "`" else REACH  # ^ and ~ are often signs
        near = (place + side * step for step in range(1, reach) for side in (1, -1))
        for other in near:
            if 0 <= other < len(text) and text[other].isalpha() and not _ACCENT.match(text[other]):
                letter = page.box(other)
                margin = letter.height / 3
                reached = letter._replace(bottom=letter.bottom - margin, top=letter.top + margin)
                if reached.holds_middle_of(box):
                    base = changes.get(other, text[other]).replace("ı", "i")
                    changes[other] = unicodedata.normalize("NFC", base + _ACCENTS[accent[0]])
                    _remove(page, place)
                    break


def _remove(page: PageText, accent: int) -> None:
    """Also removes the spaces that PDFium guessed beside an accent, unless there is a real gap."""
    before, after = accent - 1, accent + 1
    while before >= 0 and page.text[before] == " ":
        before -= 1
    while after < len(page.text) and page.text[after] == " ":
        after += 1
    page.changes |= dict.fromkeys(range(before + 1, after), "")
    if after - before > 2 and page.are_apart(max(before, 0), after):
        page.changes[accent] = " "


def spell_symbols(page: PageText, has_symbols: bool) -> None:
    """The Symbol font may give m for its μ, or a character of its own."""
    letters = re.finditer("[A-Za-z]", page.text) if has_symbols else ()
    for character in (*PRIVATE.finditer(page.text), *letters):
        font = page.font(character.start())
        if draws_symbols(font):
            page.changes[character.start()] = symbol(ord(character[0]), font)


def join_fractions(page: PageText, rules: Sequence[Box], pieces: Sequence[Box]) -> set[int]:
    """Write each as a/b, and give the offsets of their characters."""
    taken: set[int] = set()
    bars = list(_bars(rules, pieces))
    inks = {n: page.ink(n) for n, c in enumerate(page.text) if not c.isspace()} if bars else {}
    for bar, upper, lower in bars:
        above, below = (
            [n for n, ink in inks.items() if part.holds_middle_of(ink) and n not in taken]
            for part in (upper, lower)
        )
        if not (above and below):
            continue
        texts = ["".join(page.changed(part[0], part[-1] + 1).split()) for part in (above, below)]
        underlined = page.foot(above[-1]) - bar.top < 0.25 * page.box(above[-1]).height
        span = range(min(above + below), max(above + below) + 1)
        together = sum(n in inks for n in span) == len(above) + len(below)
        if together and not (underlined and re.search(r"[^\W\d]{4}", texts[0])):
            page.changes |= dict.fromkeys(span, "")
            gap = " " if page.text[span[0] - 1 : span[0]].isalnum() else ""
            page.changes[span[0]] = gap + "/".join(map(operand, texts))
            taken.update(span)
    return taken


def _bars(rules: Sequence[Box], pieces: Sequence[Box]) -> Iterator[tuple[Box, Box, Box]]:
    """A fraction's bar is as wide as the wider of its two parts, and both are centred on it."""
    short = [rule for rule in rules if rule.width < WIDEST_BAR]
    if len(short) > MOST_BARS:
        return
    for bar in short:
        left, right, middle = bar.left - 1, bar.right + 1, (bar.left + bar.right) / 2
        inside = [box for box in pieces if left <= box.left and box.right <= right and box.area]
        above = [box for box in inside if bar.bottom - 1 < box.bottom < bar.top + NEAR]
        below = [box for box in inside if bar.bottom - NEAR < box.top < bar.top + 1]
        if above and below:
            upper, lower = around(above), around(below)
            centred = all(abs((part.left + part.right) / 2 - middle) < 2 for part in (upper, lower))
            if centred and bar.width - max(upper.width, lower.width) < NEAR * 0.7:
                yield bar, upper.widened(0.5), lower.widened(0.5)
