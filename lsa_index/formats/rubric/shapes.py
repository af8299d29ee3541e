"""Turns the other shapes of a rubric's table into the usual one: a row for each criterion."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from lsa_index.core.cells import DASH
from lsa_index.core.tables import header_key
from lsa_index.formats.rubric.levels import MARK_IN_HEADER, MARK_IN_TITLE, is_level, take_band
from lsa_index.formats.rubric.rows import COLUMNS

Cells = list[list[str]]

TITLE_ROWS = 10  # at most, above a header
_LEVELS = frozenset(
    "level levels band bands grade rating score mark marks points markrange range".split()
)
_POINT_HEADERS = {header_key(name) for names in COLUMNS[0].headers for name in names.split("|")}
_DESCRIBING = frozenset(
    ("", "description", "descriptor", "descriptors", "criteria", "leveldescriptor")
)


def _is_mark(cell: str) -> bool:
    return bool(MARK_IN_HEADER.fullmatch(cell.strip()))


def _names_levels(column: Sequence[str]) -> bool:
    filled = list(filter(None, column[1:]))
    return bool(filled) and all(map(is_level, filled))


def _level_names(columns: Sequence[Sequence[str]]) -> list[str]:
    """Each row's name and marks in one, as in "Good (3)"."""
    _, *rows = zip(*columns, strict=True)
    return [" ".join(f"({cell})" if _is_mark(cell) else cell for cell in row) for row in rows]


def _is_scale(heading: str, names: Sequence[str]) -> bool:
    """A list of key points may also have marks or numbers first, but no words, ranges or zero."""
    if header_key(heading) in ("level", "levels", "band", "bands", "grade", "rating"):
        return True
    return any(re.search(rf"[^\W\d]|\d\s?{DASH}\s?\d|\(0\)", name) for name in names)


def _turned(rows: Cells, title: str) -> Cells | None:
    """A table with its levels down the side. It has one criterion, or one in each column."""
    top = next((n for n, row in enumerate(rows[:TITLE_ROWS]) if sum(map(bool, row)) > 1), None)
    if top is None:
        return None
    header, *body = [row for row in rows[top:] if any(row)]
    if is_level(header[0]) and not is_level(header[-1]):  # it has no header
        header, body = ["level", *[""] * (len(header) - 1)], [header, *body]
    columns = list(zip_longest(header, *body, fillvalue=""))
    if (
        len(body) < 2
        or header_key(header[0]) not in {"", *_LEVELS}
        or sum(map(is_level, header)) > 1
    ):
        return None
    naming = list(filter(_names_levels, columns))
    described = [column for column in columns if column not in naming and any(column[1:])]
    if columns[0] not in naming or not described:
        return None
    names = _level_names(naming)
    if not _is_scale(header[0], names) or len(set(names)) < len(body):
        return None
    if len(naming) > 1 and all(map(_is_mark, naming[0][1:])):  # the first number is a level's name
        names = [re.sub(r"^\((\d+)\)", r"Level \1", name) for name in names]
    title = title or next((row[0] for row in rows[:top] if row and row[0]), "") or "The answer"
    criteria = [[title if header_key(c[0]) in _DESCRIBING else c[0], *c[1:]] for c in described]
    return [["criterion", *names], *criteria]


def _level_table(rows: Cells, title: str) -> Cells | None:
    """A table of one criterion: its levels, and under each its description."""
    if not (title and 2 <= len(rows) <= 3 and len(rows[0]) > 1 and all(map(is_level, rows[0]))):
        return None
    cells = [
        " ".join(f"({cell})" if _is_mark(cell) else cell for cell in sorted(column, key=_is_mark))
        for column in zip_longest(*rows[1:], fillvalue="")
    ]
    return [["criterion", *rows[0]], [title, *cells]]


def _with_ratings(rows: Cells) -> Cells:
    """Canvas prints one heading, "Ratings", over the ratings of each criterion."""
    if not rows or list(map(header_key, filter(None, rows[0])))[1:2] != ["ratings"]:
        return rows
    body = [list(filter(None, row)) for row in rows[1:] if any(row)]
    width = max(map(len, body), default=0) - 2
    padded = [
        [*row[:-1], *[""] * (width + 2 - len(row)), row[-1]] if len(row) > 1 else row
        for row in body
    ]
    return [["criterion", *["Rating"] * width, "points"], *padded]


def _with_corner(rows: Cells) -> Cells:
    """A grid often has nothing in its top left cell, and may have two header rows."""
    for top, row in enumerate(rows[:TITLE_ROWS]):
        if sum(map(is_level, row[1:])) < 2:
            if _POINT_HEADERS.intersection(map(header_key, row[1:])):
                break  # this is the header, and the key points are not in the first column
            continue
        header = [row[0] or "criterion", *row[1:]]
        under = rows[top + 1] if top + 1 < len(rows) else []
        if (
            sum(map(is_level, under[1:])) > 1
            and not under[0]
            and all(len(cell) < 25 for cell in under)
        ):
            pairs = zip_longest(header, under, fillvalue="")
            return [*rows[:top], [_stacked(*pair) for pair in pairs], [], *rows[top + 2 :]]
        return [*rows[:top], header, *rows[top + 1 :]]
    return rows


def _stacked(upper: str, lower: str) -> str:
    if upper and _is_mark(lower):
        return f"{upper} ({lower.strip('()[]')})"
    return f"{lower} ({upper})" if _is_mark(upper) and lower else upper or lower


def as_grid(rows: Sequence[Sequence[str]], title: str = "") -> Cells:
    """`title` is the text above the table. Rows keep their numbers, unless the table is turned."""
    cells = [["" if cell.isspace() else cell for cell in row] for row in rows]
    name, marks = take_band(title.rstrip(". "), MARK_IN_TITLE)
    title = f"{name.rstrip('.,')} ({marks[-1]:g})" if marks else name
    return _level_table(cells, title) or _turned(cells, title) or _with_corner(_with_ratings(cells))
