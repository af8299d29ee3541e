"""A teacher's grades."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from lsa_index.core.cells import LARGEST_NUMBER, parse_number, unescaped
from lsa_index.core.errors import InputError, listing, notes
from lsa_index.core.files import StrPath, read_bytes
from lsa_index.core.given import is_frame, name_of
from lsa_index.core.limits import DOCUMENT_BYTES
from lsa_index.core.tables import Column, HeaderNotFoundError, ReadOptions, Row, read_table
from lsa_index.formats.course_systems.gradebook import Gradebook
from lsa_index.formats.course_systems.matching import Names
from lsa_index.formats.course_systems.moodle import MAXIMA, participant_id
from lsa_index.formats.essays.headings import ESSAY_ID, QUESTION_ID

GradeKey = tuple[str, str]  # essay id, and question id or ""

GRADE = Column(
    "grade", ("mark|marks|grades|voto|valutazione|note|bewertung|punkte", "points|score|result")
)
_MAXIMUM = Column("maximum", ("|".join([*MAXIMA, "max|out of"]),), required=False)
_SOURCES = Column("graded_by", required=False), Column("status", required=False)


class Mark(NamedTuple):
    value: float
    out_of: float | None = None  # None for a mark on the gradebook's scale, whatever that is


def read_grades(path: StrPath, options: ReadOptions, essays: Names | None) -> dict[GradeKey, Mark]:
    """A course system's gradebook is matched to the `essays`, and may have other students too."""
    gradebook = None
    with suppress(HeaderNotFoundError):
        chosen = {"gradebook": options.columns.get("grade", ""), **options.columns}
        data = read_bytes(path, DOCUMENT_BYTES)
        gradebook = Gradebook(
            data, str(path), replace(options, columns=chosen), essays, plain=False
        )
    if gradebook:
        grades = {(essay_id, ""): Mark(grade) for essay_id, grade in gradebook.grades().items()}
    else:
        grades = _from_table(path, options)
    if not grades:
        raise InputError(f"{name_of(path)}: the grade column has no grade of yours; fill some in")
    return grades


def as_marks(grades: Any) -> dict[GradeKey, Mark]:
    """From a DataFrame, or a mapping from an id or (essay id, question id)."""
    if is_frame(grades):
        return _from_table(grades, ReadOptions())
    return {
        (str(key[0]), str(key[1])) if isinstance(key, tuple) else (str(key), ""): (
            grade if isinstance(grade, Mark) else Mark(grade)
        )
        for key, grade in grades.items()
    }


def _is_suggested(row: Row) -> bool:
    """Our own tables say which of their grades no one has given."""
    return row["graded_by"] == "model" or row["status"] == "suggested"


def _from_table(path: StrPath, options: ReadOptions) -> dict[GradeKey, Mark]:
    """An empty grade means not marked yet."""
    grades: dict[GradeKey, Mark] = {}
    bad, twice = [], []
    rows = read_table(path, (ESSAY_ID, GRADE, QUESTION_ID, _MAXIMUM, *_SOURCES), options)
    filled = [row for row in rows if row["grade"] not in ("", "-")]
    if suggested := sum(map(_is_suggested, filled)):
        notes.warning(
            f"{name_of(path)}: grades that a program suggested are left out: {suggested}; "
            "to make one your own, empty its cell under graded_by or status"
        )
    is_percent = all(row["grade"].endswith("%") for row in filled)
    for row in filled:
        if _is_suggested(row):
            continue
        essay_id = participant_id(unescaped(row["essay_id"]))
        grade = parse_number(row["grade"].removesuffix("%") if is_percent else row["grade"])
        most = None if is_percent else parse_number(row["maximum"])
        if grade is None or not essay_id:
            bad.append(f"row {row.number} ({essay_id or 'no id'}: {row['grade']!r})")
            continue
        if most is not None and grade > most:
            raise InputError(
                f"{name_of(path)}: row {row.number} has {grade:g}, above the maximum of {most:g}; "
                "correct it"
            )
        out_of = 100.0 if is_percent else most
        mark = Mark(grade, out_of or None)  # a maximum of 0 is no scale
        if grades.setdefault((essay_id, unescaped(row["question_id"])), mark).value != grade:
            twice.append(f"row {row.number} ({essay_id})")
    if bad:
        raise InputError(
            f"{name_of(path)}: each grade must be a number up to {LARGEST_NUMBER:,.0f}, "
            f"with an id: {listing(bad)}"
        )
    if twice:
        raise InputError(
            f"{name_of(path)}: a second, different grade in {listing(twice)}; keep one"
        )
    return grades
