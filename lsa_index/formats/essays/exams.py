"""An exam's table: a row for each student, and a column for each question."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from lsa_index.core.errors import InputError, notes, quoted
from lsa_index.core.grids import Grid
from lsa_index.core.tables import HEADER_ROWS, ReadOptions, check_calculated, rows_under, tidied
from lsa_index.formats.course_systems.model import places
from lsa_index.formats.documents.html import html_paragraphs
from lsa_index.formats.documents.model import Document
from lsa_index.formats.essays.exam_columns import (
    AnswerColumn,
    ColumnMatch,
    answer_columns,
    is_quiz,
    match_columns,
    unmatched_error,
)
from lsa_index.formats.essays.exam_students import exam_students
from lsa_index.formats.essays.joining import with_links_checked
from lsa_index.formats.essays.labels import AskedQuestions
from lsa_index.formats.essays.model import Essay
from lsa_index.language.segments import split_paragraphs

# A header that only the export of a form or a quiz has.
_EXPORTS = ("timestamp", "completion time", "n correct", "response 1")
_ATTACHED = re.compile(  # how Moodle lists an answer's files, in any language
    r"\b\w+(?: [^\W\dA-Z]+)?\s?: ([^:]+\.\w{2,5} \([\d.,]+\s?\w{1,6}\))$"
)


def _answer(cell: str, name: str) -> Document:
    check_calculated([cell])
    is_html = re.match(r"<(p|div)[ >].*</\w+>$", cell, re.DOTALL)
    unread = []
    if cell.endswith(")") and (attached := _ATTACHED.search(cell, max(len(cell) - 2000, 0))):
        unread.append(f"{name}: the table does not have the files {attached[1]}; mark it by hand")
        cell = cell[: attached.start()]
    if is_html:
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


class Exam:
    def __init__(
        self, grid: Grid, top: int, header: Sequence[str], name: str, asked: AskedQuestions
    ) -> None:
        self._grid, self._top, self._name, self._asked = grid, top, name, asked
        self.header = header
        self._columns = answer_columns(header)
        self._is_quiz = is_quiz(header)
        self._drawn: bool | None = None
        self._chosen: list[AnswerColumn] = []
        self._matched: dict[tuple[str, ...], dict[str, AnswerColumn]] = {}

    @classmethod
    def find(cls, choices: Sequence[Grid], name: str, asked: AskedQuestions) -> "Exam | None":
        """Finds the widest header that names a question, or that belongs to a known export."""
        exams = []
        for grid in choices:
            if not (found := _wide_header(grid)):
                continue
            number, header = found
            columns = answer_columns(header)
            is_named = match_columns(columns, asked) or any(c.text_place for c in columns)
            only_numbered = [c for c in columns if c.number and not c.text]
            if columns and (is_named or len(only_numbered) > 1 or places(header, _EXPORTS)):
                exams.append(cls(grid, number, header, name, asked))
        if len({exam._grid.sheet for exam in exams}) > 1:
            raise InputError(f"{name}: several sheets have answers; keep one in the file")
        return max(exams, key=lambda exam: len(exam.header), default=None)

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        for number, cells in rows_under(self._grid, self._top, list(self.header), self._name):
            row = list(map(tidied, cells))
            # Moodle ends with averages: a title and a grade, with no student and no answers.
            is_blank = not any(row[1:3]) and not any(row[c.place].strip("-") for c in self._columns)
            if not (self._is_quiz and is_blank and self._columns[0].place > 3):
                yield number, row

    def _match(self, row: Sequence[str]) -> dict[str, AnswerColumn]:
        """By question id. With no questions given, each column is one."""
        if self._chosen:
            return {"": self._chosen[0]}
        columns = [
            c if c.text_place is None else replace(c, text=row[c.text_place]) for c in self._columns
        ]
        key = tuple(column.text for column in columns)
        if key not in self._matched:
            if self._asked:
                self._matched[key] = self._by_question(columns, is_first=not self._matched)
            else:
                self._matched[key] = {c.text or c.number: c for c in columns}
        return self._matched[key]

    def _by_question(
        self, columns: Sequence[AnswerColumn], *, is_first: bool
    ) -> dict[str, AnswerColumn]:
        asked, matched = self._asked, match_columns(columns, self._asked)
        if not matched and len(asked) == len(columns) == 1:
            matched = {0: ColumnMatch(columns[0], "being the only one")}
        if self._are_drawn(columns):  # then numbers cannot be used, and a question may be absent
            return {asked.ids[n]: match.column for n, match in matched.items() if match.is_by_text}
        used = [match.column for match in matched.values()]
        left = [column.header for column in columns if column not in used]
        absent = [text for place, text in enumerate(asked.texts) if place not in matched]
        if absent:
            raise unmatched_error(self._name, absent, left)
        if is_first:
            for place, match in matched.items():
                notes.info(
                    f"{self._name}: question {asked.ids[place]} is the column "
                    f"{quoted(match.column.header)}, found by {match.how}"
                )
            if left:
                headers = ", ".join(map(quoted, left))
                notes.info(f"{self._name}: columns that are not answers: {headers}")
        return {asked.ids[place]: match.column for place, match in matched.items()}

    def _are_drawn(self, columns: Sequence[AnswerColumn]) -> bool:
        """Whether students got different questions under one number."""
        if self._drawn is None:
            texts = [c.text_place for c in columns if c.text_place is not None]
            seen = {(n, row[n]) for _, row in self._rows() for n in texts if row[n].strip("-")}
            self._drawn = len(seen) > len(texts)
            if self._drawn:
                notes.info(
                    f"{self._name}: each answer is matched by the question's text in its row"
                )
        return self._drawn

    def essays(self, options: ReadOptions) -> Iterator[tuple[Essay, str]]:
        """Each answer, and where it came from."""
        if chosen := options.chosen("text"):
            self._chosen = [c for c in self._columns if c.header.casefold() == chosen]
        answers = sorted({c.place for _, row in self._rows() for c in self._match(row).values()})
        if self._is_quiz:
            answers += [column.place for column in self._columns]
        students = exam_students(self.header, self._rows, answers, self._name, options)
        for number, row in self._rows():
            if student := students.get(number):
                where = f"{self._name} row {number}"
                for question_id, column in self._match(row).items():
                    answer = _answer(row[column.place], where)
                    if not student.is_finished:
                        unfinished = f"{where}: the attempt was not finished; mark it by hand"
                        answer = replace(answer, unread=(*answer.unread, unfinished))
                    essay = Essay.of(student.essay_id, student.name, answer)
                    if len(self._asked) != 1:  # one question needs no id, and may have none
                        essay = replace(essay, question_id=question_id)
                    yield essay, where
