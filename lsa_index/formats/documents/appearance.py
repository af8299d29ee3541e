"""Whether a reader can see text of some colour and size, and how it reads."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from lsa_index.formats.documents.collector import Collector
from lsa_index.formats.documents.symbols import from_symbol_font

Colour = tuple[int, int, int]
Format = dict[str, Any]  # the settings that a style or an element makes
WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)

TINY = 3.5  # points; a higher value finds more hidden text, but also labels of small figures
# Of 255, in the channel that differs most. A higher value finds more near-white text, but also the
# light grey that forms use for hints.
FAINT = 32
SQUEEZED = 20  # per cent of the letters' usual width, below which nobody can read them
STYLE_DEPTH = 30  # styles based on styles; this also ends a loop of them
# How many paragraphs may lie over a picture that is behind the text. A higher value keeps the white
# text of cover pages, but misses more hidden text.
OVER_PICTURE = 12

_POINTS = {
    "pt": 1.0, "px": 0.75, "": 0.75, "in": 72.0, "cm": 28.35, "mm": 2.835, "pc": 12.0,
    "rem": 12.0, "vw": 6.0, "vh": 6.0,
}  # fmt: skip
_RELATIVE = {"%": 0.01, "em": 1.0, "ex": 0.5}
_LENGTH = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*([a-z%]*)")
_POWER = re.compile(r"[-−–\d]")
NOTE_MARK = re.compile(r"[\d*∗†‡,\[(][\d*∗†‡,–\-\[\]() ]*")
_WORD = re.compile(r"[^\W\d]{4}$")
_ENDS_WORD = re.compile(r"(?:[^\W\d]{3}|[^\W\d]{2}[)\]]|\d{4}\)|[.,;:!?\"”’»])$")
# The text ends with a function or a unit, or inside an equation.
_FORMULA = re.compile(r"\b(sin|cos|tan|log|sec|min|mol|rad|met(re|er)s?)$|[=×/][^.,;:!?]*$")


class _Raised(str):
    """A piece of a superscript, which a program may write in several."""


@dataclass(frozen=True, slots=True)
class Appearance:
    colour: Colour | None = None  # None if automatic: the program picks one that can be seen
    ground: Colour | None = WHITE  # None if not known, as over a picture
    size: float = 11.0
    hidden: bool = False
    struck: bool = False
    raised: bool = False
    font: str = ""


def alike(one: Colour | None, other: Colour | None) -> bool:
    if one is None or other is None:
        return False
    return _distance(one, other) < FAINT


@lru_cache(maxsize=256)
def _distance(one: Colour, other: Colour) -> int:
    return max(abs(a - b) for a, b in zip(one, other, strict=True))


def write(parts: list[str], text: str, appearance: Appearance, collector: Collector) -> None:
    """Add to a paragraph's parts what a reader sees of `text`."""
    if not text:
        return
    if appearance.hidden:
        collector.hide(text)
    elif appearance.size < TINY or alike(appearance.colour, appearance.ground):
        collector.hide(text)
        parts.append(" ")  # it still takes up room
    elif appearance.struck:
        parts.append(" " if text[0].isspace() and text[-1].isspace() else "")
    elif appearance.raised:
        parts.append(_Raised(_raised(from_symbol_font(text, appearance.font), parts)))
    else:
        parts.append(from_symbol_font(text, appearance.font))


def _raised(text: str, parts: list[str]) -> str:
    """A note's mark or a citation's number is left out. A power stays."""
    if parts and isinstance(parts[-1], _Raised):
        return "" if not parts[-1] and NOTE_MARK.fullmatch(text) else text
    before = "".join(parts[-8:])
    if NOTE_MARK.fullmatch(text) and takes_a_mark(before):
        return ""
    is_power = _POWER.match(text) and (before[-1:].isdigit() or _WORD.search(before[-4:]))
    return f"^{text}" if is_power else text  # 10^6 is not 106


def takes_a_mark(before: str) -> bool:
    """Whether a raised number after this text refers to a note, and is no power."""
    end = before[-80:]
    return bool(_ENDS_WORD.search(end)) and not _FORMULA.search(end)


def hex_colour(value: str | None) -> Colour | None:
    digits = (value or "").removeprefix("#")
    if not re.fullmatch("[0-9a-fA-F]{6}", digits):
        return None
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue


def points(length: str | None, relative_to: float = 12.0) -> float | None:
    """A length as CSS and OpenDocument write it, such as 2.5cm or 80%."""
    if not (match := _LENGTH.match(length or "")):
        return None
    value, unit = float(match[1]), match[2]
    if unit in _RELATIVE:
        return value * _RELATIVE[unit] * relative_to
    return value * _POINTS[unit] if unit in _POINTS else None


def integer(value: str | None, default: int = 0) -> int:
    match = re.match(r"-?\d{1,12}", value or "")
    return int(match[0]) if match else default


def inherited(style: str, own: Callable[[str], tuple[Format, str]]) -> Format:
    """A style's settings, with those that it inherits.

    `own` gives a style's settings and its parent.
    """
    settings: Format = {}
    for _ in range(STYLE_DEPTH):
        more, style = own(style)
        settings = more | settings
        if not style:
            break
    return settings
