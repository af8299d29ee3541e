"""The files to hand back: the gradebook, feedback and spreadsheets.

Suggestions are included only if the teacher asks for them.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from lsa_index.base.errors import InputError
from lsa_index.base.tables import ReadOptions
from lsa_index.course_systems.gradebook import Gradebook, Mark
from lsa_index.judges.verdicts import TEACHER
from lsa_index.reports.cells import columns_of
from lsa_index.reports.feedback import Returned, feedback_page, feedback_zip
from lsa_index.reports.gradebook import comments_on
from lsa_index.reports.workbook import workbook
from lsa_index.scoring.results import EssayScore, PointResult
from lsa_index.workspace.answers import Answer
from lsa_index.workspace.assignment import OpenAssignment
from lsa_index.workspace.board import Board
from lsa_index.workspace.model import Upload
from lsa_index.workspace.uploads import kept_files

CONFIRMED, SUGGESTED, UNMARKED = "confirmed", "suggested", "not marked"


def standing(answers: Sequence[Answer], questions: int) -> str:
    """The status of a student's mark over all the questions."""
    if len(answers) < questions or any(answer.total is None for answer in answers):
        return UNMARKED
    return CONFIRMED if all(answer.is_confirmed for answer in answers) else SUGGESTED


def _total(answer: Answer, *, with_suggestions: bool) -> float | None:
    return answer.total if answer.is_confirmed or with_suggestions else None


def returned(answer: Answer, *, with_suggestions: bool) -> Returned:
    points = tuple(
        p if p.source == TEACHER or with_suggestions else replace(p, look="yes")
        for p in answer.point_results()
        # A typed total replaces the suggestions.
        if p.source == TEACHER or p.comment or not answer.is_typed
    )
    essay, is_adjusted = answer.essay, answer.is_confirmed and answer.own_total is not None
    result = EssayScore(
        essay.essay_id,
        essay.question_id,
        score=None if essay.unreadable else 0,
        grade=answer.total if is_adjusted else None,
        graded_by=TEACHER * is_adjusted,
        name=essay.name,
        problem=essay.problem,
        marks=answer.points_total if answer.are_points_confirmed else None,
        points=points,
    )
    suggested = None if answer.is_confirmed else _total(answer, with_suggestions=with_suggestions)
    question = answer.question
    return Returned(
        question.text,
        question.out_of,
        question.rubric,
        result,
        essay.paragraphs,
        answer.comment,
        suggested,
        is_on_scale=True,
    )


def gradebook_in(assignment: OpenAssignment, key: str, upload: Upload) -> Gradebook:
    [source, *others] = kept_files(assignment.store.path, key).values()
    if others:
        raise InputError(f"{upload.name}: give the gradebook as the CSV that was exported")
    options = ReadOptions(columns={"gradebook": upload.column})
    return Gradebook(source.read(), upload.name, options, assignment.roster.names)


def gradebook_of(assignment: OpenAssignment) -> Gradebook | None:
    uploads = assignment.uploads("gradebook").items()
    return next((gradebook_in(assignment, key, upload) for key, upload in uploads), None)


def gradebook_marks(board: Board, *, with_suggestions: bool) -> dict[str, Mark]:
    """The marks, which the gradebook scales from the rubric's total to its own maximum."""
    out_of, marks = sum(question.out_of for question in board.questions), {}
    for essay_id, answers in board.by_student().items():
        state = standing(answers, len(board.questions))
        why = {UNMARKED: "not marked yet", SUGGESTED: "only a suggestion" * (not with_suggestions)}
        results = [returned(answer, with_suggestions=False).result for answer in answers]
        comments = [
            *(answer.comment for answer in answers if answer.comment),
            *comments_on(results),
        ]
        marks[essay_id] = Mark(
            None if why.get(state) else sum(answer.total or 0 for answer in answers),
            out_of,
            state == CONFIRMED,
            any(answer.flags for answer in answers),
            why.get(state, ""),
            [] if why.get(state) else comments,
        )
    return marks


def feedback(board: Board, book: Gradebook | None, *, with_suggestions: bool) -> bytes:
    """A zip with a page for each student who gets a mark.

    With a worksheet, it is made for Moodle.
    """
    going = (CONFIRMED, SUGGESTED) if with_suggestions else (CONFIRMED,)
    pages = {}
    for essay_id, answers in board.by_student().items():
        if standing(answers, len(board.questions)) in going:
            name = re.sub(r"\W+", "-", answers[0].essay.name)[:60] + "-" * bool(
                answers[0].essay.name
            )
            own = [returned(answer, with_suggestions=with_suggestions) for answer in answers]
            pages[essay_id if book else name + essay_id] = feedback_page(own)
    return feedback_zip(pages, None, book)


def marks_sheet(board: Board, *, with_suggestions: bool) -> bytes:
    """A row for each student, and a column for each question or, with one, each key point."""
    questions, rows = board.questions, []
    is_one = len(questions) == 1
    parts = [f"question {question.question_id}" for question in questions]
    if is_one:
        parts = [f"point {p.point.point_id}" for p in questions[0].points if p.point.weight]
    for essay_id, answers in board.by_student().items():
        totals = {a.question.key: _total(a, with_suggestions=with_suggestions) for a in answers}
        marks = [totals.get(question.key) for question in questions]
        total = None if None in marks else round(sum(filter(None, marks)), 4)
        if is_one:
            lines = (line for line in answers[0].lines if line.point.weight)
            marks = [x.mark if x.is_confirmed or with_suggestions else None for x in lines]
        texts = (
            tuple(dict.fromkeys(filter(None, values)))
            for values in (
                [answer.comment for answer in answers],
                [flag for answer in answers for flag in answer.flags],
                [answer.essay.problem for answer in answers],
            )
        )
        whose = essay_id, board.roster.names[essay_id]
        state, out_of = standing(answers, len(questions)), sum(q.out_of for q in questions)
        rows.append([*whose, total, out_of, state, *marks, *texts])
    columns = [
        "essay_id",
        "name",
        "grade",
        "out of",
        "status",
        *parts,
        "comment",
        "flags",
        "problem",
    ]
    return workbook("the spreadsheet", columns, rows)


def points_sheet(board: Board, *, with_suggestions: bool) -> bytes:
    """The table of `score --by-point`, which `score --verdicts` takes."""
    columns = list(columns_of(PointResult))
    points = (p for own in board.by_student().values() for a in own for p in a.point_results())
    kept = (p for p in points if with_suggestions or p.source == TEACHER)
    if len(board.questions) == 1:  # so that it fits a lone --question, which has no id
        kept = (replace(p, question_id="") for p in kept)
    return workbook("the spreadsheet", columns, ([getattr(p, c) for c in columns] for p in kept))
