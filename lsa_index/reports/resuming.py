"""The digest of a job. An interrupted job is resumed only if this has not changed."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from lsa_index import __version__


def job_digest(
    settings: object, inputs: Iterable[Path], output: Path | None, *, by_content: bool
) -> str:
    """Unless `by_content`, a file counts by its size and its time of change."""
    digest = hashlib.sha256(repr((__version__, settings)).encode(errors="replace"))
    for file in _input_files(inputs, output.resolve() if output else None):
        digest.update(ascii(file).encode())
        if by_content:
            with file.open("rb") as content:
                digest.update(hashlib.file_digest(content, "sha256").digest())
        else:
            stat = file.stat()
            digest.update(f"{stat.st_size} {stat.st_mtime_ns}".encode())
    return digest.hexdigest()


def _input_files(inputs: Iterable[Path], output: Path | None) -> Iterator[Path]:
    """An input folder may also hold the output, its unfinished forms, or its parts."""
    for path in inputs:
        files = sorted(path.rglob("*")) if path.is_dir() else [path]
        for file in files:
            real = file.resolve()
            is_ours = output in (real, real.with_suffix(""), real.parent)
            if file.is_file() and not is_ours and not file.name.startswith("."):
                yield file
