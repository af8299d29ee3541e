"""Finds the student for each row of an exam's table, and which attempt counts."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from lsa_index.core.errors import InputError, listing, notes
from lsa_index.core.tables import ReadOptions, parse_number
from lsa_index.formats.course_systems.model import cells, name_words, places
from lsa_index.formats.course_systems.times import Time, parse_time

Rows = Callable[[], Iterable[tuple[int, Sequence[str]]]]

_IDS = """essay id|student id|student number|candidate number|candidate id|user id
    |participant id|matricola|matrikelnummer|id number|id""".split("|")
_LOGINS = ("username", "sis id")
_NAMES = """name|full name|student name|student|your name|your full name|candidate
    |nome|nom|nombre|naam""".split("|")
_FIRST = "first name|vorname|prénom|nome|nombre|voornaam".split("|")
_LAST = "last name|surname|nachname|nom|nom de famille|cognome|apellido|achternaam".split("|")
_TIMES = "started on|started|submitted|start time|timestamp|begonnen am".split("|")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_UNFINISHED = set(
    "in progress|never submitted|overdue|in bearbeitung|nie abgegeben|en cours|jamais remis"
    "|en curso|in corso|em progresso|bezig".split("|")
)
_CLOCK = re.compile(r"\d:\d\d")


@dataclass(frozen=True)
class ExamStudent:
    essay_id: str
    name: str
    is_finished: bool = True


class _Attempt(NamedTuple):
    """The fields are in the order that decides which of a student's attempts counts."""

    is_finished: bool
    number: float
    time: Time
    row: int


class _Identity(NamedTuple):
    """What a row says about its student, apart from the id."""

    row: int
    name: set[str]  # its words
    emails: set[str]

    def contradicts(self, other: "_Identity") -> bool:
        if self.emails and other.emails and self.emails.isdisjoint(other.emails):
            return True
        return not (self.name <= other.name or other.name <= self.name)


def _name_columns(header: Sequence[str], rows: Rows) -> list[int]:
    """An anonymous form has an empty column Name, and may ask for the name in another."""
    first, last = places(header, _FIRST)[:1], places(header, _LAST)[:1]
    filled = (n for n in places(header, _NAMES) if any(row[n] for _, row in rows()))
    return first + last if first and last else list(islice(filled, 1))


def _id_column(
    header: Sequence[str], rows: Rows, free: Sequence[int], name: str, options: ReadOptions
) -> int | None:
    """The most reliable column that is filled in every row."""
    if chosen := options.chosen("essay_id"):
        if chosen not in (folded := [cell.casefold() for cell in header]):
            raise InputError(f"{name}: no column {chosen!r} (headers: {listing(header, 30)})")
        return folded.index(chosen)
    filled, emails = set(free), {n: set[str]() for n in free}
    # Microsoft Forms starts with an ID that only counts the responses, and then a time.
    is_counter = bool(places(header, ["completion time"]))
    for _, row in rows():
        filled = {n for n in filled if row[n] and row[n].casefold() != "anonymous"}
        emails = {n: seen for n, seen in emails.items() if _EMAIL.fullmatch(row[n])}
        for place, seen in emails.items():
            seen.add(row[place].casefold())
        if len(row) > 2 and _CLOCK.search(row[1]) and _CLOCK.search(row[2]):
            is_counter = True
    ids = [n for n in places(header, _IDS) if not (is_counter and header[n].casefold() == "id")]
    by_variety = sorted(emails, key=lambda n: -len(emails[n]))  # a tutor's address is repeated
    return next((n for n in (*ids, *by_variety, *places(header, _LOGINS)) if n in filled), None)


def _is_finished(row: Sequence[str], free: Sequence[int]) -> bool:
    return not any(row[place].casefold() in _UNFINISHED for place in free)


def exam_students(
    header: Sequence[str], rows: Rows, answers: Sequence[int], name: str, options: ReadOptions
) -> dict[int, ExamStudent]:
    """The students by row number, for the rows that count."""
    names = [n for n in _name_columns(header, rows) if n not in answers]
    free = [n for n in range(len(header)) if n not in answers]
    column = _id_column(header, rows, free, name, options)
    if column is None:
        by_row = {
            n: ExamStudent("", cells(row, names), _is_finished(row, free)) for n, row in rows()
        }
        return _by_names(by_row, name)
    notes.info(f"{name}: the students' ids are in the column {header[column]!r}")
    attempt_column, time_column = places(header, ["attempt"]), places(header, _TIMES)[:1]
    students: dict[int, ExamStudent] = {}
    attempts: dict[str, list[_Attempt]] = defaultdict(list)
    identities: dict[str, _Identity] = {}
    for number, row in rows():
        if not (essay_id := row[column]):
            raise InputError(f"{name}: row {number} has no {header[column]}; fill it in")
        key = essay_id.casefold() if "@" in essay_id else essay_id
        own_name = cells(row, names)
        emails = {row[n].casefold() for n in free if n != column and _EMAIL.fullmatch(row[n])}
        identity = _Identity(number, set(name_words(own_name)), emails)
        first = identities.setdefault(key, identity)
        if first.contradicts(identity):
            raise InputError(
                f"{name}: rows {first.row} and {number} have the same {header[column]}, but seem "
                "to be two students; correct one, or give --column essay_id=HEADER"
            )
        is_finished = _is_finished(row, free)
        students[number] = ExamStudent(
            essay_id, "" if own_name == essay_id else own_name, is_finished
        )
        attempts[key].append(
            _Attempt(
                is_finished=is_finished,
                number=parse_number(cells(row, attempt_column)) or 0,
                time=parse_time(cells(row, time_column)) or (),
                row=number,
            )
        )
    if again := [max(own).row for own in attempts.values() if len(own) > 1]:
        used = (f"{students[number].essay_id} (row {number})" for number in again)
        notes.warning(f"{name}: only the last finished attempt is read for {listing(used)}")
    last_rows = [max(own).row for own in attempts.values()]
    return {number: students[number] for number in last_rows}


def _by_names(by_row: dict[int, ExamStudent], table: str) -> dict[int, ExamStudent]:
    """Two rows with one name may be two students, so both are kept."""
    counts = Counter(student.name for student in by_row.values())
    students, unclear = {}, []
    for number, student in by_row.items():
        essay_id = student.name
        if not student.name or counts[student.name] > 1:
            essay_id = f"{student.name} row {number}".strip()
            unclear.append(number)
        students[number] = ExamStudent(essay_id, name="", is_finished=student.is_finished)
    if unclear:
        notes.warning(
            f"{table}: no id, email or name of its own for row {listing(unclear)}, so the row's "
            "number is used; to name a column, give --column essay_id=HEADER"
        )
    return students
