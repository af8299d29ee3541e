"""The characters of a PDF's page, with their boxes and fonts."""

import ctypes
import re
from typing import Any

from lsa_index.documents.lines import Box


class PageText:
    """A page's characters by their offsets in `text`."""

    def __init__(self, text_page: Any) -> None:
        from pypdfium2 import raw

        self._raw, self._handle, self._last = raw, text_page.raw, text_page.count_chars() - 1
        content = text_page.get_text_range(errors="replace")
        # PDFium counts in UTF-16 units, where a mathematical letter takes two.
        self.text: str = re.sub("[\U00010000-\U0010ffff]", "\\g<0>\0", content)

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
