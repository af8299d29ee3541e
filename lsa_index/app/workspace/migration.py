"""Brings an app file of version 1 to version 2, with its history, in one transaction.

Version 2 signs each entry, keeps a colleague's marks by answer, and adds checksums.
"""

import hashlib
import json
import sqlite3
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

Json = dict[str, Any]
Items = dict[tuple[str, tuple[str, ...]], Json]  # by kind and key


def from_version_1(base: sqlite3.Connection) -> None:
    base.execute("BEGIN IMMEDIATE")
    rows = base.execute("SELECT kind, key, value FROM items ORDER BY rowid")
    items: Items = {(kind, tuple(json.loads(key))): json.loads(value) for kind, key, value in rows}
    for table in ("items", "files", "readings"):
        base.execute(f"ALTER TABLE {table} ADD checksum INTEGER")
    for column in ("tab TEXT DEFAULT ''", "is_merge INTEGER", "checksum INTEGER"):
        base.execute(f"ALTER TABLE history ADD {column}")
    for order, is_undone in (("DESC", False), ("ASC", True)):
        state = dict(items)
        query = f"SELECT id, edits FROM history WHERE undone = ? ORDER BY id {order}"
        for step, edits in base.execute(query, [is_undone]).fetchall():
            record = _converted_step(json.loads(edits), state, forwards=is_undone)
            base.execute("UPDATE history SET edits = ? WHERE id = ?", (json.dumps(record), step))
    base.execute("DELETE FROM items")
    converted = {at: _converted(*at, value) for at, value in items.items() if at[0] != "Rival"}
    for (kind, key), value in (converted | _markers(items)).items():
        row = kind, json.dumps(key), json.dumps(value)
        base.execute("INSERT INTO items VALUES (?, ?, ?, NULL)", row)
    base.execute("UPDATE items SET checksum = checksum(kind, key, value)")
    base.execute("UPDATE readings SET checksum = checksum(upload, value)")
    base.execute("UPDATE files SET checksum = checksum(problem, data)")
    base.execute(
        "UPDATE history SET checksum = checksum(edits), is_merge = label GLOB 'marks from *'"
    )
    base.execute("PRAGMA user_version = 2")


def _converted(kind: str, key: tuple[str, ...], value: Json, marker: str = "") -> Json:
    if kind not in ("Decision", "Total", "Comment"):
        return value
    # Two copies of one assignment must give the same entry the same id.
    content = json.dumps([kind, key, value], sort_keys=True).encode()
    signature = {"marker": marker, "time": "", "id": hashlib.sha256(content).hexdigest()[:16]}
    value = value | {"signature": signature}
    if kind == "Total":
        value["kind"] = "adjustment" if value.pop("is_adjustment") else "typed"
    return value


def _markers(items: Items) -> Items:
    """Version 1 kept only a colleague's decisions and totals that differed, one by one."""
    found: dict[tuple[str, ...], Json] = defaultdict(dict)
    for (kind, key), rival in items.items():
        if kind != "Rival":
            continue
        name, by_name = rival["source"], found[key[:2]]
        by_name.setdefault("", _own_marks())  # the file's owner, whose marks stand
        own = by_name.setdefault(name, _own_marks())
        own["is_settled"] &= rival.get("is_settled", False)
        if rival["decision"]:
            own["latest"]["decisions"][key[2]] = _converted(
                "Decision", key, rival["decision"], name
            )
            continue
        own["latest"]["total"] = _converted("Total", key, rival["total"], name)
        if rival["total"]["is_adjustment"]:  # their other decisions were the same as the owner's
            for (other_kind, at), decision in items.items():
                if other_kind == "Decision" and at[:2] == key:
                    own["latest"]["decisions"].setdefault(
                        at[2], _converted("Decision", at, decision)
                    )
    return {("Markers", key): {"by_name": by_name} for key, by_name in found.items()}


def _own_marks() -> Json:
    return {"latest": {"decisions": {}, "total": None}, "blind": None, "is_settled": True}


def _converted_step(edits: list[Any], state: Items, *, forwards: bool) -> list[Any]:
    """Also moves `state` over the step, because a colleague's marks depend on all of it."""

    def text(values: Mapping[Any, Json], at: Any) -> str | None:
        return json.dumps(values[at]) if at in values else None

    has_rivals = any(kind == "Rival" for kind, *_ in edits)
    start, record = _markers(state) if has_rivals else {}, []
    for kind, key, before, after in edits:
        at = kind, tuple(key)
        state.pop(at, None)
        if reached := after if forwards else before:
            state[at] = json.loads(reached)
        if kind != "Rival":
            values = (v and json.dumps(_converted(*at, json.loads(v))) for v in (before, after))
            record.append([kind, key, *values])
    end = _markers(state) if has_rivals else {}
    old, new = (start, end) if forwards else (end, start)
    changed = (at for at in old | new if old.get(at) != new.get(at))
    return record + [[*at, text(old, at), text(new, at)] for at in changed]
