"""Handing back: the gradebook, feedback and spreadsheets."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from flask import Response, abort, request

from lsa_index.app.web.guards import INERT_POLICY
from lsa_index.app.web.pages import (
    assignment,
    assignment_pages,
    download,
    page,
    requested_answer,
    workspace,
)
from lsa_index.app.web.saving import saved
from lsa_index.app.web.uploading import add_upload
from lsa_index.app.workspace.marking import set_total
from lsa_index.app.workspace.model import Upload
from lsa_index.core.errors import InputError
from lsa_index.formats.course_systems.gradebook import Gradebook, WhichColumnError
from lsa_index.marking.markbook.book import Student
from lsa_index.marking.markbook.disagreements import disagreements
from lsa_index.marking.markbook.entries import Edit
from lsa_index.reports.feedback import feedback_pages, feedback_zip
from lsa_index.reports.gradebook import Filled, filled_gradebook
from lsa_index.reports.spreadsheets import marks_sheet, points_sheet

_SHEETS: dict[str, Callable[..., bytes]] = {"marks": marks_sheet, "key points": points_sheet}
pages = assignment_pages("returning")


def _with_suggestions() -> bool:
    return request.args.get("suggestions") == "yes"


def _filled(book: Gradebook) -> Filled:
    markbook = assignment().board.markbook
    return filled_gradebook(book, markbook, with_suggestions=_with_suggestions())


def _gradebook() -> dict[str, Any]:
    values: dict[str, Any] = {"book": None, "filled": None, "columns": (), "refusal": ""}
    try:
        if book := assignment().gradebook():
            values |= {"book": book, "columns": book.grade_headers}
            values["filled"] = _filled(book)
    except WhichColumnError as error:
        values["columns"] = error.headers
    except InputError as error:
        values["refusal"] = str(error)
    return values


def _with_marks() -> list[Student]:
    students, chosen = assignment().board.markbook.students, _with_suggestions()
    return [student for student in students if student.handed_back(with_suggestions=chosen)]


@pages.get("/back")
def back() -> bytes:
    board, students = assignment().board, defaultdict(list)
    for student in board.markbook.students:
        students[student.standing].append(student)
    answers = (answer for student in board.markbook.students for answer in student.answers)
    return page(
        "back.html",
        board=board,
        students=students,
        going=len(_with_marks()),
        absent=[a for a in answers if a.handed.is_absent and not a.is_confirmed],
        disagreements=disagreements(board.markbook),
        suggestions="yes" if _with_suggestions() else "",
        marker=workspace().marker,
        **_gradebook(),
    )


@pages.post("/absent")
def mark_absent() -> Response:
    def edits() -> Iterator[Edit]:
        for where in request.form.getlist("absent"):
            question_key, _, ref = where.partition(" ")
            answer = assignment().board.answer(question_key, ref)
            if answer.handed.is_absent and not answer.is_confirmed:
                yield from set_total(answer, "0", None)

    return saved("0 for questions with no answer", edits)


@pages.post("/gradebook")
def gradebook() -> Response:
    current = assignment()
    new = None if "column" in request.form else add_upload("gradebook", most=1)
    try:
        if new and isinstance(new.value, Upload):
            current.gradebook_in(new.key[0], new.value).check_fillable()
    except WhichColumnError:
        pass  # the page asks for it
    except InputError:  # a wrong file must not replace the right one, or stay inside
        current.erase_removed(new.key if new else ())
        raise

    def edits() -> Iterator[Edit]:
        for key, upload in current.store.uploads("gradebook").items():
            yield Edit(
                Upload, (key,), None if new else replace(upload, column=request.form["column"])
            )
        yield from filter(None, [new])

    return saved("the gradebook", edits)


def _pages(students: list[Student]) -> dict[str, bytes]:
    filled = _gradebook()["filled"]
    return feedback_pages(students, filled, with_suggestions=_with_suggestions())


def _file_name(essay_id: str, name: str) -> str:
    return re.sub(r"\W+", "-", name)[:60] + f"-{essay_id}" if name else essay_id


@pages.get("/download")
def downloads() -> Response:
    current, what = assignment(), request.args.get("what", "")
    markbook, title = current.board.markbook, current.settings.title
    if what in _SHEETS:
        sheet = _SHEETS[what](markbook, with_suggestions=_with_suggestions())
        return download(sheet, f"{title} {what}.xlsx")
    if what in ("feedback", "moodle") and not _with_marks():
        raise InputError("no student has a mark yet, so there is no feedback to hand back")
    if what == "feedback":
        named = {_file_name(i, markbook.names[i]): own for i, own in _pages(_with_marks()).items()}
        return download(feedback_zip(named, None), f"{title} feedback.zip")
    if not (book := current.gradebook()):
        abort(404)
    if what == "moodle":
        zipped = feedback_zip(_pages(_with_marks()), book)
        return download(zipped, f"{title} feedback for Moodle.zip")
    name = PurePath(book.name)
    return download(_filled(book).data, f"{name.stem}-marked{name.suffix}")


@pages.get("/feedback")
def feedback() -> Response:
    """One student's page, to read or print."""
    board = assignment().board
    essay_id = requested_answer().key[0]
    own = _pages([board.markbook.student(essay_id)])[essay_id]
    return Response(own, headers={"Content-Security-Policy": INERT_POLICY})
