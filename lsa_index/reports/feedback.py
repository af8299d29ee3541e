"""The class's feedback pages, in a folder or a zip."""

import hashlib
import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path

from lsa_index.core.errors import InputError, listing, notes
from lsa_index.core.files import WINDOWS_DEVICE, atomic_file, is_our_page
from lsa_index.formats.course_systems import moodle
from lsa_index.formats.course_systems.gradebook import Gradebook
from lsa_index.marking.markbook.book import Student
from lsa_index.reports.feedback_page import feedback_page
from lsa_index.reports.gradebook import Filled

LONGEST_FILE_NAME = 120  # bytes; a file system allows 255, and a Chinese character takes three
_ZIP_COMMENT = b"lsa-index feedback"


def feedback_pages(
    students: Iterable[Student], filled: Filled | None, *, with_suggestions: bool
) -> dict[str, bytes]:
    """By essay id. With the `filled` gradebook, a page also has the mark on its scale."""
    marks = filled.marks if filled else {}
    return {
        s.essay_id: feedback_page(s, marks.get(s.essay_id), with_suggestions=with_suggestions)
        for s in students
    }


def _file_names(ids: Collection[str], is_taken: Callable[[str], bool]) -> dict[str, str]:
    def safe(essay_id: str) -> str:
        plain = re.sub(r"[^\w-]", "_", essay_id)[:80]
        return plain.encode()[:LONGEST_FILE_NAME].decode(errors="ignore")

    counts = Counter(safe(essay_id).casefold() for essay_id in ids)
    names = {}
    for essay_id in ids:
        name = safe(essay_id)
        is_unclear = name != essay_id or counts[name.casefold()] > 1
        if is_unclear or not name or WINDOWS_DEVICE.fullmatch(name) or is_taken(f"{name}.html"):
            name += "-" + hashlib.sha256(essay_id.encode()).hexdigest()[:6]
        names[essay_id] = f"{name}.html"
    return names


def feedback_zip(pages: Mapping[str, bytes], book: Gradebook | None) -> bytes:
    """With Moodle's worksheet, it is a zip for Moodle's importer.

    An essay's id alone is not enough for that: a group's number may be another student's.
    """
    if book and book.layout.system == moodle.NAME:
        files = {
            moodle.feedback_name(student.name, re.sub(r"\D", "", student.shown_id)): essay_id
            for student, essay_id in book.matches.items()
            if essay_id in pages
        }
        if absent := pages.keys() - files.values():
            notes.warning(f"no feedback, as they have no row in the worksheet: {listing(absent)}")
    else:
        files = {name: essay_id for essay_id, name in _file_names(pages, lambda _: False).items()}
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _ZIP_COMMENT
        for name, essay_id in files.items():
            archive.writestr(name, pages[essay_id])
    return data.getvalue()


def check_feedback_place(path: Path) -> None:
    """A zip of feedback replaces only an earlier one, and never the class's download."""
    if path.is_file() and not path.read_bytes().endswith(_ZIP_COMMENT):
        raise InputError(f"{path}: it exists and is not feedback; give --feedback another name")


def write_feedback(path: Path, pages: Mapping[str, bytes], book: Gradebook | None) -> None:
    """In a folder, other students' pages are kept."""
    if path.suffix.lower() == ".zip" and not path.is_dir():
        with atomic_file(path) as file:
            file.write(feedback_zip(pages, book))
        if not book:
            notes.info(f"{path}: for a zip that Moodle imports, give its worksheet as --gradebook")
        return

    def is_taken(name: str) -> bool:
        if not (path / name).is_file():
            return (path / name).exists()
        page = (path / name).read_bytes()
        return not (is_our_page(page) and b"<title>Feedback for " in page[:1000])

    names = _file_names(pages, is_taken)
    if taken := list(filter(is_taken, names.values())):
        raise InputError(
            f"{path / taken[0]}: it exists and is not a feedback page; name a new folder"
        )
    path.mkdir(parents=True, exist_ok=True)
    for essay_id, name in names.items():
        with atomic_file(path / name) as file:
            file.write(pages[essay_id])
