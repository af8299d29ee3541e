"""The stored form of spaces, assignments, search models and corpora: JSON and arrays.

A folder holds `<kind>.json` and the `.npy` files that it names. An array's file is named by a hash
of its content. A save adds the new arrays, replaces the JSON in one step, and then removes the old
arrays. So the folder always holds one complete version, even if the process is killed.
"""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lsa_index.core.errors import InputError
from lsa_index.core.files import StrPath, atomic_file, drafted_name, is_plain_file, write_text
from lsa_index.core.locks import sole_writer

Array = NDArray[Any]
Json = dict[str, Any]

# Raise a kind's version only together with a migration from the earlier ones.
VERSIONS = {"space": 2, "assignment": 3, "search-model": 2, "corpus": 1, "paragraph-index": 1}
_ARRAY_FILE = re.compile(r"[0-9a-f]{24}\.npy")
_CHECKSUM = ',"checksum":'  # the JSON's last key: a hash of the text before it


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


def _name_of(array: Array) -> str:
    digest = hashlib.sha256(f"{array.dtype.str}{array.shape}".encode())
    digest.update(array.reshape(-1).view(np.uint8).data)
    return f"{digest.hexdigest()[:24]}.npy"


class Writer:
    """Writes arrays to the folder, and returns their names for the JSON."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.written: set[str] = set()

    def array(self, array: Array) -> str:
        array = np.ascontiguousarray(array)
        name = _name_of(array)
        # Windows cannot replace a file that is memory-mapped, as it is after loading.
        if not self._has(name):
            with atomic_file(self.folder / name) as file:
                np.save(file, array, allow_pickle=False)
        self.written.add(name)
        return name

    def _has(self, name: str) -> bool:
        try:
            with as_damage(self.folder, "array"):
                Reader(self.folder).array(name)
        except InputError:
            return False
        return True

    def sparse(self, matrix: csr_array) -> Json:
        parts = [self.array(part) for part in (matrix.data, matrix.indices, matrix.indptr)]
        return {"shape": list(matrix.shape), "csr": parts}


class Reader:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._checked: set[str] = set()

    def array(self, name: str, *shape: int) -> Array:
        """A memory-mapped array, whose first dimensions must be `shape`."""
        if not _ARRAY_FILE.fullmatch(name):
            raise ValueError(f"{name!r} is not an array file")
        array = np.asarray(np.load(self.folder / name, mmap_mode="r", allow_pickle=False))
        is_intact = name in self._checked or _name_of(array) == name
        if array.shape[: len(shape)] != shape or not is_intact:
            raise ValueError(f"{name} does not hold what it should")
        self._checked.add(name)
        return array

    def sparse(self, entry: Json) -> csr_array:
        matrix = csr_array(tuple(map(self.array, entry["csr"])), shape=tuple(entry["shape"]))
        matrix.check_format()
        return matrix


def _header(kind: str) -> Json:
    return {"format": f"lsa-index {kind}", "version": VERSIONS[kind]}


def _is_ours(path: Path, kind: str) -> bool:
    name = drafted_name(path.name) or path.name
    return is_plain_file(path) and (name == f"{kind}.json" or bool(_ARRAY_FILE.fullmatch(name)))


def _may_save_in(folder: Path, kind: str) -> bool:
    if (record := folder / f"{kind}.json").is_file():
        with record.open("rb") as file:
            return _header(kind)["format"].encode() in file.read(100)
    return folder.is_dir() and all(
        _is_ours(e, kind) or e.name == ".DS_Store" for e in folder.iterdir()
    )


@contextmanager
def saving(path: StrPath, kind: str) -> Iterator[tuple[Json, Writer]]:
    """Fill the JSON and write arrays; the folder changes when the block ends."""
    folder = Path(path)
    with sole_writer(folder):  # otherwise two saves would remove each other's arrays
        if folder.exists() and not _may_save_in(folder, kind):
            raise InputError(f"{folder}: it exists and is not a saved {kind}; name a new folder")
        folder.mkdir(parents=True, exist_ok=True)
        content, writer = _header(kind), Writer(folder)
        yield content, writer
        text = json.dumps(content, separators=(",", ":")).removesuffix("}")
        write_text(folder / f"{kind}.json", f'{text}{_CHECKSUM}"{_checksum(text.encode())}"}}')
        for entry in folder.iterdir():
            if _is_ours(entry, kind) and entry.name not in {*writer.written, f"{kind}.json"}:
                # Windows refuses while the file is in use. The next save removes it.
                with suppress(PermissionError):
                    entry.unlink()


@contextmanager
def loading(path: StrPath, kind: str) -> Iterator[tuple[Mapping[str, Any], Reader]]:
    """The JSON and its arrays. An error inside the block is reported as damage."""
    folder = Path(path)
    if not (folder / f"{kind}.json").is_file():
        raise InputError(f"{folder}: not a saved {kind}, as it has no {kind}.json; check the path")
    with as_damage(folder, kind):
        data = (folder / f"{kind}.json").read_bytes()
        content = json.loads(data)
        if content["format"] != _header(kind)["format"]:
            raise ValueError("it is of another format")
        if content["version"] > VERSIONS[kind]:
            raise InputError(f"{folder}: saved by a newer lsa-index; upgrade to open it")
        # Releases 1 and 2 wrote no checksum.
        if "checksum" in content and content["checksum"] != _checksum(
            data.rpartition(_CHECKSUM.encode())[0]
        ):
            raise ValueError(f"{kind}.json has changed since it was saved")
        yield content, Reader(folder)


@contextmanager
def as_damage(folder: Path, kind: str) -> Iterator[None]:
    """Reports any error in reading a saved folder as a damaged folder."""
    try:
        yield
    except InputError:
        raise
    except (
        OSError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        EOFError,
        SyntaxError,
        TokenError,
    ) as error:
        raise InputError(
            f"{folder}: the saved {kind} is damaged ({error}); copy it or make it again"
        ) from error
