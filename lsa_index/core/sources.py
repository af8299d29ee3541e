"""The files in folders and zips. Archives are read in memory, never unpacked to disk."""

import io
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from lsa_index.core import limits
from lsa_index.core.errors import InputError
from lsa_index.core.files import ZIP_ERRORS, open_binary

_UTF8_FLAG = 0x800
_DEEPEST = 20  # folders inside folders, among which empty ones are looked for
_SIGNATURE_BYTES = 4  # some programs put a mark before a zip's first entry
_LITTER = {"__macosx", "thumbs.db", "desktop.ini", "icon\r", "$recycle.bin"}
# Hidden files and folders such as .DS_Store and .git, macOS's ._ files, locks and backups. An
# essay's name may start with a dot too, as in "...And Why.txt".
_SYSTEM_FILE = re.compile(
    r"\.[a-z][a-z\d-]*(_[a-z]+)?|\._.*|\.~lock\..*|~\$.*|.*~|\..+\.(swp|partial|old|lock)",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class Source:
    """A file to read.

    `parts` is its path, through any zips. The user typed the first `depth` parts.
    An empty folder is listed as a file with no name, which cannot be read.
    """

    parts: tuple[str, ...]
    depth: int
    size: int
    open: Callable[[], IO[bytes]]
    row_groups: range | None = None  # set if only some row groups of a Parquet file are read

    @property
    def shown(self) -> str:
        return "/".join(self.parts[min(self.depth, len(self.parts)) - 1 :])

    @property
    def is_given(self) -> bool:
        """Whether the user named this very file, and not a folder or a zip that holds it."""
        return self.depth == len(self.parts)

    @property
    def is_empty_folder(self) -> bool:
        return not self.parts[-1]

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
    return name.lower() in _LITTER or bool(_SYSTEM_FILE.fullmatch(name))


def _parts(path: Path | str) -> tuple[str, ...]:
    """The parts of a path, as valid Unicode. Accents, which macOS stores apart, are composed."""
    return Path(unicodedata.normalize("NFC", os.fsencode(path).decode(errors="replace"))).parts


def _entry_parts(entry: zipfile.ZipInfo) -> tuple[str, ...]:
    name = entry.filename
    if not entry.flag_bits & _UTF8_FLAG:  # many tools write UTF-8 names without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/").lstrip("/")).parts


def _files(folder: Path, skip: Collection[Path], above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """The files and empty folders under a folder. Links are followed, unless they form a loop."""
    own = folder.resolve()
    if own in above:
        return
    for path in sorted(folder.iterdir()):
        if _is_litter(path.name) or path.resolve() in skip:
            continue
        if path.is_dir():
            yield from _files(path, skip, (*above, own))
            if all(_is_litter(entry.name) for entry in path.iterdir()):
                yield path
        else:
            yield path


def _refuse(error: InputError) -> IO[bytes]:
    raise error


def _empty_folder(parts: tuple[str, ...], depth: int) -> Source:
    error = InputError(f"{'/'.join(parts[depth - 1 :])}: the folder is empty; ask for the work")
    return Source((*parts, ""), depth, size=0, open=partial(_refuse, error))


def find_sources(path: Path, skip: Collection[Path] = ()) -> list[Source]:
    """Every file under `path`. An inner zip that cannot be opened is listed as one bad file."""
    return [source for source in with_empty_folders(path, skip) if not source.is_empty_folder]


def with_empty_folders(path: Path, skip: Collection[Path] = ()) -> list[Source]:
    root = _parts(os.path.abspath(path))
    # Only the zips in use stay in memory: a class may have hundreds.
    opened = lru_cache(limits.ARCHIVE_DEPTH + 1)(_open_archive)
    if not path.is_dir():
        with open_binary(path) as file:
            size = os.fstat(file.fileno()).st_size
        source = Source(root, depth=len(root), size=size, open=partial(open_binary, path))
        if source.suffix == ".zip":
            return list(_Archives(opened).unpack(source, path, level=1))
        return [source]
    sources: list[Source] = []
    for inner in _files(path, skip):
        size = inner.stat().st_size if inner.exists() else 0
        parts = root + _parts(inner.relative_to(path))
        source = Source(parts, depth=len(root), size=size, open=partial(open_binary, inner))
        if inner.is_dir():
            source = _empty_folder(parts, len(root))
        sources += _Archives(opened).expand(source, inner, level=1)
    return sources


class _Reopened(io.RawIOBase):
    """A file that is open only during each read. Windows cannot delete an open file."""

    def __init__(self, path: Path) -> None:
        self._path, self._position = path, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        with self._path.open("rb", buffering=0) as file:
            file.seek(self._position)
            self._position = file.seek(offset, whence)
        return self._position

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        with self._path.open("rb", buffering=0) as file:
            file.seek(self._position)
            count = file.readinto(buffer) or 0
        self._position += count
        return count


def _open_archive(source: Source, path: Path | None) -> zipfile.ZipFile:
    try:
        file = io.BufferedReader(_Reopened(path), 1 << 18) if path else io.BytesIO(source.read())
        archive = zipfile.ZipFile(file)
    except InputError:
        raise
    except ZIP_ERRORS as error:
        cause = getattr(error, "strerror", None) or "the zip is corrupt; download it again"
        raise InputError(f"{source.shown}: {cause}") from error
    # A zip's list is at its end. If that is lost, the list of a document inside it may be found.
    if min((entry.header_offset for entry in archive.infolist()), default=0) > _SIGNATURE_BYTES:
        raise InputError(f"{source.shown}: the zip is cut short; download it again")
    if "[Content_Types].xml" in archive.namelist():
        raise InputError(f"{source.shown}: it is an office document; rename it, as to .docx")
    return archive


class _Archives:
    """Lists one zip and those inside it, within the limits."""

    def __init__(self, opened: Callable[[Source, Path | None], zipfile.ZipFile]) -> None:
        self._opened = opened
        self._size = self._files = 0

    def expand(self, source: Source, path: Path | None, level: int) -> list[Source]:
        if source.suffix != ".zip":
            return [source]
        try:
            members = list(self.unpack(source, path, level))
            if any(not member.is_empty_folder for member in members):
                return members
            return [self._bad(source, InputError(f"{source.shown}: the zip is empty"))]
        except InputError as error:
            return [self._bad(source, error)]

    @staticmethod
    def _bad(source: Source, error: InputError) -> Source:
        return Source(source.parts, source.depth, size=0, open=partial(_refuse, error))

    def _open(self, archive: Source, path: Path | None, entry: zipfile.ZipInfo) -> IO[bytes]:
        return self._opened(archive, path).open(entry)

    def unpack(self, source: Source, path: Path | None, level: int) -> Iterator[Source]:
        if level > limits.ARCHIVE_DEPTH:
            raise InputError(
                f"{source.shown}: zips are nested past the limit of {limits.ARCHIVE_DEPTH}; "
                "unpack it"
            )
        listed = self._opened(source, path).infolist()
        entries = [entry for entry in listed if not entry.is_dir()]
        size, files = self._size + sum(e.file_size for e in entries), self._files + len(entries)
        limits.check_size(f"{source.shown}, unpacked", size, limits.ARCHIVE_BYTES)
        if files > limits.ARCHIVE_FILES:
            raise InputError(
                f"{source.shown}: past the limit of {limits.ARCHIVE_FILES:,} files; split it up"
            )
        self._size, self._files = size, files
        for entry in sorted(entries, key=lambda entry: entry.filename):
            parts = _entry_parts(entry)
            if parts and not any(map(_is_litter, parts)):
                opener = partial(self._open, source, path, entry)
                inner = Source(source.parts + parts, source.depth, entry.file_size, opener)
                yield from self.expand(inner, None, level + 1)
        paths = (parts for parts in map(_entry_parts, listed) if not any(map(_is_litter, parts)))
        above = {parts[:-1] for parts in paths}
        above |= {parts[:end] for parts in above for end in range(min(len(parts), _DEEPEST))}
        for parts in sorted(_entry_parts(entry) for entry in listed if entry.is_dir()):
            if 0 < len(parts) < _DEEPEST and parts not in above and not any(map(_is_litter, parts)):
                yield _empty_folder(source.parts + parts, source.depth)
