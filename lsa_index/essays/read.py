"""Reads essays from files, folders, zips and tables, one at a time."""

import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path

from lsa_index.base.errors import InputError, listing, notes
from lsa_index.base.files import ZIP_ERRORS, StrPath, is_our_page
from lsa_index.base.grids import TABLE_SUFFIXES
from lsa_index.base.runs import batched
from lsa_index.base.tables import Column, HeaderNotFoundError, ReadOptions, table_rows
from lsa_index.documents.read import read_document
from lsa_index.essays.identity import Submission, is_submitted, submissions
from lsa_index.essays.model import Essay
from lsa_index.essays.sources import Source, find_sources
from lsa_index.text.segments import split_paragraphs

ESSAY_ID = Column(
    "essay_id",
    (
        "student id|participant id|user id|candidate id|student number|student no|candidate number"
        "|id number|matricola|matrikelnummer",
        "id|identifier|identificativo|submission id|answer id|response id",
        "student|participant|candidate|username|user|studente",
        "name|full name|student name|nome",
        "email|email address",
    ),
)
QUESTION_ID = Column(
    "question_id", ("qid|question no|question number|prompt id|item id",), required=False
)
_TEXT = Column(
    "text",
    (
        "essay|response|answer|essay text|answer text|response text|student answer|student response"
        "|full text|online text|testo|risposta|tema|antwort|aufsatz",
        "submission|body|content",
    ),
)
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".heic", ".svg", ".bmp", ".webp")
_NAME = Column("name", ("full name|student name",), required=False)


def read_essays(
    paths: StrPath | Iterable[StrPath],
    *,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> list[Essay]:
    """Read files, folders, zips and tables. An unreadable essay has its cause in `problem`.

    `columns` names a table's headers, as {"essay_id": "Candidate", "text": "Part B"}.
    """
    return list(iter_essays(paths, encoding=encoding, columns=columns))


def iter_essays(
    paths: StrPath | Iterable[StrPath],
    *,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> Iterator[Essay]:
    """As `read_essays`, one at a time. Duplicate ids are raised after the last essay."""
    given = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    return essays_in(given, ReadOptions.of(encoding, columns))


def essays_in(
    paths: list[Path], options: ReadOptions, skip: Collection[Path] = ()
) -> Iterator[Essay]:
    """`skip` holds resolved paths that are no essays, should a folder hold them."""
    sources = [source for path in paths for source in find_sources(path, skip)]
    return _distinct(_essays(sources, options), listing(paths))


def _essays(sources: list[Source], options: ReadOptions) -> Iterator[tuple[Essay, str]]:
    """Each essay, and where it came from."""
    tables = [s for s in sources if s.suffix in TABLE_SUFFIXES and not is_submitted(s)]
    apart = set(map(id, [*tables, *filter(_is_our_page, sources)]))
    for submission in submissions([source for source in sources if id(source) not in apart]):
        yield _joined(submission, options), submission.sources[0].shown
    for source in tables:
        try:
            yield from _table(source, options)
        except HeaderNotFoundError as error:
            if source.depth == len(source.parts):  # named by the user, not merely found
                raise
            yield Essay(source.shown, (), problem=str(error)), source.shown


def _is_our_page(source: Source) -> bool:
    """An earlier report or feedback page, left among the essays."""
    if source.suffix != ".html" or is_submitted(source):
        return False
    with suppress(InputError):  # reading it as an essay will say what is wrong
        if is_our_page(source.read()):
            notes.info(f"{source.shown}: left out, as lsa-index wrote it")
            return True
    return False


def _joined(submission: Submission, options: ReadOptions) -> Essay:
    paragraphs: list[str] = []
    problems = []
    for source in submission.sources:
        try:
            paragraphs += read_document(source.read(), source.shown, options).paragraphs
        except InputError as error:
            problems.append((source.suffix in _PICTURES, str(error)))
    for is_picture, problem in problems if paragraphs else ():
        if is_picture:
            notes.warning(
                f"{problem.rpartition(': ')[0]}: a picture beside the essay, which is not read"
            )
    causes = [problem for is_picture, problem in problems if not (is_picture and paragraphs)]
    return Essay(submission.essay_id, tuple(paragraphs), "", submission.name, " | ".join(causes))


def _table(source: Source, options: ReadOptions) -> Iterator[tuple[Essay, str]]:
    shown = source.shown
    try:
        with source.open() as file:
            for row in table_rows(file, shown, (ESSAY_ID, _TEXT, QUESTION_ID, _NAME), options):
                if not (essay_id := row["essay_id"]):
                    raise InputError(f"{shown}: row {row.number} has no essay_id; fill it in")
                name = row["name"] if row["name"] != essay_id else ""
                essay = Essay(
                    essay_id, tuple(split_paragraphs(row["text"])), row["question_id"], name
                )
                yield essay, f"{shown} row {row.number}"
    except InputError:
        raise
    except ZIP_ERRORS as error:
        raise InputError(f"{shown}: it cannot be read ({error}); save it again") from error


def _distinct(essays: Iterable[tuple[Essay, str]], shown: str) -> Iterator[Essay]:
    """One id may answer several questions, each once. Ids go to disk: there may be millions."""
    with closing(sqlite3.connect("")) as seen:
        seen.execute("CREATE TABLE essays (id, question, place)")
        count = 0
        for batch in batched(essays, 200):
            rows = ((e.essay_id, e.question_id, place) for e, place in batch)
            seen.executemany("INSERT INTO essays VALUES (?, ?, ?)", rows)
            count += len(batch)
            yield from (essay for essay, _ in batch)
        repeated = seen.execute(
            """SELECT id, min(place), max(place) FROM essays GROUP BY id
               HAVING count(*) > 1
               AND (min(question) = '' OR count(DISTINCT question) < count(*))"""
        ).fetchall()
    if repeated:
        names = listing((f"{name} ({one} and {other})" for name, one, other in repeated), 5)
        raise InputError(f"duplicate essay ids: {names}; give each essay its own id")
    if not count:
        raise InputError(f"{shown}: no essay found; give files, or a table with essay_id and text")
