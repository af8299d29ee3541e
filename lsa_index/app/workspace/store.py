"""One assignment as one SQLite file.

Every action of the teacher is a change to some items. A change names the values that it replaces,
so a second tab cannot overwrite anything. Those values are stored, so the change can be undone.
"""

import json
import sqlite3
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from lsa_index.app.workspace.migration import from_version_1
from lsa_index.app.workspace.model import ONLY, Settings, Upload
from lsa_index.app.workspace.schema import (
    APPLICATION_ID,
    DAMAGE,
    KIND_NAMES,
    KINDS,
    NOT_DAMAGE,
    VERSION,
    checked,
    checksum,
    connected,
    create_file,
    decoded,
    encoded,
    stamp,
)
from lsa_index.core.errors import InputError, cause_of
from lsa_index.marking.markbook.entries import (
    Comment,
    Decision,
    Edit,
    Entries,
    Key,
    Markers,
    Total,
    Withdrawal,
)
from lsa_index.marking.markbook.plan import PlannedQuestion
from lsa_index.marking.markbook.signing import Reversal, reversed_merge, signed, with_withdrawals

Item = TypeVar("Item")
Statement = tuple[str, Sequence[Any]]


class ConflictError(InputError):
    """The page was showing a value that has changed since."""

    def __init__(self, edit: Edit | None = None, present: object | None = None) -> None:
        super().__init__(
            "this was changed in another tab or window, so nothing was saved; "
            "the page is now up to date, so look again and repeat it if you still want it"
        )
        self.edit, self.present = edit, present


class DamagedError(InputError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name}: it is damaged, or is not an assignment that the app saved; use another copy"
        )


@dataclass(frozen=True)
class Origin:
    """Who makes a change, in which tab of the browser, and on which page."""

    marker: str = ""
    tab: str = ""
    place: str = ""


@dataclass(frozen=True)
class Step:
    """A change in the history."""

    id: int
    label: str
    place: str
    tab: str
    is_merge: bool


class Store:
    """The items are kept in memory too, as only one process opens a folder of assignments."""

    def __init__(self, path: Path, name: str = "") -> None:
        """`name` is the file's name for messages."""
        self.path, self.lock, self.revision = path, threading.RLock(), 0
        self.name = name or path.name
        self._items: dict[type, dict[Key, Any]] = {kind: {} for kind in KINDS.values()}
        try:
            with connected(path) as base:
                self._load(base)
        except InputError:
            raise
        except DAMAGE as error:
            if getattr(error, "sqlite_errorname", "").startswith(NOT_DAMAGE):
                raise InputError(f"{self.name}: {cause_of(error)}") from error
            raise DamagedError(self.name) from error

    def _load(self, base: sqlite3.Connection) -> None:
        [application] = base.execute("PRAGMA application_id").fetchone()
        [version] = base.execute("PRAGMA user_version").fetchone()
        kinds = {kind for (kind,) in base.execute("SELECT type FROM sqlite_master")}
        if application != APPLICATION_ID or not kinds <= {"table", "index"}:
            raise DamagedError(self.name)
        if version > VERSION:
            raise InputError(f"{self.name}: a newer lsa-index saved it; update this one")
        for table in ("items", "readings", "history"):
            if base.execute(f"PRAGMA integrity_check({table})").fetchall() != [("ok",)]:
                raise DamagedError(self.name)
        if version == 1:
            from_version_1(base)
        for kind, key, value in map(checked, base.execute("SELECT * FROM items ORDER BY rowid")):
            self._items[KINDS[kind]][tuple(json.loads(key))] = decoded(KINDS[kind], value)
        for row in base.execute("SELECT edits, checksum FROM history"):
            checked(row)

    @classmethod
    def create(cls, path: Path, edits: Iterable[Edit] = ()) -> "Store":
        create_file(path)
        store = cls(path)
        store._write(list(edits), [])
        return store

    def all(self, kind: type[Item]) -> Mapping[Key, Item]:
        """The items of one kind. The returned mapping never changes."""
        return self._items[kind]

    def get(self, kind: type[Item], key: Key) -> Item | None:
        return self.all(kind).get(key)

    @property
    def settings(self) -> Settings:
        return self.get(Settings, ONLY) or Settings()

    @property
    def questions(self) -> list[PlannedQuestion]:
        return sorted(self.all(PlannedQuestion).values(), key=lambda question: question.position)

    @property
    def entries(self) -> Entries:
        return Entries(
            decisions=self.all(Decision),
            totals=self.all(Total),
            comments=self.all(Comment),
            markers=self.all(Markers),
            withdrawals=self.all(Withdrawal),
        )

    def uploads(self, role: str) -> dict[str, Upload]:
        ordered = sorted(self.all(Upload).items(), key=lambda item: item[1].position)
        return {key: upload for (key,), upload in ordered if upload.role == role}

    def edits(self) -> list[Edit]:
        """All the items, to put into another store."""
        return [Edit(k, key, v) for k, items in self._items.items() for key, v in items.items()]

    def change(
        self, label: str, edits: Iterable[Edit], origin: Origin, *, is_merge: bool = False
    ) -> bool:
        """Makes all the edits, or none, and says whether anything changed.

        A change with no `label` cannot be undone. A merge brings its own withdrawals.
        """
        with self.lock:
            real, record = [], []
            for edit in edits:
                present: object = self.get(edit.kind, edit.key)
                if edit.was is not None and edit.was != stamp(present) and edit.value != present:
                    raise ConflictError(edit, present)
                edit = signed(edit, present, origin.marker)
                before, after = encoded(present), encoded(edit.value)
                if before != after:
                    real.append(edit)
                    record.append([KIND_NAMES[edit.kind], edit.key, before, after])
            if not real:
                return False
            text = json.dumps(record)
            row = label, origin.place, text, origin.tab, is_merge, checksum(text)
            statements: list[Statement] = [
                ("DELETE FROM history WHERE undone", ()),
                ("INSERT INTO history VALUES (NULL, ?, ?, ?, 0, ?, ?, ?)", row),
            ]
            if not is_merge:
                real = with_withdrawals(real, self.entries, origin.marker)
            self._write(real, statements if label else [])
            return True

    def next_step(self, tab: str, *, back: bool) -> Step | None:
        """The step to undo, or to redo: the tab's own if it has one, or else another tab's."""
        order = "id DESC" if back else "id"
        query = (
            "SELECT id, label, place, tab, is_merge FROM history WHERE undone = ? "
            f"ORDER BY tab = ? DESC, {order} LIMIT 1"
        )
        with connected(self.path, "ro") as base:
            row = base.execute(query, (not back, tab)).fetchone()
        return Step(*row) if row else None

    def travel(self, step: Step, origin: Origin, *, back: bool) -> list[Edit]:
        """Undoes or redoes a step, and returns the edits that did it."""
        with self.lock:
            reversals = self._reversals(step, back=back)
            if any(self.get(r.edit.kind, r.edit.key) != r.expected for r in reversals):
                self._write([], [("DELETE FROM history WHERE id = ?", [step.id])])
                raise InputError(
                    f"that step ({step.label}) was changed again in another tab, so it stays"
                )
            edits = [reversal.edit for reversal in reversals]
            if step.is_merge:
                edits = reversed_merge(reversals, self.entries)
            else:
                edits = with_withdrawals(edits, self.entries, origin.marker)
            statement = "UPDATE history SET undone = ?, tab = ? WHERE id = ?"
            self._write(edits, [(statement, (back, origin.tab, step.id))])
            return edits

    def _reversals(self, step: Step, *, back: bool) -> list[Reversal]:
        with connected(self.path, "ro") as base:
            [record] = base.execute("SELECT edits FROM history WHERE id = ?", [step.id]).fetchone()
        reversals = []
        for name, key, *texts in json.loads(record):
            before, after = (text and decoded(KINDS[name], text) for text in texts)
            wanted, expected = (before, after) if back else (after, before)
            reversals.append(Reversal(Edit(KINDS[name], tuple(key), wanted), expected))
        return reversals

    def _write(self, edits: Sequence[Edit], statements: Iterable[Statement]) -> None:
        items = self._items | {kind: dict(self._items[kind]) for kind in {e.kind for e in edits}}
        with connected(self.path) as base:
            for edit in edits:
                where = KIND_NAMES[edit.kind], json.dumps(edit.key)
                base.execute("DELETE FROM items WHERE kind = ? AND key = ?", where)
                items[edit.kind].pop(edit.key, None)
                if text := encoded(edit.value):
                    row = *where, text, checksum(*where, text)
                    base.execute("INSERT INTO items VALUES (?, ?, ?, ?)", row)
                    items[edit.kind][edit.key] = edit.value
            for statement, values in statements:
                base.execute(statement, values)
        self._items = items
        self.revision += 1
