"""What the views share: the assignment in the address, rendering, uploads and downloads."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlencode

from flask import Blueprint, Response, current_app, g, jsonify, request, send_file

from lsa_index.base.errors import InputError
from lsa_index.reports.pages import environment
from lsa_index.reports.score_page import FLAGS
from lsa_index.web.guards import INERT_POLICY
from lsa_index.web.wording import sentence
from lsa_index.workspace.assignment import OpenAssignment
from lsa_index.workspace.folder import Workspace
from lsa_index.workspace.model import PlannedQuestion
from lsa_index.workspace.store import Edit, stamp
from lsa_index.workspace.uploads import UPLOAD_BYTES, UPLOAD_FILES


def workspace() -> Workspace:
    return cast(Workspace, current_app.config["WORKSPACE"])


def assignment() -> OpenAssignment:
    return workspace()[g.key]


def assignment_pages(name: str) -> Blueprint:
    """A blueprint for views under /a/KEY."""
    pages = Blueprint(name, __name__)

    @pages.url_value_preprocessor
    def take_key(_: str | None, values: dict[str, Any] | None) -> None:
        g.key = (values or {}).pop("key")

    @pages.before_request
    def take_state() -> None:
        # Runs first, so that a page is never older than the revision that it names.
        if request.method == "GET":
            g.work = work_state()

    return pages


def address(page: str, **query: object) -> str:
    """The address of one of this assignment's pages."""
    kept = urlencode({name: value for name, value in query.items() if value})
    return f"/a/{g.key}/{page}" + f"?{kept}" * bool(kept)


def chosen_question() -> PlannedQuestion | None:
    questions = assignment().questions
    chosen = (question for question in questions if question.key == request.args.get("q"))
    return next(chosen, questions[0] if questions else None)


def number(value: float | None) -> str:
    return "–" if value is None else f"{round(value, 2):g}"


@cache
def _templates() -> Any:
    templates = environment("lsa_index.web")
    templates.filters.update(number=number, sentence=sentence, stamp=stamp)
    templates.globals.update(
        address=address, FLAGS=FLAGS, UPLOAD_LIMITS=(UPLOAD_BYTES, UPLOAD_FILES)
    )
    return templates


def plain_page(template: str, **values: Any) -> bytes:
    return str(_templates().get_template(template).render(values)).encode(errors="replace")


def work_state() -> dict[str, Any]:
    """What the background is doing. A page asks for it, to know when to refresh."""
    current = assignment()
    revision, background = current.revision, current.background
    pending, errors = background.pending(), background.errors()
    doing = ""
    if pending and not background.is_cancelled:
        more = f" (and {len(pending) - 1} more)" * (len(pending) > 1)
        doing = f"{pending[0].label}{more}… {background.progress}"
    is_stopped = bool(pending) and background.is_cancelled
    return {
        "revision": f"{id(current)}.{revision}.{bool(doing)}.{is_stopped}.{len(errors)}",
        "doing": doing,
        "is_stopped": is_stopped,
        "is_learning": current.is_learning,
        "errors": errors,
    }


def page(template: str, **values: Any) -> bytes:
    shared = {"current": assignment(), "question": chosen_question(), "tab": template[:-5]}
    return plain_page(template, **shared | values, work=g.work)


def saved(label: str, make: Callable[[], Iterable[Edit]], **more: str) -> Response:
    """Makes the edits and stores them in one step. It replies when they are on the disk."""
    current = assignment()
    with current.store.lock:
        current.change(label, list(make()), request.form.get("place", "")[:500])
    return jsonify({"message": f"Saved: {label}.", **more})


def has_files() -> bool:
    return any(file.filename for file in request.files.getlist("files"))


@contextmanager
def received(*, most: int = UPLOAD_FILES) -> Iterator[tuple[list[Path], Path]]:
    """The uploaded files and folders, and the temporary folder that they are in."""
    files = [file for file in request.files.getlist("files") if file.filename]
    if not 0 < len(files) <= most:
        raise InputError("choose one file" if most == 1 else "choose a file first")
    with workspace().scratch() as root:
        for file in files:
            parts = (
                re.sub(r'[\0-\x1f:*?"<>|]', " ", p) for p in re.split(r"[/\\]", file.filename or "")
            )
            path = root.joinpath(*(part for part in parts if part.strip(". ")))
            if path.exists():
                raise InputError(f"{file.filename}: two files have this name; add them one by one")
            path.parent.mkdir(parents=True, exist_ok=True)
            file.save(path)
        try:
            yield sorted(root.iterdir()), root
        except InputError as error:
            error.args = (re.sub(re.escape(str(root)) + r"[/\\]", "", str(error)),)
            raise


def download(data: bytes | Path, name: str) -> Response:
    """A file that the browser saves, and never shows as part of the app."""
    source = io.BytesIO(data if isinstance(data, bytes) else data.read_bytes())
    plain = re.sub(r"[^\w.() -]", "_", name)[-120:]
    response = send_file(source, "application/octet-stream", True, plain)
    response.headers["Content-Security-Policy"] = INERT_POLICY
    return response
