"""One document's paragraphs, by its format."""

from collections.abc import Callable
from pathlib import PurePath

from lsa_index.base.errors import InputError
from lsa_index.base.files import decode
from lsa_index.base.limits import ESSAY_CHARACTERS
from lsa_index.base.tables import ReadOptions
from lsa_index.documents.docx import docx_paragraphs, docx_tables
from lsa_index.documents.html import html_paragraphs, markdown_paragraphs
from lsa_index.documents.model import Document
from lsa_index.documents.odt import odt_paragraphs, odt_tables
from lsa_index.documents.pdf import pdf_paragraphs
from lsa_index.text.segments import split_paragraphs

TEXT_FORMATS: dict[str, Callable[[str], list[str]]] = {
    ".txt": split_paragraphs,
    ".text": split_paragraphs,
    "": split_paragraphs,
    ".md": markdown_paragraphs,
    ".markdown": markdown_paragraphs,
    ".html": html_paragraphs,
    ".htm": html_paragraphs,
}
BINARY_FORMATS: dict[str, Callable[[bytes, str], list[str]]] = {
    ".docx": docx_paragraphs,
    ".odt": odt_paragraphs,
    ".pdf": pdf_paragraphs,
}
_TABLES = {".docx": docx_tables, ".odt": odt_tables}
_CONVERT = "save it as .docx, .odt, .pdf or .txt"


def _format(data: bytes, name: str) -> str:
    """Students rename files, so a signature outranks the extension."""
    suffix = PurePath(name).suffix.lower()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name}: an old .doc, or encrypted; {_CONVERT}, with no password")
    if data.startswith(b"{\\rtf"):
        raise InputError(f"{name}: RTF is not read; {_CONVERT}")
    if data.startswith(b"%PDF-"):
        return ".pdf"
    if data.startswith(b"PK\x03\x04") and suffix in (*TEXT_FORMATS, *BINARY_FORMATS, ".doc"):
        return ".odt" if b"opendocument.text" in data[:100] or suffix == ".odt" else ".docx"
    if suffix not in TEXT_FORMATS and suffix not in BINARY_FORMATS:
        raise InputError(f"{name}: {suffix} files are not read; {_CONVERT}")
    return suffix


def document_paragraphs(data: bytes, name: str, encoding: str | None) -> list[str]:
    suffix = _format(data, name)
    if suffix in BINARY_FORMATS:
        paragraphs = BINARY_FORMATS[suffix](data, name)
        if not paragraphs and (b"word/media/" in data or b"Pictures/" in data):
            raise InputError(f"{name}: it has pictures but no text; run OCR on it first")
    else:
        text = decode(data, name, encoding)
        if "\0" in text:
            raise InputError(f"{name}: it is not text; {_CONVERT}, or give --encoding")
        paragraphs = TEXT_FORMATS[suffix](text)
    if sum(map(len, paragraphs)) > ESSAY_CHARACTERS:
        raise InputError(
            f"{name}: longer than the limit of {ESSAY_CHARACTERS:,} characters; split it up"
        )
    return paragraphs


def read_document(data: bytes, name: str, options: ReadOptions) -> Document:
    """Raises if none of the file can be read."""
    return Document(tuple(document_paragraphs(data, name, options.encoding)))


def document_tables(data: bytes, name: str) -> list[list[list[str]]]:
    """The cells of each row of each table, for the formats that keep them apart."""
    read = _TABLES.get(_format(data, name))
    return read(data, name) if read else []
