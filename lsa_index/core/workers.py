"""Runs one task over many shards, in order: here, in threads or processes, or on a Dask cluster."""

import gc
import os
import pickle
import signal
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from lsa_index.core.errors import InputError, check_positive, missing_extra

Shard = TypeVar("Shard")
Result = TypeVar("Result")

SHARDS_IN_FLIGHT = 2  # for each worker; more would use more memory, and fewer would leave it idle
CONNECT_SECONDS = 10
MOST_PROCESSES = 61  # Windows allows no more
BLAS_THREADS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


@dataclass(frozen=True)
class Workers:
    """Where shards run. If `count` is None, a large job uses every core."""

    count: int | None = 1
    scheduler: str | None = None
    shards_each: int = 6  # with fewer shards for each process, starting it costs more than it saves
    as_threads: bool = False  # for work that is mostly outside Python

    def __post_init__(self) -> None:
        check_positive("workers", self.count)

    def for_models(self) -> "Workers":
        """One process only. A model already uses all cores, and each process would load a copy."""
        return Workers(1, self.scheduler)

    def run(
        self, task: Callable[[Shard], Result], shards: Iterable[Shard], total: int
    ) -> Iterator[tuple[Shard, Result]]:
        """Yields each of the `total` shards with its result.

        The task is sent to each worker once.
        """
        wanted = self.count or min(_cores(), total // self.shards_each)
        count = min(wanted, total, MOST_PROCESSES)
        if not self.scheduler and count < 2:
            yield from ((shard, task(shard)) for shard in shards)
            return
        if self.scheduler:
            pool = _cluster(task, self.scheduler)
        elif self.as_threads:
            pool = _threads(task, count)
        else:
            pool = _processes(task, count)
        with pool as (executor, handle, size):
            waiting: deque[tuple[Shard, Future[Result]]] = deque()
            for shard in shards:
                waiting.append((shard, executor.submit(_run_shard, handle, shard)))
                if len(waiting) > SHARDS_IN_FLIGHT * size:
                    done, future = waiting.popleft()
                    yield done, future.result()
            yield from ((shard, future.result()) for shard, future in waiting)


@contextmanager
def meanwhile(task: Callable[[], object]) -> Iterator[None]:
    """Runs the task in a thread, and waits for it at the end of the block."""
    with ThreadPoolExecutor(1) as executor:
        future = executor.submit(task)
        yield
        future.result()


def _cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


_process_task: Any = None


def _run_shard(task: Any, shard: Any) -> Any:
    if task is None:  # a process got its task when it started
        task = _process_task
    return task(shard)


def collect_rarely() -> None:
    """Runs the garbage collector less often: we make many small objects, but almost no cycles."""
    gc.set_threshold(100_000)


def serve_parent() -> None:
    """Makes a child process ignore Ctrl-C, and end when its parent ends."""
    from multiprocessing import parent_process

    def leave_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()


def _start_process(tasks: Any) -> None:
    global _process_task
    serve_parent()
    collect_rarely()
    _process_task = pickle.loads(tasks.get())


@contextmanager
def _threads(task: Any, count: int) -> Iterator[tuple[Executor, Any, int]]:
    executor = ThreadPoolExecutor(count)
    try:
        yield executor, task, count
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def _processes(task: Any, count: int) -> Iterator[tuple[Executor, Any, int]]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    context = get_context("spawn")  # the only start method that every system has
    # The task goes through a queue. As an argument, it would make the processes start one by one.
    tasks, packed = context.Queue(), pickle.dumps(task)
    tasks.cancel_join_thread()
    for _ in range(count):
        tasks.put(packed)
    unset = [name for name in BLAS_THREADS if name not in os.environ]
    os.environ.update(dict.fromkeys(unset, "1"))
    executor = ProcessPoolExecutor(count, context, _start_process, (tasks,))
    try:
        yield executor, None, count
    except BrokenExecutor as error:
        raise InputError("a worker process died, perhaps out of memory; try --workers 1") from error
    finally:
        executor.shutdown(cancel_futures=True)
        for name in unset:
            del os.environ[name]


@contextmanager
def _cluster(task: Any, address: str) -> Iterator[tuple[Executor, Any, int]]:
    try:
        import distributed
    except ImportError as error:
        raise missing_extra("dask") from error
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{address}: no Dask scheduler answers; start `dask scheduler`") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError as error:
            raise InputError(
                f"{address}: the cluster has no worker; start `dask worker`"
            ) from error
        # With `submit` in place of `scatter`, the scheduler can replace the copy of a worker that
        # died.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            handle = client.submit(pickle.loads, pickle.dumps(task), pure=False)
        try:
            yield client.get_executor(pure=False), handle, sum(client.nthreads().values())
        except (distributed.KilledWorker, ImportError) as error:
            raise InputError(
                f"{address}: workers failed ({error}); install this lsa-index on each of them"
            ) from error
