"""Whose row of an exam's table is whose, and which attempt counts."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from lsa_index.base.errors import InputError, listing, notes
from lsa_index.base.tables import ReadOptions, parse_number
from lsa_index.course_systems.model import cells, places
from lsa_index.course_systems.times import Time, parse_time

Rows = Callable[[], Iterable[tuple[int, Sequence[str]]]]

_IDS = """essay id|student id|student number|candidate number|candidate id|user id|participant id
    |matricola|matrikelnummer|id""".split("|")
_LOGINS = ("username", "id number", "sis id")
_NAMES = "name|full name|student name|student|your name|candidate|nome|nom|nombre|naam".split("|")
_FIRST = "first name|vorname|prénom|nome|nombre|voornaam".split("|")
_LAST = "last name|surname|nachname|nom|nom de famille|cognome|apellido|achternaam".split("|")
_TIMES = "started on|started|submitted|start time|timestamp|begonnen am".split("|")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_UNFINISHED = {"in progress", "never submitted", "overdue"}


@dataclass(frozen=True)
class Sitter:
    essay_id: str
    name: str


def _name_columns(header: Sequence[str]) -> list[int]:
    first, last = places(header, _FIRST)[:1], places(header, _LAST)[:1]
    return first + last if first and last else places(header, _NAMES)[:1]


def _id_column(
    header: Sequence[str], rows: Rows, free: Sequence[int], name: str, options: ReadOptions
) -> int | None:
    """The surest column that every row has filled in."""
    if chosen := options.columns.get("essay_id", "").strip().casefold():
        if chosen not in (folded := [cell.casefold() for cell in header]):
            raise InputError(f"{name}: no column {chosen!r} (headers: {listing(header, 30)})")
        return folded.index(chosen)
    filled, emails = set(free), set(free)
    for _, row in rows():
        filled = {n for n in filled if row[n] and row[n].casefold() != "anonymous"}
        emails = {n for n in emails if _EMAIL.fullmatch(row[n])}
    ids = places(header, _IDS)
    if places(header, ["completion time"]):  # Microsoft Forms' ID only counts the responses
        ids = [n for n in ids if header[n].casefold() != "id"]
    return next((n for n in (*ids, *sorted(emails), *places(header, _LOGINS)) if n in filled), None)


def sitters(
    header: Sequence[str], rows: Rows, answers: Sequence[int], name: str, options: ReadOptions
) -> dict[int, Sitter]:
    """By row number, for the rows that count."""
    names = [n for n in _name_columns(header) if n not in answers]
    free = [n for n in range(len(header)) if n not in answers]
    column = _id_column(header, rows, free, name, options)
    if column is None:
        return _by_names({number: cells(row, names) for number, row in rows()}, name)
    notes.info(f"{name}: students are told apart by the column {header[column]!r}")
    attempt, times = places(header, ["attempt"]), places(header, _TIMES)[:1]
    state = places(header, ["state", "status"])[:1]
    last: dict[str, tuple[tuple[bool, float, Time, int], Sitter]] = {}
    again: dict[str, None] = {}
    for number, row in rows():
        if not row[column]:
            raise InputError(f"{name}: row {number} has no {header[column]}; fill it in")
        is_finished = cells(row, state).casefold() not in _UNFINISHED
        time = parse_time(cells(row, times)) or ()
        order = is_finished, parse_number(cells(row, attempt)) or 0, time, number
        key = row[column].casefold() if "@" in row[column] else row[column]
        if key in last:
            again[key] = None
        if key not in last or order > last[key][0]:
            own = cells(row, names)
            last[key] = order, Sitter(row[column], own * (own != row[column]))
    if again:
        used = (f"{last[key][1].essay_id} (row {last[key][0][-1]})" for key in again)
        notes.warning(f"{name}: only the last finished attempt is read for {listing(used)}")
    return {order[-1]: sitter for order, sitter in last.values()}


def _by_names(names: dict[int, str], table: str) -> dict[int, Sitter]:
    """Two rows with one name may be two students, so both are kept."""
    counts = Counter(names.values())
    unclear = [number for number, name in names.items() if not name or counts[name] > 1]
    if unclear:
        notes.warning(
            f"{table}: no id, email or name of its own for row {listing(unclear)}, so the row's "
            "number is used; to name a column, give --column essay_id=HEADER"
        )
    return {
        number: Sitter(name if name and counts[name] == 1 else f"{name} row {number}".strip(), "")
        for number, name in names.items()
    }
