"""Results as a table: their columns, and a list of them that a notebook shows."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from html import escape
from typing import Any, TypeVar

Row = TypeVar("Row")

SHOWN_ROWS, SHOWN_CHARACTERS = 20, 80
SEPARATOR = " | "


def columns_of(kind: Any) -> dict[str, Any]:
    """Each column of a class of results, and its type."""
    return {field.name: field.type for field in fields(kind) if field.metadata.get("column", True)}


def joined(value: Any) -> Any:
    return SEPARATOR.join(map(str, value)) if isinstance(value, tuple) else value


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{round(value, 3):g}"
    text = str(joined(value))
    return escape(text if len(text) <= SHOWN_CHARACTERS else text[:SHOWN_CHARACTERS] + "…")


def html_table(header: Sequence[str], rows: Iterable[Sequence[object]], caption: str) -> str:
    head = "".join(f"<th>{escape(name)}</th>" for name in header)
    cells = ("".join(f"<td>{'' if v is None else _cell(v)}</td>" for v in row) for row in rows)
    body = "".join(f"<tr>{own}</tr>" for own in cells)
    return f"<table><caption>{escape(caption)}</caption><tr>{head}</tr>{body}</table>"


class Results(list[Row]):
    """A plain list of dataclasses, in every other way."""

    def _repr_html_(self) -> str:
        """Without the columns that are empty in the rows that are shown."""
        shown: list[Any] = self[:SHOWN_ROWS]
        columns = columns_of(shown[0]) if shown else {}
        names = [n for n in columns if any(getattr(row, n) not in (None, "", ()) for row in shown)]
        rows = ([getattr(row, name) for name in names] for row in shown)
        return html_table(names, rows, f"{len(shown)} of {len(self):,} rows")
