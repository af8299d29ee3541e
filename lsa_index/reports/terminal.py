"""Results as a table on a terminal."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from lsa_index.core.errors import notes
from lsa_index.core.results import joined
from lsa_index.reports.cells import printable

MOST_ROWS = 500  # nobody scrolls further, and layout would be slow


def _shown(column: str, value: Any) -> str:
    if isinstance(value, float):
        return f"{value:g}" if column.startswith(("grade", "mark")) else f"{value:.3f}"
    return "" if value is None else printable(str(joined(value)))


def print_rows(
    header: Sequence[str], rows: Sequence[Sequence[str]], numeric: Sequence[bool]
) -> None:
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, (name, is_number) in enumerate(zip(header, numeric, strict=True)):
        short = max((len(row[place]) for row in rows), default=0) <= 14 and len(name) <= 14
        table.add_column(
            Text(printable(name)),
            justify="right" if is_number else "left",
            no_wrap=short,
            overflow="fold",
        )
    for row in rows:
        table.add_row(*map(Text, row))
    Console().print(table)


def _is_informative(column: str, values: Sequence[Any]) -> bool:
    if column in ("question_id", "query_id") and len(set(values)) == 1:
        return False
    return any(value not in (None, "", ()) for value in values)


def _is_numeric(values: Sequence[Any]) -> bool:
    return any(isinstance(value, int | float) for value in values)


def print_table(results: Iterable[Any], columns: Sequence[str]) -> None:
    """Columns that are completely empty are left out. So is the id of a single question."""
    iterator = iter(results)
    first = list(islice(iterator, MOST_ROWS))
    rest = sum(1 for _ in iterator)
    values = {name: [getattr(result, name) for result in first] for name in columns}
    kept = [name for name in values if _is_informative(name, values[name])]
    if first:
        rows = [[_shown(name, getattr(result, name)) for name in kept] for result in first]
        print_rows(kept, rows, [_is_numeric(values[name]) for name in kept])
    if rest:
        notes.warning(f"{rest:,} more rows are not shown; give -o FILE for them all")


def print_matrix(pairs: Sequence[Any]) -> None:
    size = round(len(pairs) ** 0.5)
    labels = [printable(f"{pair.object_label} ({pair.object_ontology})") for pair in pairs[:size]]
    rows = [
        [f"{n + 1} {label}", *(f"{pair.score:.2f}" for pair in pairs[n * size : (n + 1) * size])]
        for n, label in enumerate(labels)
    ]
    print_rows(["", *map(str, range(1, size + 1))], rows, [False] + [True] * size)
