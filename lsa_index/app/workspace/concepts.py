"""The assignment's concept map and glossary: from a file or from notes, and as an ontology."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import TypeVar

from lsa_index.app.workspace.model import Concepts, Link, Settings, Term
from lsa_index.app.workspace.schema import stamp
from lsa_index.app.workspace.uploads import kept_files
from lsa_index.core.errors import InputError, notes, quoted
from lsa_index.core.models.server import ModelChoice
from lsa_index.core.ontology import IS_A, Ontology, Relation, local_name
from lsa_index.core.tables import ReadOptions, Row
from lsa_index.formats.documents.read import read_document
from lsa_index.formats.ontology.tabular import ontology_from_rows
from lsa_index.language.segments import tidy
from lsa_index.language.words import get_language
from lsa_index.ontologies.drafting.draft import draft_ontology
from lsa_index.ontologies.drafting.proposals import with_proposals

Item = TypeVar("Item", Link, Term)

MOST_ROWS = 2000  # for the map, and for the glossary; nobody edits more on one page
DRAFTED_ROWS = 100  # of each, the most certain ones


def checked(concepts: Concepts) -> Concepts:
    if max(len(concepts.links), len(concepts.terms)) > MOST_ROWS:
        raise InputError(
            f"the app takes {MOST_ROWS:,} links and {MOST_ROWS:,} terms at most; give a part of it"
        )
    return concepts


def edited(present: Sequence[Item], typed: Iterable[tuple[str, Item]]) -> tuple[Item, ...]:
    """Applies the editor's changed rows, each with the stamp of the row that it showed.

    Rows that were added or removed in the meantime stay so. An empty first cell removes a row.
    """
    rows: dict[str, Item | None] = {stamp(item): item for item in present}
    for number, (was, item) in enumerate(typed):
        cells = [tidy(cell) for cell in astuple(item)]
        new = type(item)(*cells) if cells[0] else None
        if stamp(new) == was:
            continue
        if was and was not in rows and stamp(new) not in rows and new:
            raise InputError(
                f"the row of {quoted(cells[0])} was changed or removed in another tab, so nothing "
                "was saved; empty its first cell, save, and look at it again"
            )
        if isinstance(new, Link) and not (new.relation and new.object):
            raise InputError(
                f"the link from {quoted(cells[0])} needs all three parts; fill them in"
            )
        rows[was or f"new {number}"] = new
    return tuple(dict.fromkeys(filter(None, rows.values())))


def _key(row: Link | Term) -> str:
    parts = (row.subject, row.relation, row.object) if isinstance(row, Link) else (row.term,)
    return "\n".join(parts).casefold()


def _distinct(rows: Iterable[Item], left_out: Iterable[str] = ()) -> tuple[Item, ...]:
    seen, kept = set(left_out), []
    for row in rows:
        if _key(row) not in seen:
            seen.add(_key(row))
            kept.append(row)
    return tuple(kept)


def joined(first: Concepts, second: Concepts) -> Concepts:
    """If both have a row, the one from `first` is kept."""
    links, terms = _distinct(first.links + second.links), _distinct(first.terms + second.terms)
    return checked(replace(first, links=links, terms=terms))


def with_draft(present: Concepts, draft: Concepts) -> Concepts:
    removed = present.removed
    return joined(
        present, Concepts(_distinct(draft.links, removed), _distinct(draft.terms, removed))
    )


def with_rows(present: Concepts, links: tuple[Link, ...], terms: tuple[Term, ...]) -> Concepts:
    """These rows in place of the present ones. Those that are gone are remembered."""
    kept = {*map(_key, links), *map(_key, terms)}
    earlier = (*present.removed, *map(_key, present.links), *map(_key, present.terms))
    return checked(Concepts(links, terms, tuple(key for key in earlier if key not in kept)))


def concepts_in(ontology: Ontology) -> Concepts:
    labels = {entity.iri: entity.label for entity in (*ontology.classes, *ontology.properties)}
    labels[IS_A] = "is a"
    linked = {iri for relation in ontology.relations for iri in relation}
    return Concepts(
        tuple(Link(*(labels.get(iri) or local_name(iri) for iri in r)) for r in ontology.relations),
        tuple(
            Term(c.label, " ".join(c.definitions), "; ".join(c.synonyms))
            for c in ontology.classes
            if c.definitions or c.synonyms or c.iri not in linked
        ),
    )


def ontologies_of(concepts: Concepts) -> list[Ontology]:
    """The ontologies that two files, map.csv and glossary.csv, would give."""

    def rows(items: Iterable[Link | Term]) -> list[Row]:
        return [Row(number, asdict(item)) for number, item in enumerate(items, 1)]

    parts = {"map.csv": rows(concepts.links), "glossary.csv": rows(concepts.terms)}
    return [ontology_from_rows(own, name) for name, own in parts.items() if own]


def relations_of(concepts: Concepts) -> list[Relation]:
    """For each link, its relation in `ontologies_of(concepts)`."""
    alone = (ontologies_of(Concepts((link,), ()))[0] for link in concepts.links)
    return [next(iter(ontology.relations), Relation("", IS_A, "")) for ontology in alone]


def drafted(store: Path, upload: str, settings: Settings, model: ModelChoice | None) -> Concepts:
    options, documents = ReadOptions(ocr=settings.ocr, language=settings.language), []
    for source in kept_files(store, upload).values():
        try:
            documents.append(read_document(source.read(), source.shown, options))
        except InputError as error:
            notes.warning(f"not read: {error}")
    for message in (message for document in documents for message in document.unread):
        notes.warning(f"not read: {message}")
    language = get_language(settings.language)
    draft = draft_ontology(documents, language)
    if model:
        draft = with_proposals(draft, documents, model.connect(), language)
    links = (Link(r.subject, r.relation, r.object, r.sentence) for r in draft.links[:DRAFTED_ROWS])
    terms = (
        Term(r.term, r.definition, "; ".join(r.synonyms), r.sentence)
        for r in draft.terms[:DRAFTED_ROWS]
    )
    return Concepts(tuple(links), tuple(terms))
