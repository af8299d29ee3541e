"""Accepts texts as a program may give them: one string, a list, a dict or a pandas Series."""

from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Any

from lsa_index.core.errors import InputError, expect, listing, repeated
from lsa_index.core.files import valid_unicode

# A pandas Series is an Iterable.
GivenTexts = str | Iterable[str | None] | Mapping[Any, str | None]


FRAME = "the data frame"  # its name in messages


def is_frame(values: object) -> bool:
    return hasattr(values, "columns")


def name_of(table: object) -> str:
    """For a message about a path or a DataFrame."""
    return FRAME if is_frame(table) else str(table)


def has_ids(values: object) -> bool:
    """Whether it is a mapping or a pandas Series."""
    return hasattr(values, "items")


def keyed(values: Any) -> list[tuple[Any, Any]]:
    """Each value with its key. The key is None unless `values` is a mapping or a Series."""
    if is_frame(values):  # a loop over a data frame would give its column names
        raise InputError(
            f"expected one column, not a whole {type(values).__name__}; "
            'give frame["text"], or frame.set_index("id")["text"] to keep its ids'
        )
    if has_ids(values):
        return list(values.items())
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        return [(None, values)]
    return [(None, value) for value in values]


def as_text(cell: object) -> str:
    """An empty cell (None, NaN, or pandas' NA and NaT) is an empty text. A number is its digits."""
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(cell, Number):
        is_nan = cell != cell
        return "" if is_nan else str(cell)
    text = expect(cell, str, "strings, or a mapping from id to string")
    return valid_unicode(text)


def texts_by_id(texts: GivenTexts, prefix: str = "q") -> dict[str, str]:
    """The keys of a mapping or a Series are the ids. Other texts are q1, q2, and so on.

    >>> texts_by_id({7: "fever", 8: float("nan")})
    {'7': 'fever', '8': ''}
    """
    pairs = [
        (str(key) if has_ids(texts) else f"{prefix}{number}", as_text(cell))
        for number, (key, cell) in enumerate(keyed(texts), 1)
    ]
    if twice := repeated(key for key, _ in pairs):
        raise InputError(
            f"duplicate ids: {listing(twice)}; give each text its own, or give a list of the texts"
        )
    return dict(pairs)
