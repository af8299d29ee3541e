"""A teacher's grades."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from lsa_index.base.errors import InputError, listing, notes
from lsa_index.base.files import StrPath, read_bytes
from lsa_index.base.limits import DOCUMENT_BYTES
from lsa_index.base.tables import (
    LARGEST_NUMBER,
    Column,
    HeaderNotFoundError,
    ReadOptions,
    parse_number,
    read_table,
    unescaped,
)
from lsa_index.course_systems.gradebook import Gradebook
from lsa_index.course_systems.matching import Names
from lsa_index.course_systems.moodle import MAXIMA, participant_id
from lsa_index.essays.tabular import ESSAY_ID, QUESTION_ID

GradeKey = tuple[str, str]  # essay id, and question id or ""

GRADE = Column(
    "grade", ("mark|marks|grades|voto|valutazione|note|bewertung|punkte", "points|score|result")
)
_MAXIMUM = Column("maximum", ("|".join([*MAXIMA, "max|out of"]),), required=False)


def note_disagreements(disagreements: Sequence[str]) -> None:
    if disagreements:
        notes.warning(f"the files disagree, and the first one is used, for {len(disagreements)}:")
    for line in disagreements:
        notes.warning(f"  {line}")


def read_grades(
    paths: Sequence[StrPath], options: ReadOptions, essays: Names
) -> dict[GradeKey, float]:
    """If two files disagree, the first one is used, and a note lists the disagreement.

    A course system's gradebook is matched to the `essays`, and may have other students too.
    """
    read = [(path, *item) for path in paths for item in _read(path, options, essays).items()]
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


def _read(path: StrPath, options: ReadOptions, essays: Names) -> dict[GradeKey, float]:
    gradebook = None
    with suppress(HeaderNotFoundError):
        chosen = {"gradebook": options.columns.get("grade", ""), **options.columns}
        data = read_bytes(path, DOCUMENT_BYTES)
        gradebook = Gradebook(
            data, str(path), replace(options, columns=chosen), essays, plain=False
        )
    if gradebook:
        grades = {(essay_id, ""): grade for essay_id, grade in gradebook.grades().items()}
    else:
        grades = _from_table(path, options)
    if not grades:
        raise InputError(f"{path}: the grade column is empty; fill some in")
    return grades


def _from_table(path: StrPath, options: ReadOptions) -> dict[GradeKey, float]:
    """An empty grade means not marked yet."""
    grades: dict[GradeKey, float] = {}
    bad, twice = [], []
    rows = read_table(path, (ESSAY_ID, GRADE, QUESTION_ID, _MAXIMUM), options)
    filled = [row for row in rows if row["grade"] not in ("", "-")]
    unit = "%" if all(row["grade"].endswith("%") for row in filled) else ""
    for row in filled:
        key = participant_id(unescaped(row["essay_id"])), unescaped(row["question_id"])
        if (grade := parse_number(row["grade"].removesuffix(unit))) is None or not key[0]:
            bad.append(f"row {row.number} ({key[0] or 'no id'}: {row['grade']!r})")
        elif (most := parse_number(row["maximum"])) is not None and grade > most:
            raise InputError(
                f"{path}: row {row.number} has {grade:g}, above the maximum of {most:g}; correct it"
            )
        elif grades.setdefault(key, grade) != grade:
            twice.append(f"row {row.number} ({key[0]})")
    if bad:
        raise InputError(
            f"{path}: each grade must be a number up to {LARGEST_NUMBER:,.0f}, with an id: "
            f"{listing(bad)}"
        )
    if twice:
        raise InputError(f"{path}: a second, different grade in {listing(twice)}; keep one")
    return grades
