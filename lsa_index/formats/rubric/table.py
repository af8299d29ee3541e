"""A rubric with a row for each criterion: a plain table, a grid of levels, or Canvas's CSV."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from unicodedata import normalize

from lsa_index.core.errors import InputError, listing, quoted
from lsa_index.core.grids import Grid, Rows
from lsa_index.core.tables import (
    Column,
    ReadOptions,
    Row,
    Table,
    check_calculated,
    header_key,
    parse_number,
)
from lsa_index.formats.rubric.entries import (
    MISCONCEPTION,
    TOTAL,
    Entry,
    RubricBuilder,
    choice,
    opens_list,
)
from lsa_index.formats.rubric.model import Kind, Level, Rubric
from lsa_index.language.segments import tidy
from lsa_index.language.words import Language

LONGEST_LEVEL = 40  # characters in the name of a level

_DESCRIPTION = "criteria description|description|descriptor|details|model answer"
COLUMNS = (
    Column(
        "key_point",
        (
            "key points|criterion|criteria|criteria name|rubric|criterio|critère|kriterium",
            "category|aspect|dimension|skill",
            "point",
            "description|text",
        ),
    ),
    *(
        Column(name, (headers,), required=False)
        for name, headers in {
            "weight": "points|pts|marks|mark|score|max points|max marks|max|maximum|weighting"
            "|out of|points possible|marks available|punti|punkte|puntos|pontos|punten",
            "description": _DESCRIPTION,
            "point_id": "id|criterion id",
            "kind": "type|marked by",
            "accept": "also accept|alternatives|alternative wordings|wordings",
            "misconception": "misconceptions|do not accept|reject",
            "rubric_name": "rubric name",
        }.items()
    ),
)
_KINDS = {
    **dict.fromkeys(("content", "keypoint", "point", "judge", "auto"), Kind.CONTENT),
    **dict.fromkeys(("byhand", "teacher", "manual", "person", "style"), Kind.BY_HAND),
    **dict.fromkeys(("misconception", "mistake", "error", "wrong"), Kind.MISCONCEPTION),
}
_LEVEL_NAME = re.compile(
    r"excellent|exemplary|outstanding|good|fair|poor|weak|strong|proficient|competent|advanced"
    r"|basic|developing|emerging|beginning|satisfactory|adequate|exceeds|meets|below|pass|fail"
    r"|merit|distinction|\d",
    re.IGNORECASE,
)
_LOW_LEVEL = re.compile("poor|weak|basic|begin|emerg|below|fail|^un|^in", re.IGNORECASE)
_RANGE = r"(\d+(?:[.,]\d+)?)(?:\s*(?:[-–]|to)\s*(\d+(?:[.,]\d+)?))?\s*(?:points?|pts?|marks?|%)?"
# In "Level 4 (9-10 marks)", the 4 is part of the name.
_LATER_MARK = r"(?!.*(?:[(\[]\s*\d|\d\s*(?:points?|pts?|marks?)\b|\d\s*[-–]\s*\d))"
_MARK_IN_HEADER = re.compile(
    rf"[(\[]?(?<![\d.,]){_RANGE}(?![\d.,]*\d)[)\]]?{_LATER_MARK}", re.IGNORECASE | re.DOTALL
)
_MARK_IN_TITLE = re.compile(
    rf"[(\[]\s*(?:/|out of|max\.?)?\s*{_RANGE}[)\]]$|(?:\s/|\bout of)\s*{_RANGE}$"
    r"|(\d+) ?(?:points?|pts?|marks?)$",
    re.IGNORECASE,
)
_TIMES = re.compile(r"[x×] ?(\d+(?:[.,]\d+)?)|(\d+(?:[.,]\d+)?) ?[x×]", re.IGNORECASE)
_MARK_IN_CELL = re.compile(
    rf"[(\[]{_RANGE}[)\]]\W*$|^[(\[]{_RANGE}[)\]]|^{_RANGE}(?:(?<=[a-z])\b:?|:|\n|$)", re.IGNORECASE
)


def _take_mark(text: str, pattern: re.Pattern[str]) -> tuple[str, float | None]:
    """The text without its mark, and the mark. A range such as 3-4 gives its higher number."""
    if not (match := pattern.search(text)):
        return tidy(text), None
    mark = max(float(number.replace(",", ".")) for number in match.groups() if number)
    return tidy(text[: match.start()] + text[match.end() :]).strip(":-– "), mark


def _canvas_levels(others: Sequence[tuple[str, str]]) -> list[Level]:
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


def _grid_levels(row: Row, builder: RubricBuilder) -> list[Level]:
    columns = [(header, cell) for header, cell in row.others if header]
    if sum(bool(_LEVEL_NAME.search(header)) for header, _ in columns) < 2:
        return []
    read = []
    for header, cell in columns:
        name, of_column = _take_mark(normalize("NFKC", header), _MARK_IN_HEADER)
        description, own = _take_mark(cell, _MARK_IN_CELL)
        if cell and (_LEVEL_NAME.search(header) or own is not None):
            read.append((name, of_column if own is None else own, description))
    if read and any(mark is None for _, mark, _ in read):
        first_name, _, _ = read[0]
        if _LOW_LEVEL.search(first_name):
            read.reverse()
        remark = "the levels have no marks, so they are spaced evenly from the weight down to 0"
        if remark not in builder.remarks:
            builder.remarks.append(remark)
        steps = max(len(read) - 1, 1)
        return [Level(name, steps - n, text) for n, (name, _, text) in enumerate(read)]
    return [Level(name, mark or 0, text) for name, mark, text in read]


def _weight(row: Row) -> float | None:
    typed = re.sub(r"^/|\s*(points?|pts?|marks?|%)$", "", row["weight"], flags=re.IGNORECASE)
    # A range gives its higher number.
    weight = parse_number(re.sub(r"^\d+ ?[-–] ?(?=\d)", "", typed))
    if typed and weight is None:
        raise InputError(
            f"row {row.number}: the weight {quoted(typed)} is not a single number, "
            "or is too large or too small; correct it"
        )
    return weight


def _entry(row: Row, builder: RubricBuilder) -> Entry:
    source, text = f"row {row.number}", row["key_point"]
    if not text:
        raise InputError(f"{source} has no key point; write one, or remove the row")
    levels = _canvas_levels(row.others) or _grid_levels(row, builder)
    levels.sort(key=lambda level: -level.mark)
    if _TIMES.fullmatch(row["weight"]):  # "x2" doubles the marks
        factor = _take_mark(row["weight"], _TIMES)[1] or 0
        weight: float | None = factor * (levels[0].mark if levels else 1)
    else:
        weight = _weight(row)
    entry = Entry(
        source,
        text,
        weight,
        kind=_KINDS.get(header_key(row["kind"])),
        point_id=row["point_id"],
        alternatives=re.split("[;|\n]", row["accept"]),
    )
    if levels and weight is None:
        if times := re.search(r"\s*[(\[][x×] ?(\d)[)\]]$", text):
            entry.text, entry.weight = text[: times.start()], int(times[1]) * levels[0].mark
        else:
            entry.text, entry.weight = _take_mark(text, _MARK_IN_TITLE)
    if levels and levels[0].mark > 0:
        entry.weight = levels[0].mark if entry.weight is None else entry.weight
        scale = entry.weight / levels[0].mark
        entry.levels = tuple(replace(level, mark=round(level.mark * scale, 4)) for level in levels)
        if scale != 1:
            builder.remarks.append(f"{source}: the levels were scaled to its weight")
    described = row["description"] if row["description"] != text else ""
    if levels and not described:
        described = levels[0].description
    if described:
        entry.title, entry.text = entry.text, described
    if (match := MISCONCEPTION.match(entry.text)) and match.end() < len(entry.text):
        entry.text, entry.kind = entry.text[match.end() :], Kind.MISCONCEPTION
    elif weight is not None and weight < 0:
        entry.kind = Kind.MISCONCEPTION
    elif (listed := choice(entry.text, builder.language)) and len(listed.options) > 1:
        entry.options = [Entry(source, option) for option in listed.options]
    return entry


def _with_corner(grid: Grid, lenient: bool) -> Rows:
    """A grid often has nothing in its top left cell."""
    for number, cells in grid.rows(lenient=lenient):
        levels = sum(map(_is_level, cells[1:]))
        is_header = number < 10 and levels > 1 and not cells[0].strip()
        yield number, ["criterion", *cells[1:]] if is_header else cells


def _under_their_headers(rows: Sequence[Row], builder: RubricBuilder) -> Iterator[Row]:
    """A grid may have a second header: with its levels' marks, or at the top of another table."""
    names = {header_key(name) for group in COLUMNS[0].headers[:2] for name in group.split("|")}
    headers = [header for header, _ in rows[0].others] if rows else []
    for row in rows:
        cells = [cell for _, cell in row.others]
        if header_key(row["key_point"]) in names and sum(map(_is_level, cells)) > 1:
            builder.leave_out(f"row {row.number}", " ".join(cells), "a header")
            only_marks = [_MARK_IN_HEADER.fullmatch(cell) for cell in cells]
            headers = [
                f"{_take_mark(old, _MARK_IN_HEADER)[0]} {new}" if is_mark else new
                for old, new, is_mark in zip(headers, cells, only_marks, strict=True)
            ]
        else:
            yield replace(row, others=list(zip(headers, cells, strict=True)))


def _joined_levels(rows: Sequence[Row]) -> list[Row]:
    """In a grid, a criterion's cell may be merged over two rows: descriptions, and their marks."""
    is_grid = bool(rows) and sum(_is_level(header) for header, _ in rows[0].others) > 1
    joined: list[Row] = []
    for row in rows:
        has_own_text = row["description"] and "description" not in row.merged
        if joined and is_grid and "key_point" in row.merged and not has_own_text:
            pairs = zip(joined[-1].others, row.others, strict=True)
            others = [(header, _one_level(above, below)) for (header, above), (_, below) in pairs]
            cells = {name: cell or row[name] for name, cell in joined[-1].cells.items()}
            joined[-1] = replace(joined[-1], cells=cells, others=others)
        else:
            joined.append(row)
    return joined


def _one_level(above: str, below: str) -> str:
    if below in ("", above):
        return above
    is_mark = re.fullmatch(_RANGE, below, re.IGNORECASE)
    return f"{above} ({below})" if is_mark else f"{above}\n{below}".strip()


def _with_merged_weights(rows: Sequence[Row], builder: RubricBuilder) -> Iterator[Row]:
    """A merged weight counts for each of its rows, unless they are parts of one criterion."""
    blocks: list[list[Row]] = []
    for row in rows:
        if blocks and "weight" in row.merged:
            blocks[-1].append(row)
        else:
            blocks.append([row])
    for block in blocks:
        first, *rest = block
        where = f"rows {first.number} to {block[-1].number}"
        if not rest:
            yield first
        elif opens_list(first["key_point"], builder.language):  # its options have no weight
            yield first
            yield from (replace(row, cells=row.cells | {"weight": ""}) for row in rest)
        elif all("key_point" in row.merged for row in rest) and (weight := _weight(first)):
            builder.remarks.append(f"{where} are one criterion, so they share its weight evenly")
            share = {"weight": str(weight / len(block))}
            yield from (replace(row, cells=row.cells | share) for row in block)
        else:
            builder.remarks.append(f"{where}: the merged weight counts for each row")
            yield from block


def _is_level(cell: str) -> bool:
    return len(cell) < LONGEST_LEVEL and bool(_LEVEL_NAME.search(cell))


def _add_row(row: Row, builder: RubricBuilder) -> None:
    source, cells = f"row {row.number}", [row["key_point"], *dict(row.others).values()]
    first_cell = next(filter(None, cells), "")
    if TOTAL.match(first_cell):
        builder.stated_total = parse_number(row["weight"].rstrip("%"))
        builder.leave_out(source, first_cell, "the total")
        return
    entry, entries = _entry(row, builder), builder.entries
    is_under_list = entries and opens_list(entries[-1].text, builder.language)
    if is_under_list and entry.weight is None and not entry.kind:
        entries[-1].options.append(entry)
    else:
        entries.append(entry)
    wrong = filter(str.strip, re.split("[;|\n]", row["misconception"]))
    entries.extend(Entry(source, text, kind=Kind.MISCONCEPTION) for text in wrong)


def rubric_from_table(
    grids: Sequence[Grid], name: str, language: Language, options: ReadOptions
) -> Rubric:
    cornered = [replace(grid, read=partial(_with_corner, grid)) for grid in grids]
    rows = list(Table(cornered, name, COLUMNS, options).rows(with_others=True, check_others=False))
    names = dict.fromkeys(row["rubric_name"] for row in rows if row["rubric_name"])
    if len(names) > 1:
        raise InputError(f"{name}: it has the rubrics {listing(names)}; keep the rows of one")
    check_calculated(cell for row in rows for header, cell in row.others if _is_level(header))
    builder = RubricBuilder(language)
    try:
        rows = list(_with_merged_weights(_joined_levels(rows), builder))
        for row in _under_their_headers(rows, builder):
            _add_row(row, builder)
        unread = dict.fromkeys(header for row in rows for header, cell in row.others if cell)
        if unread and not any(entry.levels for entry in builder.entries):
            builder.remarks.append(f"these columns were not read: {listing(unread)}")
        unweighted = [e.source for e in builder.entries if e.weight is None and not e.kind]
        if unweighted and any(entry.weight is not None for entry in builder.entries):
            builder.remarks.append(f"{listing(unweighted)}: no weight is given, so it counts 1")
        return builder.rubric(by_row=True)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
