"""One document, by its format."""

import re
from collections.abc import Callable
from pathlib import PurePath
from pkgutil import resolve_name
from typing import Any

from lsa_index.core.errors import InputError, notes
from lsa_index.core.files import decode, is_old_office, is_zip
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.documents.collector import Collector, Picture
from lsa_index.formats.documents.links import SHORTCUTS, is_only_links, link_error
from lsa_index.formats.documents.model import HIDDEN_TEXT, Document, Paragraph
from lsa_index.formats.documents.tick_boxes import with_tick_boxes
from lsa_index.formats.documents.unread import settle_pictures

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".gif", ".bmp", ".webp", ".heic")
_CONVERT = "save it as .docx, .odt, .pdf or .txt"


def _later(reader: str) -> Callable[[Any, Collector], None]:
    """A reader of this package, which is imported only when it is used."""
    return lambda data, collector: resolve_name(f"{__package__}.{reader}")(data, collector)


def _read_plain(text: str, collector: Collector) -> None:
    collector.add(text)


def _read_picture(data: bytes, collector: Collector) -> None:
    collector.items.append(Picture(lambda: data, share=1.0))


def _read_office(data: bytes, collector: Collector) -> None:
    from lsa_index.formats.documents.docx import read_docx
    from lsa_index.formats.documents.odt import read_odt
    from lsa_index.formats.documents.package import Package
    from lsa_index.formats.documents.pptx import PRESENTATION, read_pptx

    package = Package(data, collector)
    if PRESENTATION in package.parts:
        read_pptx(package, collector)
    elif "content.xml" in package.parts:
        read_odt(package, collector)
    else:
        read_docx(package, collector)


TEXT_FORMATS: dict[str, Callable[[str, Collector], None]] = {
    ".txt": _read_plain,
    ".text": _read_plain,
    "": _read_plain,
    **dict.fromkeys((".md", ".markdown"), _later("markdown:read_markdown")),
    **dict.fromkeys((".html", ".htm", ".xhtml"), _later("html:read_html")),
}
BINARY_FORMATS: dict[str, Callable[[bytes, Collector], None]] = {
    ".docx": _read_office,
    ".docm": _read_office,
    ".dotx": _read_office,
    ".odt": _read_office,
    ".pptx": _read_office,
    ".pdf": _later("pdf:read_pdf"),
    ".rtf": _later("rtf:read_rtf"),
    **dict.fromkeys((".mht", ".mhtml"), _later("html:read_mhtml")),
    **dict.fromkeys(PICTURE_SUFFIXES, _read_picture),
}
_SIGNATURES = {
    rb"%PDF-": ".pdf",
    rb"\{\\rtf": ".rtf",
    rb"\x89PNG|\xff\xd8\xff": ".png",
    rb"(?is)(?=MIME-Version:).{0,500}multipart/related": ".mht",
}


def _format(data: bytes, name: str) -> str:
    """Students rename files, so the first bytes count more than the extension."""
    suffix = PurePath(name).suffix.lower()
    if suffix in SHORTCUTS:
        raise link_error(name)
    if is_old_office(data):
        raise InputError(f"{name}: an old .doc, or encrypted; {_CONVERT}, with no password")
    for signature, known in _SIGNATURES.items():
        if re.match(signature, data):
            return known
    if is_zip(data) and suffix in (*TEXT_FORMATS, *BINARY_FORMATS, ".doc"):
        return ".docx"
    if suffix not in TEXT_FORMATS and suffix not in BINARY_FORMATS:
        raise InputError(f"{name}: {suffix} files are not read; {_CONVERT}")
    return suffix


def _read_into(data: bytes, name: str, collector: Collector) -> None:
    suffix = _format(data, name)
    if suffix in BINARY_FORMATS:
        BINARY_FORMATS[suffix](data, collector)
        return
    text = decode(data, name, collector.options.encoding if name == collector.name else None)
    if "\0" in text:
        raise InputError(f"{name}: it is not text; {_CONVERT}, or give --encoding")
    TEXT_FORMATS[suffix](text, collector)


def _collected(data: bytes, name: str, options: ReadOptions) -> Collector:
    collector = Collector(name, options, _read_into)
    try:
        _read_into(data, name, collector)
    except RecursionError as error:
        raise InputError(f"{name}: its parts are nested too deeply; save it as .pdf") from error
    return collector


def read_document(data: bytes, name: str, options: ReadOptions) -> Document:
    """Raises if none of the file can be read."""
    collector = _collected(data, name, options)
    settle_pictures(collector)
    paragraphs = with_tick_boxes([item for item in collector.items if isinstance(item, Paragraph)])
    if collector.unread and not paragraphs:
        raise InputError(" | ".join(collector.unread))
    if is_only_links(collector.texts()):
        raise link_error(name)
    return Document(
        paragraphs=tuple(paragraph.text for paragraph in paragraphs),
        unread=tuple(collector.unread),
        flags=tuple(sorted(collector.flags)),
        numbers={place: each.number for place, each in enumerate(paragraphs) if each.number},
        headings=frozenset(place for place, each in enumerate(paragraphs) if each.heading),
        cells={place: each.cell for place, each in enumerate(paragraphs) if each.cell},
    )


def document_paragraphs(data: bytes, name: str, encoding: str | None) -> list[str]:
    """For a rubric or for notes, where a part that was not read is only a warning."""
    document = read_document(data, name, ReadOptions(encoding))
    for message in document.unread:  # its advice is meant for essays
        notes.warning(f"{message.rpartition('; ')[0]}; if that part matters, type it in")
    if HIDDEN_TEXT in document.flags:
        notes.warning(f"{name}: its hidden text is left out")
    return list(document.paragraphs)


def document_tables(data: bytes, name: str) -> list[list[list[str]]]:
    """The cells of each row of each table, for the formats that keep them apart."""
    if _format(data, name) == ".pdf":
        from lsa_index.formats.documents.pdf import pdf_tables

        return pdf_tables(data)
    has_tables = BINARY_FORMATS.get(_format(data, name)) is _read_office
    return _collected(data, name, ReadOptions()).tables if has_tables else []
