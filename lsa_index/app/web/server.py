"""Serves the app only to this machine, with one process for each folder of assignments."""

import os
import secrets
import socket
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from waitress import create_server

from lsa_index.app.web.app import create_app
from lsa_index.app.web.guards import HOST
from lsa_index.app.workspace.folder import Workspace
from lsa_index.app.workspace.uploads import UPLOAD_BYTES
from lsa_index.core.errors import InputError

USUAL_PORT = 8731  # the same at each start, so that a tab that was left open works again
THREADS = 8
SWITCH_SECONDS = 0.0005  # between threads: a page should not wait while the judge learns


def _listening(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((HOST, USUAL_PORT))
    try:
        return socket.create_server((HOST, port or 0))
    except OSError as error:
        raise InputError(f"port {port} cannot be used; choose another with --port") from error


def serve(folder: Path, port: int | None, announce: Callable[[str, bool], None]) -> None:
    """`announce` gets the address, and whether it is that of an app that was already running."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: name a folder; to use a saved assignment, open it in the app")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock, address_file = FileLock(folder / ".lsa-index-lock"), folder / ".lsa-index-address"
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        if not address_file.is_file():
            raise InputError(f"{folder}: the app is starting there already") from error
        announce(address_file.read_text(encoding="utf-8"), True)
        return
    try:
        address_file.unlink(missing_ok=True)
        with _listening(port) as listener, closing(Workspace(folder)) as workspace:
            port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
            server = create_server(
                create_app(workspace, token, port),
                sockets=[listener],
                threads=THREADS,
                max_request_body_size=UPLOAD_BYTES,
            )
            address = f"http://{HOST}:{port}/{token}/"
            with open(os.open(address_file, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
                file.write(address.encode())
            sys.setswitchinterval(SWITCH_SECONDS)
            announce(address, False)
            server.run()
    finally:
        address_file.unlink(missing_ok=True)
        lock.release()
