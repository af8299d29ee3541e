"""The values in a table's cells: numbers, and text that a spreadsheet would run."""

import re

LARGEST_NUMBER = 1e9  # no grade or weight is larger, and sums of squares stay far from overflow
# A spreadsheet may trim spaces first, and in East Asia it takes the full-width signs too.
FORMULA_START = re.compile(r"[\s\u200b-\u200f\u2060\ufeff]*[-=+@\uff0d\uff1d\uff0b\uff20]")
DASH = r"[-\u2010-\u2015\u2212]"  # a pattern: the hyphens and dashes that people type in a range
_SIGNED = re.compile(r"[+-]\d+([.,]\d+)?")


def escaped(cell: str) -> str:
    """With an apostrophe before text that looks like a formula."""
    return f"'{cell}" if FORMULA_START.match(cell) and not _SIGNED.fullmatch(cell) else cell


def plain_number(cell: str) -> str:
    """7 for 007 and 7.0, as a program that takes ids for numbers changes one into another."""
    return match[1] if (match := re.fullmatch(r"0*(\d+)(?:[.,]0+)?", cell)) else cell


def unescaped(cell: str) -> str:
    """Removes the apostrophe that we write before text that looks like a formula."""
    return cell[1:] if cell.startswith("'") and FORMULA_START.match(cell, 1) else cell


def parse_number(cell: str) -> float | None:
    """A number with a decimal point or comma; None for anything else, or past `LARGEST_NUMBER`."""
    text = cell.strip().replace(",", ".").replace("\u2212", "-")
    if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", text):
        return None
    return float(text) if abs(float(text)) <= LARGEST_NUMBER else None
