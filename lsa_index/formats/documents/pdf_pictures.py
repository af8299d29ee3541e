"""The parts of a PDF's page that may hold writing but are not text: scans, outlines and ink."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from lsa_index.formats.documents.drawings import INK_STROKES
from lsa_index.formats.documents.lines import Box, Line, around
from lsa_index.formats.documents.pdf_notes import Notes
from lsa_index.formats.documents.pdf_objects import PageObjects, Piece, render, without
from lsa_index.formats.documents.pictures import SIDE, look_at
from lsa_index.formats.documents.unread import (
    CAPTION,
    FEW_WORDS,
    MOSTLY_LETTERS,
    PAGE_SIZED,
    PASSAGE,
    Setting,
    may_hold_work,
    worth_a_look,
)

FULL_PAGE = 0.75  # of a page. A picture inside the margins is smaller; a scan is larger.
OUTLINE_SEGMENTS = 250  # about ten letters; a lower value examines more pages with diagrams
WORDS_A_LINE = 3  # an OCR layer with fewer has skipped most of the writing
MOST_PICTURES = 60  # more on one page are taken as the tiles of one picture
CAPTION_DISTANCE = 60  # points
_CERTAIN = ("ink", "garbled")


@dataclass(frozen=True)
class Region:
    box: Box
    kind: str  # "picture", "outlines", "ink" or "garbled"


def _joined(boxes: list[Box]) -> list[Box]:
    """A scanner may cut a page into strips or layers."""
    if len(boxes) > MOST_PICTURES:
        return [around(boxes)]
    groups: list[Box] = []
    for box in boxes:
        touching = [group for group in groups if group.within(box.widened(1)).area]
        groups = [group for group in groups if group not in touching] + [around([box, *touching])]
    return groups


def regions(contents: PageObjects, notes: Notes) -> list[Region]:
    pictures = [patch.box for patch in contents.pictures if patch.box.area] + notes.stamps
    own = [Region(box, "picture") for box in _joined(pictures)]
    if notes.strokes >= INK_STROKES:
        own.append(Region(around(notes.ink), "ink"))
    if sum(segments for _, segments in contents.curves) >= OUTLINE_SEGMENTS:
        own.append(
            Region(around(box for box, _ in contents.curves).within(contents.frame), "outlines")
        )
    return [region for region in own if region.box.area]


def ocr_layer(page: Any, contents: PageObjects, unseen: list[Piece]) -> list[Piece]:
    """The invisible text that a scanner put over or under its picture."""
    layer: list[Piece] = []
    last = max((picture.order for picture in contents.pictures), default=-1)
    for box in _joined([picture.box for picture in contents.pictures if picture.box.area]):
        own = [p for p in unseen if (p.clear or p.order < last) and box.holds_middle_of(p.box)]
        if own and _lie_on_ink(page, contents, box, own):
            layer += own
    return layer


def _lie_on_ink(page: Any, contents: PageObjects, box: Box, pieces: list[Piece]) -> bool:
    with without(contents.pieces):
        image = render(page, contents.frame, box, SIDE, notes=False)
    if box.area < FULL_PAGE * contents.frame.area:  # it may be a figure that covers text
        look = look_at(image)
        return look.lines > 0 and look.letters > 0.4
    grey, scale = image.convert("L"), image.width / box.width
    inked = 0
    for piece in pieces:
        part = piece.box.widened(3).within(box)
        left, top = (part.left - box.left) * scale, (box.top - part.top) * scale
        crop = grey.crop((left, top, left + part.width * scale + 1, top + part.height * scale + 1))
        if crop.entropy() > 0.5:
            inked += 1
    return inked >= len(pieces) / 2


def setting_of(region: Region, lines: list[Line], document: Setting) -> Setting:
    near = region.box.widened(CAPTION_DISTANCE)
    captions = (line for line in lines if near.bottom < line.y < near.top)
    return replace(document, captioned=any(CAPTION.match(line.text) for line in captions))


def words_over(region: Region, lines: list[Line]) -> int:
    box = region.box
    over = (
        x for x in lines if box.bottom <= x.y <= box.top and box.left - 5 <= x.left <= box.right
    )
    return _words(over)


def _words(lines: Iterable[Line]) -> int:
    return sum(len(line.text.split()) for line in lines)


def is_in_doubt(region: Region, frame: Box, lines: list[Line], document: Setting) -> bool:
    """Whether the region must be drawn and looked at."""
    if region.kind in _CERTAIN:
        return True
    share, setting = region.box.area / frame.area, setting_of(region, lines, document)
    if region.kind == "outlines":
        is_logo = region.box.width < frame.width / 3 and _words(lines) >= FEW_WORDS / 2
        return not is_logo and (not setting.captioned or share >= PAGE_SIZED)
    if words_over(region, lines) >= FEW_WORDS and share >= PAGE_SIZED:
        return False  # a background, or a scan that has its text
    return worth_a_look(share, setting)


def has_writing(
    page: Any, frame: Box, region: Region, lines: list[Line], layer: list[Box], document: Setting
) -> bool:
    """The page's text must be switched off, so that it is not taken for unread writing."""
    if region.kind in _CERTAIN:
        return True
    look = look_at(render(page, frame, region.box, SIDE))
    share, setting = region.box.area / frame.area, setting_of(region, lines, document)
    words = words_over(region, lines)
    if any(map(region.box.holds_middle_of, layer)):
        return words < WORDS_A_LINE * look.lines
    if region.kind == "outlines":
        # Outlines have no margins, so their size says little. One line on a typed page is a logo.
        if look.letters >= MOSTLY_LETTERS and (look.lines > 1 or _words(lines) < FEW_WORDS / 2):
            return True
        return may_hold_work(look, PASSAGE, replace(setting, bare=not setting.words))
    is_scan = share >= FULL_PAGE and not (setting.captioned or look.colourful or look.blank)
    return (is_scan and words < FEW_WORDS / 2) or may_hold_work(look, share, setting)
