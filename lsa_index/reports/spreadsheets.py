"""The markbook as spreadsheets, which `score --grades` and `score --verdicts` can read."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from lsa_index.core.results import columns_of
from lsa_index.marking.markbook.agreement import MarkerAgreement
from lsa_index.marking.markbook.book import Markbook, Student
from lsa_index.marking.markbook.entries import Signature
from lsa_index.marking.markbook.plan import PlannedQuestion
from lsa_index.marking.scoring.results import PointResult
from lsa_index.reports.workbook import workbook

NAME = "the spreadsheet"  # in messages


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, texts)))


def _parts(
    student: Student, questions: Sequence[PlannedQuestion], *, with_suggestions: bool
) -> list[float | None]:
    """A mark for each question or, with one question, for each key point."""
    if len(questions) == 1:
        lines = (line for line in student.answers[0].lines if line.point.earns_marks)
        return [line.mark if line.is_confirmed or with_suggestions else None for line in lines]
    marks = {
        answer.question.key: mark.value
        for answer in student.answers
        if (mark := answer.handed_back(with_suggestions=with_suggestions))
    }
    return [marks.get(question.key) for question in questions]


def marks_sheet(markbook: Markbook, *, with_suggestions: bool) -> bytes:
    """A row for each student."""
    questions, rows = markbook.questions, []
    parts = [f"question {question.question_id}" for question in questions]
    if len(questions) == 1:
        parts = [f"point {p.point_id}" for p in questions[0].rubric.points if p.earns_marks]
    for student in markbook.students:
        mark, answers = student.handed_back(with_suggestions=with_suggestions), student.answers
        signatures = [signature for answer in answers for signature in answer.marks.signatures]
        rows.append(
            [
                student.essay_id,
                student.name,
                mark.value if mark else None,
                mark.out_of if mark else sum(question.out_of for question in questions),
                student.standing,
                *_parts(student, questions, with_suggestions=with_suggestions),
                _distinct(answer.comment for answer in answers),
                _distinct(flag for answer in answers for flag in answer.flags),
                _distinct(answer.essay.problem for answer in answers),
                _distinct(signature.marker for signature in signatures),
                max((signature.time for signature in signatures), default=""),
            ]
        )
    first = ["essay_id", "name", "grade", "out of", "status"]
    last = ["comment", "flags", "problem", "marker", "marked at"]
    return workbook(NAME, [*first, *parts, *last], rows)


def points_sheet(markbook: Markbook, *, with_suggestions: bool) -> bytes:
    """The table of `score --by-point`, with who decided each row."""
    columns, rows = list(columns_of(PointResult)), []
    for answer in (answer for student in markbook.students for answer in student.answers):
        for line, result in zip(answer.lines, answer.point_results(), strict=True):
            if not (line.is_confirmed or (with_suggestions and not answer.handed.is_absent)):
                continue
            if len(markbook.questions) == 1:  # so that it fits a lone --question, which has no id
                result = replace(result, question_id="")
            signed = line.decision.signature if line.is_confirmed and line.decision else Signature()
            rows.append([*(getattr(result, c) for c in columns), signed.marker, signed.time])
    return workbook(NAME, [*columns, "marker", "marked at"], rows)


def agreement_sheet(rows: Iterable[MarkerAgreement]) -> bytes:
    columns = list(columns_of(MarkerAgreement))
    return workbook(NAME, columns, ([getattr(row, name) for name in columns] for row in rows))
