"""Setting up: the essays, the questions and their rubrics, the concepts, and the settings."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from typing import TypeVar

from flask import Response, g, jsonify, redirect, request
from flask.typing import ResponseReturnValue

from lsa_index.app.web.pages import (
    address,
    assignment,
    assignment_pages,
    has_files,
    origin,
    page,
    project,
    received,
)
from lsa_index.app.web.saving import Asking, Reply, saved
from lsa_index.app.workspace import planning
from lsa_index.app.workspace.assignment import OpenAssignment
from lsa_index.app.workspace.folder import checked_title
from lsa_index.app.workspace.model import (
    ONLY,
    Anonymity,
    Link,
    Settings,
    Term,
    Upload,
)
from lsa_index.app.workspace.suggesting import needs_download
from lsa_index.app.workspace.uploads import unused_uploads
from lsa_index.core.errors import InputError, check_choice
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.documents.ocr import check_ocr
from lsa_index.formats.questions.model import Question
from lsa_index.formats.questions.read import read_questions
from lsa_index.formats.rubric.read import rubric_in
from lsa_index.language.segments import tidy
from lsa_index.language.words import Language, get_language
from lsa_index.marking.judges.choice import JUDGES
from lsa_index.marking.markbook.entries import Comment, Decision, Edit
from lsa_index.marking.markbook.plan import PlannedPoint, PlannedQuestion

Row = TypeVar("Row", Link, Term, planning.PointRow)

LANGUAGES = {
    "en": "English",
    "nl": "Dutch",
    "fr": "French",
    "de": "German",
    "it": "Italian",
    "pt": "Portuguese",
    "es": "Spanish",
}
pages = assignment_pages("setup")


def _language() -> Language:
    return get_language(assignment().settings.language)


def typed_rows(kind: type[Row], prefix: str) -> list[Row]:
    columns = (request.form.getlist(f"{prefix}-{field.name}") for field in fields(kind))
    return [kind(*cells) for cells in zip(*columns, strict=False)]


@pages.get("/")
def start() -> ResponseReturnValue:
    if isinstance(current := project(), OpenAssignment):
        return redirect(address("essays" if current.roster.names else "setup"))
    return redirect(address("explore" if current.store.all(Upload) else "files"))


@pages.get("/state")
def state() -> Response:
    return jsonify(g.work)


@pages.post("/work")
def work() -> Response:
    current = project()
    asking = current.asking if isinstance(current, OpenAssignment) else None
    if request.form["action"] == "cancel":
        current.background.cancel()
        if asking:
            asking.is_cancelled = True
        return jsonify(message="Cancelled. Your own work is not affected.")
    current.background.resume()
    if asking:
        asking.resume()
    return jsonify(message="Started again.")


@pages.post("/names")
def names() -> Response:
    hides = request.form["names"] == "hide"
    assignment().change("", [Edit(Anonymity, ONLY, Anonymity(g.key) if hides else None)], origin())
    return jsonify(message="Names are hidden." if hides else "Names are shown.")


@pages.get("/setup")
def setup() -> bytes:
    removed = sorted(unused_uploads(assignment().store))
    return page(
        "setup.html",
        languages=LANGUAGES,
        planning=planning,
        removed=removed,
        needs_download=needs_download(assignment().settings),
    )


@pages.post("/settings")
def settings() -> Response:
    form = request.form
    check_choice("language", form["language"], LANGUAGES)
    check_choice("judge", form["judge"], JUDGES)
    if "ocr" in form:
        check_ocr(form["language"])
    new = Settings(checked_title(form["title"]), form["language"], form["judge"], "ocr" in form)
    return saved("settings", lambda: [Edit(Settings, ONLY, new, form["was"])], _settings_in_words)


@pages.post("/install-judge")
def install_judge() -> Response:
    assignment().install_judge()
    return jsonify(message="The download has started. You can mark while it runs.")


def _settings_in_words(settings: Settings) -> str:
    scans = "scans are read" if settings.ocr else "scans are not read"
    return f"{settings.title}; {settings.language}; the judge by {settings.judge}; {scans}"


def _with_added(new: Sequence[Question], *, replaces: bool = False) -> Iterator[Edit]:
    for question in planning.added(new, assignment().questions, _language(), replaces=replaces):
        yield Edit(PlannedQuestion, (question.key,), question)


def _typed_question(text: str, question_id: str = "") -> Question:
    """The question, with the rubric that was typed or uploaded."""
    typed = request.form.get("rubric", "")
    if not has_files():
        return Question(text, question_id=question_id, reference=typed.strip())
    if typed.strip():
        raise InputError("type the rubric or choose its file, not both")
    with received(most=1) as ([path], _):
        rubric = rubric_in(path, _language(), ReadOptions(), text)
    return Question(text, question_id=question_id, reference=rubric)


@pages.post("/add-question")
def add_question() -> Response:
    question = _typed_question(request.form["text"])
    return saved("question added", lambda: _with_added([question]))


@pages.post("/add-questions")
def add_questions() -> Response:
    if "from-essays" in request.form:
        new = [
            Question(name) if " " in name else Question(f"Question {name}", question_id=name)
            for name in assignment().roster.strays
        ]
    else:
        with received(most=1) as ([path], _):
            new = read_questions(path, ReadOptions())
    return saved("questions added", lambda: _with_added(new, replaces=True))


def _changed(label: str, question: PlannedQuestion | None) -> Response:
    def edits() -> list[Edit]:
        new = question and planning.checked(question, assignment().questions)
        return [Edit(PlannedQuestion, (request.form["question"],), new, request.form["was"])]

    old, decisions = (
        assignment().question(request.form["question"]),
        assignment().store.all(Decision),
    )
    lost = planning.verdicts_lost(old, question or replace(old, criteria=()), decisions)
    warning = f"Saved. Verdicts on key points that are now gone: {lost}. Undo brings them back."
    return saved(label, edits, _question_in_words, warning=warning if lost else "")


def _question_in_words(question: PlannedQuestion) -> str:
    points = (f"{p.point_id}. {p.text} ({p.weight:g})" for p in question.rubric.points)
    return "\n".join([f"Question {question.question_id}: {question.text}", *points])


def _is_same_point(old: PlannedPoint, new: PlannedPoint) -> bool:
    """Asks the teacher, if she has marked the point or commented on it."""
    store, field = assignment().store, f"same-{old.key}"
    if not any(key[2] == old.key for kind in (Decision, Comment) for key in store.all(kind)):
        return False
    if field not in request.form:
        raise Asking(
            f"You have already marked key point {old.point.point_id}. Is it still the same point?",
            [("Before", old.point.text), ("Now", new.point.text)],
            [
                Reply("The same point: keep my marks", field, "yes"),
                Reply("Another point: I will mark it again", field, "no"),
            ],
        )
    return request.form[field] == "yes"


@pages.post("/question")
def edit_question() -> Response:
    form = request.form
    old = assignment().question(form["question"])
    if "remove" in form:
        return _changed(f"question {old.question_id} removed", None)
    if has_files() or form.get("rubric", "").strip():
        rubric = _typed_question(form["text"], old.question_id).rubric(_language())
        new = planning.with_rubric(old, rubric, _language())
    else:
        rows = typed_rows(planning.PointRow, "point")
        new = planning.edited(old, rows, form.getlist("list-weight"))
        new = planning.with_old_keys(old, new, _language(), _is_same_point)
        if new.criteria != old.criteria:  # the remarks were on the rubric as it was read
            new = replace(new, remarks=())
        new = planning.moved_up(new, form.get("up", ""))
    new = replace(new, text=tidy(form["text"]), question_id=tidy(form["question_id"]))
    if "maximum" in form:
        new = replace(new, maximum=planning.typed_weight(form["maximum"], "the question"))
    return _changed(f"question {new.question_id}", new)
