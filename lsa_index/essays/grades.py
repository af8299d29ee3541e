"""A teacher's grades."""

from lsa_index.base.errors import InputError, listing
from lsa_index.base.files import StrPath
from lsa_index.base.tables import Column, ReadOptions, parse_number, read_table, unescaped
from lsa_index.essays.identity import participant_id
from lsa_index.essays.read import ESSAY_ID, QUESTION_ID

GradeKey = tuple[str, str]  # essay id, and question id or ""

GRADE = Column(
    "grade", ("mark|marks|grades|voto|valutazione|note|bewertung|punkte", "points|score|result")
)


def read_grades(path: StrPath, options: ReadOptions) -> dict[GradeKey, float]:
    """An empty grade means not marked yet."""
    grades: dict[GradeKey, float] = {}
    bad, twice = [], []
    for row in read_table(path, (ESSAY_ID, GRADE, QUESTION_ID), options):
        if row["grade"] in ("", "-"):
            continue
        key = participant_id(unescaped(row["essay_id"])), unescaped(row["question_id"])
        if (grade := parse_number(row["grade"])) is None or not key[0]:
            bad.append(f"row {row.number} ({key[0] or 'no id'}: {row['grade']!r})")
        elif grades.setdefault(key, grade) != grade:
            twice.append(f"row {row.number} ({key[0]})")
    if bad:
        raise InputError(f"{path}: each grade must be a number, with an id: {listing(bad)}")
    if twice:
        raise InputError(f"{path}: a second, different grade in {listing(twice)}; keep one")
    if not grades:
        raise InputError(f"{path}: the grade column is empty; fill some in")
    return grades
