"""The part of CSS that decides whether text can be seen."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from lsa_index.formats.documents.appearance import Appearance, Colour, points

OFF_SCREEN = 700  # points to the left or above; a page's own layout moves text by less
FAR_AWAY = 3500  # points to the right or below
CLEAR = 0.1  # an opacity below which text cannot be read
MOST_RULES = 200  # tried on one element; more only makes a huge style sheet slow

Node = tuple[str, Mapping[str, str]]  # a tag and its attributes
_SIMPLE = re.compile(
    r"""([.#]?)([\w-]+|\*)|\[([\w-]+)(?:([~*^$]?)=["']?([^\]"']*)["']?)?\]|(:root)"""
)
_SIDES = ("left", "top", "right", "bottom")


@dataclass(frozen=True)
class _Rule:
    selector: tuple[str, ...]  # its compounds, with ">" between a parent and its child
    rank: tuple[int, ...]
    declarations: dict[str, str]


def _declarations(text: str) -> dict[str, str]:
    pairs = (each.partition(":") for each in text.lower().split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs if value}


def _blocks(sheet: str) -> Iterator[tuple[str, str]]:
    """Rules for print, or for screens of some size, are left out."""
    open_blocks: list[str] = []
    pieces = re.split(r"([{}])", re.sub(r"/\*.*?(?:\*/|\Z)|<!--|-->", "", sheet, flags=re.DOTALL))
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            head = text.rpartition(";")[2].strip()
            always = re.fullmatch(r"@media\s+(only )?(screen|all)|@(layer|supports).*", head)
            open_blocks.append("" if always and not any(open_blocks[-1:]) else head or "@")
        elif open_blocks:
            head = open_blocks.pop()
            if head and not any(open_blocks[-1:]):
                yield head, text


def _fits(compound: str, node: Node) -> bool:
    tag, attributes = node
    for sign, name, key, operator, wanted, root in _SIMPLE.findall(compound):
        value = attributes.get(key)
        if key:
            fits = value is not None and (wanted in value if operator else wanted in ("", value))
        elif sign:
            fits = name in attributes.get("class" if sign == "." else "id", "").split()
        else:
            fits = tag == "html" if root else name.lower() in ("*", tag)
        if not fits:
            return False
    return True


def _matches(selector: Sequence[str], path: Sequence[Node]) -> bool:
    place, adjacent = len(path) - 1, True
    for compound in reversed(selector):
        if compound == ">":
            adjacent = True
            continue
        while place >= 0 and not _fits(compound, path[place]):
            place = -1 if adjacent else place - 1
        if place < 0:
            return False
        place, adjacent = place - 1, False
    return True


class StyleSheet:
    def __init__(self, text: str) -> None:
        self._rules: dict[str, list[_Rule]] = defaultdict(list)
        for order, (selectors, body) in enumerate(_blocks(text)):
            declarations = _declarations(body)
            for selector in selectors.split(","):
                steps = tuple(selector.replace(">", " > ").split())
                if steps and not _SIMPLE.sub("", selector).replace(">", "").strip():
                    classes = len(re.findall(r"[.\[:]", selector))
                    tags = sum(step[0].isalpha() for step in steps)
                    rule = _Rule(steps, (selector.count("#"), classes, tags, order), declarations)
                    key = re.search(r"[.#][\w-]+|^\w+|$", steps[-1].partition("[")[0].lower())
                    self._rules[key[0] if key else ""].append(rule)

    def declarations(self, path: Sequence[Node]) -> dict[str, str]:
        """What the sheet and its own `style` set for the last element of a path."""
        tag, attributes = path[-1]
        if not self._rules and "style" not in attributes:
            return {}
        keys = ["", tag, f"#{attributes.get('id')}"]
        keys += [f".{name}" for name in attributes.get("class", "").split()]
        tried = [rule for key in keys for rule in self._rules.get(key.lower(), [])[-MOST_RULES:]]
        rules = sorted((r for r in tried if _matches(r.selector, path)), key=lambda r: r.rank)
        layers = [*(r.declarations for r in rules), _declarations(attributes.get("style", ""))]
        pairs = [pair for layer in layers for pair in layer.items()]
        pairs.sort(key=lambda pair: "!" in pair[1])  # "!important" outranks the rest
        return {name: value.partition("!")[0].strip() for name, value in pairs}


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
    return (red, green, blue), alpha[0] / 255 if alpha else opacity


def _fraction(value: str) -> float:
    match = re.fullmatch(r"(\d*\.?\d+)(%?)", value)
    return float(match[1]) / (100 if match[2] else 1) if match else 1.0


def _is_out_of_sight(style: dict[str, str]) -> bool:
    def length(name: str) -> float:
        return points(style.get(name), 12 if "%" not in style.get(name, "") else FAR_AWAY / 4) or 0

    def is_nothing(name: str) -> bool:
        return points(style.get(name)) is not None and length(name) <= 1

    placed = style.get("position", "static") != "static"
    offsets = [length(side) for side in _SIDES if placed]
    offsets += [length(name) for name in ("text-indent", "margin-left", "margin-top")]
    transform = style.get("transform", "")
    offsets += [points(each) or 0 for each in re.findall(r"translate[xy]?\(([^)]*)", transform)]
    cut = any(style.get(f"overflow{axis}") in ("hidden", "clip") for axis in ("", "-x", "-y"))
    return (
        style.get("display") == "none"
        or _fraction(style.get("opacity", "")) < CLEAR
        or any(not -OFF_SCREEN < offset < FAR_AWAY for offset in offsets)
        or (cut and any(map(is_nothing, ("width", "height", "max-width", "max-height"))))
        or bool(re.fullmatch(r"rect\(([01](px)?[ ,]*){4}\)", style.get("clip", "")))
        or style.get("clip-path") in ("inset(50%)", "inset(100%)", "circle(0)")
        or bool(re.search(r"scale[xy]?\(0(\.0\d*)?[,)]", transform))
    )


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
            given = re.search(r"(?<![\w./])(\d*\.?\d+[a-z%]+|0(?![\d.]))", value)
            length = points(given[0], around.size) if given else None
            keyword = re.search(r"medium|small\b|large\b", value)
            size = length if length is not None else 12.0 if keyword else size
    decoration = style.get("text-decoration", "") + style.get("text-decoration-line", "")
    invisible = style.get("visibility") in ("hidden", "collapse")
    return replace(
        around,
        colour=colour,
        ground=ground,
        size=size,
        hidden=around.hidden or clear or invisible or _is_out_of_sight(style),
        struck=around.struck or "line-through" in decoration,
        raised=around.raised or style.get("vertical-align") == "super",
        font=style.get("font-family", around.font).strip("'\""),
    )
