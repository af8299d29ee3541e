"""Essays in a table: one to a row, an exam's answers, or a Moodle worksheet's online text."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any, NamedTuple

from lsa_index.core.errors import InputError, listing, notes, repeated
from lsa_index.core.files import ZIP_ERRORS
from lsa_index.core.given import FRAME
from lsa_index.core.grids import Grid, frame_grid, grids
from lsa_index.core.sources import Source
from lsa_index.core.tables import (
    HEADER_ROWS,
    HeaderNotFoundError,
    ReadOptions,
    Table,
    places_of,
    tidied,
)
from lsa_index.formats.course_systems.gradebook import HeadedTable, headed_tables
from lsa_index.formats.course_systems.model import cells
from lsa_index.formats.course_systems.moodle import Worksheet
from lsa_index.formats.course_systems.systems import system_layout
from lsa_index.formats.documents.model import Document
from lsa_index.formats.documents.read import read_document
from lsa_index.formats.essays.column_roles import (
    ANSWER,
    BY_HEADING,
    IGNORE,
    MOST_COLUMNS,
    ColumnUse,
    distinct,
)
from lsa_index.formats.essays.exam_columns import (
    BY_TEXT,
    NEARLY,
    answer_columns,
    is_quiz,
    match_columns,
)
from lsa_index.formats.essays.exams import Exam, named_question, one_exam
from lsa_index.formats.essays.headings import (
    ESSAY_ID,
    ESSAY_TEXT,
    QUESTION_ID,
    QUESTION_TEXT,
    STUDENT_NAME,
)
from lsa_index.formats.essays.joining import with_links_checked
from lsa_index.formats.essays.labels import AskedQuestions
from lsa_index.formats.essays.model import Essay
from lsa_index.language.segments import split_paragraphs

COLUMNS = ESSAY_ID, ESSAY_TEXT, QUESTION_ID, STUDENT_NAME
LOOKED_AT = 5000  # rows at the top, to see whether a student has a row for each question


class GradebookError(InputError):
    """The table is a course system's gradebook, and has no essays."""


class FoundEssay(NamedTuple):
    essay: Essay
    where: str
    files: Sequence[Source] = ()  # the student's own files, so not a table of the whole class
    document: Document | None = None  # with its headings and list numbers


@contextmanager
def _grids(source: Source, options: ReadOptions) -> Iterator[list[Grid]]:
    try:
        with source.open() as file:
            yield grids(file, source.shown, options.encoding, source.row_groups)
    except InputError:
        raise
    except ZIP_ERRORS as error:
        raise InputError(f"{source.shown}: it cannot be read ({error}); save it again") from error


def table_essays(
    source: Source, options: ReadOptions, asked: AskedQuestions
) -> Iterator[FoundEssay]:
    with _grids(source, options) as choices:
        match _reader(choices, source.shown, options, asked):
            case Worksheet() as sheet:
                yield from _online_texts(sheet, source.shown, options)
            case Exam() as exam:
                yield from (FoundEssay(essay, where) for essay, where in exam.essays())
            case Table() as table:
                yield from _row_essays(table, source.shown)


def table_columns(source: Source, options: ReadOptions, asked: AskedQuestions) -> list[ColumnUse]:
    """What each column is taken for, also where that is not enough to read the essays."""
    with _grids(source, options) as choices:
        try:
            reader = _reader(choices, source.shown, options, asked)
        except GradebookError:
            raise
        except InputError:
            if not (exams := Exam.readings(choices, source.shown, asked, options)):
                raise
            reader = exams[0]
            reader.check_width()
        if isinstance(reader, Worksheet):
            return []
        if isinstance(reader, Exam):
            return reader.columns.uses()
        rows = [cells for _, cells in islice(reader.cells(), LOOKED_AT)]
        roles = {place: (field, BY_HEADING) for field, place in reader.places.items()}
        return [
            ColumnUse.of(n, heading, *roles.get(n, (IGNORE, "")), _different(rows, n))
            for n, heading in enumerate(distinct(list(map(tidied, reader.header[:MOST_COLUMNS]))))
        ]


def _different(rows: Sequence[Sequence[str]], place: int) -> list[str]:
    return list(dict.fromkeys(row[place] for row in rows if row[place].strip()))


def is_gradebook(source: Source, *, even_with_texts: bool) -> bool:
    """Moodle's worksheet is one, but may also have the students' texts."""
    with suppress(InputError), _grids(source, ReadOptions()) as choices:
        if sheet := _worksheet(choices):
            return even_with_texts or not _has_texts(sheet)
        return _has_marks_column(choices)
    return False


def _has_texts(sheet: Worksheet) -> bool:
    return any(row[place] for place in sheet.online_text for row in sheet.rows)


def _has_marks_column(choices: Sequence[Grid]) -> bool:
    """Whether a course system's layout fits, and says what the marks are out of."""
    tops = (islice(grid.rows(lenient=True), HEADER_ROWS) for grid in choices)
    for table in (table for top in tops for table in _tables_in(top)):
        layout = system_layout(table.header, table.rows, "", [])
        if layout and layout.grade_columns:
            return any(student.maximum for student in layout.students(layout.grade_columns[0]))
    return False


def _reader(
    choices: Sequence[Grid], name: str, options: ReadOptions, asked: AskedQuestions
) -> Worksheet | Exam | Table:
    sheet = None if "text" in options.columns else _worksheet(choices)
    if sheet and _has_texts(sheet):
        return sheet
    if sheet or ("text" not in options.columns and _has_marks_column(choices)):
        raise GradebookError(
            f"{name}: it is a gradebook with no essays; give the submissions as the essays, "
            "and this file as --gradebook"
        )
    exams = Exam.readings(choices, name, asked, options)
    try:
        table = Table(choices, name, COLUMNS, options)
    except InputError as error:
        if "text" in options.columns or not isinstance(error, HeaderNotFoundError):
            exams = [exam for exam in exams if exam.has_chosen_answers]
        if not (exam := one_exam([exam for exam in exams if exam.is_one], name)):
            raise
        return exam
    header = list(map(tidied, table.header))
    exam = next((e for e in exams if e.header == header and len(header) <= MOST_COLUMNS), None)
    is_exam = exam and (_is_exam(exam, options, asked) or _has_row_for_each_answer(table, asked))
    return exam if exam and is_exam else table


def _is_exam(exam: Exam, options: ReadOptions, asked: AskedQuestions) -> bool:
    """For a table that also has the headings of a plain one."""
    if "text" in options.columns:
        return is_quiz([options.columns["text"].strip()])
    if any(field.startswith(ANSWER) for field in options.columns):
        return True
    if asked.roles and exam.columns.chosen:
        return True
    matches = match_columns(answer_columns(exam.header), asked).values()
    by_text = {match.question for match in matches if match.how in (BY_TEXT, NEARLY)}
    return bool(asked) and len(by_text) == len(asked)


def _has_row_for_each_answer(table: Table, asked: AskedQuestions) -> bool:
    """Whether a column such as "Question" says what each row answers."""
    which = places_of(QUESTION_TEXT, table.header, ReadOptions())
    if not which:
        return False
    rows = [cells for _, cells in islice(table.cells(), LOOKED_AT)]
    if "question_id" in table.places:  # a quiz may give each student its own numbers
        named = ((row[which[0]].strip(), row[table.places["question_id"]].strip()) for row in rows)
        places = ((asked.with_text(text), number) for text, number in set(named))
        return any(n is not None and asked.ids[n] != number for n, number in places)
    if repeated(row[table.places["essay_id"]] for row in rows):
        return True
    texts = {row[place].strip() for row in rows for place in which}
    return len(asked) > 1 and any(named_question([own], asked) is not None for own in texts)


def frame_essays(frame: Any) -> list[Essay]:
    """With no column of ids, the index gives them."""
    options = ReadOptions()
    if not places_of(ESSAY_ID, list(map(str, [*frame.columns, *frame.index.names])), options):
        frame = frame.rename_axis(ESSAY_ID.name)
    table = Table([frame_grid(frame)], FRAME, COLUMNS, options)
    return [found.essay for found in _row_essays(table, FRAME)]


def _row_essays(table: Table, name: str) -> Iterator[FoundEssay]:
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


def _tables_in(rows: Iterable[tuple[int, list[str]]]) -> Iterator[HeadedTable]:
    return headed_tables([[cell.strip() for cell in row[:MOST_COLUMNS]] for _, row in rows])


def _worksheet_in(rows: Iterable[tuple[int, list[str]]]) -> Worksheet | None:
    for table in _tables_in(rows):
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
    column, names, without = sheet.online_text, sheet.names, []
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
