"""Word's formatting, from the document's defaults through styles to a run's own."""

import re
from dataclasses import dataclass, fields
from functools import lru_cache

from lsa_index.base.xml import Element, local_tag, parse_xml
from lsa_index.documents.appearance import (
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
from lsa_index.documents.package import attribute

_APPEARANCE = {each.name for each in fields(Appearance)}
_HIGHLIGHTS = {"white": WHITE, "black": BLACK, "yellow": (255, 255, 0)}
_BODY_TEXT = 9  # the outline level of a paragraph that is no heading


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
    own: Format = {}
    for child in () if properties is None else properties:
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
    own: Format = {}
    for child in () if properties is None else properties:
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


@dataclass(frozen=True)
class Styles:
    defaults: Format
    default_paragraph: str
    by_id: dict[str, Format]  # each with what it inherits

    def table(self, style: str, ground: Colour | None) -> Format:
        """Which rows a table's style shades is not worked out, so their ground is not known."""
        own = self.by_id.get(style, {})
        if own.get("shaded"):
            return {"ground": None}
        return {key: own[key] for key in ("colour", "hidden") if key in own} | {"ground": ground}


@lru_cache(maxsize=2)  # a class often shares one template, whose styles outweigh the essay
def read_styles(data: bytes) -> Styles:
    root = parse_xml(data or b"<missing/>", "its styles")
    own: dict[str, Format] = {}
    parents: dict[str, str] = {}
    default = ""
    for style in root.iterchildren("{*}style"):
        key, kind = attribute(style, "styleId"), attribute(style, "type")
        own[key] = formatting = {}
        for child in style.iterchildren("{*}name", "{*}basedOn", "{*}pPr", "{*}rPr"):
            match local_tag(child):
                case "name" if re.fullmatch(r"heading \d|title", attribute(child), re.I):
                    formatting["heading"] = True
                case "basedOn":
                    parents[key] = attribute(child)
                case "pPr":
                    formatting |= paragraph_format(child)
                case "rPr":
                    formatting |= run_format(child)
        if kind == "table" and next(style.iter("{*}shd"), None) is not None:
            formatting["shaded"] = True
        if kind == "paragraph" and attribute(style, "default") in ("1", "true"):
            default = key
    defaults = run_format(root.find("{*}docDefaults/{*}rPrDefault/{*}rPr"))
    return Styles(defaults, default, {key: inherited(key, own, parents) for key in own})
