"""The format of the app's file, version 2. To change it, raise the version and add a migration."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import Any, TypeVar

from lsa_index.app.workspace.model import (
    Anonymity,
    Concepts,
    Examples,
    Link,
    PairDecision,
    Phrases,
    ReadEssay,
    Reading,
    Settings,
    Sources,
    TableColumn,
    Term,
    Upload,
    Workbench,
)
from lsa_index.core.schema import Schema
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.rubric.model import KeyPoint, Level
from lsa_index.marking.judges.signs import Habits
from lsa_index.marking.judges.sources import Source
from lsa_index.marking.judges.verdicts import Correction
from lsa_index.marking.markbook.entries import (
    Comment,
    Decision,
    Markers,
    Marks,
    OwnMarks,
    Signature,
    Total,
    Withdrawal,
)
from lsa_index.marking.markbook.plan import PlannedCriterion, PlannedPoint, PlannedQuestion

Item = TypeVar("Item")

VERSION = 2
APPLICATION_ID = int.from_bytes(b"LSAi")
# Each row ends with a checksum of its other columns.
TABLES = {
    "items": "kind TEXT, key TEXT, value TEXT NOT NULL, checksum INTEGER, PRIMARY KEY (kind, key)",
    "history": "id INTEGER PRIMARY KEY AUTOINCREMENT, label TEXT, place TEXT, edits TEXT, "
    "undone INTEGER, tab TEXT, is_merge INTEGER, checksum INTEGER",
    "files": "id INTEGER PRIMARY KEY, upload TEXT, parts TEXT, depth INTEGER, problem TEXT, "
    "data BLOB, checksum INTEGER",
    "readings": "upload TEXT PRIMARY KEY, value TEXT, checksum INTEGER",
}
KINDS: dict[str, type] = {
    "Settings": Settings,
    "Workbench": Workbench,
    "PairDecision": PairDecision,
    "Anonymity": Anonymity,
    "PlannedQuestion": PlannedQuestion,
    "Concepts": Concepts,
    "Upload": Upload,
    "Decision": Decision,
    "Total": Total,
    "Comment": Comment,
    "Markers": Markers,
    "Withdrawal": Withdrawal,
    "Phrases": Phrases,
    "Sources": Sources,
    "Examples": Examples,
    "Habits": Habits,  # by question key, with the points' keys in place of their ids
}
KIND_NAMES = {kind: name for name, kind in KINDS.items()}
FIELDS = Schema(
    {
        Settings: "title language judge ocr",
        Workbench: "rank",
        PairDecision: "is_same",
        Anonymity: "salt",
        PlannedQuestion: "key question_id text position criteria maximum remarks",
        PlannedCriterion: "points weight title",
        PlannedPoint: "key point earlier_texts",
        KeyPoint: "point_id text weight kind wordings levels relation refused",
        Level: "name mark description lowest",
        Concepts: "links terms removed",
        Link: "subject relation object sentence",
        Term: "term definition synonyms sentence",
        Upload: "name position role is_done answer column roles",
        Signature: "marker time id",
        Decision: "verdict mark weight digest evidence suggested signature",
        Total: "value out_of digest kind signature",
        Comment: "text signature joined",
        Marks: "decisions total",
        OwnMarks: "latest blind is_settled",
        Markers: "by_name",
        Withdrawal: "marker",
        Phrases: "texts",
        Sources: "texts",
        Examples: "given",
        Correction: "essay_id point_id verdict mark comment question_id confirmed point",
        Source: "name paragraphs",
        Habits: "weights strictness",
        Reading: "depends_on essays remarks error matched_by is_final warnings columns guesses "
        "numbers",
        TableColumn: "heading role samples new_question",
        ReadEssay: "essay files question_key",
        Essay: "essay_id paragraphs question_id name problem flags is_drawn",
    }
)
# What reading a damaged file can raise.
DAMAGE = (sqlite3.DatabaseError, ValueError, LookupError, TypeError, AttributeError)
NOT_DAMAGE = ("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY")


def encoded(value: object | None) -> str | None:
    return None if value is None else json.dumps(FIELDS.dump(value), allow_nan=False)


def decoded(kind: type[Item], text: str) -> Item:
    def refuse(constant: str) -> None:
        raise ValueError(constant)

    return FIELDS.restore(kind, json.loads(text, parse_constant=refuse))


def stamp(value: object | None) -> str:
    """A short hash of an item's value, which a page sends back to say what it was showing."""
    text = encoded(value)
    if not text:
        return ""
    same_after_loading = json.dumps(json.loads(text, parse_int=float))
    return hashlib.sha256(same_after_loading.encode()).hexdigest()[:12]


def checksum(*cells: str | bytes) -> int:
    total = 0
    for cell in cells:
        total = zlib.crc32(cell if isinstance(cell, bytes) else cell.encode(), total)
    return total


def checked(row: Any) -> Any:
    """The cells of a row, without the checksum that ends it."""
    *cells, stored = row
    if checksum(*cells) != stored:
        raise ValueError("a row is not as it was written")
    return cells


def sqlite_address(path: PurePath) -> str:
    """SQLite takes no host in an address, so a network folder's server goes into the path."""
    address = path.as_uri()
    return address if address.startswith("file:///") else address.replace("//", "////", 1)


@contextmanager
def connected(path: Path, mode: str = "rw") -> Iterator[sqlite3.Connection]:
    """One transaction. It is on the disk when the block ends."""
    address = f"{sqlite_address(path.resolve())}?mode={mode}"
    with closing(sqlite3.connect(address, timeout=60, uri=True)) as base:
        for setting in ("trusted_schema = OFF", "synchronous = EXTRA", "secure_delete = ON"):
            base.execute(f"PRAGMA {setting}")
        base.create_function("checksum", -1, checksum)
        with base:
            yield base


def create_file(path: Path) -> None:
    with connected(path, "rwc") as base:
        base.execute("BEGIN")
        base.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        base.execute(f"PRAGMA user_version = {VERSION}")
        for name, columns in TABLES.items():
            base.execute(f"CREATE TABLE {name} ({columns})")
