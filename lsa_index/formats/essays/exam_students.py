"""Finds the student for each row of an exam's table, and which attempt counts."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from lsa_index.core.cells import parse_number
from lsa_index.core.errors import InputError, listing, notes
from lsa_index.core.tables import header_key
from lsa_index.formats.course_systems.model import cells, name_words, places
from lsa_index.formats.course_systems.times import Time, parse_time

Rows = Callable[[], Iterable[tuple[int, Sequence[str]]]]

_IDS = """essay id|student id|student number|student no|candidate number|candidate id|user id
    |participant id|matricola|matrikelnummer|id number|id""".split("|")
_LOGINS = ("username", "sis id", "identifier")
_NAMES = """name|full name|student name|student|pupil|candidate|participant|first and last name
    |nome|nom|nombre|naam""".split("|")
_FIRST = "first name|vorname|prénom|nome|nombre|voornaam".split("|")
_LAST = "last name|surname|nachname|nom|nom de famille|cognome|apellido|achternaam".split("|")
_TIMES = "started on|started|submitted|start time|timestamp|begonnen am".split("|")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_UNFINISHED = set(
    "in progress|never submitted|overdue|in bearbeitung|nie abgegeben|en cours|jamais remis"
    "|en curso|in corso|em progresso|bezig".split("|")
)
_OTHERS = set("tutor teacher parent guardian supervisor lecturer marker".split())
_CLOCK = re.compile(r"\d:\d\d")
_ASKS_FOR = re.compile(r"^(\d+[.:)] )?(\S+ ){0,3}your ", re.IGNORECASE)  # "What is your name?"
_ABOUT_A_STUDENT = set(
    map(header_key, [*_IDS, *_LOGINS, *_NAMES, *_FIRST, *_LAST, "email", "email address", "class"])
)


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


def is_about_student(heading: str) -> bool:
    return header_key(_ASKS_FOR.sub("", heading)) in _ABOUT_A_STUDENT


def _fields(header: Sequence[str], free: Sequence[int]) -> list[str]:
    """The header with "name" for "What is your name?", and only the columns that are `free`."""
    kept = set(free)
    return [_ASKS_FOR.sub("", cell) if n in kept else "" for n, cell in enumerate(header)]


def name_columns(header: Sequence[str], rows: Rows, free: Sequence[int]) -> list[int]:
    """An anonymous form has an empty column Name, and may ask for the name in another."""
    fields = _fields(header, free)
    first, last = places(fields, _FIRST)[:1], places(fields, _LAST)[:1]
    named = (n for key in map(header_key, _NAMES) for n in free if header_key(fields[n]) == key)
    filled = (n for n in named if any(row[n] for _, row in rows()))
    return first + last if first and last else list(islice(filled, 1))


def surname_last(header: Sequence[str], names: Sequence[int]) -> list[int]:
    last = places(_fields(header, names), _LAST)
    return sorted(names, key=lambda place: place in last)


def _is_own(heading: str) -> bool:
    """False for "Tutor email"."""
    return not set(re.findall(r"\w+", heading.casefold())) & _OTHERS


def _has_answer(row: Sequence[str], free: Sequence[int]) -> bool:
    """A row of totals has none."""
    return sum(map(bool, row)) > sum(bool(row[place]) for place in free)


def id_column(header: Sequence[str], rows: Rows, free: Sequence[int]) -> int | None:
    """The most reliable of the `free` columns that is filled in every row."""
    fields = _fields(header, free)
    filled, emails = set(free), {n: set[str]() for n in free}
    # Microsoft Forms starts with an ID that only counts the responses, and then a time.
    is_counter = bool(places(header, ["completion time"]))
    for row in (row for _, row in rows() if _has_answer(row, free)):
        filled = {n for n in filled if row[n] and row[n].casefold() != "anonymous"}
        emails = {n: seen for n, seen in emails.items() if _EMAIL.fullmatch(row[n])}
        for place, seen in emails.items():
            seen.add(row[place].casefold())
        if len(row) > 2 and _CLOCK.search(row[1]) and _CLOCK.search(row[2]):
            is_counter = True
    ids = [n for n in places(fields, _IDS) if not (is_counter and header[n].casefold() == "id")]
    # A tutor's address is repeated, and a student's is so only for another attempt.
    by_variety = [n for n in sorted(emails, key=lambda n: -len(emails[n])) if _is_own(fields[n])]
    return next((n for n in (*ids, *by_variety, *places(fields, _LOGINS)) if n in filled), None)


def _is_finished(row: Sequence[str], free: Sequence[int]) -> bool:
    return not any(row[place].casefold() in _UNFINISHED for place in free)


class StudentColumns(NamedTuple):
    """The places of the columns that say whose row it is."""

    essay_id: int | None
    names: Sequence[int]
    which: Sequence[int]  # they name the question, if a student has a row for each
    free: Sequence[int]  # all that have no answers


def exam_students(
    header: Sequence[str], rows: Rows, columns: StudentColumns, name: str
) -> dict[int, ExamStudent]:
    """The students by row number, for the rows that count."""
    column, names, which, free = columns
    if column is None:
        return _by_names(rows, columns, name)
    attempt_column, time_column = places(header, ["attempt"]), places(header, _TIMES)[:1]
    students: dict[int, ExamStudent] = {}
    attempts: dict[tuple[str, str], list[_Attempt]] = defaultdict(list)
    identities: dict[str, _Identity] = {}
    for number, row in rows():
        if not (row[column] or _has_answer(row, free)):
            notes.warning(f"{name}: row {number} has no {header[column]} and no answer; left out")
            continue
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
        attempts[key, cells(row, which)].append(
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


def _by_names(rows: Rows, columns: StudentColumns, table: str) -> dict[int, ExamStudent]:
    """Two rows with one name may be two students, so both are kept."""

    def key(row: Sequence[str]) -> tuple[tuple[str, ...], str]:
        return name_words(cells(row, columns.names)), cells(row, columns.which)

    counts, unclear = Counter(key(row) for _, row in rows()), []
    students, spellings = {}, dict[tuple[str, ...], str]()
    for number, row in rows():
        essay_id = cells(row, columns.names)
        if columns.which:  # a student may type the name in another way for the next answer
            essay_id = spellings.setdefault(key(row)[0], essay_id)
        if not essay_id or counts[key(row)] > 1:
            essay_id = f"{essay_id} row {number}".strip()
            unclear.append(number)
        students[number] = ExamStudent(essay_id, "", _is_finished(row, columns.free))
    if unclear:
        notes.warning(
            f"{table}: no id, email or name of its own for row {listing(unclear)}, so the row's "
            "number is used; to name a column, give --column essay_id=HEADER"
        )
    return students
