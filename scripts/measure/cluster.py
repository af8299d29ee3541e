"""Runs commands on a real Dask cluster on 127.0.0.1, and divides their CPU time.

Usage: python -m measure.cluster JOBS.json

The file has the arguments of each job, by its name. The first job is run once more, with a worker
killed on the way, and once more, stopped and then resumed.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import psutil

from lsa_index.cli.main import app
from lsa_index.core.workers import BLAS_THREADS, Workers

LOOPBACK = "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 300
    while not condition():
        if time.monotonic() > deadline:
            sys.exit("the cluster did not get there in time")
        time.sleep(0.05)


@contextmanager
def cluster(folder: Path) -> Iterator[tuple[str, list[psutil.Popen]]]:
    """Its address, and its processes: the scheduler and two workers."""
    dask, record = Path(sys.executable).with_name("dask"), folder / "scheduler.json"
    environment = os.environ | dict.fromkeys(BLAS_THREADS, "1")

    def start(*arguments: object) -> psutil.Popen:
        command = list(map(str, (dask, *arguments, *LOOPBACK)))
        return psutil.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--port", 0, "--scheduler-file", record)]
    try:
        wait_for(lambda: record.exists() and record.read_text().endswith("}"))
        address = json.loads(record.read_text())["address"]
        processes += [start("worker", address, "--nthreads", 1, "--no-nanny") for _ in range(2)]
        from distributed import Client

        with Client(address) as client:
            client.wait_for_workers(2)
        yield address, processes
    finally:
        for process in processes:
            if process.poll() is None:
                process.kill()


def cpu(processes: list[psutil.Popen]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def measure(name: str, arguments: list[str], processes: list[psutil.Popen]) -> None:
    """The client's time for a part is counted from when the first part is handed out."""
    real_run, figures = Workers.run, {"parts": 0.0, "client": 0.0}

    def run(workers: Workers, task: Any, shards: Any, total: int) -> Iterator[Any]:
        marks = []

        def marked() -> Iterator[Any]:
            marks.append(time.process_time())
            yield from shards

        for number, result in enumerate(real_run(workers, task, marked(), total), 1):
            yield result
            if number == total:
                figures["client"] += time.process_time() - marks[0]
        figures["parts"] = total

    before = time.process_time(), cpu(processes[:1]), cpu(processes[1:])
    with patch.object(Workers, "run", run):
        app(arguments, standalone_mode=False)
    parts, client = figures["parts"], figures["client"]
    scheduler, workers = cpu(processes[:1]) - before[1], cpu(processes[1:]) - before[2]
    print(
        f"  {name}: {parts:.0f} parts; for each, a worker {workers / parts:.2f} s, the client "
        f"{1000 * client / parts:.0f} ms ({client / workers:.2%}), the scheduler "
        f"{1000 * scheduler / parts:.0f} ms; the client once "
        f"{time.process_time() - before[0] - client:.1f} s",
        flush=True,
    )


def disturb(arguments: list[str], output: Path, processes: list[psutil.Popen]) -> None:
    def files() -> list[bytes]:
        return [path.read_bytes() for path in sorted(output.glob("part-*"))]

    expected, command = files(), [sys.executable, "-m", "lsa_index", *arguments]
    for path in output.iterdir():
        path.unlink()
    client = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    wait_for(lambda: list(output.glob("_part-*")))
    client.kill()
    client.wait()
    done = len(list(output.glob("_part-*")))
    client = subprocess.Popen([*command, "--resume"], stderr=subprocess.DEVNULL)
    wait_for(lambda: len(list(output.glob("_part-*"))) > done + 2)
    processes[-1].kill()
    was_running = client.poll() is None
    same = client.wait() == 0 and files() == expected
    print(
        f"  stopped after {done} parts and resumed; a worker killed: {was_running}; "
        f"same files: {same}"
    )


def main() -> None:
    jobs = json.loads(Path(sys.argv[1]).read_text())
    with tempfile.TemporaryDirectory() as scratch, cluster(Path(scratch)) as (address, processes):
        outputs = [Path(scratch, f"{number}.parquet") for number in range(len(jobs))]
        commands = [
            [*job, "--parts", "--scheduler", address, "-o", str(output)]
            for job, output in zip(jobs.values(), outputs, strict=True)
        ]
        for name, command in zip(jobs, commands, strict=True):
            measure(name, command, processes)
        disturb(commands[0], outputs[0], processes)


if __name__ == "__main__":
    main()
