"""What the views share: the assignment in the address, rendering, uploads and downloads."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlencode

from flask import Blueprint, Response, abort, current_app, g, request, send_file

from lsa_index.app.web.guards import INERT_POLICY
from lsa_index.app.web.wording import sentence
from lsa_index.app.workspace.assignment import OpenAssignment
from lsa_index.app.workspace.folder import Workspace
from lsa_index.app.workspace.project import OpenProject
from lsa_index.app.workspace.schema import stamp
from lsa_index.app.workspace.store import Origin
from lsa_index.app.workspace.uploads import UPLOAD_BYTES, UPLOAD_FILES
from lsa_index.app.workspace.workbench import OpenWorkbench
from lsa_index.core.errors import InputError
from lsa_index.core.files import WINDOWS_DEVICE
from lsa_index.marking.markbook.answers import Answer
from lsa_index.marking.markbook.plan import PlannedQuestion
from lsa_index.reports.pages import environment
from lsa_index.reports.score_page import FLAGS


def workspace() -> Workspace:
    return cast(Workspace, current_app.config["WORKSPACE"])


def project() -> OpenProject:
    return workspace()[g.key]


def assignment() -> OpenAssignment:
    if not isinstance(current := project(), OpenAssignment):
        abort(404, "a workbench has no such page")
    return current


def workbench() -> OpenWorkbench:
    if not isinstance(current := project(), OpenWorkbench):
        abort(404, "an assignment has no such page")
    return current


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
    return f"{g.root}a/{g.key}/{page}?{kept}".removesuffix("?")


def root() -> str:
    """The address of the first page, or "" for a request that lacks the token."""
    return str(g.get("root", ""))


def requested_answer() -> Answer:
    return assignment().board.answer(request.values.get("q", ""), request.values.get("e", ""))


def origin() -> Origin:
    tab, place = request.headers.get("X-Tab", ""), request.form.get("place", "")
    return Origin(workspace().marker, tab[:40], place[:500])


def label(answer: Answer) -> str:
    return assignment().board.labels.get(answer.essay.essay_id, "")


def shown(text: str, answer: Answer) -> str:
    return assignment().board.shown(text, answer)


def local_time(time: str) -> str:
    try:
        return datetime.fromisoformat(time).astimezone().strftime("%Y-%m-%d %H:%M")
    except ValueError:  # it is not known
        return ""


def chosen_question() -> PlannedQuestion | None:
    questions = project().store.questions
    chosen = (question for question in questions if question.key == request.args.get("q"))
    return next(chosen, questions[0] if questions else None)


def number(value: float | None) -> str:
    return "–" if value is None else f"{round(value, 2) or 0:g}"


@cache
def _templates() -> Any:
    templates = environment("lsa_index.app.web")
    templates.filters.update(
        number=number, sentence=sentence, stamp=stamp, shown=shown, local_time=local_time
    )
    templates.globals.update(
        address=address,
        root=root,
        label=label,
        FLAGS=FLAGS,
        UPLOAD_LIMITS=(UPLOAD_BYTES, UPLOAD_FILES),
    )
    return templates


def plain_page(template: str, **values: Any) -> bytes:
    return str(_templates().get_template(template).render(values)).encode(errors="replace")


def work_state() -> dict[str, Any]:
    """What the background is doing. A page asks for it, to know when to refresh."""
    current = project()
    revision, background = current.revision, current.background
    pending, errors = background.pending(), background.errors()
    doing, is_stopped, is_learning = "", background.is_stopped, False
    if isinstance(current, OpenAssignment):
        errors += current.asking.errors
        doing, is_learning = current.asking.doing, current.is_learning
        is_stopped |= current.asking.is_stopped
    if pending:
        more = f" (and {len(pending) - 1} more)" if len(pending) > 1 else ""
        doing = f"{pending[0].label}{more}… {background.progress}"
    return {
        "revision": f"{id(current)}.{revision}.{bool(doing)}.{is_stopped}.{len(errors)}",
        "doing": doing,
        "is_stopped": is_stopped,
        "is_learning": is_learning,
        "errors": errors,
    }


def page(template: str, **values: Any) -> bytes:
    current = project()
    shared = {
        "current": current,
        "is_workbench": isinstance(current, OpenWorkbench),
        "question": chosen_question(),
        "tab": template[:-5],
    }
    store, tab = current.store, origin().tab
    steps = store.next_step(tab, back=True), store.next_step(tab, back=False)
    return plain_page(template, **shared | values, work=g.work, steps=steps)


def has_files() -> bool:
    return any(file.filename for file in request.files.getlist("files"))


def _path_parts(name: str) -> Iterator[str]:
    """The parts of an uploaded file's path, as names that every system can store."""
    for written in re.split(r"[/\\]", name):
        if part := re.sub(r'[\0-\x1f:*?"<>|]', " ", written).rstrip(". "):
            is_device = WINDOWS_DEVICE.fullmatch(part.partition(".")[0].rstrip())
            yield f"_{part}" if is_device else part


@contextmanager
def received(*, most: int = UPLOAD_FILES) -> Iterator[tuple[list[Path], Path]]:
    """The uploaded files and folders, and the temporary folder that they are in."""
    files = [file for file in request.files.getlist("files") if file.filename]
    if not 0 < len(files) <= most:
        raise InputError("choose one file" if most == 1 else "choose a file first")
    with workspace().scratch() as root:
        for file in files:
            path = root.joinpath(*_path_parts(file.filename or ""))
            if (file.filename or "").endswith("/"):  # an empty folder
                path.mkdir(parents=True, exist_ok=True)
                continue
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
