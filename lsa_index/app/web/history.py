"""Undo and redo. Each tab has its own steps."""

from flask import Response, jsonify, request

from lsa_index.app.web.pages import address, assignment_pages, origin, project
from lsa_index.app.web.saving import Asking, Reply
from lsa_index.core.errors import InputError
from lsa_index.marking.markbook.entries import Decision

pages = assignment_pages("history")


@pages.post("/history")
def history() -> Response:
    current, back = project(), "undo" in request.form
    with current.store.lock:
        if not (step := current.store.next_step(origin().tab, back=back)):
            raise InputError(f"there is nothing to {'undo' if back else 'do again'}")
        if step.tab != origin().tab and str(step.id) not in request.form.getlist("step"):
            raise Asking(
                "That step was made in another tab, or before this page was opened.",
                [("The step", step.label)],
                [
                    Reply("Leave it"),
                    Reply("Undo it" if back else "Do it again", "step", str(step.id)),
                ],
            )
        edits = current.travel(step, origin(), back=back)
    return jsonify(
        message=f"{'Undone' if back else 'Done again'}: {step.label}.",
        go=address("") + step.place if step.place else "",
        reverse="redo" if back else "undo",
        points=[edit.key[2] for edit in edits if edit.kind is Decision],
    )
