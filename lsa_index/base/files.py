"""Reading users' files, and writing ours so that no half-written one is ever seen."""

import os
import secrets
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from lsa_index.base.errors import InputError
from lsa_index.base.limits import check_size

StrPath = str | os.PathLike[str]


PAGE_MARK = b'<meta name="generator" content="lsa-index">'  # near the top of each of our pages
UNFINISHED = (".partial", ".resume")  # after an output's name: its rows so far, and their record
# What reading a damaged or encrypted zip can raise.
ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    RuntimeError,
    OSError,
    ValueError,
)


def is_our_page(head: bytes) -> bool:
    return PAGE_MARK in head[:500]


def open_binary(path: StrPath) -> IO[bytes]:
    if Path(path).is_dir():
        raise InputError(f"{path}: this is a folder; name a file")
    try:
        return open(path, "rb")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check the path") from error


def read_bytes(path: StrPath, limit: int) -> bytes:
    with open_binary(path) as file:
        check_size(str(path), os.fstat(file.fileno()).st_size, limit)
        return file.read()


def find_encoding(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if best is None:
        raise not_text(name, "UTF-8, UTF-16 or Windows-1252")
    return best.encoding


def not_text(name: str, encoding: str) -> InputError:
    return InputError(f"{name}: not {encoding} text; save it as UTF-8, or give --encoding")


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    encoding = encoding or find_encoding(data, name)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise not_text(name, encoding) from error


def check_writable(path: Path) -> None:
    """Fail before the work is done, rather than after."""
    if not path.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist; create it first")
    if path.is_dir():
        raise InputError(f"{path}: this is a folder; name a file to write")


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(f".{path.name}.{secrets.token_hex(4)}.{suffix}")


def sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


@contextmanager
def atomic_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is whole."""
    check_writable(path)
    draft = _beside(path, "partial")
    try:
        with draft.open("wb") as file:
            yield file
            sync(file)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic_file(path) as file:
        file.write(text.encode())


@contextmanager
def atomic_folder(path: Path, is_ours: Callable[[Path], bool]) -> Iterator[Path]:
    """A folder that takes the place of `path` once it is whole.

    An existing folder is replaced only if `is_ours` holds for every entry in it.
    """
    entries = path.iterdir() if path.is_dir() else ()
    if path.is_file() or not all(is_ours(e) or e.name == ".DS_Store" for e in entries):
        raise InputError(f"{path}: it exists and holds other things; name a new folder")
    path = path.resolve()
    draft, old = _beside(path, "partial"), _beside(path, "old")
    draft.mkdir(parents=True)
    try:
        yield draft
        if path.exists():
            path.rename(old)
        draft.rename(path)
    finally:
        if old.exists() and not path.exists():
            old.rename(path)
        shutil.rmtree(draft, ignore_errors=True)
        shutil.rmtree(old, ignore_errors=True)
