"""What was added on top of a PDF's page: form fields, typed-on boxes, ink and attached files."""

import re
from dataclasses import dataclass, field
from typing import Any

from lsa_index.formats.documents.appearance import FAINT, TINY
from lsa_index.formats.documents.collector import Collector
from lsa_index.formats.documents.html import html_paragraphs
from lsa_index.formats.documents.lines import Box, Line
from lsa_index.formats.documents.pdf_objects import render, string_from
from lsa_index.language.segments import split_paragraphs

_LINE_HEIGHT = 10.0  # points; only the order of such lines matters
_FONT_SIZE = re.compile(r"(\d*\.?\d+)\s+Tf")
_COLOUR = re.compile(r"((?:\d*\.?\d+\s+){3})rg|(\d*\.?\d+)\s+g\b")


@dataclass
class Notes:
    lines: list[Line] = field(default_factory=list)
    struck: list[Box] = field(default_factory=list)
    stamps: list[Box] = field(default_factory=list)  # pictures, or the ink of some tablets
    ink: list[Box] = field(default_factory=list)
    strokes: int = 0


def page_notes(page: Any, form: Any, frame: Box, collector: Collector) -> Notes:
    """Comments in the margin are left out, as they are in Word."""
    from pypdfium2 import PdfAttachment, raw

    notes = Notes()
    for index in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        note = raw.FPDFPage_GetAnnot(page.raw, index)
        try:
            kind, place = raw.FPDFAnnot_GetSubtype(note), raw.FS_RECTF()
            raw.FPDFAnnot_GetRect(note, place)
            left, right = sorted((place.left, place.right))
            bottom, top = sorted((place.bottom, place.top))
            box = Box(left, bottom, right, top).within(frame)
            hiding = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
            shown = box.area > TINY**2 and not raw.FPDFAnnot_GetFlags(note) & hiding
            if text := _typed(note, kind, form):
                if shown and _is_legible(page, frame, box, note):
                    notes.lines += whole_lines(split_paragraphs(text), box)
                else:
                    collector.hide(text)
            elif kind == raw.FPDF_ANNOT_STRIKEOUT and shown:
                notes.struck += _marked_areas(note) or [box]
            elif kind == raw.FPDF_ANNOT_INK and shown:
                notes.ink.append(box)
                notes.strokes += raw.FPDFAnnot_GetInkListCount(note)
            elif kind in (raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_FREETEXT) and shown:
                notes.stamps.append(box)
            elif kind == raw.FPDF_ANNOT_FILEATTACHMENT and (
                file := raw.FPDFAnnot_GetFileAttachment(note)
            ):
                read_attachment(PdfAttachment(file, page.pdf), collector)
        finally:
            raw.FPDFPage_CloseAnnot(note)
    return notes


def whole_lines(paragraphs: list[str], box: Box) -> list[Line]:
    y = box.top - _LINE_HEIGHT
    return [Line(text, box.left, box.right, y, _LINE_HEIGHT, whole=True) for text in paragraphs]


def _typed(note: Any, kind: int, form: Any) -> str:
    from pypdfium2 import raw

    if kind == raw.FPDF_ANNOT_FREETEXT:
        plain, rich = (
            string_from(raw.FPDFAnnot_GetStringValue, note, k) for k in (b"Contents", b"RC")
        )
        return plain or "\n\n".join(html_paragraphs(rich))
    if kind != raw.FPDF_ANNOT_WIDGET:
        return ""
    field_type = raw.FPDFAnnot_GetFormFieldType(form.raw, note) if form else -1
    if field_type < 0:  # a program that merges PDFs may keep the fields but lose the form
        is_text = string_from(raw.FPDFAnnot_GetStringValue, note, b"FT") in ("Tx", "Ch")
        return string_from(raw.FPDFAnnot_GetStringValue, note, b"V") if is_text else ""
    typed = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
    return (
        string_from(raw.FPDFAnnot_GetFormFieldValue, form.raw, note) if field_type in typed else ""
    )


def _is_legible(page: Any, frame: Box, box: Box, note: Any) -> bool:
    from pypdfium2 import raw

    style = string_from(raw.FPDFAnnot_GetStringValue, note, b"DA")
    size, colours = _FONT_SIZE.search(style), _COLOUR.findall(style)
    if size and 0 < float(size[1]) < TINY:  # 0 fits the text to its box
        return False
    darkest = min(map(float, "".join(colours[-1]).split())) if colours else 0
    if 255 * (1 - darkest) >= FAINT:
        return True
    inside = box.widened(-min(box.width, box.height) / 4)  # clear of its border
    return min(render(page, frame, inside, 200).tobytes()) <= 255 - FAINT


def _marked_areas(note: Any) -> list[Box]:
    from pypdfium2 import raw

    areas, quad = [], raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
        raw.FPDFAnnot_GetAttachmentPoints(note, index, quad)
        across, up = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        areas.append(Box(min(across), min(up), max(across), max(up)))
    return areas


def read_attachment(attachment: Any, collector: Collector) -> None:
    from pypdfium2 import PdfiumError

    name = attachment.get_name()
    # Programs attach the PDF's own source, their settings, and its formulas for screen readers.
    if re.search(r"^Original\.o|\.(joboptions|tex|bib|xml|css|c2pa)$|mathml|^Content Cred", name):
        return
    try:
        data = bytes(attachment.get_data())
    except PdfiumError:
        data = b""
    collector.count_unpacked(size=len(data))
    collector.embed(data, name)


def with_inserted(lines: list[Line], added: list[Line]) -> list[Line]:
    """Each added line goes after the last line that is above it, or beside it."""
    lines = list(lines)
    for line in sorted(added, key=lambda line: (-round(line.y / _LINE_HEIGHT), line.left)):
        above = [n for n, other in enumerate(lines) if other.y > line.y - _LINE_HEIGHT]
        nearest = min(reversed(above), key=lambda n: round(lines[n].y), default=-1)
        while nearest + 1 < len(lines) and lines[nearest + 1].whole and nearest + 1 in above:
            nearest += 1
        lines.insert(nearest + 1, line)
    return lines
