"""The rows of a rubric's table, after its merged cells and its further headers are read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lsa_index.core.cells import DASH, parse_number
from lsa_index.core.errors import InputError, quoted
from lsa_index.core.tables import Column, Row, header_key
from lsa_index.formats.rubric.builder import RubricBuilder
from lsa_index.formats.rubric.entries import opens_list
from lsa_index.formats.rubric.levels import (
    MARK_IN_HEADER,
    RANGE,
    is_level,
    take_band,
)

_DESCRIPTION = "criteria description|description|descriptor|details|model answer"
COLUMNS = (
    Column(
        "key_point",
        (
            "key points|criterion|criteria|criteria name|rubric|criterio|critère|kriterium",
            "category|aspect|dimension|skill",
            "point|marking point|marking points",
            "description|text",
            "answer|answers|expected answer|expected answers|indicative content",
        ),
    ),
    *(
        Column(name, (headers,), required=False)
        for name, headers in {
            "weight": "points|pts|marks|mark|score|max points|max marks|max|maximum|weighting"
            "|weightage|out of|points possible|marks available|punti|punkte|puntos|pontos|punten",
            "description": _DESCRIPTION,
            "point_id": "id|criterion id",
            "kind": "type|marked by",
            "accept": "also accept|allow|alternatives|alternative wordings|wordings",
            "misconception": "misconceptions",
            "reject": "do not accept",
            "guidance": "additional guidance|extra information|marking guidance",
            "rubric_name": "rubric name",
        }.items()
    ),
)


def weight_in(row: Row) -> float | None:
    typed = re.sub(
        r"^(/|max\.? ?|[MABC](?=\d$))|\s*(points?|pts?|marks?|%)$",
        "",
        row["weight"],
        flags=re.IGNORECASE,
    )
    # A range gives its higher number.
    weight = parse_number(re.sub(rf"^\d+ ?{DASH} ?(?=\d)", "", typed))
    if typed and weight is None:
        raise InputError(
            f"row {row.number}: the weight {quoted(typed)} is not a single number, "
            "or is too large or too small; correct it"
        )
    return weight


def _split_cells(rows: Sequence[Row]) -> Iterator[Row]:
    """A cell may have a point on each line, beside a cell with a mark on each line."""
    for row in rows:
        marks, texts = row["weight"].split("\n"), row["key_point"].split("\n")
        marks, texts = list(filter(str.strip, marks)), list(filter(str.strip, texts))
        if len(marks) > 1 and len(marks) == len(texts):
            lines = (
                f"{text} ({mark.strip()} marks)" for text, mark in zip(texts, marks, strict=True)
            )
            yield replace(row, cells=row.cells | {"key_point": "\n".join(lines), "weight": ""})
        else:
            yield row


def _under_their_headers(rows: Sequence[Row], builder: RubricBuilder) -> Iterator[Row]:
    """A grid may have a second header: with its levels' marks, or at the top of another table."""
    names = {header_key(name) for group in COLUMNS[0].headers[:2] for name in group.split("|")}
    headers = [header for header, _ in rows[0].others] if rows else []
    for row in rows:
        cells = [cell for _, cell in row.others]
        if header_key(row["key_point"]) in names and sum(map(is_level, cells)) > 1:
            builder.leave_out(f"row {row.number}", " ".join(cells), "a header")
            only_marks = [MARK_IN_HEADER.fullmatch(cell) for cell in cells]
            headers = [
                f"{take_band(old, MARK_IN_HEADER)[0]} {new}" if is_mark else new
                for old, new, is_mark in zip(headers, cells, only_marks, strict=True)
            ]
        else:
            yield replace(row, others=list(zip(headers, cells, strict=True)))


def _joined_levels(rows: Sequence[Row]) -> list[Row]:
    """In a grid, a criterion's cell may be merged over two rows: descriptions, and their marks."""
    is_grid = bool(rows) and sum(is_level(header) for header, _ in rows[0].others) > 1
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
    is_mark = re.fullmatch(RANGE, below, re.IGNORECASE)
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
        elif all("key_point" in row.merged for row in rest) and (weight := weight_in(first)):
            builder.remarks.append(f"{where} are one criterion, so they share its weight evenly")
            share = {"weight": str(weight / len(block))}
            yield from (replace(row, cells=row.cells | share) for row in block)
        else:
            builder.remarks.append(f"{where}: the merged weight counts for each row")
            yield from block


def criterion_rows(rows: Sequence[Row], builder: RubricBuilder) -> list[Row]:
    joined = _joined_levels(list(_split_cells(rows)))
    return list(_under_their_headers(list(_with_merged_weights(joined, builder)), builder))
