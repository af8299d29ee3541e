"""Uploaded files, kept in the assignment's own file, and the essays that were read from them."""

import io
import json
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import IO

from lsa_index.app.workspace.model import Reading, Upload
from lsa_index.app.workspace.schema import DAMAGE, checked, checksum, connected, decoded, encoded
from lsa_index.app.workspace.store import DamagedError, Store
from lsa_index.core.errors import InputError, listing
from lsa_index.core.grids import TABLE_SUFFIXES
from lsa_index.core.limits import MB, check_size
from lsa_index.core.sources import Source, find_sources, with_empty_folders
from lsa_index.formats.course_systems.systems import is_submitted
from lsa_index.formats.essays.tabular import is_gradebook
from lsa_index.marking.markbook.plan import new_key

UPLOAD_BYTES = 2048 * MB  # as sent, and once unpacked
UPLOAD_FILES = 20_000


def keep_files(store: Path, paths: Sequence[Path], root: Path) -> str:
    """Unpacks the files under `root` into the store, and returns their key."""
    return _keep(store, _checked([s for path in paths for s in find_sources(path)], paths), root)


def keep_class(store: Path, paths: Sequence[Path], root: Path) -> dict[str, Upload]:
    """As `keep_files`. A gradebook, and each table that was chosen by itself, is kept apart."""
    sources = _checked([s for path in paths for s in with_empty_folders(path)], paths)
    tables = [s for s in sources if s.suffix in TABLE_SUFFIXES and not is_submitted(s)]
    books = [s for s in tables if is_gradebook(s, even_with_texts=len(sources) > 1)]
    if books[1:]:
        names = listing(book.parts[-1] for book in books)
        raise InputError(f"{names}: these are all gradebooks; add only one")
    alone = [s for s in tables if s.is_given and s not in books]
    uploads = {}
    if rest := [s for s in sources if s not in alone and s not in books]:
        names = listing(dict.fromkeys(s.parts[s.depth - 1] for s in rest), 2)
        uploads[_keep(store, rest, root)] = Upload(names, 0)
    for role, own in (("essays", alone), ("gradebook", books)):
        uploads |= {_keep(store, [s], root): Upload(s.parts[-1], 0, role) for s in own}
    return uploads


def _checked(sources: list[Source], paths: Sequence[Path]) -> list[Source]:
    names = listing((path.name for path in paths), 3)
    check_size(f"{names}, unpacked", sum(source.size for source in sources), UPLOAD_BYTES)
    if all(source.is_empty_folder for source in sources):
        raise InputError(f"{names or 'the upload'}: it has no file; choose another")
    if len(sources) > UPLOAD_FILES:
        raise InputError(f"{names}: past the limit of {UPLOAD_FILES:,} files; split it up")
    return sources


def _keep(store: Path, sources: Sequence[Source], root: Path) -> str:
    key, above = new_key(), len(root.parts)
    with connected(store) as base:
        for source in sources:
            try:
                data, problem = source.read(), ""
            except InputError as error:
                data, problem = b"", str(error)
            row = key, json.dumps(source.parts[above:]), source.depth - above, problem, data
            base.execute(
                "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?)", (*row, checksum(problem, data))
            )
    return key


def _opened(store: Path, file_id: int) -> IO[bytes]:
    try:
        with connected(store, "ro") as base:
            query = "SELECT problem, data, checksum FROM files WHERE id = ?"
            problem, data = checked(base.execute(query, [file_id]).fetchone())
    except DAMAGE as error:
        raise InputError("the assignment's copy of this file is damaged; add it again") from error
    if problem:
        raise InputError(problem)
    return io.BytesIO(data)


def kept_files(store: Path, upload: str) -> dict[int, Source]:
    with connected(store, "ro") as base:
        query = "SELECT id, parts, depth, length(data) FROM files WHERE upload = ? ORDER BY id"
        rows = base.execute(query, [upload]).fetchall()
    return {
        file_id: Source(tuple(json.loads(parts)), depth, size, partial(_opened, store, file_id))
        for file_id, parts, depth, size in rows
    }


def save_reading(store: Path, upload: str, reading: Reading) -> None:
    text = encoded(reading) or ""
    with connected(store) as base:
        base.execute(
            "REPLACE INTO readings VALUES (?, ?, ?)", (upload, text, checksum(upload, text))
        )


def load_readings(store: Store) -> dict[str, Reading]:
    try:
        with connected(store.path, "ro") as base:
            rows = map(checked, base.execute("SELECT * FROM readings").fetchall())
        return {upload: decoded(Reading, value) for upload, value in rows}
    except DAMAGE as error:
        raise DamagedError(store.name) from error


def copy_files(source: Path, target: Path, files: Mapping[int, str]) -> None:
    """`files` has each file's id, and the key of the upload that its copy belongs to."""
    with connected(source, "ro") as old, connected(target) as new:
        for file_id, upload in files.items():
            query = "SELECT id, ?, parts, depth, problem, data, checksum FROM files WHERE id = ?"
            rows = old.execute(query, (upload, file_id))
            new.executemany("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?)", rows)


def unused_uploads(store: Store) -> set[str]:
    """The keys of the uploads that are in the file, and no longer in the assignment."""
    with connected(store.path, "ro") as base:
        rows = base.execute("SELECT upload FROM files UNION SELECT upload FROM readings")
        return {upload for (upload,) in rows if (upload,) not in store.all(Upload)}


def _steps_with(store: Store, upload: str) -> list[int]:
    with connected(store.path, "ro") as base:
        start = json.dumps(["Upload", [upload]])[:-1]
        rows = base.execute("SELECT id FROM history WHERE instr(edits, ?)", [start])
        return [step for (step,) in rows]


def orphans(store: Store) -> set[str]:
    """The uploads that no undo can bring back, such as one that was interrupted."""
    return {upload for upload in unused_uploads(store) if not _steps_with(store, upload)}


def erase(store: Store, uploads: Collection[str]) -> None:
    """Erases the files, the essays read from them, and the steps that could bring them back."""
    steps = [(step,) for upload in uploads for step in _steps_with(store, upload)]
    with store.lock, connected(store.path) as base:
        base.executemany("DELETE FROM history WHERE id = ?", steps)
        for table in ("files", "readings"):
            base.executemany(f"DELETE FROM {table} WHERE upload = ?", [(key,) for key in uploads])
