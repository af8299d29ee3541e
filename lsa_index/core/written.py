"""Remembers the files that we wrote, so that one which the user has edited is not replaced."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from lsa_index.core.files import atomic_file


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("LSA_INDEX_CACHE") or user_cache_path("lsa-index", appauthor=False))


def _receipt(data: bytes) -> Path:
    """An empty file, named after the content."""
    return cache_folder() / "written" / hashlib.sha256(data).hexdigest()


def write_remembered(path: Path, data: bytes) -> None:
    with atomic_file(path) as file:
        file.write(data)
    with suppress(OSError):  # without a receipt, the file only counts as edited
        _receipt(data).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _receipt(data).touch()


def is_edited(path: Path) -> bool:
    """Whether the file exists, and is not exactly as `write_remembered` left it."""
    return path.is_file() and not _receipt(path.read_bytes()).exists()
