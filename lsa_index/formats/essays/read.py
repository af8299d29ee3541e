"""Reads essays from files, folders, zips and tables, one at a time."""

import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Protocol

from lsa_index.core.errors import InputError, listing, notes
from lsa_index.core.files import StrPath, is_our_page
from lsa_index.core.grids import TABLE_SUFFIXES
from lsa_index.core.runs import batched
from lsa_index.core.sources import Source, with_empty_folders
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.course_systems.model import Submission
from lsa_index.formats.course_systems.systems import is_submitted, read_download
from lsa_index.formats.documents.ocr import check_ocr
from lsa_index.formats.essays.identity import by_path, repeated_students, students_folders
from lsa_index.formats.essays.joining import read_submission
from lsa_index.formats.essays.labels import AskedQuestions
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.essays.scripts import Splitter
from lsa_index.formats.essays.tabular import FoundEssay, GradebookError, table_essays


class _Question(Protocol):
    @property
    def question_id(self) -> str: ...
    @property
    def text(self) -> str: ...


def asked_of(questions: Sequence[_Question]) -> AskedQuestions:
    """A question with no id is q1, q2 and so on, as it is when it is scored."""
    if isinstance(questions, str) or any(isinstance(each, str) for each in questions):
        raise InputError("questions must be a list of Question")
    ids = [each.question_id or f"q{number}" for number, each in enumerate(questions, 1)]
    return AskedQuestions(ids, [each.text for each in questions])


def read_essays(
    paths: StrPath | Iterable[StrPath],
    *,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    questions: Sequence[_Question] = (),
    ocr: str | None = None,
) -> list[Essay]:
    """Read files, folders, zips and tables. What was not read is in an essay's `problem`.

    `columns` names a table's columns, as {"essay_id": "Candidate", "question 2": "Part B"}.
    With `questions`, an exam's table or script gives an essay for each of them.
    `ocr` is a language code, such as "en": scans and photos are then read with Tesseract.

    >>> essays = read_essays("responses.csv", questions=[Question("Why does ice float?")])
    """
    return list(
        iter_essays(paths, encoding=encoding, columns=columns, questions=questions, ocr=ocr)
    )


def iter_essays(
    paths: StrPath | Iterable[StrPath],
    *,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    questions: Sequence[_Question] = (),
    ocr: str | None = None,
) -> Iterator[Essay]:
    """Like `read_essays`, but one essay at a time. Duplicate ids raise an error at the end."""
    if isinstance(paths, str | os.PathLike):
        paths = [paths]
    given = [Path(path) for path in paths]
    options = ReadOptions(encoding, dict(columns or {}), ocr=bool(ocr), language=ocr or "en")
    return essays_in(given, options, asked_of(questions))


def essays_in(
    paths: list[Path],
    options: ReadOptions,
    asked: AskedQuestions,
    skip: Collection[Path] = (),
    *,
    split: bool = True,
) -> Iterator[Essay]:
    """`skip` has resolved paths to leave out, if a folder contains them.

    Without `split`, a document stays whole even if it answers several questions.
    """
    sources = [source for path in paths for source in with_empty_folders(path, skip)]
    if not sources:
        raise no_essay(paths)
    return (each.essay for each in essays_with_sources(sources, options, asked, split=split))


def essays_with_sources(
    sources: Sequence[Source], options: ReadOptions, asked: AskedQuestions, *, split: bool = True
) -> Iterator[FoundEssay]:
    """Each essay, with the files that it came from."""
    if options.ocr:
        check_ocr(options.language)
    essays = planned_essays(Plan.of(sources), options, asked, split=split)
    return _distinct(essays, {s.parts[s.depth - 1]: None for s in sources})


@dataclass(frozen=True)
class Plan:
    """Which files belong to which essay. No essay has been read yet."""

    submitted: Sequence[Submission] = ()  # as a course system named them
    loose: Sequence[Submission] = ()
    tables: Sequence[Source] = ()

    @classmethod
    def of(cls, sources: Sequence[Source]) -> "Plan":
        def is_table(source: Source) -> bool:
            return source.suffix in TABLE_SUFFIXES and (source.is_given or not is_submitted(source))

        files = [s for s in sources if not (is_table(s) or s.is_empty_folder or _is_our_page(s))]
        download = read_download([*files, *students_folders(sources)])
        for each in download.submissions:  # Moodle has a folder for each kind of submission
            each.sources = [s for s in each.sources if not s.is_empty_folder] or each.sources[:1]
        return cls(download.submissions, by_path(download.others), list(filter(is_table, sources)))

    @property
    def sources(self) -> list[Source]:
        return [*(s for each in (*self.submitted, *self.loose) for s in each.sources), *self.tables]


def planned_essays(
    plan: Plan, options: ReadOptions, asked: AskedQuestions, *, split: bool
) -> Iterator[FoundEssay]:
    splitter = Splitter(asked if split else AskedQuestions())
    for each in _whole(plan, options, asked):
        for essay in splitter(each.essay, each.document):
            yield FoundEssay(essay, each.where, each.files)
    splitter.note()


def _whole(plan: Plan, options: ReadOptions, asked: AskedQuestions) -> Iterator[FoundEssay]:
    for submissions, is_one_file in ((plan.submitted, False), (plan.loose, True)):
        for each in submissions:
            document = read_submission(each, options, is_one_file=is_one_file)
            where = each.sources[0].shown if each.sources else each.essay_id
            yield FoundEssay(
                Essay.of(each.essay_id, each.name, document), where, each.sources, document
            )
    if several := [each.name or each.essay_id for each in plan.submitted if each.sources[1:]]:
        notes.warning(f"several files were read as one essay for {listing(several)}")
    taken = {each.essay_id for each in (*plan.submitted, *plan.loose)}
    if twice := repeated_students({s.essay_id: s.name for s in (*plan.submitted, *plan.loose)}):
        notes.warning(twice)
    if taken:  # beside documents, a form's table may be about anything
        asked = replace(asked, takes_any_column=False)
    for source in plan.tables:
        try:
            yield from table_essays(source, options, asked)
        except GradebookError as error:
            if len(plan.sources) == 1:
                raise
            notes.warning(f"left out: {error}")
        except InputError as error:
            # One bad table among a class's files does not stop the class.
            if source.is_given:
                raise
            stem = PurePosixPath(source.parts[-1]).stem
            essay = Essay(source.shown if stem in taken else stem, (), problem=str(error))
            taken.add(stem)
            yield FoundEssay(essay, source.shown, [source])


def _is_our_page(source: Source) -> bool:
    """An earlier report or feedback page, left in a folder of essays."""
    if source.suffix != ".html" or is_submitted(source):
        return False
    with suppress(InputError):  # reading it as an essay will say what is wrong
        if is_our_page(source.read()):
            notes.info(f"{source.shown}: left out, as lsa-index wrote it")
            return True
    return False


def _distinct(essays: Iterable[FoundEssay], paths: Iterable[str]) -> Iterator[FoundEssay]:
    """Checks that each id answers a question only once.

    There may be millions, so ids go to disk.
    """
    with closing(sqlite3.connect("")) as seen:
        seen.execute("CREATE TABLE essays (id, question, place)")
        count = 0
        for batch in batched(essays, 200):
            # One statement, as each one lets another thread take over.
            cells = [
                cell for f in batch for cell in (f.essay.essay_id, f.essay.question_id, f.where)
            ]
            seen.execute("INSERT INTO essays VALUES " + ",".join(["(?, ?, ?)"] * len(batch)), cells)
            count += len(batch)
            yield from batch
        repeated = seen.execute(
            """SELECT id, min(place), max(place) FROM essays GROUP BY id
               HAVING count(*) > 1
               AND (min(question) = '' OR count(DISTINCT question) < count(*))"""
        ).fetchall()
    if repeated:
        names = listing((f"{name} ({one} and {other})" for name, one, other in repeated), 5)
        raise InputError(
            f"duplicate essay ids: {names}; give each essay its own id, "
            "or say what each row answers in a column question_id"
        )
    if not count:
        raise no_essay(paths)


def no_essay(paths: Iterable[object]) -> InputError:
    return InputError(
        f"{listing(paths)}: no essay found; give files, or a table with essay_id and text"
    )
