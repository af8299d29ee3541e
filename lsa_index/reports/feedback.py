"""Each student's feedback page, in a folder or a zip."""

import hashlib
import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lsa_index.base.errors import InputError, listing, notes
from lsa_index.base.files import atomic_file, is_our_page
from lsa_index.course_systems import moodle
from lsa_index.course_systems.gradebook import Gradebook
from lsa_index.judges.verdicts import TEACHER, Status
from lsa_index.reports.pages import Essays, Paragraph, essay_of, render, with_evidence
from lsa_index.rubric.model import Kind, Level, Rubric
from lsa_index.scoring.results import EssayScore, PointResult, QuestionScale

LONGEST_FILE_NAME = 120  # bytes; a file system allows 255, and a Chinese character takes three
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d|", re.IGNORECASE)  # file names, on Windows
_ZIP_COMMENT = b"lsa-index feedback"


@dataclass(frozen=True)
class LevelReached:
    point: PointResult
    title: str
    given: Level | None  # None for a mark under the lowest level
    higher: Level | None


@dataclass(frozen=True)
class Returned:
    """One answer as it goes back to its student."""

    question: str
    out_of: float
    rubric: Rubric
    result: EssayScore
    texts: Sequence[str]  # its paragraphs
    comment: str = ""
    suggested: float | None = None  # a suggested mark that the teacher hands out unchecked
    is_on_scale: bool = False  # whether the teacher's grade is known to be out of `out_of`

    @property
    def paragraphs(self) -> list[Paragraph]:
        """The paragraphs, with the teacher's evidence and the judge's sure evidence."""
        shown = (
            p
            for p in self.result.points
            if p.source == TEACHER or (p.verdict == Status.COVERED and not p.look)
        )
        return with_evidence(self.texts, shown)

    @property
    def mark(self) -> float | None:
        """The teacher's mark, if it is out of `out_of`."""
        result = self.result
        if result.graded_by == TEACHER:
            return result.grade if self.is_on_scale else None
        marked = [p.source for p in result.points if p.kind in (Kind.CONTENT, Kind.BY_HAND)]
        return result.marks if set(marked) == {TEACHER} else None

    @property
    def levels(self) -> list[LevelReached]:
        """The teacher's marks on the criteria whose levels have descriptions."""
        levels = {point.point_id: point.levels for point in self.rubric.points}
        reached = []
        for p in (p for p in self.result.points if p.source == TEACHER):
            own, mark = levels.get(p.point_id, ()), p.mark or 0
            if any(level.description for level in own[1:]):
                title = p.point.removesuffix(f": {own[0].description}")
                given = next((level for level in own if level.mark <= mark), None)
                higher = next((level for level in reversed(own) if level.mark > mark), None)
                reached.append(LevelReached(p, title, given, higher))
        return reached


def feedback_page(answers: Sequence[Returned]) -> bytes:
    """A student's page. It has no flag, no predicted grade and nothing about other students."""
    return render("feedback.html", essay_id=answers[0].result.essay_id, answers=answers)


def _pages(
    results: Sequence[EssayScore], essays: Essays, scales: Sequence[QuestionScale]
) -> dict[str, bytes]:
    by_id, students = {scale.question_id: scale for scale in scales}, defaultdict(list)
    for result in results:
        scale, texts = by_id[result.question_id], essay_of(result, essays).paragraphs
        students[result.essay_id].append(
            Returned(scale.question, scale.rubric.total, scale.rubric, result, texts)
        )
    return {essay_id: feedback_page(answers) for essay_id, answers in students.items()}


def _file_names(ids: Collection[str], is_taken: Callable[[str], bool]) -> dict[str, str]:
    def safe(essay_id: str) -> str:
        plain = re.sub(r"[^\w-]", "_", essay_id)[:80]
        return plain.encode()[:LONGEST_FILE_NAME].decode(errors="ignore")

    counts = Counter(safe(essay_id).casefold() for essay_id in ids)
    names = {}
    for essay_id in ids:
        name = safe(essay_id)
        is_unclear = name != essay_id or counts[name.casefold()] > 1
        if is_unclear or _RESERVED.fullmatch(name) or is_taken(f"{name}.html"):
            name += "-" + hashlib.sha256(essay_id.encode()).hexdigest()[:6]
        names[essay_id] = f"{name}.html"
    return names


def feedback_zip(
    pages: Mapping[str, bytes], names: Mapping[str, str] | None, book: Gradebook | None
) -> bytes:
    """A zip for Moodle's importer.

    Files are named from the worksheet, or else from `names` and ids.
    """
    if book and book.layout.system == moodle.NAME:
        files = {
            moodle.feedback_name(student.name, re.sub(r"\D", "", student.shown_id)): essay_id
            for student, essay_id in book.matches().items()
            if essay_id in pages
        }
        if absent := pages.keys() - files.values():
            notes.warning(f"no feedback, as they have no row in the worksheet: {listing(absent)}")
    elif names and not book and all(essay_id.isdigit() for essay_id in pages):
        files = {moodle.feedback_name(names[essay_id], essay_id): essay_id for essay_id in pages}
        notes.warning(
            "the essays' ids were taken as Moodle's participant ids; for a group assignment they "
            "are not, so give the grading worksheet too, or feedback goes to the wrong students"
        )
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


def write_feedback(
    path: Path,
    results: Sequence[EssayScore],
    essays: Essays,
    scales: Sequence[QuestionScale],
    book: Gradebook | None,
) -> None:
    """In a folder, the pages of other students are kept. That allows a late essay to be added."""
    pages = _pages(results, essays, scales)
    if path.suffix.lower() == ".zip" and not path.is_dir():
        with atomic_file(path) as file:
            file.write(feedback_zip(pages, {r.essay_id: r.name for r in results}, book))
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
