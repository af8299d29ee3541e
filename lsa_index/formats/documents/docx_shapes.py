"""How large a picture in a Word file is shown, and what lies behind the text of a shape."""

import re

from lsa_index.core.xml import Element, local_tag
from lsa_index.formats.documents.appearance import (
    WHITE,
    Colour,
    Format,
    hex_colour,
    integer,
    points,
)
from lsa_index.formats.documents.collector import PAGE_AREA, page_share
from lsa_index.formats.documents.drawings import EMU, fill_colour
from lsa_index.formats.documents.package import attribute

OFF_PAGE = 1200  # points to the right or below; no usual page is so large
_SCHEME: dict[str, Colour | None] = {"bg1": WHITE, "lt1": WHITE}
_OLD_SHAPES = ("{*}shape", "{*}rect", "{*}roundrect", "{*}oval")  # VML, before Word 2010


def _old_style(shape: Element) -> dict[str, str]:
    return dict(re.findall(r"([\w-]+):([^;]*)", shape.get("style", "")))


def shown_share(image: Element) -> float | None:
    """Of a page's area."""
    for holder in image.iterancestors("{*}inline", "{*}anchor", *_OLD_SHAPES):
        if (extent := holder.find("{*}extent")) is not None:
            return integer(extent.get("cx")) * integer(extent.get("cy")) / EMU**2 / PAGE_AREA
        style = _old_style(holder)
        if share := page_share(points(style.get("width")), points(style.get("height"))):
            return share
    return None


def behind_text(paragraph: Element) -> bool:
    """Whether a picture or a shape is set behind the text here."""
    return any(
        shape.get("behindDoc") in ("1", "true") or "z-index:-" in shape.get("style", "")
        for shape in paragraph.iter("{*}anchor", *_OLD_SHAPES)
    )


def _off_page(box: Element) -> bool:
    for anchor in box.iterancestors("{*}anchor"):
        for position, side in (("positionH", "cx"), ("positionV", "cy")):
            place = anchor.find(f"{{*}}{position}")
            if place is not None:
                offset = integer(place.findtext("{*}posOffset")) / EMU
                size = integer(attribute(anchor.find("{*}extent"), side)) / EMU
                edge = 0 if place.get("relativeFrom") == "page" else -OFF_PAGE
                if offset > OFF_PAGE or (offset < 0 and offset + size < edge):
                    return True
    return False


def box_ground(box: Element, page: Colour | None) -> Format:
    """The formatting that a text box gives to its text."""
    shape = next(box.iterancestors("{*}wsp", *_OLD_SHAPES), None)
    if _off_page(box):
        return {"hidden": True}
    if shape is None:
        return {}
    paragraph = next(shape.iterancestors("{*}p"), shape)
    modern = local_tag(shape) == "wsp"
    kinds = ("{*}wsp", "{*}pic") if modern else _OLD_SHAPES
    behind = page if len(list(paragraph.iter(*kinds))) == 1 else None
    if not modern:
        if shape.get("filled") in ("f", "false"):
            return {"ground": behind}
        return {"ground": hex_colour(shape.get("fillcolor", "#ffffff")[:7])}
    properties = shape.find("{*}spPr")
    themed = integer(attribute(shape.find("{*}style/{*}fillRef"), "idx")) > 0
    if themed and shape.find("{*}spPr/{*}noFill") is None:
        behind = None
    return {"ground": fill_colour(properties, behind, _SCHEME)}
