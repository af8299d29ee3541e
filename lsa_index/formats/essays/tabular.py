"""Essays in a table: one to a row, an exam's answers, or a Moodle worksheet's online text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from lsa_index.core.errors import InputError, listing, notes
from lsa_index.core.files import ZIP_ERRORS
from lsa_index.core.grids import Grid, grids
from lsa_index.core.sources import Source
from lsa_index.core.tables import HEADER_ROWS, Column, HeaderNotFoundError, ReadOptions, Table
from lsa_index.formats.course_systems.gradebook import headed_tables
from lsa_index.formats.course_systems.model import cells
from lsa_index.formats.course_systems.moodle import Worksheet
from lsa_index.formats.documents.model import Document
from lsa_index.formats.documents.read import read_document
from lsa_index.formats.essays.exam_columns import answer_columns, is_quiz, match_columns
from lsa_index.formats.essays.exams import Exam
from lsa_index.formats.essays.joining import with_links_checked
from lsa_index.formats.essays.labels import AskedQuestions
from lsa_index.formats.essays.model import Essay
from lsa_index.language.segments import split_paragraphs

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
_NAME = Column("name", ("full name|student name",), required=False)


class FoundEssay(NamedTuple):
    essay: Essay
    where: str
    files: Sequence[Source] = ()  # the student's own files, so not a table of the whole class
    document: Document | None = None  # with its headings and list numbers


def table_essays(
    source: Source, options: ReadOptions, asked: AskedQuestions
) -> Iterator[FoundEssay]:
    try:
        with source.open() as file:
            choices = grids(file, source.shown, options.encoding, source.row_groups)
            yield from _essays(choices, source.shown, options, asked)
    except InputError:
        raise
    except ZIP_ERRORS as error:
        raise InputError(f"{source.shown}: it cannot be read ({error}); save it again") from error


def _essays(
    choices: Sequence[Grid], name: str, options: ReadOptions, asked: AskedQuestions
) -> Iterator[FoundEssay]:
    if "text" not in options.columns and (worksheet := _worksheet(choices)):
        yield from _online_texts(worksheet, name, options)
        return
    try:
        table = Table(choices, name, (ESSAY_ID, _TEXT, QUESTION_ID, _NAME), options)
    except HeaderNotFoundError:
        if "text" in options.columns or not (exam := Exam.find(choices, name, asked)):
            raise
    else:
        exam = Exam.find(choices, name, asked) if _is_exam(table.header, options, asked) else None
    if exam:
        yield from (FoundEssay(essay, where) for essay, where in exam.essays(options))
        return
    for row in table.rows():
        if not (essay_id := row["essay_id"]):
            raise InputError(f"{name}: row {row.number} has no essay_id; fill it in")
        student = row["name"] if row["name"] != essay_id else ""
        paragraphs, where = tuple(split_paragraphs(row["text"])), f"{name} row {row.number}"
        problem = ""
        if "://" in row["text"]:
            problem = "".join(with_links_checked(Document(paragraphs), where).unread)
        essay = Essay(essay_id, paragraphs, row["question_id"], name=student, problem=problem)
        yield FoundEssay(essay, where)


def _is_exam(header: Sequence[str], options: ReadOptions, asked: AskedQuestions) -> bool:
    """A form may have a column such as "Submission" beside those of its questions."""
    if "text" in options.columns:
        return is_quiz([options.columns["text"].strip()])
    matches = match_columns(answer_columns(header), asked).values()
    return bool(asked) and sum(match.is_by_text for match in matches) == len(asked)


def _worksheet_in(rows: Iterable[tuple[int, list[str]]]) -> Worksheet | None:
    for table in headed_tables([[cell.strip() for cell in row] for _, row in rows]):
        sheet = Worksheet(table.header, table.rows)
        if sheet.is_one and (sheet.maximum or sheet.online_text):
            return sheet
    return None


def _worksheet(choices: Sequence[Grid]) -> Worksheet | None:
    for grid in choices:
        # Any other table may be huge, so its top is looked at first.
        if _worksheet_in(islice(grid.rows(lenient=True), HEADER_ROWS)):
            return _worksheet_in(grid.rows(lenient=False))
    return None


def _online_texts(sheet: Worksheet, name: str, options: ReadOptions) -> Iterator[FoundEssay]:
    """A row with no text is not an empty essay: that student may have handed in a file."""
    if not (column := sheet.online_text):
        raise InputError(
            f"{name}: a Moodle worksheet with no online text; give the zip of submissions as the "
            "essays, and this file as --gradebook"
        )
    names, without = sheet.names, []
    as_utf8 = ReadOptions("utf-8", ocr=options.ocr, language=options.language)
    for row in sheet.rows:
        where = f"{name}, {row[0]}"
        try:
            document = read_document(row[column[0]].encode(), f"{where}.html", as_utf8)
        except InputError as error:
            document = Document((), (str(error),))
        document = with_links_checked(document, where, row[column[0]])
        if document.paragraphs or document.unread:
            essay = Essay.of(sheet.number(row), cells(row, names), document)
            yield FoundEssay(essay, where, document=document)
        else:
            without.append(cells(row, names) or row[0])
    if without:
        notes.warning(f"{name}: no online text, so no essay, for {listing(without)}")
