"""The part of CSS that decides whether text can be seen."""

import re
from dataclasses import replace
from functools import lru_cache

from lsa_index.formats.documents.appearance import Appearance, Colour, points

OFF_SCREEN = 700  # points to the left or above; a page's own layout moves text by less
FAR_AWAY = 3500  # points to the right or below
CLEAR = 0.1  # an opacity below which text cannot be read

_SIDES = ("left", "top", "right", "bottom")


@lru_cache(maxsize=256)
def _colour(value: str) -> tuple[Colour | None, float]:
    """A colour, if it is understood, and its opacity."""
    from PIL import ImageColor

    if value in ("transparent", "none"):
        return None, 0.0
    opacity = 1.0
    if call := re.fullmatch(r"(rgb|hsl)a?\((.*)\)", value):
        numbers = re.findall(r"\d*\.?\d+%?", call[2])
        if len(numbers) == 4:
            opacity = _fraction(numbers.pop())
        value = f"{call[1]}({','.join(numbers)})"
    try:
        red, green, blue, *alpha = ImageColor.getrgb(value)
    except ValueError:
        return None, 1.0
    if alpha:
        opacity = alpha[0] / 255
    return (red, green, blue), opacity


def _fraction(value: str) -> float:
    match = re.fullmatch(r"(\d*\.?\d+)(%?)", value)
    if not match:
        return 1.0
    return float(match[1]) / 100 if match[2] else float(match[1])


def _length(value: str) -> float | None:
    """A percentage is taken of a screen's width, and a unit such as em of the usual font."""
    return points(value, FAR_AWAY / 4 if "%" in value else 12)


def _is_moved_away(style: dict[str, str]) -> bool:
    names = ["text-indent", "margin-left", "margin-top"]
    if style.get("position", "static") != "static":
        names += _SIDES
    offsets = [_length(style.get(name, "")) for name in names]
    offsets += map(points, re.findall(r"translate[xy]?\(([^)]*)", style.get("transform", "")))
    return any(offset <= -OFF_SCREEN or offset >= FAR_AWAY for offset in offsets if offset)


def _is_cut_away(style: dict[str, str]) -> bool:
    if any(style.get(f"overflow{axis}") in ("hidden", "clip") for axis in ("", "-x", "-y")):
        for name in ("width", "height", "max-width", "max-height"):
            size = _length(style.get(name, ""))
            if size is not None and size <= 1:
                return True
    return bool(
        re.fullmatch(r"rect\(([01](px)?[ ,]*){4}\)", style.get("clip", ""))
        or style.get("clip-path") in ("inset(50%)", "inset(100%)", "circle(0)")
        or re.search(r"scale[xy]?\(0(\.0\d*)?[,)]", style.get("transform", ""))
    )


def _is_out_of_sight(style: dict[str, str]) -> bool:
    return (
        style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or _fraction(style.get("opacity", "")) < CLEAR
        or _is_moved_away(style)
        or _is_cut_away(style)
    )


def _font_size(value: str, around: float, default: float) -> float:
    given = re.search(r"(?<![\w./])(\d*\.?\d+[a-z%]+|0(?![\d.]))", value)
    if given and (size := points(given[0], around)) is not None:
        return size
    return 12.0 if re.search(r"medium|small\b|large\b", value) else default


def styled(around: Appearance, style: dict[str, str]) -> Appearance:
    if not style:
        return around
    colour, ground, size = around.colour, around.ground, around.size
    clear = False
    for name, value in style.items():
        if name in ("color", "-webkit-text-fill-color") and value not in ("inherit", "unset"):
            colour, opacity = _colour(value)
            clear = opacity < CLEAR and "text" not in style.values()  # or a gradient fills it
        elif name in ("background", "background-color", "background-image"):
            own, opacity = _colour(value)
            if opacity >= CLEAR and value not in ("inherit", "initial", "unset"):
                ground = own if opacity == 1 else None
        elif name in ("font-size", "font"):
            size = _font_size(value, around.size, default=size)
    decoration = style.get("text-decoration", "") + style.get("text-decoration-line", "")
    return replace(
        around,
        colour=colour,
        ground=ground,
        size=size,
        hidden=around.hidden or clear or _is_out_of_sight(style),
        struck=around.struck or "line-through" in decoration,
        raised=around.raised or style.get("vertical-align") == "super",
        font=style.get("font-family", around.font).strip("'\""),
    )
