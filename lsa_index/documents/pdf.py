"""The lines of a PDF, with their places on the page."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from lsa_index.base.errors import InputError
from lsa_index.base.limits import PDF_PAGES
from lsa_index.documents.layout import Line, page_paragraphs

_LINE = re.compile(r"[^\r\n\x02\ufffe]+[\x02\ufffe]?")  # PDFium marks a line-end hyphen so
_LIGATURE = re.compile("[\ufb00-\ufb06]")


def pdf_paragraphs(data: bytes, name: str) -> list[str]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(data) as document:
            if len(document) > PDF_PAGES:
                raise InputError(f"{name}: longer than the limit of {PDF_PAGES} pages; split it up")
            pages = [list(_lines(page)) for page in document]
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError(
                f"{name}: it is encrypted; ask for a copy without a password"
            ) from error
        raise InputError(f"{name}: the PDF is corrupt; ask for it again") from error
    if not any(char.isalpha() for page in pages for line in page for char in line.text):
        raise InputError(f"{name}: the PDF has no text, so it may be a scan; run OCR on it first")
    return page_paragraphs(pages)


def _lines(page: Any) -> Iterator[Line]:
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex

    text_page = page.get_textpage()
    content = text_page.get_text_range(errors="replace")

    def box(offset: int) -> Any:
        index = FPDFText_GetCharIndexFromTextIndex(text_page.raw, offset)
        return text_page.get_charbox(min(max(index, 0), text_page.count_chars() - 1), loose=True)

    # PDFium counts in UTF-16 units, where a mathematical letter takes two.
    units = re.sub("[\U00010000-\U0010ffff]", "\\g<0>\0", content)
    for found in _LINE.finditer(units):
        if text := found[0].strip():
            first = found.start() + found[0].index(text)
            left, bottom, _, top = box(first)
            text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
            text = re.sub("[\x02\ufffe\u00ad]$", "-", text).replace("\0", "")
            right = box(first + len(found[0].strip()) - 1)[2]
            yield Line(text, left, right, bottom, top - bottom)
