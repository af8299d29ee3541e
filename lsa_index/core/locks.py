"""Lets only one run at a time write an output."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lsa_index.core.errors import InputError


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Refuses if another process or thread is writing `path`. Calls may be nested.

    The system frees the lock when its process ends, so a killed run never blocks the next.
    The lock's file is in the temporary folder, away from the user's files.
    """
    from filelock import FileLock, Timeout

    # All users share that folder, and cannot open each other's files. So each has their own lock.
    owner_and_output = os.path.expanduser("~"), os.path.normcase(os.path.realpath(path))
    digest = hashlib.sha256(ascii(owner_and_output).encode()).hexdigest()
    lock = FileLock(Path(tempfile.gettempdir(), f"lsa-index-{digest}.lock"), is_singleton=True)
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise InputError(
            f"{path}: another run is writing it; wait for that run to end, or choose another name"
        ) from error
    try:
        yield
    finally:
        if lock.lock_counter == 1:
            with suppress(OSError):  # Windows cannot remove an open file
                os.unlink(lock.lock_file)
        lock.release()
