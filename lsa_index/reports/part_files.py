"""A folder of results, in which each worker writes the files of its own parts.

A part's file gets its name only when it is complete. `_job.json` names the job, so that a run can
be resumed, and says whether the job is finished.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lsa_index.core.errors import InputError, listing, notes
from lsa_index.core.files import atomic_file, drafted_name, write_text
from lsa_index.core.locks import sole_writer
from lsa_index.core.runs import Run
from lsa_index.reports.stream import write_stream
from lsa_index.reports.tables import FORMATS, RDF_FORMATS

RECORD = "_job.json"  # Parquet readers skip names that start with an underscore
_OURS = re.compile(rf"_?part-\d{{6}}\.\w+|{RECORD}")


@dataclass(frozen=True)
class PartFiles:
    folder: Path  # absolute, as workers have other working folders
    format: str
    columns: Mapping[str, Any]

    def path(self, number: int) -> Path:
        return self.folder / f"part-{number + 1:06}{self.format}"

    def receipt(self, number: int) -> Path:
        """The file with what the client must know about a finished part."""
        return self.folder / f"_part-{number + 1:06}.json"

    def is_done(self, number: int) -> bool:
        return self.path(number).exists() and self.receipt(number).exists()

    def write(self, number: int, shards: Iterable[list[Any]]) -> None:
        with atomic_file(self.path(number)) as file:
            if self.format == ".parquet":
                from lsa_index.reports.parquet import write_parquet

                write_parquet(file, self.columns, shards)
            else:
                form = (FORMATS | RDF_FORMATS)[self.format](list(self.columns))
                write_stream(Run(1, lambda _: iter(shards)), form, file)

    @contextmanager
    def writing(self, digest: str, *, resume: bool) -> Iterator[None]:
        """Prepares the folder, and at the end records that the job is finished."""
        with sole_writer(self.folder):
            if self.folder.is_file():
                raise InputError(f"{self.folder}: it is a file, and --parts writes a folder")
            self.folder.mkdir(exist_ok=True)
            entries = self._entries()
            if resume and entries:
                self._check_same(digest)
            elif resume:
                notes.info(f"{self.folder} has no results, so this starts from the beginning")
            for entry in entries:
                if not resume or drafted_name(entry.name):
                    entry.unlink(missing_ok=True)
            write_text(self.folder / RECORD, json.dumps({"digest": digest, "finished": False}))
            yield
            for entry in self._entries():
                if drafted_name(entry.name):  # of a worker that was killed
                    entry.unlink(missing_ok=True)
            write_text(self.folder / RECORD, json.dumps({"digest": digest, "finished": True}))

    def _entries(self) -> Sequence[Path]:
        entries = [entry for entry in self.folder.iterdir() if entry.name != ".DS_Store"]
        others = [e.name for e in entries if not _OURS.fullmatch(drafted_name(e.name) or e.name)]
        if others or (entries and self.folder / RECORD not in entries):
            held = listing(others or [entry.name for entry in entries], 3)
            raise InputError(f"{self.folder}: it holds other things ({held}); name a new folder")
        return entries

    def _check_same(self, digest: str) -> None:
        if digest.encode() not in (self.folder / RECORD).read_bytes():
            raise InputError(
                f"{self.folder}: the inputs or options have changed; run again without --resume"
            )
