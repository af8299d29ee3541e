"""An exam's table: a column for each question, or a row for each answer."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import islice

from lsa_index.core.cells import plain_number
from lsa_index.core.errors import InputError, listing, notes, quoted
from lsa_index.core.grids import Grid
from lsa_index.core.tables import HEADER_ROWS, ReadOptions, check_calculated, rows_under, tidied
from lsa_index.formats.course_systems.model import places
from lsa_index.formats.documents.model import Document
from lsa_index.formats.essays.column_roles import (
    ANSWER,
    CHOSEN,
    ID,
    IGNORE,
    MOST_COLUMNS,
    NAME,
    TEXT,
    UNMATCHED,
    WHICH,
    letter,
)
from lsa_index.formats.essays.exam_columns import answer_columns, is_quiz, match_columns
from lsa_index.formats.essays.exam_roles import ExamRoles
from lsa_index.formats.essays.exam_students import (
    StudentColumns,
    exam_students,
    is_about_student,
    surname_last,
)
from lsa_index.formats.essays.joining import joined, with_links_checked
from lsa_index.formats.essays.labels import AskedQuestions, label_key
from lsa_index.formats.essays.model import Essay
from lsa_index.language.segments import split_paragraphs

# A header that only the export of a form or a quiz has.
_EXPORTS = ("timestamp", "completion time", "n correct", "response 1")
_ATTACHED = re.compile(  # how Moodle lists an answer's files, in any language
    r"\b\w+(?: [^\W\dA-Z]+)?\s?: ([^:]+\.\w{2,5} \([\d.,]+\s?\w{1,6}\))$"
)
_FILE_NAME = re.compile(  # all that Canvas gives for an upload
    r"[^\n/]{1,300}\.(docx?|pdf|odt|rtf|txt|pages|pptx?|xlsx?|zip|png|jpe?g|heic)", re.IGNORECASE
)


def _answer(cell: str, name: str, *, is_upload: bool) -> Document:
    check_calculated([cell])
    if is_upload and _FILE_NAME.fullmatch(cell):
        return Document((), (f"{name}: the table does not have the file {cell}; mark it by hand",))
    is_html = re.match(r"<(p|div)[ >].*</\w+>$", cell, re.DOTALL)
    unread = []
    if cell.endswith(")") and (attached := _ATTACHED.search(cell, max(len(cell) - 2000, 0))):
        unread.append(f"{name}: the table does not have the files {attached[1]}; mark it by hand")
        cell = cell[: attached.start()]
    if is_html:
        from lsa_index.formats.documents.html import html_paragraphs

        paragraphs = html_paragraphs(cell)
    elif cell == "-":  # Moodle's sign for no answer
        paragraphs = []
    else:
        paragraphs = split_paragraphs(cell)
    document = Document(tuple(paragraphs), tuple(unread))
    return with_links_checked(document, name, html=cell if is_html else "")


def _wide_header(grid: Grid) -> tuple[int, list[str]] | None:
    """The first row that is nearly as wide as the widest. A title is narrower."""
    top = [(n, list(map(tidied, row))) for n, row in islice(grid.rows(lenient=True), HEADER_ROWS)]
    widths = [len(set(row) - {""}) for _, row in top]
    for numbered, width in zip(top, widths, strict=True):
        if width >= max(2, max(widths) * 2 / 3):
            return numbered
    return None


def named_question(cells: Sequence[str], asked: AskedQuestions) -> int | None:
    """The place of the question whose text, or else whose number, one of these cells has."""
    by_text = map(asked.with_text, cells)
    by_label = (asked.by_label.get(label_key(plain_number(cell))) for cell in cells)
    return next((place for place in (*by_text, *by_label) if place is not None), None)


def one_exam(exams: Sequence["Exam"], name: str) -> "Exam | None":
    if len({exam.grid.sheet for exam in exams}) > 1:
        raise InputError(f"{name}: several sheets have answers; keep one in the file")
    return next(iter(exams), None)


class Exam:
    def __init__(
        self,
        grid: Grid,
        top: tuple[int, list[str]],
        name: str,
        asked: AskedQuestions,
        options: ReadOptions,
    ) -> None:
        """`top` is the header, with its row's number."""
        self.grid, self._name, self._asked = grid, name, asked
        self._top, self.header = top
        self.columns = ExamRoles(self.header, self._rows, asked, options, name)

    @classmethod
    def readings(
        cls, choices: Sequence[Grid], name: str, asked: AskedQuestions, options: ReadOptions
    ) -> list["Exam"]:
        """One for each sheet, or for the delimiter that gives the most columns. Widest first."""
        tops = [(grid, top) for grid in choices if (top := _wide_header(grid))]
        tops.sort(key=lambda pair: -len(pair[1][1]))
        tops = [pair for n, pair in enumerate(tops) if pair[0].sheet or not n]
        return [cls(grid, top, name, asked, options) for grid, top in tops]

    def check_width(self) -> None:
        if len(self.header) > MOST_COLUMNS:
            raise InputError(
                f"{self._name}: past the limit of {MOST_COLUMNS:,} columns; remove the others"
            )

    @property
    def has_chosen_answers(self) -> bool:
        return any(role == TEXT or role.startswith(ANSWER) for role in self.columns.chosen.values())

    @property
    def is_one(self) -> bool:
        """Whether its header names a question, or is that of a form or a quiz."""
        self.check_width()
        columns = answer_columns(self.header)
        only_numbered = [c for c in columns if c.number and not c.text]
        is_export = len(only_numbered) > 1 or places(self.header, _EXPORTS)
        if columns and (is_export or match_columns(columns, self._asked)):
            return True
        if any(column.text_place for column in columns) or self.has_chosen_answers:
            return True
        return any(map(is_about_student, self.header)) and self.columns.has_written_answers

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        columns = answer_columns(self.header)
        has_averages = is_quiz(self.header) and columns[0].place > 3
        for number, cells in rows_under(self.grid, self._top, self.header, self._name):
            row = list(map(tidied, cells))
            # Moodle ends with averages: a title and a grade, with no student and no answers.
            if not has_averages or any(row[1:3]) or any(row[c.place].strip("-") for c in columns):
                yield number, row

    @cached_property
    def _answers(self) -> dict[str, list[int]]:
        """The columns of each question, by its id."""
        answers = defaultdict(list)
        for place, (role, _) in self.columns.roles.items():
            if role.startswith(ANSWER):
                answers[role.removeprefix(ANSWER)].append(place)
        return {own: answers[own] for own in self._asked.ids or answers if own in answers}

    def _check_questions(self) -> None:
        """A question may have no column, unless a column is left that could be its own."""
        asked, roles = self._asked, self.columns.roles
        pairs = zip(asked.ids, asked.texts, strict=True)
        absent = listing((quoted(text) for own, text in pairs if own not in self._answers), 5)
        left = [place for place, (_, why) in roles.items() if why == UNMATCHED]
        if absent and left:
            shown = listing((f"{letter(n)} {quoted(self.header[n])}" for n in left), 20)
            first = next(own for own in asked.ids if own not in self._answers)
            raise InputError(
                f"{self._name}: no column was matched to {absent}; the columns left are {shown}; "
                f'choose one, as in --column "{ANSWER}{first}={letter(left[0])}", or leave them '
                f"out, as in --column {IGNORE}={'+'.join(map(letter, left[:20]))}"
            )
        if not self._answers:
            raise InputError(f"{self._name}: no column answers {absent or 'a question'}")
        if absent:
            notes.warning(f"{self._name}: no column answers {absent}")

    def _note_guesses(self) -> None:
        for place, (role, why) in self.columns.roles.items():
            if role not in (IGNORE, NAME, WHICH) and why != CHOSEN:
                heading = quoted(self.header[place])
                notes.info(f"{self._name}: {role} is the column {heading}, found by {why}")
        used = {n for n, (role, why) in self.columns.roles.items() if why != UNMATCHED}
        if left := [quoted(c.header) for c in self.columns.candidates if c.place not in used]:
            notes.info(f"{self._name}: columns that are not answers: {listing(left, 30)}")

    def _student_columns(self) -> StudentColumns:
        columns, ids = self.columns, self.columns.places(ID)
        if len(ids) > 1:
            raise InputError(f"{self._name}: choose only one column for the students' ids")
        answers = {n for own in self._answers.values() for n in own} | {*columns.places(TEXT)}
        answers |= {column.place for column in columns.candidates if column.number}
        return StudentColumns(
            ids[0] if ids else None,
            surname_last(self.header, columns.places(NAME)),
            which=() if is_quiz(self.header) else columns.places(WHICH),
            free=[place for place in range(len(self.header)) if place not in answers],
        )

    def _by_row(self) -> Iterator[dict[str, list[int]]]:
        """For each row, the columns of each question that its student was asked."""
        asked, texts = self._asked, self.columns.places(TEXT)
        which = dict.fromkeys(texts, self.columns.places(WHICH))
        if self.columns.is_drawn:
            which |= {c.place: [c.text_place] for c in self.columns.candidates if c.text_place}
        # Canvas leaves both the answer and the points empty for a question that it did not draw.
        has_points = bool(places(self.header, ["n correct"]))
        question_of = cache(partial(named_question, asked=asked))
        unknown: dict[str, None] = {}
        for _, row in self._rows():
            own = {
                question_id: columns
                for question_id, columns in self._answers.items()
                if not has_points or any(cell for n in columns for cell in row[n : n + 2])
            }
            for place in texts:
                named = tuple(row[n] for n in which[place])
                if not (asked and named):
                    question_id = max(named, key=len, default="")
                elif (question := question_of(named)) is not None:
                    question_id = asked.ids[question]
                else:
                    unknown[quoted(max(named, key=len))] = None
                    continue
                own[question_id] = [*own.get(question_id, []), place]
            yield own
        if unknown:
            notes.warning(
                f"{self._name}: answers to questions that were not given are left out: "
                + listing(unknown, 5)
            )

    def essays(self) -> Iterator[tuple[Essay, str]]:
        """Each answer, and where it came from."""
        if not self.columns.places(TEXT):
            self._check_questions()
        self._note_guesses()
        students = exam_students(self.header, self._rows, self._student_columns(), self._name)
        samples = enumerate(self.columns.samples)
        uploads = {place for place, own in samples if all(map(_FILE_NAME.fullmatch, own))}
        for own, (number, row) in zip(self._by_row(), self._rows(), strict=True):
            if not (student := students.get(number)):
                continue
            where = f"{self._name} row {number}"
            # Moodle's export names the questions that its students got, even if they all got one.
            is_named = any(column.text_place for column in self.columns.candidates)
            is_drawn = self.columns.is_drawn or len(own) < len(self._answers)
            is_drawn |= is_named and len(own) == len(self.columns.candidates) < len(self._asked)
            for question_id, columns in own.items():
                parts = [_answer(row[n], where, is_upload=n in uploads) for n in columns]
                if not student.is_finished:
                    unfinished = f"{where}: the attempt was not finished; mark it by hand"
                    parts.append(Document((), (unfinished,)))
                essay = Essay.of(student.essay_id, student.name, joined(parts))
                if len(self._asked) != 1:  # one question needs no id, and may have none
                    essay = replace(essay, question_id=question_id, is_drawn=is_drawn)
                yield essay, where
