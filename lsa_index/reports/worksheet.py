"""A Moodle grading worksheet or Canvas gradebook, whose cells change with no other byte."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from lsa_index.base.errors import InputError, listing
from lsa_index.base.files import atomic_file, find_encoding, not_text, read_bytes
from lsa_index.base.grids import DELIMITERS
from lsa_index.base.limits import DOCUMENT_BYTES
from lsa_index.base.tables import HEADER_ROWS, ReadOptions, header_key
from lsa_index.essays.identity import participant_id

# The headers of Moodle's English, Italian and German worksheets, and of Canvas.
_IDS = ("identifier", "identificativo", "id")
_GRADES = ("grade", "valutazione", "bewertung")
_MAXIMA = ("maximumgrade", "votomassimo", "bestwertung")
_NAMES = ("fullname", "nomecompleto", "vollständigername", "student")
_OTHER_IDS = ("idnumber", "sisuserid", "sisloginid", "emailaddress")
_ASSIGNMENT = re.compile(r".+ \(\d+\)")  # how Canvas heads an assignment's column


@dataclass(frozen=True)
class _Cell:
    start: int
    end: int
    text: str


def _rows(text: str, delimiter: str) -> Iterator[list[_Cell]]:
    """Cells with their places in the text, which the csv module does not give."""
    mark = re.escape(delimiter)
    row: list[_Cell] = []
    for found in re.finditer(
        rf'\ufeff?("(?:[^"]++|"")*+"|[^{mark}\r\n]*)({mark}|\r\n|\n|\r|\Z)', text
    ):
        raw = found[1]
        row.append(
            _Cell(*found.span(1), (raw[1:-1].replace('""', '"') if raw[:1] == '"' else raw).strip())
        )
        if found[2] != delimiter:
            yield row
            row = []


@dataclass(frozen=True)
class Student:
    ids: tuple[str, ...]  # one from each column that could identify them
    name: str
    maximum: str
    cell: _Cell

    def __str__(self) -> str:
        return f"{self.name} ({self.ids[0]})".strip()


class Worksheet:
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.path = path
        data = read_bytes(path, DOCUMENT_BYTES)
        if data.startswith(b"PK\x03\x04"):
            raise InputError(f"{path}: give the gradebook as the CSV that Moodle or Canvas exports")
        self._encoding = options.encoding or find_encoding(data, str(path))
        try:
            self._text = data.decode(self._encoding)  # with its byte-order mark, to write back
        except (UnicodeError, LookupError) as error:
            raise not_text(str(path), self._encoding) from error
        self._header, rows = self._table()
        chosen = {name: header.strip().casefold() for name, header in options.columns.items()}
        grade = self._grade_column(chosen.get("gradebook", ""))
        self.column = self._header[grade]
        ids = self._places(
            [header_key(chosen["gradebook_id"])] if "gradebook_id" in chosen else _IDS + _OTHER_IDS
        )
        if not ids:
            raise InputError(
                f"{path}: no such id column; its headers are {listing(self._header, 30)}"
            )

        def at(row: list[_Cell], places: list[int]) -> str:
            return row[places[0]].text if places and places[0] < len(row) else ""

        # Moodle gives the maximum in each row, and Canvas in a row of its own.
        possible = [
            at(row, [grade]) for row in rows[:3] if header_key(row[0].text) == "pointspossible"
        ]
        names, maxima = self._places(_NAMES), self._places(_MAXIMA)
        self.students = [
            Student(
                tuple(at(row, [n]) for n in ids),
                at(row, names),
                at(row, maxima) or "".join(possible),
                row[grade],
            )
            for row in rows
            if at(row, ids) and grade < len(row)
        ]

    def _table(self) -> tuple[list[str], list[list[_Cell]]]:
        for delimiter in DELIMITERS:
            rows = list(_rows(self._text, delimiter))
            for number, row in enumerate(rows[:HEADER_ROWS]):
                if len(row) > 2 and any(header_key(cell.text) in _IDS for cell in row):
                    return [cell.text for cell in row], [
                        r for r in rows[number + 1 :] if any(c.text for c in r)
                    ]
        raise InputError(
            f"{self.path}: no Identifier or ID column; "
            "export Moodle's grading worksheet, or Canvas's gradebook"
        )

    def _places(self, names: Collection[str]) -> list[int]:
        keys = [header_key(name) for name in self._header]
        return [keys.index(name) for name in names if name in keys]

    def _grade_column(self, chosen: str) -> int:
        named = list(enumerate(self._header))
        if chosen:
            found = [
                n
                for n, name in named
                if chosen in (name.casefold(), name.rpartition(" (")[0].casefold())
            ]
        else:
            found = [n for n, name in named if name.casefold() in _GRADES]
            found = found or [n for n, name in named if _ASSIGNMENT.fullmatch(name)]
        if len(found) != 1:
            headers = listing([self._header[n] for n in found] or self._header, 30)
            raise InputError(
                f"{self.path}: which column takes the marks? Give --column gradebook=HEADER, "
                f"from: {headers}"
            )
        return found[0]

    def match(self, essay_ids: Collection[str]) -> dict[Student, str]:
        """By the one id column that fits best: with several, two students could share an essay."""
        columns = zip(*(student.ids for student in self.students), strict=True)
        tries = [
            {
                s: own
                for s, cell in zip(self.students, cells, strict=True)
                for own in {cell, participant_id(cell)}
                if own in essay_ids
            }
            for cells in columns
        ]
        found = max(tries, key=len, default={})
        if not found:
            raise InputError(
                f"{self.path}: none of its students is among the essays ({listing(essay_ids, 3)}); "
                "export it from the same assignment"
            )
        if len(set(found.values())) < len(found) or any(
            len(t) == len(found) and t != found for t in tries
        ):
            raise InputError(
                f"{self.path}: the essays' ids fit its students in more than one way; "
                "name the column of unique ids with --column gradebook_id=HEADER"
            )
        return found

    def write(self, marks: Mapping[Student, str], output: Path) -> None:
        parts, position = [], 0
        for student in filter(marks.__contains__, self.students):
            mark = marks[student].replace(".", ",") if "," in student.maximum else marks[student]
            parts += [
                self._text[position : student.cell.start],
                f'"{mark}"' if "," in mark else mark,
            ]
            position = student.cell.end
        with atomic_file(output) as file:
            file.write("".join([*parts, self._text[position:]]).encode(self._encoding))
