"""Runs slow work in a child process, so that it can be cancelled, and a crash loses nothing."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any

from lsa_index.core.errors import InputError, cause_of, notes
from lsa_index.core.progress import PROGRESS
from lsa_index.core.workers import serve_parent

POLL_SECONDS = 0.1  # how soon a cancel, or progress, is noticed


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    error: str = ""
    remarks: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()  # the most important remarks


class _Relay(logging.Handler):
    def __init__(self, pipe: Connection) -> None:
        super().__init__()
        self._pipe, self._due = pipe, 0.0
        self.records: list[logging.LogRecord] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno > PROGRESS:
            self.records.append(record)
        elif time.monotonic() > self._due:
            self._due = time.monotonic() + POLL_SECONDS
            self._pipe.send(record.getMessage())


def _outcome(work: Callable[[], Any], pipe: Connection) -> Outcome:
    relay = _Relay(pipe)
    notes.handlers = [relay]
    value, error = None, ""
    try:
        value = work()
    except InputError as refusal:
        error = str(refusal)
    except OSError as failure:
        error = cause_of(failure)
    remarks = tuple(record.getMessage() for record in relay.records)
    warnings = tuple(r.getMessage() for r in relay.records if r.levelno >= logging.WARNING)
    return Outcome(value=value, error=error, remarks=remarks, warnings=warnings)


def _serve(pipe: Connection) -> None:
    serve_parent()
    notes.setLevel(PROGRESS)
    notes.propagate = False
    while True:
        pipe.send(_outcome(pipe.recv(), pipe))


class Child:
    """A child process. It starts when it is first needed, and runs until `stop`."""

    def __init__(self) -> None:
        self._running: tuple[Any, Connection] | None = None

    def run(
        self, work: Callable[[], Any], report: Callable[[str], None], is_wanted: Callable[[], bool]
    ) -> Outcome | None:
        """Returns None if the work was cancelled."""
        if not self._running:
            context = get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs,), daemon=True)
            process.start()
            theirs.close()
            self._running = process, ours
        _, pipe = self._running
        try:
            pipe.send(work)
            while is_wanted():
                if pipe.poll(POLL_SECONDS):
                    if isinstance(message := pipe.recv(), Outcome):
                        return message
                    report(message)
        except (EOFError, OSError):
            self.stop()
            return Outcome(error="the work stopped unexpectedly, perhaps for lack of memory")
        self.stop()
        return None

    def stop(self) -> None:
        if self._running:
            process, pipe = self._running
            self._running = None
            process.kill()
            process.join()
            pipe.close()
