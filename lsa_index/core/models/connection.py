"""JSON over HTTP, to one server that the user has chosen.

http.client uses no proxy and follows no redirect, so a request goes to that server or nowhere.
"""

import ipaddress
import json
import os
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from lsa_index.core.errors import InputError, quoted
from lsa_index.core.limits import MB

KEY_VARIABLE = "LSA_INDEX_API_KEY"
LONGEST_REPLY = 4 * MB


class ServerError(InputError):
    """`status` is 0 if no reply came."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    is_secure: bool = False
    path: str = ""

    @classmethod
    def parsed(cls, url: str) -> "Address":
        url = url.strip()
        with suppress(ValueError):
            parts = urlsplit(url if "://" in url else f"http://{url}")
            if "@" in parts.netloc or parts.query:
                raise InputError(f"a server's address may have no key; put that in {KEY_VARIABLE}")
            if (
                parts.scheme in ("http", "https")
                and parts.hostname
                and url.isprintable()
                and " " not in url
            ):
                is_secure = parts.scheme == "https"
                path = parts.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/v1")
                return cls(
                    parts.hostname, parts.port or (443 if is_secure else 80), is_secure, path
                )
        raise InputError(
            f"{quoted(url)} is no address of a server; write it as http://localhost:11434"
        )

    @property
    def is_local(self) -> bool:
        """No other name counts, as the network decides where a name leads."""
        with suppress(ValueError):
            return ipaddress.ip_address(self.host).is_loopback
        return self.host == "localhost"

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'https' if self.is_secure else 'http'}://{host}:{self.port}{self.path}"

    def request(self, path: str, body: object, seconds: float, *, with_key: bool = True) -> Any:
        """A POST, or a GET if `body` is None. A reply that is not JSON gives None."""
        import http.client  # with ssl, it is slow to import

        key = os.environ.get(KEY_VARIABLE, "").strip() if with_key else ""
        headers = {"Content-Type": "application/json"}
        if key:
            headers["Authorization"] = f"Bearer {key}"
        kind = http.client.HTTPSConnection if self.is_secure else http.client.HTTPConnection
        host = "127.0.0.1" if self.host == "localhost" and not self.is_secure else self.host
        try:
            with closing(kind(host, self.port, timeout=seconds)) as connection:
                method, data = ("GET", None) if body is None else ("POST", json.dumps(body))
                connection.request(method, self.path + path, data, headers)
                reply = connection.getresponse()
                status, text = reply.status, reply.read(LONGEST_REPLY).decode(errors="replace")
        except TimeoutError:
            raise ServerError(f"{self} did not reply in {seconds:g} seconds") from None
        except (OSError, ValueError, http.client.HTTPException):  # their texts could show the key
            raise ServerError(f"{self} cannot be reached; check that the server runs") from None
        if status in (401, 403):
            raise ServerError(f"{self} wants a key; put the right one in {KEY_VARIABLE}", status)
        if status != 200:
            # Its own message is not shown, because it may repeat the key or a student's text.
            raise ServerError(f"{self} refused with status {status}{_cause(status, text)}", status)
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            return None


def _cause(status: int, text: str) -> str:
    if "context" in text.lower():
        return ": the prompt is too long for the model"
    if status in range(300, 400):
        return ": it points to another address, which is not followed"
    return {404: ": it does not know the model", 429: ": it is busy", 503: ": it is busy"}.get(
        status, ""
    )
