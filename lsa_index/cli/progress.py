"""Notes and progress on stderr."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from lsa_index.core.progress import PROGRESS

Item = TypeVar("Item")

QUIET_SECONDS = 1  # quick work shows nothing
REDRAW_SECONDS, LOG_SECONDS = 0.2, 10  # on a terminal, and in a log


def _one_line(text: str) -> str:
    """Replaces line breaks and control characters, which a file name can contain."""
    return "".join(char if char.isprintable() else " " for char in text)


def say(text: str) -> None:
    print("\r\x1b[K" * sys.stderr.isatty() + _one_line(text), file=sys.stderr)


class _Line:
    """The one line that shows progress."""

    def __init__(self) -> None:
        self.live = sys.stderr.isatty()
        self._due = time.monotonic() + (QUIET_SECONDS if self.live else LOG_SECONDS)

    def is_due(self) -> bool:
        return time.monotonic() > self._due

    def show(self, text: str) -> None:
        print(f"\r\x1b[K{text}" if self.live else f"{text}\n", end="", file=sys.stderr, flush=True)
        self._due = time.monotonic() + (REDRAW_SECONDS if self.live else LOG_SECONDS)


class _Notes(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._line = _Line()

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno > PROGRESS:
            kind = "warning" if record.levelno >= logging.WARNING else "note"
            say(f"{kind}: {record.getMessage()}")
        elif self._line.is_due():
            self._line.show(_one_line(record.getMessage()))


def show_notes() -> None:
    logger = logging.getLogger("lsa_index")
    logger.handlers, logger.propagate = [_Notes()], False
    logger.setLevel(PROGRESS)


def clear_line() -> None:
    if sys.stderr.isatty():
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def progress(items: Iterable[Item], doing: str, total: int = 0, done: int = 0) -> Iterator[Item]:
    line = _Line()
    try:
        for count, item in enumerate(items, done + 1):
            if line.is_due():
                line.show(f"{doing}: {count / total:.0%}" if total else f"{doing}: {count:,}")
            yield item
    finally:
        clear_line()
