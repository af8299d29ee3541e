"""What the two kinds of project share: a store with undo, texts, and work in the background."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from lsa_index.app.workspace.background import Background, Task
from lsa_index.app.workspace.child import Outcome
from lsa_index.app.workspace.exploration import Exploration, SpaceInputs, explored
from lsa_index.app.workspace.model import Settings
from lsa_index.app.workspace.reading import due_readings
from lsa_index.app.workspace.store import Origin, Step, Store
from lsa_index.app.workspace.uploads import (
    erase,
    load_readings,
    orphans,
    save_reading,
    unused_uploads,
)
from lsa_index.marking.markbook.entries import Edit

Value = TypeVar("Value")


class OpenProject:
    def __init__(self, store: Store) -> None:
        self.store = store
        erase(store, orphans(store))
        self.readings = load_readings(store)
        self.exploration: Exploration | None = None  # it may be out of date while the work runs
        self._kept: dict[str, tuple[object, Any]] = {}
        self._updates = 0
        self.background = Background(self._tasks)

    def close(self) -> None:
        self.background.close()

    def _remembered(self, name: str, inputs: object, make: Callable[[], Value]) -> Value:
        kept: tuple[object, Value] | None = self._kept.get(name)
        if kept is None or kept[0] != inputs:
            kept = self._kept[name] = inputs, make()
        return kept[1]

    @property
    def settings(self) -> Settings:
        return self.store.settings

    @property
    def revision(self) -> str:
        """Changes whenever a page could."""
        return f"{self.store.revision}.{self._updates}"

    def change(
        self, label: str, edits: Iterable[Edit], origin: Origin, *, is_merge: bool = False
    ) -> bool:
        is_changed = self.store.change(label, edits, origin, is_merge=is_merge)
        self._wake()
        return is_changed

    def travel(self, step: Step, origin: Origin, *, back: bool) -> list[Edit]:
        edits = self.store.travel(step, origin, back=back)
        self._wake()
        return edits

    def erase_removed(self, uploads: Iterable[str]) -> None:
        with self.store.lock:
            removed = unused_uploads(self.store).intersection(uploads)
            erase(self.store, removed)
            self.readings = {k: v for k, v in self.readings.items() if k not in removed}
            self._updates += 1

    def _wake(self) -> None:
        self.background.wake()

    def _changed(self) -> None:
        with self.store.lock:
            self._updates += 1

    def _tasks(self) -> list[Task]:
        return self._remembered("tasks", self.revision, lambda: list(self._needed()))

    def _needed(self) -> Iterator[Task]:
        """The tasks that are due, in order."""
        for reader in due_readings(self.store, self.readings):
            finish = partial(self._add_reading, reader.key)
            yield Task((reader.key, reader.depends_on), "Reading the essays", reader.read, finish)

    def _add_reading(self, key: str, outcome: Outcome) -> None:
        reading = replace(outcome.value, remarks=outcome.remarks, warnings=outcome.warnings)
        save_reading(self.store.path, key, reading)
        with self.store.lock:
            self.readings = self.readings | {key: reading}
            self._updates += 1

    def _to_explore(self, inputs: SpaceInputs) -> Iterator[Task]:
        def finish(outcome: Outcome) -> None:
            self.exploration = Exploration(inputs, outcome.value)
            self._changed()

        if not (inputs.ontologies or inputs.paragraphs):
            self.exploration = None
        elif not (self.exploration and self.exploration.inputs == inputs):
            yield Task(inputs, "Building the space", partial(explored, inputs), finish)
