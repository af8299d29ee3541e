"""Saves what a form sends, and asks the teacher where that needs her decision."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from flask import Response, jsonify, request

from lsa_index.app.web.pages import origin, project
from lsa_index.app.workspace.schema import stamp
from lsa_index.app.workspace.store import ConflictError
from lsa_index.marking.markbook.entries import Edit


@dataclass(frozen=True)
class Reply:
    """A button that sends the form again with this field. With none, it drops what was typed."""

    label: str
    name: str = ""
    value: str = ""


class Asking(Exception):
    """Nothing is saved until the teacher has answered. `shown` are captions and their texts."""

    def __init__(
        self, text: str, shown: Sequence[tuple[str, str]], choices: Sequence[Reply]
    ) -> None:
        self.text, self.shown, self.choices = text, shown, choices


def saved(
    label: str,
    make: Callable[[], Iterable[Edit]],
    describe: Callable[[Any], str] | None = None,
    **more: str,
) -> Response:
    """Makes the edits and stores them in one step. It replies when they are on the disk.

    With `describe`, which puts an item into words, a conflict shows both values.
    """
    current = project()
    with current.store.lock:
        edits = list(make())
        if (seen := request.form.getlist("overwrite")[-1:]) and edits:
            edits[0] = replace(edits[0], was=seen[0])
        try:
            is_changed = current.change(label, edits, origin())
        except ConflictError as conflict:
            if not (describe and conflict.edit):
                raise
            theirs, ours = (
                "(nothing)" if value is None else describe(value)
                for value in (conflict.present, conflict.edit.value)
            )
            raise Asking(
                "This was changed in another tab or window.",
                [("Saved there", theirs), ("Yours here", ours)],
                [Reply("Keep that"), Reply("Use mine", "overwrite", stamp(conflict.present))],
            ) from conflict
    return jsonify({"message": f"Saved: {label}.", "reverse": "undo" if is_changed else "", **more})
