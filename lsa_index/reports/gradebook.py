"""Decides which marks go into a gradebook, and says who is left without one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from lsa_index.base.errors import InputError, listing, notes
from lsa_index.base.tables import parse_number
from lsa_index.judges.verdicts import TEACHER
from lsa_index.reports.worksheet import Student, Worksheet
from lsa_index.rubric.model import Kind
from lsa_index.scoring.results import EssayScore, QuestionScale


def _is_another(submitter: str, student: str) -> bool:
    """In a group assignment, the export has the group's id, which may also be some student's."""
    parts = re.findall(r"\w{2,}", student.casefold())
    return bool(submitter and parts) and not any(part in submitter.casefold() for part in parts)


def _is_unsure(result: EssayScore, useless: set[str]) -> bool:
    guessed = "below-graded" in result.flags or result.question_id in useless
    sources = {point.source for point in result.points if point.kind != Kind.RELATION}
    if result.graded_by == "teacher" or (sources == {TEACHER} and not result.graded_by):
        return False
    waiting = "" in sources and not result.graded_by  # a criterion that only she can mark
    return bool(result.problem) or guessed or waiting


def _mark(
    results: list[EssayScore], student: Student, sheet: Worksheet, questions: int | None
) -> str:
    """The sum of a student's grades or, given `questions`, their mean score times the maximum."""
    maximum = parse_number(student.maximum)
    if questions:
        if maximum is None:
            raise InputError(
                f"{sheet.path}: it gives no maximum grade to scale scores to; give --grades"
            )
        return f"{round(sum(result.score or 0 for result in results) * maximum / questions, 2):g}"
    if any(result.grade is None for result in results):
        return ""
    total = round(sum(result.grade or 0 for result in results), 4)
    if maximum and total > maximum:
        raise InputError(
            f"{sheet.path}: {student} would get {total:g}, above the maximum of {student.maximum}; "
            "give --grades on the gradebook's scale"
        )
    return f"{total:g}"


def fill_gradebook(
    sheet: Worksheet, results: Iterable[EssayScore], scales: Sequence[QuestionScale], output: Path
) -> None:
    essays: dict[str, list[EssayScore]] = defaultdict(list)
    for result in results:
        essays[result.essay_id].append(result)
    given = [grade for scale in scales for grade in scale.grading.given.values()]
    # Predictions that agree with the teacher no better than chance are not handed out.
    useless = {
        s.question_id for s in scales if s.grading.calibration and s.grading.calibration.kappa <= 0
    }
    matched = {
        s: own
        for s, own in sheet.match(essays).items()
        if not _is_another(essays[own][0].name, s.name)
    }
    marks, left = {}, defaultdict(list)
    for student in sheet.students:
        own = essays.get(matched.get(student, ""), [])
        if not own:
            left["in the gradebook, with no essay"].append(str(student))
        elif student.cell.text not in ("", "-"):
            left["already marked in the gradebook, and left so"].append(str(student))
        elif any(_is_unsure(r, useless) for r in own) or not (
            mark := _mark(own, student, sheet, None if given else len(scales))
        ):
            left["left blank: not all read, not all marked by hand, or not to be predicted"].append(
                str(student)
            )
        else:
            marks[student] = mark
            if any(result.flags and result.graded_by != "teacher" for result in own):
                left["filled in, but flagged, so look before you upload"].append(str(student))
    left["essays with no row in the gradebook"] = sorted(essays.keys() - matched.values())
    sheet.write(marks, output)
    notes.info(f"{output}: marks filled in under {sheet.column!r}: {len(marks)}")
    for reason, students in left.items():
        if students:
            notes.warning(f"{reason}: {listing(students, len(students))}")
    _note_scale(given, parse_number(sheet.students[0].maximum), len(scales))


def _note_scale(given: Sequence[float], maximum: float | None, questions: int) -> None:
    if not given:
        notes.warning(
            "without --grades, each mark is the score times the maximum, which is not your scale; "
            "mark 10 to 20 essays and give them as --grades"
        )
    elif maximum and 2 * questions * max(given) <= maximum:
        notes.warning(
            f"your highest grade is {max(given):g}, and the gradebook's maximum is {maximum:g}; "
            "marks were not rescaled"
        )
