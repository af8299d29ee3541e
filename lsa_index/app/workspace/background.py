"""Runs an assignment's slow tasks, one at a time, while the teacher continues marking."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from lsa_index.app.workspace.child import POLL_SECONDS, Child, Outcome
from lsa_index.core.errors import InputError, cause_of, notes

_ONE_AT_A_TIME = threading.Lock()  # for all assignments together, because a model takes gigabytes


@dataclass(frozen=True)
class Task:
    """Two tasks are equal if their `inputs` are."""

    inputs: object
    label: str = field(compare=False)
    work: Callable[[], Any] = field(compare=False)
    finish: Callable[[Outcome], None] = field(compare=False)


class Repeater:
    """Calls `action` in a thread of its own, once after each `wake`."""

    def __init__(self, action: Callable[[], None]) -> None:
        self._action = action
        self._woken = threading.Event()
        self.is_closed = False
        self._thread = threading.Thread(target=self._repeat, daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def _repeat(self) -> None:
        while self._woken.wait() and not self.is_closed:
            self._woken.clear()
            try:
                self._action()
            except Exception:  # the thread must continue after a failure
                notes.exception("work in the background failed")

    def close(self, *, wait: bool = True) -> None:
        self.is_closed = True
        self.wake()
        self._thread.join(None if wait else 0)


class Background:
    def __init__(self, wanted: Callable[[], list[Task]]) -> None:
        """`wanted` gives the tasks that the assignment needs now, in order."""
        self._wanted = wanted
        self._failed: list[tuple[Task, str]] = []
        self._cancelled: list[Task] = []
        self.progress = ""
        self._repeater = Repeater(self._work)

    def pending(self) -> list[Task]:
        stopped = [*(task for task, _ in self._failed), *self._cancelled]
        return [task for task in self._wanted() if task not in stopped]

    @property
    def is_stopped(self) -> bool:
        """Whether a task that is still needed was cancelled."""
        return any(task in self._cancelled for task in self._wanted())

    def errors(self) -> list[str]:
        wanted = self._wanted()
        return list(dict.fromkeys(error for task, error in self._failed if task in wanted))

    def wake(self) -> None:
        self._repeater.wake()

    def cancel(self) -> None:
        """Stops the tasks that there are now. Later ones will run."""
        self._cancelled = [*self._cancelled, *self.pending()]

    def resume(self) -> None:
        self._failed, self._cancelled = [], []
        self.wake()

    def _next(self) -> Task | None:
        return None if self._repeater.is_closed else next(iter(self.pending()), None)

    def _work(self) -> None:
        while self._next():
            if _ONE_AT_A_TIME.acquire(timeout=POLL_SECONDS):
                child = Child()
                try:
                    while task := self._next():
                        self._run(task, child)
                finally:
                    child.stop()
                    _ONE_AT_A_TIME.release()

    def _run(self, task: Task, child: Child) -> None:
        def report(text: str) -> None:
            self.progress = text

        outcome = child.run(task.work, report, lambda: self._next() == task)
        self.progress = ""
        if outcome is None:
            return
        error = outcome.error
        if not error:
            try:
                task.finish(outcome)
            except Exception as failure:  # such as a full disk: the page must say so
                error = str(failure) if isinstance(failure, InputError) else cause_of(failure)
        if error:
            self._failed = [*self._failed, (task, f"{task.label}: {error}")]

    def close(self) -> None:
        self._repeater.close()
