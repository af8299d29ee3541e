"""Runs one lsa-index command in this process, and divides its time between client and workers.

Usage: python -m measure.shards COMMAND ARGUMENTS...

Shards and results are pickled, as for a cluster. The network's own cost is left out.
"""

import pickle
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from time import perf_counter
from typing import Any
from unittest.mock import patch

from lsa_index.base.workers import Workers
from lsa_index.cli.main import app


@dataclass
class Stopwatch:
    """Stands in for `Workers.run`. A job may pass over its shards more than once."""

    shards: int = 0
    task_bytes: int = 0
    working: float = 0
    feeding: float = 0

    def __call__(
        self, task: Callable[[Any], Any], shards: Iterable[Any], total: int
    ) -> Iterator[tuple[Any, Any]]:
        self.shards = total
        self.task_bytes += len(pickle.dumps(task))
        begun, working = perf_counter(), 0.0
        for shard in shards:
            sent = pickle.dumps(shard)
            start = perf_counter()
            returned = pickle.dumps(task(pickle.loads(sent)))
            working += perf_counter() - start
            yield shard, pickle.loads(returned)
        self.working += working
        self.feeding += perf_counter() - begun - working


def main() -> None:
    watch, start = Stopwatch(), perf_counter()
    with patch.object(Workers, "run", watch):
        app(sys.argv[1:], standalone_mode=False)
    whole = perf_counter() - start
    print(
        f"{watch.shards} shards, after {whole - watch.working - watch.feeding:.1f} s to read and "
        f"fit; {watch.task_bytes / 2**20:.1f} MB to each worker; a shard takes a worker "
        f"{1000 * watch.working / watch.shards:.0f} ms and the client "
        f"{1000 * watch.feeding / watch.shards:.0f} ms, so it can feed "
        f"{watch.working / watch.feeding:.0f} workers"
    )


if __name__ == "__main__":
    main()
