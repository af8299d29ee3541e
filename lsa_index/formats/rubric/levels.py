"""The levels of a criterion: their names, their marks and their descriptions."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from lsa_index.core.cells import DASH, parse_number
from lsa_index.core.tables import header_key
from lsa_index.formats.rubric.model import Level
from lsa_index.language.segments import tidy

LONGEST_LEVEL = 40  # characters in the name of a level

Cells = Sequence[tuple[str, str]]  # each with its header before it

_LEVEL_NAME = re.compile(
    r"excellent|exemplary|outstanding|good|fair|poor|weak|strong|proficient|competent|advanced"
    r"|basic|developing|emerging|beginning|satisfactory|adequate|exceeds|meets|below|pass|fail"
    r"|merit|distinction|\d",
    re.IGNORECASE,
)
_LOW_LEVEL = re.compile("poor|weak|basic|begin|emerg|below|fail|^un|^in", re.IGNORECASE)
_MARK = r"(\d+(?:[.,]\d+)?)"
_TO = rf"{DASH}|to|,\s|\s(?=\d+[)\]])"  # the last is for "(5 6)"
RANGE = rf"{_MARK}(?:\s*(?:{_TO})\s*{_MARK})?\s*(?:points?|pts?|marks?|%)?"
# In "Level 4 (9-10 marks)", the 4 is part of the name.
_LATER_MARK = rf"(?!.*(?:[(\[]\s*\d|\d\s*(?:points?|pts?|marks?)\b|\d\s*{DASH}\s*\d))"
MARK_IN_HEADER = re.compile(
    rf"[(\[]?(?<![\d.,]){RANGE}(?![\d.,]*\d)[)\]]?{_LATER_MARK}", re.IGNORECASE | re.DOTALL
)
MARK_IN_TITLE = re.compile(
    rf"[(\[]\s*(?:/|out of|max\.?)?\s*{RANGE}[)\]]$|(?:\s/|\bout of)\s*{RANGE}$"
    r"|(\d+) ?(?:points?|pts?|marks?)$",
    re.IGNORECASE,
)
TIMES = re.compile(r"[x×] ?(\d+(?:[.,]\d+)?)|(\d+(?:[.,]\d+)?) ?[x×]", re.IGNORECASE)
_MARK_IN_CELL = re.compile(
    rf"[(\[]{RANGE}[)\]]\W*$|^[(\[]{RANGE}[)\]]|^{RANGE}(?:(?<=[a-z])\b:?|:|\n|$)", re.IGNORECASE
)
_MARK_AT_END = re.compile(rf"\s{RANGE}$", re.IGNORECASE)
_TYPED = re.compile(
    rf"(?P<name>(?:level|band) \d)\b(?:\W+(?P<band>{RANGE})[)\]]?(?!\w))?\W*"
    r"|(?P<zero>0)(?: marks?| points?)?\s*[:–-]\s"
    rf"|(?P<marks>\d\d? ?{DASH} ?\d\d?) (?:marks|points)\W+",
    re.IGNORECASE,
)


def is_level(cell: str) -> bool:
    return len(cell) < LONGEST_LEVEL and bool(_LEVEL_NAME.search(cell))


def take_band(text: str, pattern: re.Pattern[str]) -> tuple[str, list[float]]:
    """The text without its mark or its range of marks, and those numbers."""
    if not (match := pattern.search(text)):
        return tidy(text), []
    marks = sorted({float(number.replace(",", ".")) for number in match.groups() if number})
    return tidy(text[: match.start()] + text[match.end() :]).strip(":-– "), marks


def _level(name: str, marks: Sequence[float], description: str) -> Level:
    return Level(name, marks[-1], description, marks[0] if len(marks) > 1 else None)


def typed_level(line: str) -> Level | None:
    """A line such as "Level 2 (3-4 marks): some links are made"."""
    if not (match := _TYPED.match(line)):
        return None
    description, marks = take_band(line[match.end() :], _MARK_IN_CELL)
    if typed := match["band"] or match["marks"] or match["zero"]:
        marks = take_band(typed, MARK_IN_HEADER)[1]
    elif not marks:
        description, marks = take_band(description, _MARK_AT_END)
    return _level(match["name"] or "", marks or [float(match["name"][-1])], description)


def canvas_levels(others: Cells) -> list[Level]:
    def cells(name: str) -> list[str]:
        return [cell for header, cell in others if header_key(header) == name]

    names, descriptions = cells("ratingname"), cells("ratingdescription")
    descriptions += [""] * len(names)  # an export may have none
    ratings = zip(names, descriptions, cells("ratingpoints"), strict=False)
    return [
        Level(tidy(name), mark, tidy(description))
        for name, description, points in ratings
        if (mark := parse_number(points)) is not None
    ]


def _heads_level(header: str) -> bool:
    """In a header, a letter is a grade."""
    return bool(_LEVEL_NAME.search(header) or re.fullmatch(r"[A-F][*+-]?", header))


def grid_levels(others: Cells, remarks: list[str]) -> list[Level]:
    columns = [(header, cell) for header, cell in others if header]
    in_cells = sum(bool(_MARK_IN_CELL.search(cell)) and not cell.isdigit() for _, cell in columns)
    if max(in_cells, sum(_heads_level(header) for header, _ in columns)) < 2:
        return []
    read = []
    for header, cell in columns:
        name, of_column = take_band(normalize("NFKC", header), MARK_IN_HEADER)
        description, own = take_band(cell, _MARK_IN_CELL)
        if cell and (_heads_level(header) or own):
            read.append((name, own or of_column, description))
    if all(marks for _, marks, _ in read):
        return [_level(*parts) for parts in read]
    if _LOW_LEVEL.search(read[0][0]):
        read.reverse()
    remark = "the levels have no marks, so they are spaced evenly from the weight down to 0"
    if remark not in remarks:
        remarks.append(remark)
    steps = max(len(read) - 1, 1)
    return [Level(name, steps - n, text) for n, (name, _, text) in enumerate(read)]
