"""The course's own material: the sources, the concepts, and the notes to draft them from."""

from flask import Response, jsonify, request

from lsa_index.app.web.pages import (
    assignment,
    assignment_pages,
    origin,
    page,
    received,
)
from lsa_index.app.web.saving import saved
from lsa_index.app.web.setup import typed_rows
from lsa_index.app.web.uploading import add_upload
from lsa_index.app.workspace import concepts
from lsa_index.app.workspace.model import (
    ONLY,
    Concepts,
    Link,
    Sources,
    Term,
)
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.ontology.read import read_ontology
from lsa_index.marking.judges.sources import checked_size, read_sources
from lsa_index.marking.markbook.entries import Edit

pages = assignment_pages("materials")


@pages.post("/sources")
def add_sources() -> Response:
    with received() as (paths, _):
        new = read_sources(paths, ReadOptions())

    def edits() -> list[Edit]:
        by_name = {source.name: source for source in (*assignment().sources.texts, *new)}
        return [Edit(Sources, ONLY, Sources(checked_size(list(by_name.values()))))]

    return saved("sources added", edits)


@pages.post("/remove-source")
def remove_source() -> Response:
    def edits() -> list[Edit]:
        kept = (own for own in assignment().sources.texts if own.name != request.form["source"])
        return [Edit(Sources, ONLY, Sources(tuple(kept)))]

    return saved("a source removed", edits)


@pages.get("/concepts")
def concepts_page() -> bytes:
    return page("concepts.html", tab="setup")


@pages.post("/concepts")
def edit_concepts() -> Response:
    def edits() -> list[Edit]:
        present, form = assignment().concepts, request.form
        links = list(zip(form.getlist("link-was"), typed_rows(Link, "link"), strict=False))
        terms = list(zip(form.getlist("term-was"), typed_rows(Term, "term"), strict=False))
        if "remove" in form:
            links = [(was, Link("", "", "")) for was, _ in links]
            terms = [(was, Term("")) for was, _ in terms]
        rows = concepts.edited(present.links, links), concepts.edited(present.terms, terms)
        # After "Remove all", a draft starts afresh.
        new = Concepts(*rows) if "remove" in form else concepts.with_rows(present, *rows)
        return [Edit(Concepts, ONLY, new)]

    return saved("concepts", edits)


@pages.post("/add-concepts")
def add_concepts() -> Response:
    with received(most=1) as ([path], _):
        new = concepts.concepts_in(read_ontology(path, language=assignment().settings.language))
    return saved(
        "concepts added",
        lambda: [Edit(Concepts, ONLY, concepts.joined(assignment().concepts, new))],
    )


@pages.post("/notes")
def add_notes() -> Response:
    assignment().change("", [add_upload("notes")], origin())
    return jsonify(message="The notes are saved. The draft will appear below.")
