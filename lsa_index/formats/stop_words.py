"""A stop list, with a word on each line."""

import re

from lsa_index.core.files import StrPath, decode, read_bytes
from lsa_index.core.limits import DOCUMENT_BYTES

_COMMENT = re.compile(r"[|#].*")  # Snowball's lists have comments


def read_stop_words(path: StrPath, encoding: str | None) -> list[str]:
    text = decode(read_bytes(path, DOCUMENT_BYTES), str(path), encoding)
    return [_COMMENT.sub("", line) for line in text.splitlines()]
