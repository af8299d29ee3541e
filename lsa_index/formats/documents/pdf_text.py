"""The characters of a PDF's page, with their boxes and fonts."""

import ctypes
import re
from typing import Any

from lsa_index.formats.documents.lines import Box

SPACE = 0.15  # of a line's height: the narrowest gap between words


class PageText:
    """A page's characters by their offsets in `text`."""

    def __init__(self, text_page: Any) -> None:
        from pypdfium2 import raw

        self._raw, self._handle, self._last = raw, text_page.raw, text_page.count_chars() - 1
        content = text_page.get_text_range(errors="replace")
        # PDFium counts in UTF-16 units, where a mathematical letter takes two.
        self.text: str = re.sub("[\U00010000-\U0010ffff]", "\\g<0>\0", content)
        self.changes: dict[int, str] = {}  # what a reader sees in the place of a character

    def changed(self, start: int, end: int) -> str:
        text = self.text[start:end]
        if not self.changes or self.changes.keys().isdisjoint(range(start, end)):
            return text
        return "".join(self.changes.get(n, each) for n, each in enumerate(text, start))

    def is_shown(self, offset: int) -> bool:
        return self.changes.get(offset, self.text[offset]) not in ("", " ", "\t", "\u00a0")

    def are_apart(self, before: int, after: int) -> bool:
        """Whether there is a space between two characters."""
        left, right = self.box(before), self.box(after)
        return abs(right.left - left.right) > SPACE * max(left.height, right.height)

    def _index(self, offset: int) -> int:
        index: int = self._raw.FPDFText_GetCharIndexFromTextIndex(self._handle, offset)
        return min(max(index, 0), self._last)

    def box(self, offset: int) -> Box:
        """As high as the font, whatever the letter."""
        box = self._raw.FS_RECTF()
        self._raw.FPDFText_GetLooseCharBox(self._handle, self._index(offset), box)
        return Box(box.left, box.bottom, box.right, box.top)

    def ink(self, offset: int) -> Box:
        left, right, bottom, top = sides = [ctypes.c_double() for _ in range(4)]
        self._raw.FPDFText_GetCharBox(self._handle, self._index(offset), *sides)
        return Box(left.value, bottom.value, right.value, top.value)

    def foot(self, offset: int) -> float:
        x, y = ctypes.c_double(), ctypes.c_double()
        self._raw.FPDFText_GetCharOrigin(self._handle, self._index(offset), x, y)
        return y.value

    def font(self, offset: int) -> str:
        name = ctypes.create_string_buffer(128)
        self._raw.FPDFText_GetFontInfo(self._handle, self._index(offset), name, len(name), None)
        return name.value.decode("latin-1")
