"""Delimited text in which cells can be changed, while all other bytes stay the same."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from lsa_index.core.files import find_encoding, not_text
from lsa_index.core.grids import DELIMITERS

Place = tuple[int, int]  # a row and a column


@dataclass(frozen=True)
class EditableTable:
    text: str
    encoding: str
    delimiter: str

    @classmethod
    def readings(cls, data: bytes, name: str, encoding: str | None) -> list["EditableTable"]:
        """One sheet for each possible delimiter."""
        encoding = encoding or find_encoding(data)
        try:
            text = data.decode(encoding)
        except (UnicodeError, LookupError) as error:
            raise not_text(name, encoding) from error
        return [cls(text, encoding, delimiter) for delimiter in DELIMITERS if delimiter in text]

    @cached_property
    def _spans(self) -> list[list[tuple[int, int]]]:
        """Where each cell is in the text. The csv module does not report that."""
        mark = re.escape(self.delimiter)
        cell = rf'\ufeff?( *"(?:[^"]++|"")*+" *|[^{mark}\r\n]*)({mark}|\r\n|\n|\r|\Z)'
        rows: list[list[tuple[int, int]]] = [[]]
        for match in re.finditer(cell, self.text):
            rows[-1].append(match.span(1))
            if match[2] != self.delimiter:
                rows.append([])
        return rows

    @cached_property
    def rows(self) -> list[list[str]]:
        def value(start: int, end: int) -> str:
            raw = self.text[start:end].strip()
            is_quoted = raw.startswith('"') and raw.endswith('"')
            return raw[1:-1].replace('""', '"').strip() if is_quoted else raw

        return [[value(*span) for span in row] for row in self._spans]

    def changed(self, values: Mapping[Place, str]) -> "EditableTable":
        parts, position = [], 0
        filled_to: dict[int, int] = {}
        for (row, column), value in sorted(values.items()):
            spans = self._spans[row]
            _, row_end = spans[-1]
            start, end = spans[column] if column < len(spans) else (row_end, row_end)
            # A spreadsheet may have left out the empty cells at the end of a row.
            padding = self.delimiter * (column - filled_to.get(row, len(spans) - 1))
            filled_to[row] = max(column, len(spans) - 1)
            if re.search(rf'[,"\r\n{re.escape(self.delimiter)}]', value):
                value = '"' + value.replace('"', '""') + '"'
            parts += [self.text[position:start], padding, value]
            position = end
        return replace(self, text="".join([*parts, self.text[position:]]))

    def cut(self, rows: Collection[int], columns: Sequence[int]) -> "EditableTable":
        """Only these rows and columns."""
        end = "\r\n" if "\r\n" in self.text else "\n"
        lines = []
        for row in sorted(rows):
            cells = [self.text[slice(*span)] for span in self._spans[row]]
            lines.append(self.delimiter.join(cells[n] if n < len(cells) else "" for n in columns))
        return replace(self, text=end.join(lines) + end)

    @property
    def data(self) -> bytes:
        # Comments are HTML, so a character that the encoding lacks can be written as its number.
        return self.text.encode(self.encoding, "xmlcharrefreplace")
