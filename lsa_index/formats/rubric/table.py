"""A rubric with a row for each criterion: a plain table, a grid of levels, or Canvas's CSV."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from lsa_index.core.cells import parse_number
from lsa_index.core.errors import InputError, listing, quoted
from lsa_index.core.grids import Grid, Rows
from lsa_index.core.tables import ReadOptions, Row, Table, check_calculated, header_key
from lsa_index.formats.rubric.builder import RubricBuilder
from lsa_index.formats.rubric.entries import (
    SUBTOTAL,
    TOTAL,
    Entry,
    choice,
    opens_list,
    without_bullet,
)
from lsa_index.formats.rubric.guidance import Advice, Guidance, each_note, guidance, split_guidance
from lsa_index.formats.rubric.kinds import named_kind
from lsa_index.formats.rubric.levels import (
    MARK_IN_TITLE,
    TIMES,
    canvas_levels,
    grid_levels,
    is_level,
    take_band,
)
from lsa_index.formats.rubric.lines import BARE_WEIGHTS, WEIGHTS, weighed
from lsa_index.formats.rubric.model import Kind, Rubric
from lsa_index.formats.rubric.rows import COLUMNS, criterion_rows, weight_in
from lsa_index.formats.rubric.shapes import as_grid
from lsa_index.language.words import Language

MOST_ROWS = 5000
_ONLY_A_RATING = re.compile(r"(full|no|partial) (marks|credit|points)|yes|met|", re.IGNORECASE)


def _with_levels(row: Row, builder: RubricBuilder) -> Entry:
    source, text = f"row {row.number}", row["key_point"]
    levels = canvas_levels(row.others) or grid_levels(row.others, builder.remarks)
    levels.sort(key=lambda level: -level.mark)
    if TIMES.fullmatch(row["weight"]):  # "x2" doubles the marks
        weight: float | None = take_band(row["weight"], TIMES)[1][0] * (
            levels[0].mark if levels else 1
        )
    else:
        weight = weight_in(row)
    entry = Entry(source, text, weight, kind=named_kind(row["kind"]), point_id=row["point_id"])
    if levels and weight is None:
        if times := re.search(r"\s+[(\[]?[x×] ?(\d)[)\]]?$", text):
            entry.text, entry.weight = text[: times.start()], int(times[1]) * levels[0].mark
        else:
            entry.text, marks = take_band(text.removesuffix(":"), MARK_IN_TITLE)
            entry.weight = max(marks, default=None)
    if levels and levels[0].mark > 0:
        entry.weight = levels[0].mark if entry.weight is None else entry.weight
        scale = entry.weight / levels[0].mark
        entry.levels = tuple(level.scaled(scale) for level in levels)
        if scale != 1:
            builder.remarks.append(f"{source}: the levels were scaled to its weight")
    described = row["description"] if row["description"] != text else ""
    if levels and not described and not _ONLY_A_RATING.fullmatch(levels[0].description):
        described = levels[0].description
    if described:
        entry.title, entry.text = entry.text, described
    return entry


def _guidance_in(row: Row, builder: RubricBuilder) -> Iterator[Guidance]:
    columns = {
        "accept": Advice.ACCEPT,
        "reject": Advice.REJECT,
        "misconception": Advice.MISCONCEPTION,
    }
    for column, advice in columns.items():
        texts = filter(str.strip, re.split("[;|\n]", row[column]))
        yield from (Guidance(advice, text.strip(), is_sure=True) for text in texts)
    for line in filter(str.strip, each_note(row["guidance"])):
        first, rest = split_guidance(without_bullet(line))
        if note := guidance(first):
            yield note
        else:
            builder.leave_out(f"row {row.number}", first, "advice for the marker")
        yield from rest


def _with_lines(entry: Entry, builder: RubricBuilder) -> list[Guidance]:
    """Reads a cell's choices, and returns the guidance in it."""
    own: list[str] = []
    notes: list[Guidance] = []
    for line in entry.text.splitlines():
        text, after = split_guidance(line)
        note = guidance(without_bullet(text)) if own else None
        own += [] if note else [text]
        notes += [note, *after] if note else after
    entry.text = "\n".join(own)
    if (listed := choice(entry.text, builder.language)) and len(listed.options) > 1:
        texts = (weighed(text, WEIGHTS + BARE_WEIGHTS[:1])[0] for text in listed.options)
        entry.options = [Entry(entry.source, text) for text in texts]
    elif len(own) > 1 and not entry.levels:
        parts = [weighed(without_bullet(line), WEIGHTS + BARE_WEIGHTS[:1]) for line in own if line]
        if all(weight for _, weight in parts):
            entry.text, entry.options = "", [Entry(entry.source, *part) for part in parts]
    return notes


def _reshaped(grid: Grid, lenient: bool) -> Rows:
    rows = list(islice(grid.rows(lenient=lenient), MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise InputError(f"a rubric may have {MOST_ROWS:,} rows at most; shorten it")
    cells = as_grid([own for _, own in rows])
    if len(cells) != len(rows):
        return enumerate(cells, 1)
    return zip((number for number, _ in rows), cells, strict=True)


def _add_row(row: Row, builder: RubricBuilder) -> None:
    source, entries = f"row {row.number}", builder.entries
    cells = list(filter(None, [row["key_point"], *(cell for _, cell in row.others), row["weight"]]))
    if cells and SUBTOTAL.match(cells[0]):
        builder.leave_out(source, cells[0], "a subtotal")
        return
    if cells and TOTAL.match(cells[0]):
        numbers = re.findall(
            r"\d+(?:[.,]\d+)?",
            row["weight"] or " ".join(cells[:2] if len(cells) == 2 else cells[:1]),
        )
        builder.stated_total = parse_number(numbers[-1]) if numbers else None
        builder.leave_out(source, cells[0], "the total")
        return
    notes, note = list(_guidance_in(row, builder)), guidance(row["key_point"])
    if (
        note
        and note.text
        and note.advice is not Advice.MISCONCEPTION
        and not row["weight"]
        and (note.is_sure or any(e.weight for e in entries))
    ):
        notes.insert(0, note)
    elif row["key_point"]:
        entry = _with_levels(row, builder)
        notes += _with_lines(entry, builder)
        _add_entry(entry, builder)
    elif row["weight"] or row["description"] or not notes:
        raise InputError(f"{source} has no key point; write one, or remove the row")
    above = entries[-1].options or entries[-1:] if entries else []
    for each in notes:
        builder.follow(source, each, above)
    if len(above) > 1 and row["guidance"] and (above[-1].alternatives or above[-1].refused):
        builder.remarks.append(
            f"{source}: its guidance was taken to be about {quoted(above[-1].text)}; check that"
        )


def _add_entry(entry: Entry, builder: RubricBuilder) -> None:
    note, entries = guidance(entry.text), builder.entries
    if note and note.is_sure and note.text and note.advice in (Advice.MISCONCEPTION, Advice.REJECT):
        builder.add_misconception(replace(entry, text=note.text))
    elif entry.kind is Kind.MISCONCEPTION or (entry.weight or 0) < 0:
        builder.add_misconception(entry)
    elif (
        entries
        and opens_list(entries[-1].text, builder.language)
        and entry.weight is None
        and not entry.kind
    ):
        entries[-1].options.append(entry)
    else:
        entries.append(entry)


def rubric_from_table(
    grids: Sequence[Grid], name: str, language: Language, options: ReadOptions
) -> Rubric:
    reshaped = [replace(grid, read=partial(_reshaped, grid)) for grid in grids]
    rows = list(Table(reshaped, name, COLUMNS, options).rows(with_others=True, check_others=False))
    names = dict.fromkeys(row["rubric_name"] for row in rows if row["rubric_name"])
    if len(names) > 1:
        raise InputError(f"{name}: it has the rubrics {listing(names)}; keep the rows of one")
    check_calculated(cell for row in rows for header, cell in row.others if is_level(header))
    builder = RubricBuilder(language)
    try:
        for row in criterion_rows(rows, builder):
            _add_row(row, builder)
        unread = dict.fromkeys(header for row in rows for header, cell in row.others if cell)
        named = {c for row in rows for h, c in row.others if header_key(h) == "question" and c}
        if len(asked := sorted(own for own in named if not TOTAL.match(own))) > 1:
            builder.remarks.append(
                f"the rows of the questions {listing(asked)} were all read for this one question; "
                "if they are separate, give each only its own rows"
            )
        if unread and not any(entry.levels for entry in builder.entries):
            builder.remarks.append(f"these columns were not read: {listing(unread)}")
        unweighted = [
            e.source for e in builder.entries if e.weight is None and not (e.kind or e.options)
        ]
        if unweighted and any(entry.weight is not None for entry in builder.entries):
            builder.remarks.append(f"{listing(unweighted)}: no weight is given, so it counts 1")
        return builder.rubric(by_row=True)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
