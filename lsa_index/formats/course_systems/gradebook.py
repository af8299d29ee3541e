"""A course system's gradebook: its students, their grades, and the file to upload."""

import io
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from lsa_index.core.cells import escaped, parse_number
from lsa_index.core.errors import InputError, listing, notes, quoted
from lsa_index.core.files import is_old_office, is_zip
from lsa_index.core.grids import grids
from lsa_index.core.tables import (
    HEADER_ROWS,
    HeaderNotFoundError,
    ReadOptions,
    check_calculated,
    tidied,
)
from lsa_index.formats.course_systems.matching import Matches, Names, match_students
from lsa_index.formats.course_systems.model import (
    PERCENT,
    POINTS,
    GradebookLayout,
    GradebookRow,
    Rows,
    no_scales,
    places,
)
from lsa_index.formats.course_systems.sheet import EditableTable
from lsa_index.formats.course_systems.systems import plain_layout, system_layout

_NO_GRADE = ("ex", "excused", "exempt", "n/a")  # these can stand in a column of numbers


class WhichColumnError(InputError):
    """Several columns could take the marks."""

    def __init__(self, name: str, headers: Sequence[str]) -> None:
        super().__init__(
            f"{name}: which column has the marks? Give --column gradebook=HEADER, "
            f"from: {listing(headers, 30)}"
        )
        self.headers = headers


class HeadedTable(NamedTuple):
    header: Sequence[str]
    rows: Rows  # those under the header that are not empty
    places: list[int]  # of those rows in the file


def headed_tables(rows: Rows) -> Iterator[HeadedTable]:
    """One for each row that could be the header."""
    places = [place for place, row in enumerate(rows) if any(row)]
    width = max((len(rows[place]) for place in places[:HEADER_ROWS]), default=0)
    filled = [[*rows[place], *[""] * (width - len(rows[place]))] for place in places]
    for top, place in enumerate(places[:-1][:HEADER_ROWS], 1):
        if len([cell for cell in rows[place] if cell]) > 1:
            yield HeadedTable(rows[place], filled[top:], places[top:])


def _readings(
    data: bytes, name: str, encoding: str | None
) -> list[tuple[EditableTable | None, Rows]]:
    """Each way to read the file. A workbook can be read, but not filled in."""
    if is_zip(data) or is_old_office(data):
        return [
            (None, [list(map(tidied, row)) for _, row in sheet.rows(lenient=False)])
            for sheet in grids(io.BytesIO(data), name, encoding)
        ]
    return [(sheet, sheet.rows) for sheet in EditableTable.readings(data, name, encoding)]


class Gradebook:
    """Without `plain`, a table that is not a course system's raises `HeaderNotFoundError`.

    Without `essays`, each student's own id is taken as the essay's.
    """

    def __init__(
        self,
        data: bytes,
        name: str,
        options: ReadOptions,
        essays: Names | None,
        *,
        plain: bool = True,
    ) -> None:
        self.name, self._essays = name, essays
        readings = _readings(data, name, options.encoding)
        submitters = list(essays.values()) if essays else []
        finders: list[Callable[[Sequence[str], Rows], GradebookLayout | None]] = [
            lambda header, rows: system_layout(header, rows, name, submitters)
        ]
        if plain:
            finders.append(plain_layout)
        layouts = (
            (sheet, table, layout)
            for find in finders
            for sheet, rows in readings
            for table in headed_tables(rows)
            if (layout := find(table.header, table.rows))
        )
        if not (found := next(layouts, None)):
            raise HeaderNotFoundError(
                f"{name}: no students with ids were found; export Moodle's grading worksheet, or "
                "the gradebook of Canvas, Blackboard or Brightspace"
            )
        self._sheet, table, self.layout = found
        self._header, self._rows, self._places = table
        self._grade = self._grade_column(options.chosen("gradebook"))
        self.column = self._header[self._grade]
        self.students = self._students(options.columns.get("gradebook_id"))

    @property
    def grade_headers(self) -> list[str]:
        """Those of the columns that could take the marks."""
        return [self._header[n] for n in self.layout.grade_columns or range(len(self._header))]

    def _grade_column(self, chosen: str) -> int:
        """A column may be chosen by its assignment's title alone."""
        columns = list(self.layout.grade_columns)
        if chosen:
            headers = [header.casefold() for header in self._header]
            starts = tuple(chosen + end for end in (" (", " [", " points grade"))
            columns = [n for n, header in enumerate(headers) if header == chosen]
            if not columns:
                columns = [n for n, header in enumerate(headers) if header.startswith(starts)]
        if len(columns) != 1:
            raise WhichColumnError(
                self.name, [self._header[n] for n in columns] or self.grade_headers
            )
        return columns[0]

    def _students(self, id_header: str | None) -> list[GradebookRow]:
        students = self.layout.students(self._grade)
        if not students:
            raise InputError(
                f"{self.name}: no row has a student's id; export it with the ids, "
                "or from Moodle the assignment's grading worksheet"
            )
        if not id_header:
            return students
        if not (chosen := places(self._header, [id_header])):
            raise InputError(
                f"{self.name}: no such id column; its headers are {listing(self._header, 30)}"
            )
        if chosen[0] == self.layout.id_columns[0]:
            return [replace(student, ids=student.ids[:1]) for student in students]
        return [
            replace(s, ids=(self._rows[s.row][chosen[0]].removeprefix("#"),), shown_id=s.ids[0])
            for s in students
        ]

    @cached_property
    def matches(self) -> Matches:
        if self._essays is None:
            return {student: student.ids[0] for student in self.students}
        return match_students(self.students, self._essays, self.layout, self.name)

    @property
    def grade_kind(self) -> str:
        return self.layout.grade_kinds.get(self._grade, POINTS)

    def check_mark(self, student: GradebookRow, mark: float) -> None:
        if student.most and mark > student.most:
            raise InputError(
                f"{self.name}: {student} would get {mark:g}, above the maximum of "
                f"{student.maximum}; give marks on the gradebook's scale"
            )

    def grades(self) -> dict[str, float]:
        """The grades that it has already, in points, by essay id."""
        check_calculated(row[self._grade] for row in self._rows)
        matches, left = self.matches, defaultdict(list)
        given: dict[str, set[float]] = defaultdict(set)
        for student in self.students:
            if not student.grade:
                continue
            if (grade := parse_number(student.grade)) is None:
                left["not a number"].append(f"{student}: {student.grade}")
            elif student in matches:
                if self.grade_kind == PERCENT and student.most:
                    grade = round(grade * student.most / 100, 4)
                self.check_mark(student, grade)
                given[matches[student]].add(grade)
            else:
                left["no essay"].append(str(student))
        left["a group's members differ"] = [e for e, own in given.items() if len(own) > 1]
        for reason, students in left.items():
            if students:
                notes.warning(f"{self.name}: grades left out ({reason}): {listing(students)}")
        return {essay_id: own.pop() for essay_id, own in given.items() if len(own) == 1}

    def names(self) -> dict[str, str]:
        """The students' names as the gradebook writes them, by essay id. A group has none."""
        rows = Counter(self.matches.values())
        return {
            essay_id: student.name
            for student, essay_id in self.matches.items()
            if student.name and rows[essay_id] == 1
        }

    def check_fillable(self) -> None:
        if not self._sheet:
            raise InputError(f"{self.name}: give the gradebook as the CSV that was exported")
        if self.grade_kind not in (POINTS, PERCENT):
            raise no_scales(self.name, f"shown as {quoted(self.grade_kind)}")
        for grade in (student.grade for student in self.students):
            if grade and parse_number(grade) is None and grade.casefold() not in _NO_GRADE:
                raise no_scales(self.name, f"words or signs such as {quoted(grade)}")

    def has_comment(self, student: GradebookRow) -> bool:
        column = self.layout.comment_column
        return column is not None and bool(self._rows[student.row][column])

    def _formulas_as_text(self) -> dict[tuple[int, int], str]:
        """A student may be called "=1+1". The cells that an importer reads stay as they are."""
        layout = self.layout
        imported = {*layout.id_columns, *layout.grade_columns, layout.comment_column}
        return {
            (place, column): escaped(cell)
            for place, row in zip(self._places, self._rows, strict=True)
            for column, cell in enumerate(row)
            if column not in imported and escaped(cell) != cell and cell.strip("-")
        }

    def upload(
        self, grades: Mapping[GradebookRow, str], comments: Mapping[GradebookRow, str]
    ) -> bytes:
        """The file to import, with these cells filled in."""
        assert self._sheet, "check_fillable comes first"
        changes = self._formulas_as_text()
        changes |= {(self._places[s.row], self._grade): text for s, text in grades.items()}
        if (column := self.layout.comment_column) is not None:
            changes |= {(self._places[s.row], column): text for s, text in comments.items()}
        sheet = self._sheet.changed(changes)
        if identity := self.layout.identity_columns:
            above_students = range(self._places[self.students[0].row])
            rows = [*above_students, *(self._places[student.row] for student in grades)]
            sheet = sheet.cut(rows, [*identity, self._grade])
        return sheet.data
