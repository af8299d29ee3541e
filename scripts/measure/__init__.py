"""The measurements behind scripts/quality.py. Each yields a header, and then rows."""

from collections.abc import Iterator

Table = Iterator[list[str | float]]
