"""Writes a table shard by shard, so that an interrupted batch can be resumed.

Rows go to `NAME.partial`, which becomes `NAME` only when it is complete. After each shard,
`NAME.resume` records how much is safely written, and a digest of the inputs and options.
"""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any

from lsa_index.core.errors import InputError, notes
from lsa_index.core.files import UNFINISHED, sync, write_text
from lsa_index.core.locks import sole_writer
from lsa_index.core.runs import Run
from lsa_index.reports.tables import Format, utf8


@dataclass
class _Checkpoint:
    digest: str
    shards: int = 0
    rows: int = 0
    size: int = 0


def _write(
    run: Run[Any], form: Format, file: IO[bytes], at: _Checkpoint, on_shard: Callable[[], None]
) -> None:
    start = "" if at.shards else form.start
    for results in run.shards(at.shards):
        rows = form.rows(results)
        between = form.between if results and at.rows else ""
        file.writelines([utf8(start + between), rows])
        start = ""
        at.shards += 1
        at.rows += len(results)
        on_shard()
    file.write(utf8(start + form.end))


def write_stream(run: Run[Any], form: Format, file: IO[bytes]) -> None:
    _write(run, form, file, _Checkpoint(""), file.flush)
    file.flush()


def write_file(
    run: Run[Any], form: Format, path: Path, digest: Callable[[], str], *, resume: bool
) -> None:
    with sole_writer(path):  # two runs would share the partial file
        _write_resumably(run, form, path, digest, resume=resume)


def _write_resumably(
    run: Run[Any], form: Format, path: Path, digest: Callable[[], str], *, resume: bool
) -> None:
    partial, record = (path.with_name(path.name + suffix) for suffix in UNFINISHED)
    at = _resumed(record, partial, digest()) if resume else None
    if at is None:
        record.unlink(missing_ok=True)
        at = _Checkpoint(digest() if run.total > 1 else "")

    def checkpoint() -> None:
        if at.shards < run.total:
            sync(file)
            at.size = file.tell()
            write_text(record, json.dumps(asdict(at)))

    try:
        with partial.open("r+b" if at.shards else "wb") as file:
            file.truncate(file.seek(at.size))
            _write(run, form, file, at, checkpoint)
            sync(file)
        partial.replace(path)
        record.unlink(missing_ok=True)
    finally:
        if not record.exists():
            partial.unlink(missing_ok=True)


def _resumed(record: Path, partial: Path, digest: str) -> _Checkpoint | None:
    if not record.exists():
        notes.info(f"{record.name} was not found, so this starts from the beginning")
        return None
    try:
        at = _Checkpoint(**json.loads(record.read_bytes()))
        whole = partial.stat().st_size >= at.size
    except (OSError, ValueError, TypeError):
        whole = False
    if not whole:
        raise InputError(f"{partial}: it is missing or damaged; run again without --resume")
    if at.digest != digest:
        raise InputError(
            f"{partial}: the inputs or options have changed; run again without --resume"
        )
    notes.info(f"resuming after {at.rows:,} rows")
    return at
