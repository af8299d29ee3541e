"""Fills a course system's gradebook from the markbook, and says who is left without a mark."""

import html
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lsa_index.core.cells import parse_number
from lsa_index.core.errors import InputError, listing, notes
from lsa_index.core.written import is_edited, write_remembered
from lsa_index.formats.course_systems.gradebook import Gradebook
from lsa_index.formats.course_systems.model import PERCENT, GradebookRow
from lsa_index.formats.essays.grades import Mark
from lsa_index.marking.markbook.answers import ONLY_SUGGESTED
from lsa_index.marking.markbook.book import CONFIRMED, Markbook, Student


@dataclass(frozen=True)
class Filled:
    data: bytes
    count: int  # of the marks that were filled in
    marks: Mapping[str, Mark]  # by essay id: those that the gradebook has after the upload
    remarks: Mapping[str, Sequence[str]]  # each with the students that it is about


def filled_gradebook(book: Gradebook, markbook: Markbook, *, with_suggestions: bool) -> Filled:
    """Only empty cells are filled in."""
    book.check_fillable()
    grades: dict[GradebookRow, str] = {}
    comments: dict[GradebookRow, str] = {}
    marks: dict[str, Mark] = {}
    remarks: dict[str, list[str]] = defaultdict(list)
    for row in book.students:
        if row not in book.matches:
            remarks["in the gradebook, with no essay"].append(str(row))
            continue
        student = markbook.student(book.matches[row])
        mark = student.handed_back(with_suggestions=with_suggestions)
        points = _in_points(book, row, mark) if mark else None
        why_blank = student.why_blank(with_suggestions=with_suggestions) or _why_not(row, student)
        said = []
        if row.grade:
            said.append("already marked in the gradebook, and left so")
        elif mark and points is not None and not why_blank:
            grades[row] = _cell(book, row, points)
            said += _cautions(book, row, student, mark)
        else:
            said.append(f"left blank: {why_blank}")
        if points is not None and (row in grades or parse_number(row.grade) == points):
            marks[student.essay_id] = Mark(points, row.most)
        if not why_blank and (comment := _comment(student)):
            if book.has_comment(row):
                said.append("already has a comment, which was kept")
            else:
                comments[row] = comment
        for remark in said:
            remarks[remark].append(str(row))
    if unmatched := sorted(markbook.names.keys() - book.matches.values()):
        remarks["essays with no row in the gradebook"] = unmatched
    return Filled(book.upload(grades, comments), len(grades), marks, remarks)


def _in_points(book: Gradebook, row: GradebookRow, mark: Mark) -> float:
    points = mark.value
    if mark.out_of and row.most:
        decimals = 6 if book.grade_kind == PERCENT else 2  # a percentage is rounded later
        points = round(mark.value * row.most / mark.out_of, decimals)
    book.check_mark(row, points)
    return points


def _why_not(row: GradebookRow, student: Student) -> str:
    """Why this row takes no mark, although the student has one."""
    if row.is_locked:
        return "the grade is locked"
    if student.standing == CONFIRMED:
        return ""
    if row.is_draft:
        return "it is a draft, not handed in"
    mark = student.handed_back(with_suggestions=True)
    if mark and mark.out_of and not row.most:
        return "the gradebook has no maximum, so a suggested mark cannot be scaled"
    return ""


def _cell(book: Gradebook, row: GradebookRow, points: float) -> str:
    value = points
    if book.grade_kind == PERCENT and row.most:
        value = round(100 * points / row.most, 2)
    return f"{value:.10g}".replace(".", "," if "," in row.maximum else ".")


def _cautions(book: Gradebook, row: GradebookRow, student: Student, mark: Mark) -> list[str]:
    cautions = []
    if mark.out_of and not row.most:
        cautions.append(f"the gradebook has no maximum, so the mark is out of {mark.out_of:g}")
    if student.is_flagged and student.standing != CONFIRMED:
        cautions.append("filled in, but flagged, so look before you upload")
    if mark.value == 0 and book.layout.skips_zeros:
        cautions.append("the mark is 0, which the upload may skip; if so, enter it by hand")
    return cautions


def _comment(student: Student) -> str:
    """All of a student's comments, as HTML."""
    texts = [answer.comment for answer in student.answers if answer.comment]
    for line in (line for answer in student.answers for line in answer.lines):
        if line.verdict.comment:
            texts.append(f"{line.point.text} – {line.verdict.comment}")
    return "".join("<p>" + "<br>".join(html.escape(text).splitlines()) + "</p>" for text in texts)


def check_not_edited(output: Path) -> None:
    if is_edited(output):
        raise InputError(
            f"{output}: it exists, and may have marks that you typed, so it is not replaced; "
            "move or delete it, or give --gradebook-output another name"
        )


def write_gradebook(output: Path, book: Gradebook, filled: Filled, markbook: Markbook) -> None:
    check_not_edited(output)
    write_remembered(output, filled.data)
    notes.info(f"{output}: marks filled in under {book.column!r}: {filled.count}")
    for remark, students in filled.remarks.items():
        if remark.endswith(ONLY_SUGGESTED):
            notes.warning(
                f"suggested marks that were left out: {len(students)} ({listing(students)}); mark "
                "those essays, or give --suggested to fill them in unchecked"
            )
        else:
            notes.warning(f"{remark}: {listing(students, len(students))}")
    marks = (student.handed_back(with_suggestions=False) for student in markbook.students)
    unscaled = [mark.value for mark in marks if mark and mark.out_of is None]
    if unscaled and (most := book.students[0].most) and 2 * max(unscaled) <= most:
        notes.warning(
            f"your highest grade is {max(unscaled):g}, and the gradebook's maximum is {most:g}; "
            'marks were not rescaled. To have that done, add a column "out of" to your grades'
        )
    for advice in book.layout.advice:
        notes.info(advice)
