"""Results as the rows of a table."""

import re
from dataclasses import asdict, is_dataclass
from typing import Any

from lsa_index.core.cells import escaped
from lsa_index.core.results import joined

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def inert(value: Any) -> Any:
    """A cell that a spreadsheet shows as text, in one row, and never runs as a formula."""
    if type(value) is float:
        return int(value) if value.is_integer() else value
    if type(value) is tuple:
        value = joined(value)
    if type(value) is str:
        return escaped(printable(value))
    return value


def printable(text: str) -> str:
    """Puts a space for each character that controls a terminal, ends a row or is not valid XML.

    Offsets into the text stay right. Tabs and line feeds are kept, because a table quotes them.
    """
    return text if text.isprintable() else _CONTROL.sub(" ", text)


def as_json(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    raise TypeError(f"{type(value).__name__} has no JSON form")
