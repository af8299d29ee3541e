"""What Word and PowerPoint share: shapes' text, SmartArt, pictures and embedded objects."""

import posixpath
import re
from functools import partial

from lsa_index.core.xml import Element, local_tag
from lsa_index.formats.documents.appearance import Appearance, Colour, hex_colour, integer, write
from lsa_index.formats.documents.collector import TYPE_IT_IN, Collector, Picture
from lsa_index.formats.documents.equations import omml_text
from lsa_index.formats.documents.package import Package, attribute, flat, link_id

EMU = 12_700  # in a point
INK_STROKES = 10  # fewer are ticks, circles and underlines; more may be handwriting
_FIGURE = re.compile(r"chart|graph|visio|chem|isis|paint|pbrush|photo|draw|image|picture", re.I)
_FILLS = ("solidFill", "gradFill", "blipFill", "pattFill", "grpFill")


def fill_colour(
    properties: Element | None, unfilled: Colour | None, scheme: dict[str, Colour | None]
) -> Colour | None:
    """None if it is not one plain colour."""
    if properties is None:
        return unfilled
    for fill in properties:
        if local_tag(fill) in _FILLS:
            if local_tag(fill) != "solidFill" or len(fill) != 1 or len(fill[0]):
                return None
            return scheme.get(attribute(fill[0])) or hex_colour(attribute(fill[0]))
    return unfilled


def shape_paragraph(
    paragraph: Element, collector: Collector, around: Appearance, scheme: dict[str, Colour | None]
) -> str:
    parts: list[str] = []
    for child in paragraph:
        tag = local_tag(child)
        if tag in ("r", "fld"):
            own = child.find("{*}rPr")
            size = integer(attribute(own, "sz"), 1800) / 100
            clear = own is not None and own.find("{*}noFill") is not None
            highlighted = own is not None and own.find("{*}highlight") is not None
            appearance = Appearance(
                colour=fill_colour(own, None, scheme),
                ground=None if highlighted else around.ground,
                size=0 if clear and own.find("{*}ln") is None else size,
                hidden=around.hidden,
                struck=attribute(own, "strike") in ("sngStrike", "dblStrike"),
                raised=integer(attribute(own, "baseline")) > 0,
                font=attribute(child.find("{*}rPr/{*}latin"), "typeface"),
            )
            write(parts, flat(child.findtext("{*}t")), appearance, collector)
        elif tag == "br":
            parts.append("\n")
        else:
            for equation in child.iter("{*}oMath"):
                write(parts, omml_text(equation), around, collector)
    return "".join(parts)


def read_smart_art(package: Package, part: str, links: Element, collector: Collector) -> None:
    for paragraph in package.xml(package.target(part, attribute(links, "dm"))).iter("{*}p"):
        collector.add(shape_paragraph(paragraph, collector, Appearance(ground=None), {}))


def add_picture(
    package: Package, part: str, image: Element, share: float | None, collector: Collector
) -> None:
    target = package.target(part, link_id(image))
    collector.items.append(Picture(partial(package.picture, target), share))


def count_strokes(package: Package, part: str, ink: Element) -> int:
    return sum(1 for _ in package.xml(package.target(part, link_id(ink))).iter("{*}trace"))


def report_ink(strokes: int, collector: Collector) -> None:
    if strokes >= INK_STROKES:
        collector.report("it has writing made with a pen, which is not read; mark it by hand")


def read_linked_object(
    package: Package, part: str, embedded: Element, program: str, collector: Collector
) -> None:
    target = package.target(part, link_id(embedded))
    read_object(program, package.file(target), target, collector)


def read_object(program: str, data: bytes, name: str, collector: Collector) -> None:
    """An object that another program made. A chart or a drawing is only a figure."""
    if program.lower().startswith(("equation", "mathtype")):
        collector.report(
            "it has an equation from MathType or the old Equation Editor, which is not read; "
            "convert it in Word, save the file as .pdf, or mark by hand"
        )
    elif _FIGURE.search(program):
        return
    elif name:
        collector.embed(data, posixpath.basename(name))
    else:
        collector.report(f"an object from another program could not be read; {TYPE_IT_IN}")
