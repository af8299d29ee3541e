"""A PowerPoint file: its slides in order, each followed by the speaker's notes."""

from collections.abc import Iterator
from dataclasses import replace

from lsa_index.core.xml import Element, local_tag
from lsa_index.formats.documents import drawings
from lsa_index.formats.documents.appearance import WHITE, Appearance, Colour, hex_colour, integer
from lsa_index.formats.documents.collector import Collector
from lsa_index.formats.documents.numerals import numeral
from lsa_index.formats.documents.package import Package, attribute, link_id

PRESENTATION = "ppt/presentation.xml"
_FURNITURE = {"sldNum", "dt", "ftr", "hdr", "sldImg"}
_NUMERALS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}


def read_pptx(package: Package, collector: Collector) -> None:
    root = package.xml(PRESENTATION)
    size = root.find("{*}sldSz")
    width, height = (integer(attribute(size, side)) or 9_144_000 for side in ("cx", "cy"))
    reader = _Reader(package, collector, width, height)
    for number, entry in enumerate(root.iterfind("{*}sldIdLst/{*}sldId"), 1):
        part = package.target(PRESENTATION, link_id(entry))
        if part not in package.parts:
            collector.report(f"slide {number} is missing from the file; ask for it again")
            continue
        slide = package.xml(part)
        hidden = slide.get("show") in ("0", "false")
        reader.read(part, slide, Appearance(ground=reader.ground(part, slide), hidden=hidden))
        if notes := package.linked(part, "notesSlide"):
            reader.read(notes, package.xml(notes), Appearance(ground=None, hidden=hidden))
    drawings.report_ink(reader.strokes, collector)


def _shapes(holder: Element) -> Iterator[Element]:
    for child in holder:
        if local_tag(child) in ("sp", "pic", "graphicFrame", "contentPart"):
            yield child
        elif local_tag(child) != "Fallback":
            yield from _shapes(child)


def _is_drawn(shape: Element) -> bool:
    """Whether a shape may give a colour to what lies over it."""
    return (
        local_tag(shape) == "pic"
        or shape.find("{*}style") is not None
        or drawings.fill_colour(shape.find("{*}spPr"), WHITE, {}) != WHITE
    )


class _Reader:
    def __init__(self, package: Package, collector: Collector, width: int, height: int) -> None:
        self.strokes = 0
        self._package, self._collector = package, collector
        self._width, self._height = width, height
        self._templates: dict[str, Element] = {}
        self._scheme: dict[str, Colour | None] = {}

    def _template(self, part: str) -> Element:
        if part not in self._templates:
            self._templates[part] = self._package.xml(part)
        return self._templates[part]

    def ground(self, part: str, slide: Element) -> Colour | None:
        """The slide's colour, if it is plain and nothing is drawn on it."""
        layout = self._package.linked(part, "slideLayout")
        master = self._package.linked(layout, "slideMaster")
        theme = self._template(self._package.linked(master, "theme"))
        self._scheme = {
            local_tag(each.getparent()): hex_colour(each.get("lastClr") or each.get("val"))
            for each in theme.iterfind("{*}themeElements/{*}clrScheme/*/*")
        }
        for names in self._template(master).iterfind("{*}clrMap"):
            self._scheme |= {name: self._scheme.get(value) for name, value in names.items()}
        layers = (slide, self._template(layout), self._template(master))
        if any(_is_drawn(shape) for layer in layers for shape in _shapes(layer)):
            return None
        for layer in layers:
            for ground in layer.iterfind("{*}cSld/{*}bg/*"):
                if ground.get("idx") == "1001" and len(ground):  # the theme's plain fill
                    return self._scheme.get(attribute(ground[0]))
                return drawings.fill_colour(ground, None, self._scheme)
        return WHITE

    def read(self, part: str, slide: Element, around: Appearance) -> None:
        def role(shape: Element) -> str:
            return attribute(shape.find("*/{*}nvPr/{*}ph"), "type")

        for shape in sorted(_shapes(slide), key=lambda each: "title" not in role(each).lower()):
            if role(shape) not in _FURNITURE:
                self._shape(part, shape, around, "title" in role(shape).lower())

    def _shape(self, part: str, shape: Element, around: Appearance, heading: bool) -> None:
        package, collector = self._package, self._collector
        left, top = (integer(attribute(shape.find(".//{*}xfrm/{*}off"), each)) for each in "xy")
        extent = shape.find(".//{*}xfrm/{*}ext")
        width, height = (integer(attribute(extent, side)) for side in ("cx", "cy"))
        outside = left > self._width or top > self._height or min(left + width, top + height) < 0
        grouped = local_tag(shape.getparent()) == "grpSp"  # with coordinates of its own
        if (outside and not grouped) or attribute(shape.find("*/{*}cNvPr"), "hidden") == "1":
            around = replace(around, hidden=True)
        if local_tag(shape) == "graphicFrame":
            around = replace(around, ground=None)
        counts: dict[str, int] = {}
        for paragraph in shape.iter("{*}p"):
            if text := drawings.shape_paragraph(paragraph, collector, around, self._scheme):
                collector.add(text, _next_label(paragraph, counts), heading)
        if around.hidden:
            return
        if local_tag(shape) == "contentPart":
            self.strokes += drawings.count_strokes(package, part, shape)
        elif (image := shape.find("{*}blipFill/{*}blip")) is not None:
            share = width * height / (self._width * self._height) or None
            drawings.add_picture(package, part, image, share, collector)
        elif (links := shape.find(".//{*}relIds")) is not None:
            drawings.read_smart_art(package, part, links, collector)
        elif (embedded := shape.find(".//{*}oleObj")) is not None:
            program = embedded.get("progId", "")
            drawings.read_linked_object(package, part, embedded, program, collector)


def _next_label(paragraph: Element, counts: dict[str, int]) -> str:
    level = attribute(paragraph.find("{*}pPr"), "lvl") or "0"
    automatic = paragraph.find("{*}pPr/{*}buAutoNum")
    for other in [each for each in counts if each > level or (each == level and automatic is None)]:
        del counts[other]
    if automatic is None:
        return ""
    kind = automatic.get("type", "")
    counts[level] = counts.get(level, integer(automatic.get("startAt"), 1) - 1) + 1
    number = numeral(counts[level], _NUMERALS.get(kind[:7], "1"))
    if "Both" in kind:
        return f"({number})"
    return f"{number})" if "Paren" in kind else f"{number}."
