"""Notes and progress on stderr."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from lsa_index.core.progress import PROGRESS, counted

Item = TypeVar("Item")

QUIET_SECONDS = 1  # quick work shows nothing
REDRAW_SECONDS, LOG_SECONDS = 0.2, 10  # on a terminal, and in a log


def _one_line(text: str) -> str:
    """Replaces line breaks and control characters, which a file name can contain."""
    return "".join(char if char.isprintable() else " " for char in text)


def clear_line() -> None:
    """Removes the line of progress from a terminal."""
    if sys.stderr.isatty():
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def say(text: str) -> None:
    clear_line()
    print(_one_line(text), file=sys.stderr)


class _Notes(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._is_terminal = sys.stderr.isatty()
        self._due = time.monotonic() + (QUIET_SECONDS if self._is_terminal else LOG_SECONDS)

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            say(f"warning: {record.getMessage()}")
        elif record.levelno > PROGRESS:
            say(f"note: {record.getMessage()}")
        elif time.monotonic() > self._due:
            self._show_progress(record.getMessage())

    def _show_progress(self, text: str) -> None:
        if self._is_terminal:
            clear_line()
            print(_one_line(text), end="", file=sys.stderr, flush=True)
            self._due = time.monotonic() + REDRAW_SECONDS
        else:
            say(text)
            self._due = time.monotonic() + LOG_SECONDS


def show_notes() -> None:
    logger = logging.getLogger("lsa_index")
    logger.handlers, logger.propagate = [_Notes()], False
    logger.setLevel(PROGRESS)


def progress(items: Iterable[Item], doing: str, total: int = 0, done: int = 0) -> Iterator[Item]:
    """Like `counted`, but it leaves no line behind, so results can be printed after it."""
    try:
        yield from counted(items, doing, total, done)
    finally:
        clear_line()
