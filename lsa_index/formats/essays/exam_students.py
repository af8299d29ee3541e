"""Finds the student for each row of an exam's table, and which attempt counts."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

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


def _name_columns(header: Sequence[str], rows: Rows) -> list[int]:
    """An anonymous form has an empty column Name, and may ask for the name in another."""
    first, last = places(header, _FIRST)[:1], places(header, _LAST)[:1]
    filled = (n for n in places(header, _NAMES) if any(row[n] for _, row in rows()))
    return first + last if first and last else list(islice(filled, 1))


def _id_column(
    header: Sequence[str], rows: Rows, free: Sequence[int], name: str, options: ReadOptions
) -> int | None:
    """The most reliable column that is filled in every row."""
    if chosen := options.columns.get("essay_id", "").strip().casefold():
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
        is_counter = is_counter or all(_CLOCK.search(cell) for cell in [*row[1:3], ""][:2])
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
    attempt, times = places(header, ["attempt"]), places(header, _TIMES)[:1]
    attempts: dict[str, list[tuple[tuple[bool, float, Time, int], ExamStudent]]] = defaultdict(list)
    signs: dict[str, tuple[int, set[str], set[str]]] = {}
    for number, row in rows():
        if not (essay_id := row[column]):
            raise InputError(f"{name}: row {number} has no {header[column]}; fill it in")
        key, own = essay_id.casefold() if "@" in essay_id else essay_id, cells(row, names)
        emails = {row[n].casefold() for n in free if n != column and _EMAIL.fullmatch(row[n])}
        first, words, addresses = signs.setdefault(key, (number, set(name_words(own)), emails))
        is_other = not (words >= set(name_words(own)) or words <= set(name_words(own)))
        if is_other or (addresses and emails and addresses.isdisjoint(emails)):
            raise InputError(
                f"{name}: rows {first} and {number} have the same {header[column]}, but seem to be "
                "two students; correct one, or give --column essay_id=HEADER"
            )
        sitter = ExamStudent(essay_id, own * (own != essay_id), _is_finished(row, free))
        time = parse_time(cells(row, times)) or ()
        order = sitter.is_finished, parse_number(cells(row, attempt)) or 0, time, number
        attempts[key].append((order, sitter))
    last = {key: max(own, key=lambda each: each[0]) for key, own in attempts.items()}
    if again := [last[key] for key, own in attempts.items() if len(own) > 1]:
        used = (f"{sitter.essay_id} (row {order[-1]})" for order, sitter in again)
        notes.warning(f"{name}: only the last finished attempt is read for {listing(used)}")
    return {order[-1]: sitter for order, sitter in last.values()}


def _by_names(by_row: dict[int, ExamStudent], table: str) -> dict[int, ExamStudent]:
    """Two rows with one name may be two students, so both are kept."""
    names = {number: sitter.name for number, sitter in by_row.items()}
    counts = Counter(names.values())
    unclear = [number for number, name in names.items() if not name or counts[name] > 1]
    if unclear:
        notes.warning(
            f"{table}: no id, email or name of its own for row {listing(unclear)}, so the row's "
            "number is used; to name a column, give --column essay_id=HEADER"
        )
    return {
        number: ExamStudent(
            name if name and counts[name] == 1 else f"{name} row {number}".strip(),
            "",
            by_row[number].is_finished,
        )
        for number, name in names.items()
    }
