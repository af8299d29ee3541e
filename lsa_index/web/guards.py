"""Only the teacher's own browser can use the app, and only the app's own script runs in it."""

import hmac

from flask import Flask, Response, abort, redirect, request
from werkzeug.wrappers import Response as AnyResponse

HOST = "127.0.0.1"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
# For a file that is not one of the app's pages: it runs nothing, and has no access to the app.
INERT_POLICY = "sandbox allow-modals; default-src 'none'; style-src 'unsafe-inline'"


def guard(app: Flask, token: str, port: int) -> None:
    hosts = {f"{name}:{port}" for name in (HOST, "localhost")}
    cookie = f"lsa-index-{port}"

    def is_token(given: str) -> bool:
        return hmac.compare_digest(given.encode(errors="replace"), token.encode())

    @app.before_request
    def check() -> AnyResponse | None:
        # Another site's name could be made to point at this machine.
        if (host := request.headers.get("Host")) not in hosts:
            abort(403, "the app answers only at the address that it printed when it started")
        is_reading, origin = request.method in ("GET", "HEAD"), request.headers.get("Origin")
        is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        if origin != f"http://{host}" and (origin or not is_reading):
            abort(403, "the app takes requests only from its own pages")
        if is_reading and request.path == "/" and is_token(request.args.get("token", "")):
            response = redirect("/")  # so that the token leaves the address bar
            response.set_cookie(cookie, token, httponly=True, samesite="Strict")
            return response
        if request.endpoint in ("static", "shared_style"):
            return None
        if is_foreign or not is_token(request.cookies.get(cookie, "")):
            abort(
                403,
                "open the address that the app printed when it last started, or start the app "
                "again; then reload this page",
            )
        return None

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", POLICY)
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        response.headers["Cache-Control"] = "no-store"  # essays stay out of the browser's cache
        return response
