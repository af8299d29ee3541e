"""Marking with a colleague: copies, merging, disagreements and agreement."""

from flask import Response, jsonify, request

from lsa_index.app.web.pages import (
    assignment,
    assignment_pages,
    download,
    origin,
    page,
    project,
    received,
    workspace,
)
from lsa_index.app.web.saving import saved
from lsa_index.app.workspace import sharing
from lsa_index.app.workspace.folder import SUFFIX
from lsa_index.app.workspace.schema import stamp
from lsa_index.app.workspace.store import ConflictError
from lsa_index.core.errors import InputError
from lsa_index.language.words import get_language
from lsa_index.marking.markbook.agreement import blind_sheets, marker_agreement
from lsa_index.marking.markbook.disagreements import disagreements_on
from lsa_index.marking.markbook.entries import Edit
from lsa_index.marking.markbook.merging import Merge, Tally
from lsa_index.reports.spreadsheets import agreement_sheet

pages = assignment_pages("colleagues")


@pages.get("/copy")
def copy() -> Response:
    """The gradebook is left out, as it has other assignments' marks."""
    store = project().store
    with workspace().scratch() as scratch:
        sharing.copy_to(store, scratch / "copy", workspace().marker, with_gradebook=False)
        return download(scratch / "copy", store.settings.title + SUFFIX)


@pages.get("/sample")
def sample() -> Response:
    store, students = assignment().store, request.args.get("students", 0, int)
    if students < 1:
        raise InputError("a sample needs one student or more")
    with workspace().scratch() as scratch:
        sharing.blind_copy(store, scratch / "copy", students)
        return download(scratch / "copy", f"{store.settings.title} second marking{SUFFIX}")


@pages.post("/merge")
def merge() -> Response:
    current = assignment()
    with received(most=1) as ([path], _):
        theirs = sharing.markbook_in(sharing.opened_file(path), path.stem)
    language = get_language(current.settings.language)
    with current.store.lock:
        merged = Merge(current.board.markbook, theirs, workspace().marker, language)
        if not current.change(f"marks from {path.name}", merged.edits, origin(), is_merge=True):
            return jsonify(message=f"{path.name} has nothing new. {_remarks(merged.tally)}".strip())
    tally = merged.tally
    return jsonify(
        message=f"Merged. Answers with new marks: {tally.taken}, marked alike: {tally.agreed}, "
        f"marked differently: {tally.differing}. {_remarks(tally)}".strip()
    )


def _remarks(tally: Tally) -> str:
    remarks = []
    if tally.joined_comments:
        remarks.append(
            f"Where you both wrote a comment, the student will see both: {tally.joined_comments}."
        )
    if tally.still_differing:
        remarks.append(f"Answers that their copy still marks differently: {tally.still_differing}.")
    if tally.is_rescaled:
        remarks.append("Their rubric gives some points other marks, so those were scaled to yours.")
    if tally.left_out:
        remarks.append(
            f"Marks left out, as the essay or key point is not the same here: {tally.left_out}."
        )
    return " ".join(remarks)


@pages.post("/settle")
def settle() -> Response:
    def edits() -> list[Edit]:
        form = request.form
        answer = assignment().board.answer(form["q"], form["e"])
        wanted = [each for each in disagreements_on(answer) if each.marker == form["marker"]]
        if not wanted or form["was"] != stamp(answer.marks) + stamp(wanted[0].theirs):
            raise ConflictError
        return list(wanted[0].settled(takes_theirs=form["take"] == "theirs"))

    return saved("a disagreement settled", edits)


@pages.get("/agreement")
def agreement() -> bytes | Response:
    current = assignment()
    markbook = current.board.markbook
    rows = marker_agreement(blind_sheets(markbook))
    if "download" in request.args:
        return download(agreement_sheet(rows), f"{current.settings.title} agreement.xlsx")
    questions = {question.question_id: question for question in markbook.questions}
    return page("agreement.html", tab="back", rows=rows, markbook=markbook, questions=questions)
