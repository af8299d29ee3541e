"""One assignment as one SQLite file.

Every action of the teacher is a change to some items. A change names the values that it replaces,
so a second tab cannot overwrite anything. Those values are stored, so the change can be undone.
"""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar, cast

from lsa_index.base.errors import InputError
from lsa_index.base.records import restore
from lsa_index.workspace.model import KINDS, Key

Item = TypeVar("Item")

VERSION = 1
APPLICATION_ID = int.from_bytes(b"LSAi")
_SCHEMA = f"""
    BEGIN;
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {VERSION};
    CREATE TABLE items (kind TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (kind, key));
    CREATE TABLE history (
        id INTEGER PRIMARY KEY AUTOINCREMENT, label TEXT, place TEXT, edits TEXT, undone INTEGER
    );
    CREATE TABLE files (
        id INTEGER PRIMARY KEY, upload TEXT, parts TEXT, depth INTEGER, problem TEXT, data BLOB
    );
    CREATE TABLE readings (upload TEXT PRIMARY KEY, value TEXT);
    COMMIT;
"""


class ConflictError(InputError):
    """The page was showing a value that has changed since."""

    def __init__(self) -> None:
        super().__init__(
            "this was changed in another tab or window, so nothing was saved; "
            "the page is now up to date, so look again and repeat it if you still want it"
        )


@dataclass(frozen=True)
class Edit:
    kind: type
    key: Key
    value: object | None  # None removes the item
    was: str | None = None  # the `stamp` of the value that the teacher saw, if that matters


@dataclass(frozen=True)
class Step:
    """A change in the history. `place` is the page on which it was made."""

    id: int
    label: str
    place: str


def encoded(value: Any) -> str | None:
    return None if value is None else json.dumps(asdict(value), allow_nan=False)


def decoded(kind: type[Item], text: str) -> Item:
    value = restore(kind, json.loads(text), cast(Any, None), {})
    encoded(value)  # refuses NaN
    return value


def stamp(value: object | None) -> str:
    """A short hash of an item's value."""
    text = encoded(value)
    return hashlib.sha256(text.encode()).hexdigest()[:12] if text else ""


@contextmanager
def connected(path: Path, mode: str = "rw") -> Iterator[sqlite3.Connection]:
    """One transaction. It is on the disk when the block ends."""
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode={mode}", 60, uri=True)) as base:
        for setting in ("trusted_schema = OFF", "synchronous = EXTRA", "secure_delete = ON"):
            base.execute(f"PRAGMA {setting}")
        with base:
            yield base


class Store:
    """The items are kept in memory too, as only one process opens a folder of assignments."""

    def __init__(self, path: Path, name: str = "") -> None:
        """`name` is the file's name for messages."""
        self.path, self.lock, self.revision = path, threading.RLock(), 0
        self._items: dict[type, dict[Key, Any]] = {kind: {} for kind in KINDS.values()}
        try:
            with connected(path) as base:
                self._load(base, name or path.name)
        except InputError:
            raise
        except (sqlite3.Error, ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(
                f"{name or path.name}: it is damaged, or is not an assignment that the app saved"
            ) from error

    def _load(self, base: sqlite3.Connection, name: str) -> None:
        application, version = (
            base.execute(f"PRAGMA {n}").fetchone()[0] for n in ("application_id", "user_version")
        )
        kinds = {kind for (kind,) in base.execute("SELECT type FROM sqlite_master")}
        if application != APPLICATION_ID or not kinds <= {"table", "index"}:
            raise ValueError(application)
        if version > VERSION:
            raise InputError(f"{name}: a newer lsa-index saved it; update this one")
        for kind, key, value in base.execute("SELECT kind, key, value FROM items ORDER BY rowid"):
            self._items[KINDS[kind]][tuple(json.loads(key))] = decoded(KINDS[kind], value)
        self.steps = self._steps(base)

    @classmethod
    def create(cls, path: Path) -> "Store":
        with connected(path, "rwc") as base:
            base.executescript(_SCHEMA)
        return cls(path)

    def all(self, kind: type[Item]) -> Mapping[Key, Item]:
        """The items of one kind. The returned mapping never changes."""
        return self._items[kind]

    def get(self, kind: type[Item], key: Key) -> Item | None:
        return self.all(kind).get(key)

    def edits(self) -> list[Edit]:
        """All the items, to put into another store."""
        return [Edit(k, key, v) for k, items in self._items.items() for key, v in items.items()]

    def change(self, label: str, edits: Iterable[Edit], place: str = "") -> None:
        """Makes all the edits, or none. A change with no `label` cannot be undone."""
        with self.lock:
            real = []
            for edit in edits:
                present: object = self.get(edit.kind, edit.key)
                if edit.was is not None and edit.was != stamp(present) and edit.value != present:
                    raise ConflictError
                if edit.value != present:
                    real.append((edit, [encoded(present), encoded(edit.value)]))
            if not real:
                return
            record = json.dumps([[e.kind.__name__, e.key, *values] for e, values in real])
            statements = [
                ("DELETE FROM history WHERE undone", ()),
                ("INSERT INTO history VALUES (NULL, ?, ?, ?, 0)", (label, place, record)),
            ]
            self._write([edit for edit, _ in real], statements if label else [])

    def travel(self, step_id: int, *, back: bool) -> Step:
        """Undo or redo. `step_id` is the step that the page offered."""
        with self.lock:
            step = self.steps[0 if back else 1]
            if step is None or step.id != step_id:
                raise ConflictError
            with connected(self.path) as base:
                [record] = base.execute(
                    "SELECT edits FROM history WHERE id = ?", [step.id]
                ).fetchone()
            edits = []
            for kind, key, before, after in json.loads(record):
                text = before if back else after
                edits.append(Edit(KINDS[kind], tuple(key), text and decoded(KINDS[kind], text)))
            self._write(edits, [("UPDATE history SET undone = ? WHERE id = ?", (back, step.id))])
            return step

    def _write(
        self, edits: Sequence[Edit], statements: Iterable[tuple[str, Sequence[Any]]]
    ) -> None:
        items = self._items | {kind: dict(self._items[kind]) for kind in {e.kind for e in edits}}
        with connected(self.path) as base:
            for edit in edits:
                where = edit.kind.__name__, json.dumps(edit.key)
                base.execute("DELETE FROM items WHERE kind = ? AND key = ?", where)
                items[edit.kind].pop(edit.key, None)
                if edit.value is not None:
                    base.execute(
                        "INSERT INTO items VALUES (?, ?, ?)", (*where, encoded(edit.value))
                    )
                    items[edit.kind][edit.key] = edit.value
            for statement, values in statements:
                base.execute(statement, values)
            steps = self._steps(base)
        self._items, self.steps = items, steps
        self.revision += 1

    @staticmethod
    def _steps(base: sqlite3.Connection) -> tuple[Step | None, ...]:
        """The step to undo, and the step to redo."""
        ends = "WHERE NOT undone ORDER BY id DESC", "WHERE undone ORDER BY id"
        query = "SELECT id, label, place FROM history {} LIMIT 1"
        rows = (base.execute(query.format(end)).fetchone() for end in ends)
        return tuple(row and Step(*row) for row in rows)
