"""A workbench's files, exploring its space, and asking a project's texts."""

from dataclasses import replace
from typing import Any

from flask import Response, g, request

from lsa_index.app.web.pages import (
    address,
    assignment_pages,
    page,
    project,
    received,
    work_state,
    workbench,
)
from lsa_index.app.web.saving import saved
from lsa_index.app.web.setup import LANGUAGES
from lsa_index.app.web.uploading import next_position
from lsa_index.app.workspace.assignment import OpenAssignment
from lsa_index.app.workspace.exploration import AnsweringParagraph, Exploration
from lsa_index.app.workspace.model import ONLY, Upload, Workbench
from lsa_index.app.workspace.uploads import keep_files, unused_uploads
from lsa_index.core.errors import InputError
from lsa_index.lsa.exploring import PARAGRAPH
from lsa_index.marking.markbook.entries import Edit
from lsa_index.ontologies.alignment.align import MOST_ONTOLOGIES
from lsa_index.reports.pages import Paragraph, passages, shade
from lsa_index.reports.space_map import SHOWN_WORDS, space_map

NEAREST = 8  # of each kind
DIMENSIONS, DIMENSION_WORDS = 10, 6  # on one page
HIGHEST_RANK = 999
LONGEST_TEXT = 2000  # characters of a query
pages = assignment_pages("exploring")


@pages.get("/files")
def files() -> bytes:
    current = workbench()
    known = {iri.rstrip("#/") for ontology in current.ontologies for iri in ontology.iris}
    removed = sorted(unused_uploads(current.store))
    return page("files.html", languages=LANGUAGES, known=known, removed=removed)


@pages.post("/ontologies")
def add_ontologies() -> Response:
    """A file replaces an earlier one with its name."""
    store = workbench().store
    earlier = {upload.name: key for key, upload in store.uploads("ontology").items()}
    with received() as (paths, root):
        if any(path.is_dir() or path.suffix.lower() == ".zip" for path in paths):
            raise InputError("choose the ontologies' own files, and not a folder or a zip")
        if len({*earlier, *(path.name for path in paths)}) > MOST_ONTOLOGIES:
            raise InputError(f"a workbench takes {MOST_ONTOLOGIES} ontologies at most")
        keys = {path.name: keep_files(store.path, [path], root) for path in paths}
    edits = [Edit(Upload, (earlier[name],), None) for name in keys if name in earlier]
    for position, (name, key) in enumerate(keys.items(), next_position()):
        edits.append(Edit(Upload, (key,), Upload(name, position, "ontology")))
    return saved("ontologies added", lambda: edits)


@pages.post("/rank")
def set_rank() -> Response:
    typed = request.form["rank"].strip()
    if typed and not (typed.isdecimal() and 0 < float(typed) <= HIGHEST_RANK):
        raise InputError(f"the rank is a whole number from 1 to {HIGHEST_RANK}, or empty")
    new = replace(workbench().store.all(Workbench)[ONLY], rank=int(typed) if typed else None)
    return saved("the rank", lambda: [Edit(Workbench, ONLY, new)])


def _typed(name: str) -> str:
    return " ".join(request.args.get(name, "")[:LONGEST_TEXT].split())


def _explored(exploration: Exploration) -> dict[str, Any]:
    explorer, query, values = exploration.explorer, None, dict[str, Any](refusal="")
    try:
        query = explorer.query(_typed("text")) if _typed("text") else None
    except InputError as error:
        values["refusal"] = str(error)
    if query:
        texts = exploration.inputs.paragraphs
        values["words"] = explorer.pseudo_document(query, SHOWN_WORDS)
        values["nearest"] = [
            replace(own, ontology=f"{texts[own.row][0].essay_id} ¶{texts[own.row][1]}")
            if own.kind == PARAGRAPH
            else own
            for own in explorer.neighbours(query, None, NEAREST)
        ]
    rank = exploration.space.rank
    first = min(max(request.args.get("first", 1, int), 1), rank)
    numbers = range(first, min(first + DIMENSIONS, rank + 1))
    return values | {
        "query": query,
        "drawn": space_map(explorer, query),
        "dimensions": explorer.dimensions(numbers, DIMENSION_WORDS),
        "step": DIMENSIONS,
    }


def _link(text: str) -> str:
    return address("explore", text=text)


@pages.get("/explore")
def explore() -> bytes:
    exploration, values = workbench().exploration, {}
    if exploration:
        with exploration.lock:
            values = _explored(exploration)
    return page("explore.html", exploration=exploration, text=_typed("text"), link=_link, **values)


def _shown(found: AnsweringParagraph, highest: float) -> tuple[str, Paragraph]:
    """Whose it is, and the paragraph with its concepts. An assignment may hide the names."""
    essay, current = found.essay, project()
    label, text = essay.name or essay.essay_id, essay.paragraphs[found.number - 1]
    if isinstance(current, OpenAssignment):
        board = current.board
        label = board.labels.get(essay.essay_id, "")
        text = board.cover().covered(text, essay.essay_id) if board.hides_names else text
    parts = passages(text, ((m.start, m.end, m.label, m.negated) for m in found.mentions))
    tone = shade(found.relevance, highest)
    return label, Paragraph(found.number, parts, found.relevance, tone, found.relations)


@pages.get("/ask")
def ask() -> bytes:
    current, text, reading = project(), _typed("text"), _typed("reading")
    if isinstance(current, OpenAssignment):
        current.want_space()
        g.work = work_state()
    exploration, answer, refusal = current.exploration, None, ""
    if exploration and text:
        try:
            with exploration.lock:
                answer = exploration.ask(text, reading)
        except InputError as error:
            refusal = str(error)
    found = answer.paragraphs if answer else ()
    return page(
        "ask.html",
        exploration=exploration,
        text=text,
        reading=answer.reading if answer else reading,
        answer=answer,
        refusal=refusal,
        paragraphs=[_shown(own, found[0].relevance) for own in found],
    )
