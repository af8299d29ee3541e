"""Reads users' files, and writes files so that a half-written one is never visible."""

import os
import re
import secrets
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from lsa_index.core.errors import InputError, listing
from lsa_index.core.limits import check_size
from lsa_index.core.locks import sole_writer

StrPath = str | os.PathLike[str]

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
PAGE_MARK = b'<meta name="generator" content="lsa-index">'  # near the top of each of our pages
# Added to an output's name: its rows so far, and the record of progress.
UNFINISHED = (".partial", ".resume")
# A temporary file keeps this much of the name, so that its own fits in 255 bytes.
DRAFT_NAME_CHARACTERS = 50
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
WINDOWS_DEVICE = re.compile(
    r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE
)  # no file has these names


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


def find_encoding(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=max(len(data), 1))
    # ASCII is read as UTF-8, because `data` may be only the start of a file.
    return "utf-8" if found["encoding"] in ("ascii", None) else str(found["encoding"])


def not_text(name: str, encoding: str) -> InputError:
    return InputError(f"{name}: not {encoding} text; save it as UTF-8, or give --encoding")


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    encoding = encoding or find_encoding(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise not_text(name, encoding) from error


def valid_unicode(text: str) -> str:
    """Replaces broken characters, such as half of an emoji, which JSON and Python allow."""
    return text.encode(errors="replace").decode()


def is_zip(data: bytes) -> bool:
    """Checks the first bytes. Word, Excel and OpenDocument files are zips too."""
    return data.startswith(b"PK\x03\x04")


def is_old_office(data: bytes) -> bool:
    """A .doc or .xls file, or an encrypted newer one."""
    return data.startswith(b"\xd0\xcf\x11\xe0")


def check_writable(path: Path) -> None:
    """Fail before the work is done, rather than after."""
    if not path.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist; create it first")
    if path.is_dir():
        raise InputError(f"{path}: this is a folder; name a file to write")


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(f".{path.name[:DRAFT_NAME_CHARACTERS]}.{secrets.token_hex(4)}.{suffix}")


def drafted_name(name: str) -> str:
    """The final name of a temporary file from `atomic_file`, or "" for any other file."""
    draft = re.fullmatch(r"\.(.+)\.[0-9a-f]{8}\.partial", name)
    return draft[1] if draft else ""


def is_plain_file(path: Path) -> bool:
    """We never make links or inner folders, so those always belong to the user."""
    return path.is_file() and not path.is_symlink()


def sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


@contextmanager
def atomic_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that replaces `path` only when it is completely written."""
    check_writable(path)
    draft = _beside(path, "partial")
    try:
        with draft.open("wb") as file:
            yield file
            sync(file)
        draft.replace(path)
    except OSError as error:
        # The message should name the user's file, not the temporary one.
        if error.filename in (None, str(draft)):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):  # it must not hide the first error
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    with atomic_file(path) as file:
        file.write(text.encode())


def _check_replaceable(path: Path, is_ours: Callable[[Path], bool]) -> None:
    if path.is_file():
        raise InputError(f"{path}: it exists and is a file; name a new folder")
    entries = sorted(path.iterdir()) if path.is_dir() else []
    if others := [e.name for e in entries if not (is_ours(e) or e.name == ".DS_Store")]:
        raise InputError(
            f"{path}: it exists and holds other things ({listing(others, 3)}); name a new folder"
        )


@contextmanager
def atomic_folder(path: Path, is_ours: Callable[[Path], bool]) -> Iterator[Path]:
    """A folder that replaces `path` only when it is completely written.

    An existing folder is replaced only if `is_ours` is true for every entry in it.
    """
    with sole_writer(path):
        _check_replaceable(path, is_ours)
        target = path.resolve()
        draft, old = _beside(target, "partial"), _beside(target, "old")
        draft.mkdir(parents=True)
        try:
            yield draft
            _check_replaceable(path, is_ours)  # the user may have added a file meanwhile
            if target.exists():
                target.rename(old)
            draft.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)
            shutil.rmtree(draft, ignore_errors=True)
            shutil.rmtree(old, ignore_errors=True)
