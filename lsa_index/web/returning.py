"""Handing back, and working with a colleague."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from flask import Response, abort, jsonify, request

from lsa_index.base.errors import InputError
from lsa_index.course_systems.gradebook import Filled, Gradebook, WhichColumnError
from lsa_index.reports.feedback import feedback_page
from lsa_index.web.guards import INERT_POLICY
from lsa_index.web.pages import (
    assignment,
    assignment_pages,
    download,
    page,
    received,
    saved,
    workspace,
)
from lsa_index.web.setup import add_upload
from lsa_index.workspace import handing_back, sharing
from lsa_index.workspace.board import Board
from lsa_index.workspace.folder import SUFFIX
from lsa_index.workspace.marking import settle
from lsa_index.workspace.model import Upload
from lsa_index.workspace.store import Edit

_SHEETS: dict[str, Callable[..., bytes]] = {
    "marks": handing_back.marks_sheet,
    "key points": handing_back.points_sheet,
}
pages = assignment_pages("returning")


def _with_suggestions() -> bool:
    return request.args.get("suggestions") == "yes"


def _filled(book: Gradebook, board: Board) -> Filled:
    return book.filled(handing_back.gradebook_marks(board, with_suggestions=_with_suggestions()))


def _gradebook(board: Board) -> dict[str, Any]:
    values: dict[str, Any] = {"book": None, "filled": None, "columns": (), "refusal": ""}
    try:
        if book := handing_back.gradebook_of(assignment()):
            values |= {"book": book, "filled": _filled(book, board)}
    except WhichColumnError as error:
        values["columns"] = error.headers
    except InputError as error:
        values["refusal"] = str(error)
    return values


@pages.get("/back")
def back() -> bytes:
    board, students = assignment().board, defaultdict(list)
    for answers in board.by_student().values():
        students[handing_back.standing(answers, len(board.questions))].append(answers)
    return page(
        "back.html",
        board=board,
        students=students,
        disagreements=sharing.disagreements(board),
        suggestions="yes" * _with_suggestions(),
        **_gradebook(board),
    )


@pages.post("/gradebook")
def gradebook() -> Response:
    current = assignment()
    new = None if "column" in request.form else add_upload("gradebook", most=1)
    if new and isinstance(new.value, Upload):
        with suppress(WhichColumnError):  # a wrong file must not replace the right one
            handing_back.gradebook_in(current, new.key[0], new.value)

    def edits() -> Iterator[Edit]:
        for key, upload in current.uploads("gradebook").items():
            yield Edit(
                Upload, (key,), None if new else replace(upload, column=request.form["column"])
            )
        yield from filter(None, [new])

    return saved("the gradebook", edits)


@pages.get("/download")
def downloads() -> Response:
    current, what = assignment(), request.args.get("what", "")
    board, title, chosen = current.board, current.settings.title, _with_suggestions()
    if what in _SHEETS:
        return download(_SHEETS[what](board, with_suggestions=chosen), f"{title} {what}.xlsx")
    if what == "assignment":
        with workspace().scratch() as scratch:
            return download(sharing.copy_to(current.store, scratch / "copy").path, title + SUFFIX)
    if what == "feedback":
        pages = handing_back.feedback(board, None, with_suggestions=chosen)
        return download(pages, f"{title} feedback.zip")
    if not (book := handing_back.gradebook_of(current)):
        abort(404)
    if what == "moodle":
        pages = handing_back.feedback(board, book, with_suggestions=chosen)
        return download(pages, f"{title} feedback for Moodle.zip")
    name = PurePath(book.name)
    return download(_filled(book, board).data, f"{name.stem}-marked{name.suffix}")


@pages.get("/feedback")
def feedback() -> Response:
    """One student's page, to read or print."""
    board = assignment().board
    essay_id = board.answer(request.args.get("q", ""), request.args.get("e", "")).key[0]
    own = [handing_back.returned(a, with_suggestions=False) for a in board.by_student()[essay_id]]
    return Response(feedback_page(own), headers={"Content-Security-Policy": INERT_POLICY})


@pages.post("/merge")
def merge() -> Response:
    current = assignment()
    with received(most=1) as ([path], _):
        theirs = sharing.opened_file(path, path.name)
    with current.store.lock:
        merged = sharing.Merge(current.board, theirs, path.name)
        if not (merged.edits or merged.agreed or merged.settled):
            raise InputError(
                f"{path.name}: it has no marks for these essays and questions; nothing was merged"
            )
        current.change(f"marks from {path.name}", merged.edits, "back")
    message = (
        f"Merged. New marks: {merged.taken}, the same: {merged.agreed}, "
        f"different: {merged.differing}."
    )
    if merged.joined_comments:
        message += (
            f" Where you both wrote a comment, the student will see both: {merged.joined_comments}."
        )
    if merged.is_rescaled:
        message += " Their rubric gives some points other marks, so those were scaled to yours."
    if merged.left_out:
        message += f" Left out, as the essay or key point is not the same here: {merged.left_out}."
    return jsonify(message=message)


@pages.post("/settle")
def settle_one() -> Response:
    def edits() -> Iterator[Edit]:
        board, form = assignment().board, request.form
        answer = board.answer(form["q"], form["e"])
        return settle(board, answer, form["point"], takes_theirs=form["take"] == "theirs")

    return saved("a disagreement settled", edits)
