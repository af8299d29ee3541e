"""Fills in a Moodle grading worksheet or a Canvas gradebook, leaving every other byte alone."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lsa_index.base.errors import InputError, listing, notes
from lsa_index.base.files import atomic_file, find_encoding, not_text, read_bytes
from lsa_index.base.grids import DELIMITERS
from lsa_index.base.limits import DOCUMENT_BYTES
from lsa_index.base.tables import HEADER_ROWS, ReadOptions, header_key, parse_number
from lsa_index.scoring.task import EssayScore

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


def _is_another(submitter: str, student: str) -> bool:
    """In a group assignment, the export has the group's id, which may also be some student's."""
    parts = re.findall(r"\w{2,}", student.casefold())
    return bool(submitter and parts) and not any(part in submitter.casefold() for part in parts)


def _is_unsure(result: EssayScore) -> bool:
    guessed = "below-graded" in result.flags and "empty" not in result.flags
    return result.graded_by != "teacher" and (bool(result.problem) or guessed)


class Gradebook:
    """Read before the scoring starts, so that a wrong file is refused at once."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._path = path
        data = read_bytes(path, DOCUMENT_BYTES)
        if data.startswith(b"PK\x03\x04"):
            raise InputError(f"{path}: give the gradebook as the CSV that Moodle or Canvas exports")
        self._encoding = options.encoding or find_encoding(data, str(path))
        try:
            self._text = data.decode(self._encoding)
        except (UnicodeError, LookupError) as error:
            raise not_text(str(path), self._encoding) from error
        self._header, self._rows = self._table()
        self._keys = [header_key(name) for name in self._header]
        self._id = self._place(_IDS) or 0
        self._grade = self._grade_column(options.columns.get("gradebook", "").strip().casefold())

    def _table(self) -> tuple[list[str], list[list[_Cell]]]:
        for delimiter in DELIMITERS:
            rows = list(_rows(self._text, delimiter))
            for number, row in enumerate(rows[:HEADER_ROWS]):
                if len(row) > 2 and any(header_key(cell.text) in _IDS for cell in row):
                    return [cell.text for cell in row], [
                        r for r in rows[number + 1 :] if any(c.text for c in r)
                    ]
        raise InputError(
            f"{self._path}: no Identifier or ID column; "
            "export Moodle's grading worksheet, or Canvas's gradebook"
        )

    def _place(self, names: tuple[str, ...]) -> int | None:
        return next((self._keys.index(name) for name in names if name in self._keys), None)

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
                f"{self._path}: which column takes the marks? Give --column gradebook=HEADER, "
                f"from: {headers}"
            )
        return found[0]

    @staticmethod
    def _at(row: list[_Cell], place: int | None) -> str:
        return row[place].text if place is not None and place < len(row) else ""

    def _maximum(self, row: list[_Cell]) -> str:
        """Moodle gives it in each row, and Canvas in a row of its own."""
        possible = (
            self._at(r, self._grade)
            for r in self._rows[:3]
            if header_key(r[0].text) == "pointspossible"
        )
        return self._at(row, self._place(_MAXIMA)) or next(possible, "")

    def _identity(self, row: list[_Cell], marks: dict[str, list[EssayScore]]) -> str:
        own = self._at(row, self._id)
        ids = [
            own,
            re.sub(r"^\D+", "", own),
            *(self._at(row, self._place((name,))) for name in _OTHER_IDS),
        ]
        return next((essay_id for essay_id in ids if essay_id in marks), "")

    def _mark(
        self, results: list[EssayScore], row: list[_Cell], calibrated: bool, questions: int
    ) -> str:
        """The sum of a student's grades, or else their mean score times the maximum."""
        shown = self._maximum(row)
        maximum = parse_number(shown)
        values = [result.grade if calibrated else result.score for result in results]
        if any(value is None for value in values) or any(map(_is_unsure, results)):
            return ""
        total = sum(value or 0 for value in values)
        if not calibrated:
            if maximum is None:
                raise InputError(
                    f"{self._path}: it gives no maximum grade to scale scores to; give --grades"
                )
            total *= maximum / questions
        if maximum and total > maximum + 1e-9:
            raise InputError(
                f"{self._path}: {results[0].essay_id} would get {total:g}, above the maximum of "
                f"{shown}; "
                "give --grades on the gradebook's scale"
            )
        text = f"{round(total, 4 if calibrated else 2):g}"
        return text.replace(".", ",") if "," in shown else text

    def fill(self, results: Iterable[EssayScore], output: Path, given: Sequence[float]) -> None:
        """`given` are the teacher's own grades, if there are any."""
        calibrated = bool(given)
        marks: dict[str, list[EssayScore]] = defaultdict(list)
        for result in results:
            marks[result.essay_id].append(result)
        questions = len({result.question_id for found in marks.values() for result in found})
        parts, position, filled, matched = [], 0, 0, set()
        left: dict[str, list[str]] = defaultdict(list)
        for row in (
            row for row in self._rows if self._at(row, self._id) and self._grade < len(row)
        ):
            essay_id, cell = self._identity(row, marks), row[self._grade]
            who = f"{self._at(row, self._place(_NAMES))} ({self._at(row, self._id)})".strip()
            if essay_id and _is_another(
                marks[essay_id][0].name, self._at(row, self._place(_NAMES))
            ):
                essay_id = ""
            matched.add(essay_id)
            if not essay_id:
                left["in the gradebook, with no essay"].append(who)
            elif cell.text not in ("", "-"):
                left["already marked in the gradebook, and left so"].append(who)
            elif not (mark := self._mark(marks[essay_id], row, calibrated, questions)):
                left["left blank for you, as not all read, or unlike any that you graded"].append(
                    who
                )
            else:
                parts += [self._text[position : cell.start], f'"{mark}"' if "," in mark else mark]
                position, filled = cell.end, filled + 1
                if any(r.flags and r.graded_by != "teacher" for r in marks[essay_id]):
                    left["filled in, but flagged, so look before you upload"].append(who)
        if not matched - {""}:
            raise InputError(
                f"{self._path}: none of its students is among the essays ({listing(marks, 3)}); "
                "export it from the same assignment"
            )
        left["essays with no row in the gradebook"] = [
            name for name in marks if name not in matched
        ]
        with atomic_file(output) as file:
            file.write("".join([*parts, self._text[position:]]).encode(self._encoding))
        notes.info(f"{output}: marks filled in under {self._header[self._grade]!r}: {filled}")
        maximum = parse_number(self._maximum(self._rows[-1]))
        if given and maximum and 2 * questions * max(given) <= maximum:
            notes.warning(
                f"your highest grade is {max(given):g}, and the gradebook's maximum is "
                f"{maximum:g}; marks were not rescaled"
            )
        for reason, students in left.items():
            if students:
                notes.warning(f"{reason}: {listing(students, len(students))}")
        if not calibrated:
            notes.warning(
                "without --grades, each mark is the score times the maximum, which is not your "
                "scale; mark 10 to 20 essays and give them as --grades"
            )
