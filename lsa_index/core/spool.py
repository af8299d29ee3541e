"""Keeps shards on disk, so that the input is read once but can be used several times."""

import pickle
import tempfile
import weakref
from collections.abc import Iterator
from typing import Generic, TypeVar

from lsa_index.core.limits import MB

Item = TypeVar("Item")


class Spool(Generic[Item]):
    """Small jobs stay in memory. Large ones use a temporary file that ends with the process."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(16 * MB)  # noqa: SIM115
        self._starts: list[int] = []
        weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return len(self._starts)

    def add(self, shard: list[Item]) -> None:
        self._starts.append(self._file.seek(0, 2))
        self._file.write(pickle.dumps(shard))

    def shards(self, start: int = 0) -> Iterator[list[Item]]:
        for position in self._starts[start:]:
            self._file.seek(position)
            yield pickle.load(self._file)
