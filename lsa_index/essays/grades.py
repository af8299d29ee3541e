"""A teacher's grades."""

from collections.abc import Sequence

from lsa_index.base.errors import InputError, listing, notes
from lsa_index.base.files import StrPath
from lsa_index.base.tables import Column, ReadOptions, parse_number, read_table, unescaped
from lsa_index.essays.identity import participant_id
from lsa_index.essays.read import ESSAY_ID, QUESTION_ID

GradeKey = tuple[str, str]  # essay id, and question id or ""

GRADE = Column(
    "grade", ("mark|marks|grades|voto|valutazione|note|bewertung|punkte", "points|score|result")
)


def note_disagreements(disagreements: Sequence[str]) -> None:
    if disagreements:
        notes.warning(f"the files disagree, and the first one stands, for {len(disagreements)}:")
    for line in disagreements:
        notes.warning(f"  {line}")


def read_grades(paths: Sequence[StrPath], options: ReadOptions) -> dict[GradeKey, float]:
    """Where two files disagree, the first one stands, and the disagreement is listed."""
    read = [(path, *item) for path in paths for item in _read(path, options).items()]
    questions = {key[1] for _, key, _ in read} - {""}
    merged: dict[GradeKey, tuple[StrPath, GradeKey, float]] = {}
    disagreements = []
    for path, key, grade in read:
        same = key[0], key[1] * (len(questions) > 1)  # one file may leave out a lone question's id
        first, _, earlier = merged.setdefault(same, (path, key, grade))
        if earlier != grade:
            where = " ".join(same).strip()
            disagreements.append(f"{where}: {earlier:g} in {first}, {grade:g} in {path}")
    note_disagreements(disagreements)
    return {key: grade for _, key, grade in merged.values()}


def _read(path: StrPath, options: ReadOptions) -> dict[GradeKey, float]:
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
