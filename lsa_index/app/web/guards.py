"""Only the teacher's own browser can use the app, and only the app's own script runs in it."""

import hmac

from flask import Flask, Response, abort, g, request

HOST = "127.0.0.1"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
# For a file that is not one of the app's pages: it runs nothing, and has no access to the app.
INERT_POLICY = "sandbox allow-modals; default-src 'none'; style-src 'unsafe-inline'"


def guard(app: Flask, token: str, port: int) -> None:
    """Every address starts with the token. A cookie would also go to this machine's other ports."""
    hosts = {f"{name}:{port}" for name in (HOST, "localhost")}

    @app.before_request
    def check() -> None:
        # Another site's name could be made to point at this machine.
        if (host := request.headers.get("Host")) not in hosts:
            abort(403, "the app answers only at the address that it printed when it started")
        is_reading, origin = request.method in ("GET", "HEAD"), request.headers.get("Origin")
        if origin != f"http://{host}" and (origin or not is_reading):
            abort(403, "the app takes requests only from its own pages")
        if request.endpoint in ("static", "shared_style"):
            return
        given = request.path.split("/")[1].encode(errors="replace")
        if not hmac.compare_digest(given, token.encode()):
            abort(
                403, "open the address that the app printed when it last started, or start it again"
            )
        g.root = f"/{token}/"

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", POLICY)
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        response.headers["Cache-Control"] = "no-store"  # essays stay out of the browser's cache
        return response
