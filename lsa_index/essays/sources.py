"""The files in folders and zips. Archives are read in memory, never unpacked to disk."""

import io
import os
import zipfile
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from lsa_index.base import limits
from lsa_index.base.errors import InputError
from lsa_index.base.files import open_binary
from lsa_index.essays.office import ZIP_ERRORS

_LITTER = {"__macosx", "thumbs.db", "desktop.ini", "icon\r", "$recycle.bin"}


@dataclass(frozen=True)
class Source:
    """A file to read. `parts` is its path, through any zips; those from `depth` on were found."""

    parts: tuple[str, ...]
    depth: int
    size: int
    open: Callable[[], IO[bytes]]

    @property
    def shown(self) -> str:
        return "/".join(self.parts[min(self.depth, len(self.parts)) - 1 :])

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.parts[-1]).suffix.lower()

    def read(self, limit: int = limits.DOCUMENT_BYTES) -> bytes:
        limits.check_size(self.shown, self.size, limit)
        try:
            with self.open() as file:
                return file.read(limit)
        except InputError:
            raise
        except ZIP_ERRORS as error:
            cause = "encrypted" if "encrypted" in str(error) else "corrupt"
            raise InputError(f"{self.shown}: it is {cause} in its zip; pack it again") from error


def _is_litter(name: str) -> bool:
    return name != ".." and (
        name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _LITTER
    )


def _parts(path: Path | str) -> tuple[str, ...]:
    """A file name need not be valid Unicode, but an essay id must."""
    return Path(os.fsencode(path).decode(errors="replace")).parts


def _refuse(error: InputError) -> IO[bytes]:
    raise error


def find_sources(path: Path, skip: Collection[Path] = ()) -> list[Source]:
    """Every file under `path`. A zip that is found there and cannot be opened is one bad file."""
    root = _parts(os.path.abspath(path))
    if not path.is_dir():
        with open_binary(path) as file:
            source = Source(
                root, len(root), os.fstat(file.fileno()).st_size, partial(open_binary, path)
            )
        return list(_Archives().unpack(source, path, 1)) if source.suffix == ".zip" else [source]
    found: list[Source] = []
    for folder, folders, files in os.walk(path):
        for names in (folders, files):
            kept = (name for name in names if not _is_litter(name))
            names[:] = sorted(name for name in kept if Path(folder, name).resolve() not in skip)
        for name in files:
            file_path = Path(folder, name)
            size = file_path.stat().st_size if file_path.exists() else 0
            parts = root + _parts(file_path.relative_to(path))
            source = Source(parts, len(root), size, partial(open_binary, file_path))
            found += _Archives().expand(source, file_path, 1)
    return found


class _Archives:
    """Opens one zip and those inside it, within the limits."""

    def __init__(self) -> None:
        self.size = self.files = 0

    def expand(self, source: Source, path: Path | None, level: int) -> list[Source]:
        if source.suffix != ".zip":
            return [source]
        try:
            found = list(self.unpack(source, path, level))
            return found or [self._bad(source, InputError(f"{source.shown}: the zip is empty"))]
        except InputError as error:
            return [self._bad(source, error)]

    @staticmethod
    def _bad(source: Source, error: InputError) -> Source:
        return Source(source.parts, source.depth, 0, partial(_refuse, error))

    def unpack(self, source: Source, path: Path | None, level: int) -> Iterator[Source]:
        if level > limits.ARCHIVE_DEPTH:
            raise InputError(
                f"{source.shown}: zips are nested past the limit of {limits.ARCHIVE_DEPTH}; "
                "unpack it"
            )
        try:
            archive = zipfile.ZipFile(path or io.BytesIO(source.read()))
        except InputError:
            raise
        except ZIP_ERRORS as error:
            raise InputError(f"{source.shown}: the zip is corrupt; download it again") from error
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        size, files = self.size + sum(e.file_size for e in entries), self.files + len(entries)
        limits.check_size(f"{source.shown}, unpacked", size, limits.ARCHIVE_BYTES)
        if files > limits.ARCHIVE_FILES:
            raise InputError(
                f"{source.shown}: past the limit of {limits.ARCHIVE_FILES:,} files; split it up"
            )
        self.size, self.files = size, files
        for entry in sorted(entries, key=lambda entry: entry.filename):
            parts = PurePosixPath(entry.filename.replace("\\", "/").lstrip("/")).parts
            if parts and not any(map(_is_litter, parts)):
                inner = Source(
                    source.parts + parts,
                    source.depth,
                    entry.file_size,
                    partial(archive.open, entry),
                )
                yield from self.expand(inner, None, level + 1)
