"""Word's formatting, from the document's defaults through styles to a run's own."""

import re
from dataclasses import fields
from functools import lru_cache

from lsa_index.core.xml import Element, local_tag, parse_xml
from lsa_index.formats.documents.appearance import (
    BLACK,
    SQUEEZED,
    WHITE,
    Appearance,
    Colour,
    Format,
    hex_colour,
    inherited,
    integer,
)
from lsa_index.formats.documents.package import attribute

_APPEARANCE = {each.name for each in fields(Appearance)}
_HIGHLIGHTS = {"white": WHITE, "black": BLACK, "yellow": (255, 255, 0)}
_BODY_TEXT = 9  # the outline level of a paragraph that is not a heading


def is_on(element: Element) -> bool:
    return attribute(element) not in ("0", "false", "off")


def shading(element: Element | None) -> Format:
    pattern = attribute(element)
    if pattern not in ("", "clear", "nil", "solid"):
        return {"ground": None}
    if pattern == "solid":
        return {"ground": hex_colour(attribute(element, "color")) or BLACK}
    fill = hex_colour(attribute(element, "fill"))
    return {"ground": fill} if fill else {}


def run_format(properties: Element | None) -> Format:
    if properties is None:
        return {}
    own: Format = {}
    for child in properties:
        match local_tag(child):
            case "rFonts" if font := attribute(child, "ascii"):
                own["font"] = font
            case "sz" if attribute(child).isdigit():
                own["size"] = integer(attribute(child)) / 2
            case "color":
                own["colour"] = hex_colour(attribute(child))
            case "rStyle":
                own["style"] = attribute(child)
            case "vanish":
                own["hidden"] = is_on(child)
            case "strike" | "dstrike" as kind:
                own[kind] = is_on(child)
            case "vertAlign":
                own["raised"] = attribute(child) == "superscript"
            case "shd":
                own = shading(child) | own  # a highlight lies over it
            case "highlight" if attribute(child) != "none":
                own["ground"] = _HIGHLIGHTS.get(attribute(child))
            case "w" if 0 < integer(attribute(child)) < SQUEEZED:
                own["size"] = 0
            case "textFill" if _is_clear(child) and child.find("../{*}textOutline/*/*") is None:
                own["size"] = 0
    return own


def _is_clear(fill: Element) -> bool:
    transparency = integer(attribute(fill.find("{*}solidFill/*/{*}alpha")))  # of 100,000
    return fill.find("{*}noFill") is not None or transparency > 90_000


def paragraph_format(properties: Element | None) -> Format:
    if properties is None:
        return {}
    own: Format = {}
    for child in properties:
        match local_tag(child):
            case "pStyle":
                own["style"] = attribute(child)
            case "shd":
                own |= shading(child)
            case "outlineLvl":
                own["heading"] = integer(attribute(child)) < _BODY_TEXT
            case "numPr":
                own |= {local_tag(each): attribute(each) for each in child}
            case "framePr" if attribute(child, "dropCap") in ("drop", "margin"):
                own["runs_on"] = True
            case "rPr":  # of the mark that ends the paragraph
                marks = child.iterchildren("{*}del", "{*}moveFrom", "{*}vanish")
                if any(map(is_on, marks)):
                    own["runs_on"] = True
    return own


def appearance(formatting: Format) -> Appearance:
    struck = bool(formatting.get("strike") or formatting.get("dstrike"))
    return Appearance(struck=struck, **{k: v for k, v in formatting.items() if k in _APPEARANCE})


class Styles:
    """A style is worked out when it is first used, as a file uses few of those that it has."""

    def __init__(self, root: Element) -> None:
        self.defaults = run_format(root.find("{*}docDefaults/{*}rPrDefault/{*}rPr"))
        self.default_paragraph = ""
        self._elements: dict[str, Element] = {}
        self._formats: dict[str, Format] = {"": {}}
        space = root.tag.removesuffix(local_tag(root))
        for style in root.iterchildren("{*}style"):
            key = style.get(f"{space}styleId", "")
            self._elements[key] = style
            is_default = style.get(f"{space}default") in ("1", "true")
            if is_default and attribute(style, "type") == "paragraph":
                self.default_paragraph = key

    def format(self, key: str) -> Format:
        """With what it inherits."""
        if key not in self._formats:
            self._formats[key] = inherited(key, self._own)
        return self._formats[key]

    def _own(self, key: str) -> tuple[Format, str]:
        if (style := self._elements.get(key)) is None:
            return {}, ""
        own: Format = {}
        if re.fullmatch(r"heading \d|title", attribute(style.find("{*}name")), re.IGNORECASE):
            own["heading"] = True
        if attribute(style, "type") == "table" and style.find(".//{*}shd") is not None:
            own["shaded"] = True
        own |= paragraph_format(style.find("{*}pPr")) | run_format(style.find("{*}rPr"))
        return own, attribute(style.find("{*}basedOn"))

    def table(self, style: str, ground: Colour | None) -> Format:
        """We do not compute which rows a table's style shades, so their background is unknown."""
        own = self.format(style)
        if own.get("shaded"):
            return {"ground": None}
        return {key: own[key] for key in ("colour", "hidden") if key in own} | {"ground": ground}


@lru_cache(maxsize=2)  # a class often shares one template, which is larger than the essay
def read_styles(data: bytes) -> Styles:
    return Styles(parse_xml(data or b"<missing/>", "its styles"))
