"""Notes and progress on stderr."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

QUIET_SECONDS = 1  # quick work shows nothing
REDRAW_SECONDS, LOG_SECONDS = 0.2, 10  # on a terminal, and in a log


def say(text: str) -> None:
    """One line, whatever a file name or a library put in it."""
    line = "".join(char if char.isprintable() else " " for char in text)
    print("\r\x1b[K" * sys.stderr.isatty() + line, file=sys.stderr)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(f"{'warning' if record.levelno >= logging.WARNING else 'note'}: {record.getMessage()}")


def show_notes() -> None:
    logger = logging.getLogger("lsa_index")
    logger.handlers, logger.propagate = [_Notes()], False
    logger.setLevel(logging.INFO)


def progress(items: Iterable[Item], doing: str, total: int = 0, done: int = 0) -> Iterator[Item]:
    live = sys.stderr.isatty()
    due = time.monotonic() + (QUIET_SECONDS if live else LOG_SECONDS)
    try:
        for count, item in enumerate(items, done + 1):
            if time.monotonic() > due:
                text = f"{doing}: {count / total:.0%}" if total else f"{doing}: {count:,}"
                print(
                    f"\r\x1b[K{text}" if live else text,
                    end="" if live else "\n",
                    file=sys.stderr,
                    flush=True,
                )
                due = time.monotonic() + (REDRAW_SECONDS if live else LOG_SECONDS)
            yield item
    finally:
        if live:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
