"""What each column of a table of essays is used for, and the user's own choice of that."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from lsa_index.core.errors import InputError, listing, quoted
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.essays.labels import AskedQuestions

# The roles. They are also the fields of `--column FIELD=HEADER`.
ID, NAME, IGNORE = "essay_id", "name", "ignore"
TEXT = "text"  # it answers the question that its row names, or else every question
WHICH = "question_id"  # it names the question of its row
FIELDS = (ID, NAME, IGNORE, TEXT, WHICH)
ANSWER = "question "  # and then a question's id

CHOSEN, BY_HEADING = "your choice", "its heading"
UNMATCHED = "it looks like a question, but fits none of yours"
MOST_COLUMNS = 2000
SAMPLES, SAMPLE_CHARACTERS = 3, 80


@dataclass(frozen=True)
class ColumnUse:
    column: str  # its letter in a spreadsheet
    heading: str
    role: str
    why: str
    samples: tuple[str, ...]

    @classmethod
    def of(cls, place: int, heading: str, role: str, why: str, cells: Sequence[str]) -> "ColumnUse":
        texts = (" ".join(cell.split()) for cell in cells[:SAMPLES])
        samples = (t if len(t) <= SAMPLE_CHARACTERS else t[:SAMPLE_CHARACTERS] + "…" for t in texts)
        return cls(letter(place), heading, role, why, tuple(samples))


def letter(place: int) -> str:
    rest, last = divmod(place, 26)
    return (letter(rest - 1) if rest else "") + chr(ord("A") + last)


def distinct(headings: Sequence[str]) -> list[str]:
    """A heading that comes again gets " #2". An empty one is replaced by the column's letter."""
    seen: Counter[str] = Counter()
    names = []
    for place, heading in enumerate(headings):
        seen[heading] += 1
        if not heading:
            names.append(f"column {letter(place)}")
        else:
            names.append(f"{heading} #{seen[heading]}" if seen[heading] > 1 else heading)
    return names


def _places(written: str, header: Sequence[str], name: str) -> list[int]:
    """The columns that the user means: by heading or letter, and several as "D+F"."""
    wanted = written.strip().casefold()
    by_heading = [n for n, cell in enumerate(header) if cell.casefold() == wanted]
    if len(by_heading) > 1:
        raise InputError(
            f"{name}: the columns {listing(map(letter, by_heading))} have the heading "
            f"{quoted(written)}; give the letter of the one that you mean"
        )
    if by_heading:
        return by_heading
    if re.fullmatch("[a-z]{1,3}", wanted):
        return [n for n in range(len(header)) if letter(n) == wanted.upper()]
    parts = [_places(part, header, name) for part in wanted.split("+")] if "+" in wanted else []
    return [place for part in parts for place in part] if all(parts) else []


def chosen_roles(
    header: Sequence[str], asked: AskedQuestions, options: ReadOptions, name: str
) -> dict[int, str]:
    """The roles that `--column` gives, by the column's place."""
    questions = {(ANSWER + own).casefold(): ANSWER + own for own in asked.ids}
    roles: dict[int, str] = {}
    for field, written in options.columns.items():
        is_answer = field.startswith(ANSWER)
        if not (is_answer or field in FIELDS):
            continue  # it is for another table
        if is_answer and asked and field.casefold() not in questions:
            raise InputError(
                f"--column {field}: there is no such question; the ids are {listing(asked.ids)}"
            )
        places = _places(written, header, name)
        if not places and (is_answer or field == ID):
            raise InputError(f"{name}: no column {written!r} (headers: {listing(header, 30)})")
        roles |= dict.fromkeys(places, questions.get(field.casefold(), field))
    return roles
