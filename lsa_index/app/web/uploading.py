"""Adding and removing the class's files, and choosing the columns of a table."""

from collections.abc import Iterator
from dataclasses import replace

from flask import Response, jsonify, request

from lsa_index.app.web.pages import assignment, assignment_pages, project, received
from lsa_index.app.web.saving import saved
from lsa_index.app.workspace import planning
from lsa_index.app.workspace.model import Upload
from lsa_index.app.workspace.uploads import UPLOAD_FILES, keep_class, keep_files
from lsa_index.core.errors import InputError, listing
from lsa_index.formats.essays.column_roles import ID, IGNORE
from lsa_index.formats.essays.exam_columns import question_text
from lsa_index.formats.questions.model import Question
from lsa_index.language.words import get_language
from lsa_index.marking.markbook.entries import Edit
from lsa_index.marking.markbook.plan import PlannedQuestion

NEW = "new"  # a role in the form: the column's heading becomes a question
pages = assignment_pages("uploading")


def add_upload(role: str, most: int = UPLOAD_FILES, answer: tuple[str, ...] = ()) -> Edit:
    store = project().store
    with received(most=most) as (paths, root):
        key, name = keep_files(store.path, paths, root), listing((p.name for p in paths), 2)
    return Edit(Upload, (key,), Upload(name, next_position(), role, answer=answer))


def next_position() -> int:
    return max((own.position for own in project().store.all(Upload).values()), default=0) + 1


@pages.post("/answer")
def add_answer() -> Response:
    answer = assignment().board.answer(request.form["q"], request.form["e"])
    edit = add_upload("essays", answer=(answer.key[0], answer.essay.name, answer.key[1]))
    return saved("a student's new files", lambda: [edit])


@pages.post("/essays")
def add_essays() -> Response:
    store = project().store
    with received() as (paths, root):
        uploads = keep_class(store.path, paths, root)
    book = next((own.name for own in uploads.values() if own.role == "gradebook"), "")

    def edits() -> Iterator[Edit]:
        for position, (key, upload) in enumerate(uploads.items(), next_position()):
            yield Edit(Upload, (key,), replace(upload, position=position))
        if book:
            yield from (Edit(Upload, (key,), None) for key in store.uploads("gradebook"))

    return saved(f"files added, with {book} as the gradebook" if book else "files added", edits)


@pages.post("/columns")
def choose_columns() -> Response:
    current, form = assignment(), request.form

    def edits() -> Iterator[Edit]:
        upload = current.store.get(Upload, (form["upload"],))
        reading = current.readings.get(form["upload"])
        if not (upload and reading):
            raise InputError("that table has been removed")
        chosen = dict(zip(form.getlist("heading"), form.getlist("role"), strict=False))
        if list(chosen.values()).count(ID) > 1:
            raise InputError("choose only one column for the students' ids")
        firsts = {column.heading: column.new_question for column in reading.columns}
        wanted = {own: firsts.get(own) or own for own, role in chosen.items() if role == NEW}
        asked = {first: Question(question_text(first)) for first in wanted.values()}
        present, language = current.questions, get_language(current.settings.language)
        added = planning.added(list(asked.values()), present, language)[len(present) :]
        yield from (Edit(PlannedQuestion, (question.key,), question) for question in added)
        keys = {first: question.key for first, question in zip(asked, added, strict=True)}
        chosen |= {heading: keys[first] for heading, first in wanted.items()}
        # A column that looks like a question may yet fit one that she adds.
        roles = {h: role for h, role in chosen.items() if role != IGNORE or not firsts.get(h)}
        yield Edit(Upload, (form["upload"],), replace(upload, roles=roles))

    return saved("the columns", edits)


@pages.post("/remove-upload")
def remove_upload() -> Response:
    return saved("files removed", lambda: [Edit(Upload, (request.form["upload"],), None)])


@pages.post("/erase")
def erase() -> Response:
    project().erase_removed(request.form.getlist("upload"))
    return jsonify(message="The removed files are erased.")
