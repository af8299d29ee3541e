"""Reads a PDF. Every page is read, found to be blank, or reported."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from lsa_index.core import limits
from lsa_index.core.errors import InputError
from lsa_index.formats.documents import pdf_pictures
from lsa_index.formats.documents.collector import Collector
from lsa_index.formats.documents.garbled import has_broken_words, is_garbled, is_poor_ocr
from lsa_index.formats.documents.layout import page_paragraphs
from lsa_index.formats.documents.lines import Box, Line, around
from lsa_index.formats.documents.model import GARBLED
from lsa_index.formats.documents.pdf_damage import has_damaged_stream
from lsa_index.formats.documents.pdf_hidden import text_of, unseen_pieces
from lsa_index.formats.documents.pdf_lines import page_lines
from lsa_index.formats.documents.pdf_notes import (
    page_notes,
    read_attachment,
    whole_lines,
    with_inserted,
)
from lsa_index.formats.documents.pdf_objects import page_contents, render, switch
from lsa_index.formats.documents.pdf_pictures import Region
from lsa_index.formats.documents.pdf_tables import Table, page_tables
from lsa_index.formats.documents.unread import Setting, is_bare, numbered, read_picture, remedy

OCR_DOTS = 300 / 72  # pixels to a point, the scale that Tesseract reads best
OCR_SIDE = 3500  # pixels at most

# PDFium may be used by one thread at a time, even on different files. All of its objects are
# closed while this is held, so that the garbage collector never calls it.
_PDFIUM = threading.RLock()
_CAUSES = {
    "picture": "the scan or picture",
    "outlines": "the drawn writing",
    "ink": "the writing made with a pen",
    "garbled": "the garbled text",
}


@dataclass
class _Page:
    frame: Box
    lines: list[Line]
    regions: list[Region]
    layer: list[Box]  # of the text that a scanner added


def read_pdf(data: bytes, collector: Collector) -> None:
    import pypdfium2

    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as document:
            _read(document, collector)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError(
                f"{collector.name}: it is encrypted; ask for a copy without a password"
            ) from error
        raise InputError(f"{collector.name}: the PDF is corrupt; ask for it again") from error
    if has_damaged_stream(data):
        collector.report("the PDF is damaged, so some of its text may be lost; ask for it again")


def pdf_tables(data: bytes) -> list[Table]:
    """For a file that `read_pdf` has read."""
    import pypdfium2

    tables = []
    with _PDFIUM, pypdfium2.PdfDocument(data) as document:
        for index in range(len(document)):
            with _opened(document, index) as (page, _):
                tables += page_tables(page)
    return tables


@contextmanager
def _opened(document: Any, index: int) -> Iterator[tuple[Any, int]]:
    """A page, unrotated so that its picture fits its coordinates, and the rotation that it had."""
    page = document[index]
    rotation = page.get_rotation()
    try:
        if rotation:
            page.set_rotation(0)
        yield page, rotation
    finally:
        if rotation:
            page.set_rotation(rotation)
        page.close()


def _read(document: Any, collector: Collector) -> None:
    from pypdfium2 import raw

    if len(document) > limits.PDF_PAGES:
        raise InputError(
            f"{collector.name}: longer than the limit of {limits.PDF_PAGES} pages; split it up"
        )
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        raise InputError(f"{collector.name}: an XFA form, which is not read; print it to a new PDF")
    if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
        document.init_forms()
    start = len(collector.items)
    pages = [_read_page(document, index, collector) for index in range(len(document))]
    attached = collector.items[start:]  # the pages' attached files, which belong after the text
    del collector.items[start:]
    paragraphs = page_paragraphs([page.lines for page in pages])
    unread: dict[str, list[int]] = defaultdict(list)
    if any(page.regions for page in pages):
        words = sum(len(paragraph.text.split()) for paragraph in paragraphs)
        setting = Setting(words, is_bare(paragraphs), captioned=False)
        for index, page in enumerate(pages):
            if kind := _read_regions(document, index, page, setting, collector):
                unread[kind].append(index + 1)
        if collector.options.ocr:
            paragraphs = page_paragraphs([page.lines for page in pages])
    for paragraph in paragraphs:
        collector.add(paragraph.text, heading=paragraph.heading)
    collector.items += attached
    for kind, numbers in unread.items():
        collector.report(
            f"{_CAUSES[kind]} on {numbered('page', numbers)} was not read; {remedy(collector)}"
        )
    for index in range(document.count_attachments()):
        read_attachment(document.get_attachment(index), collector)
    if len(collector.items) == start and not (unread or collector.flags):
        collector.report(f"the PDF has no text, so it may be a scan; {remedy(collector)}")


def _read_page(document: Any, index: int, collector: Collector) -> _Page:
    with _opened(document, index) as (page, rotation):
        contents = page_contents(page)
        unseen = unseen_pieces(page, contents)
        layer = pdf_pictures.ocr_layer(page, contents, unseen) if unseen else []
        kept = {piece.order for piece in layer}
        hidden = [piece for piece in unseen if piece.order not in kept]
        notes = page_notes(page, document.formenv, contents.frame, collector)
        if hidden:
            collector.hide(text_of(page, hidden))
            switch(hidden, on=False)
        if rotation:  # PDFium finds the lines of a page as it is shown
            page.set_rotation(rotation)
        lines = page_lines(page.get_textpage(), contents, notes.struck)
    regions = pdf_pictures.regions(contents, notes)
    text = " ".join(line.text for line in lines)
    if is_garbled(text) or (layer and is_poor_ocr(text, collector.options.language)):
        collector.flags.add(GARBLED)
        lines, regions = [], [Region(contents.frame, "garbled")]
    elif has_broken_words(text):
        collector.flags.add(GARBLED)
    lines = with_inserted(lines, notes.lines)
    return _Page(contents.frame, lines, regions, [piece.box for piece in layer])


def _read_regions(
    document: Any, index: int, own: _Page, setting: Setting, collector: Collector
) -> str | None:
    """Add what OCR reads to the page's lines, and give the kind of what stays unread, if any."""
    frame = own.frame
    doubtful = [r for r in own.regions if pdf_pictures.is_in_doubt(r, frame, own.lines, setting)]
    if not doubtful:
        return None
    with _opened(document, index) as (page, rotation):
        if doubtful[0].kind != "garbled":
            switch(page_contents(page).pieces, on=False)  # or typed text would count twice
        written = [
            region
            for region in doubtful
            if pdf_pictures.has_writing(page, frame, region, own.lines, own.layer, setting)
        ]
        if not written:
            return None
        if not collector.options.ocr:
            return written[0].kind
        box = around(region.box for region in written).widened(10).within(frame)
        image = render(page, frame, box, min(OCR_SIDE, int(OCR_DOTS * max(box.width, box.height))))
    if not (paragraphs := read_picture(image.rotate(-rotation, expand=True), collector)):
        return written[0].kind
    own.lines = with_inserted(own.lines, whole_lines(paragraphs, box))
    return None
