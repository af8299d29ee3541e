"""Reports the progress of slow work, with the time left, to the logger."""

import logging
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

from lsa_index.core.errors import notes

Item = TypeVar("Item")

PROGRESS = logging.INFO - 5


def with_time_left(
    items: Sequence[Item], doing: str, costs: Sequence[float] | None = None
) -> Iterator[Item]:
    """`costs` says how slow each item is, in any unit."""
    costs = costs or [1] * len(items)
    total, done, start = sum(costs), 0.0, time.monotonic()
    for item, cost in zip(items, costs, strict=True):
        yield item
        if 0 < (done := done + cost) < total:
            seconds = (time.monotonic() - start) * (total - done) / done
            left = f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"
            notes.log(PROGRESS, f"{doing}: {done / total:.0%}, about {left} left")
