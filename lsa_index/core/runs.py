"""A job's results, produced a shard at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Generic, TypeVar

Item = TypeVar("Item")
Other = TypeVar("Other")


@dataclass(frozen=True)
class Run(Generic[Item]):
    """`shards(n)` gives the results from shard n on, which is how a batch resumes."""

    total: int
    shards: Callable[[int], Iterator[list[Item]]]

    def __iter__(self) -> Iterator[Item]:
        return chain.from_iterable(self.shards(0))

    def map(self, change: Callable[[list[Item]], list[Other]]) -> "Run[Other]":
        """A run that applies `change` to the results of each shard."""
        return Run(self.total, lambda start: map(change, self.shards(start)))

    @classmethod
    def of(cls, items: Iterable[Item]) -> "Run[Item]":
        """A run with one shard."""

        def shards(start: int) -> Iterator[list[Item]]:
            if start == 0:
                yield list(items)

        return cls(1, shards)


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch
