"""A course system's gradebook: its students, their grades, and a copy with marks filled in."""

import html
import io
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from lsa_index.base.errors import InputError, listing, notes
from lsa_index.base.files import is_old_office, is_zip
from lsa_index.base.grids import grids
from lsa_index.base.tables import (
    HEADER_ROWS,
    HeaderNotFoundError,
    ReadOptions,
    check_calculated,
    parse_number,
    tidied,
)
from lsa_index.course_systems.matching import Matches, Names, match_students
from lsa_index.course_systems.model import GradebookLayout, Rows, Student, places
from lsa_index.course_systems.sheet import EditableTable, Place
from lsa_index.course_systems.systems import plain_layout, system_layout


@dataclass(frozen=True)
class Mark:
    """What one essay gets. With `out_of`, it is scaled to the gradebook's maximum."""

    value: float | None
    out_of: float | None = None
    is_confirmed: bool = False
    is_flagged: bool = False
    why_blank: str = ""
    comments: Sequence[str] = ()


@dataclass(frozen=True)
class Filled:
    data: bytes
    marks: Mapping[Student, str]
    # Each remark for the teacher, and the students it is about.
    remarks: Mapping[str, Sequence[str]]


class WhichColumnError(InputError):
    """Several columns could take the marks."""

    def __init__(self, name: str, headers: Sequence[str]) -> None:
        super().__init__(
            f"{name}: which column has the marks? Give --column gradebook=HEADER, "
            f"from: {listing(headers, 30)}"
        )
        self.headers = headers


def headed_tables(rows: Rows) -> Iterator[tuple[Sequence[str], Rows, list[int]]]:
    """Each row that could be the header, the rows under it, and their positions."""
    places = [place for place, row in enumerate(rows) if any(row)]
    width = max((len(rows[place]) for place in places[:HEADER_ROWS]), default=0)
    filled = [[*rows[place], *[""] * (width - len(rows[place]))] for place in places]
    for top, place in enumerate(places[:-1][:HEADER_ROWS], 1):
        if sum(map(bool, rows[place])) > 1:
            yield rows[place], filled[top:], places[top:]


class Gradebook:
    """Without `plain`, a table that is not a course system's raises `HeaderNotFoundError`."""

    def __init__(
        self, data: bytes, name: str, options: ReadOptions, essays: Names, *, plain: bool = True
    ) -> None:
        self.name, self._essays = name, essays
        if is_zip(data) or is_old_office(data):
            sheets = grids(io.BytesIO(data), name, options.encoding)
            readings: list[tuple[EditableTable | None, Rows]] = [
                (None, [list(map(tidied, row)) for _, row in sheet.rows(lenient=False)])
                for sheet in sheets
            ]
        else:
            readings = [(s, s.rows) for s in EditableTable.readings(data, name, options.encoding)]
        submitters = list(essays.values())
        finders: list[Callable[[Sequence[str], Rows], GradebookLayout | None]] = [
            lambda header, rows: system_layout(header, rows, name, submitters),
            *[plain_layout] * plain,
        ]
        layouts = (
            (sheet, table, layout)
            for find in finders
            for sheet, rows in readings
            for table in headed_tables(rows)
            if (layout := find(*table[:2]))
        )
        try:
            self._sheet, (self._header, self._rows, self._places), self.layout = next(layouts)
        except StopIteration:
            raise HeaderNotFoundError(
                f"{name}: no students with ids were found; export Moodle's grading worksheet, or "
                "the gradebook of Canvas, Blackboard or Brightspace"
            ) from None
        self._grade = self._grade_column(options.columns.get("gradebook", "").strip().casefold())
        self.column = self._header[self._grade]
        self.students = self._students(options.columns.get("gradebook_id"))

    def _grade_column(self, chosen: str) -> int:
        """A column may be chosen by its assignment's title alone."""
        columns = list(self.layout.grade_columns)
        if chosen:
            headers = [header.casefold() for header in self._header]
            starts = tuple(chosen + end for end in (" (", " [", " points grade"))
            columns = [n for n, header in enumerate(headers) if header == chosen] or [
                n for n, header in enumerate(headers) if header.startswith(starts)
            ]
        if len(columns) != 1:
            offered = columns or self.layout.grade_columns or range(len(self._header))
            raise WhichColumnError(self.name, [self._header[n] for n in offered])
        return columns[0]

    def _students(self, id_header: str | None) -> list[Student]:
        students = self.layout.students(self._grade)
        if not students:
            raise InputError(f"{self.name}: it has no students; export it again")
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

    def matches(self) -> Matches:
        return match_students(self.students, self._essays, self.layout, self.name)

    def check_mark(self, student: Student, mark: float) -> None:
        if (maximum := parse_number(student.maximum)) is not None and mark > maximum:
            raise InputError(
                f"{self.name}: {student} would get {mark:g}, above the maximum of "
                f"{student.maximum}; give marks on the gradebook's scale"
            )

    def grades(self) -> dict[str, float]:
        """The grades that it has already, by essay id."""
        check_calculated(row[self._grade] for row in self._rows)
        matches, left = self.matches(), defaultdict(list)
        given: dict[str, set[float]] = defaultdict(set)
        for student in (student for student in self.students if student.grade):
            if (grade := parse_number(student.grade)) is None:
                left["not a number"].append(f"{student}: {student.grade}")
            elif student in matches:
                self.check_mark(student, grade)
                given[matches[student]].add(grade)
            else:
                left["no essay"].append(str(student))
        left["a group's members differ"] = [e for e, own in given.items() if len(own) > 1]
        for reason, students in left.items():
            if students:
                notes.warning(f"{self.name}: grades left out ({reason}): {listing(students)}")
        return {essay_id: own.pop() for essay_id, own in given.items() if len(own) == 1}

    def _scaled(self, student: Student, mark: Mark) -> float | None:
        if mark.value is None:
            return None
        value = round(mark.value, 4)
        if mark.out_of:
            if (maximum := parse_number(student.maximum)) is None:
                if mark.is_confirmed:
                    return value
                raise InputError(
                    f"{self.name}: it has no maximum grade, so a suggested mark cannot be scaled; "
                    "give --grades"
                )
            value = round(mark.value * maximum / mark.out_of, 2)
        self.check_mark(student, value)
        return value

    def filled(self, marks: Mapping[str, Mark]) -> Filled:
        """A copy in which only empty cells have changed. `marks` are by essay id."""
        if not self._sheet:
            raise InputError(f"{self.name}: give the gradebook as the CSV that was exported")
        matches, remarks = self.matches(), defaultdict(list)
        written: dict[Student, str] = {}
        changes: dict[Place, str] = {}
        for student in self.students:
            if student not in matches:
                remarks["in the gradebook, with no essay"].append(str(student))
                continue
            mark, row = marks[matches[student]], self._places[student.row]
            value = self._scaled(student, mark)
            if student.is_locked:
                remarks["left blank: the grade is locked"].append(str(student))
                continue
            if mark.comments and (column := self.layout.comment_column) is not None:
                if self._rows[student.row][column]:
                    remarks["already has a comment, which was kept"].append(str(student))
                else:
                    changes[row, column] = "".join(map(_paragraph, mark.comments))
            if student.grade:
                remarks["already marked in the gradebook, and left so"].append(str(student))
            elif value is None:
                remarks[f"left blank: {mark.why_blank}"].append(str(student))
            elif student.is_draft and not mark.is_confirmed:
                remarks["left blank: it is a draft, not handed in"].append(str(student))
            else:
                text = f"{value:.10g}".replace(".", "," if "," in student.maximum else ".")
                written[student] = changes[row, self._grade] = text
                if mark.out_of and parse_number(student.maximum) is None:
                    remark = f"the gradebook has no maximum, so the mark is out of {mark.out_of:g}"
                    remarks[remark].append(str(student))
                if mark.is_flagged and not mark.is_confirmed:
                    remarks["filled in, but flagged, so look before you upload"].append(
                        str(student)
                    )
        if unmatched := sorted(marks.keys() - matches.values()):
            remarks["essays with no row in the gradebook"] = unmatched
        return Filled(self._sheet.changed(changes), written, remarks)


def _paragraph(comment: str) -> str:
    return "<p>" + "<br>".join(html.escape(comment).splitlines()) + "</p>"
