"""Divides an input into parts that workers read for themselves, from a disk that they share."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from lsa_index.core.errors import InputError
from lsa_index.core.limits import MB
from lsa_index.core.parquet import group_sizes
from lsa_index.core.sources import Source

# A part should take a worker several seconds, so that sending it out costs little in comparison.
PART_BYTES = 32 * MB
FILE_BYTES = 16_000  # opening a file takes about as long as reading this much text

Item = TypeVar("Item")


def packed(items: Iterable[Item], size: Callable[[Item], int], room: int) -> Iterator[list[Item]]:
    """Groups the items, in order. A group ends when its total size reaches `room`."""
    run: list[Item] = []
    used = 0
    for item in items:
        run.append(item)
        used += size(item)
        if used >= room:
            yield run
            run, used = [], 0
    if run:
        yield run


def pieces(source: Source, room: int) -> list[Source]:
    """Divides a Parquet file into ranges of row groups. Other files are not divided."""
    if any(part.lower().endswith(".zip") for part in source.parts[source.depth - 1 : -1]):
        raise InputError(f"{source.shown}: workers do not read from a zip; unpack it")
    if source.suffix != ".parquet":
        return [source]
    with source.open() as file:
        sizes = group_sizes(file, source.shown)
    return [
        replace(source, size=sum(sizes[n] for n in run), row_groups=range(run[0], run[-1] + 1))
        for run in packed(range(len(sizes)), sizes.__getitem__, room)
    ]
