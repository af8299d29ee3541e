"""The largest input that is accepted. docs/reference/formats.md states these limits."""

from lsa_index.core.errors import InputError

MB = 2**20

ONTOLOGY_BYTES = 2048 * MB  # also once unzipped
DOCUMENT_BYTES = 200 * MB  # one essay file, or the text part inside a .docx or .odt
DOCUMENT_TAGS = 3_000_000  # XML tags and attributes in one file; each takes up to 250 bytes parsed
DOCUMENT_DEPTH = 3  # an essay, a document inside it, and one inside that
PICTURE_PIXELS = 80_000_000  # each takes up to four bytes decoded
OCR_SECONDS = 120  # for one page or picture
ARCHIVE_BYTES = 20_480 * MB  # all that a zip unpacks to, with the zips inside it
ARCHIVE_FILES = 1_000_000
ARCHIVE_DEPTH = 3  # an export, a student's zip, and a zip inside that
WORKBOOK_BYTES = 2048 * MB  # an .xlsx, unpacked
ESSAY_CHARACTERS = 5_000_000  # about 1,500 pages
RUBRIC_CHARACTERS = 200_000
PDF_PAGES = 2000
BRACKET_DEPTH = 200  # the parsers of the bracketed syntaxes recurse


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{name}: larger than the limit of {limit // MB:,} MB; split it up")
