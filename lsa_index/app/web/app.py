"""Puts the pages together, and turns errors into messages."""

import mimetypes
import sqlite3
from importlib.resources import files
from typing import Any

from flask import Flask, Response, jsonify, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from lsa_index.app.web import (
    colleagues,
    exploring,
    history,
    home,
    integrating,
    language_model,
    marking,
    materials,
    overview,
    returning,
    setup,
    uploading,
)
from lsa_index.app.web.guards import guard
from lsa_index.app.web.pages import plain_page
from lsa_index.app.web.saving import Asking
from lsa_index.app.web.wording import sentence
from lsa_index.app.workspace.folder import NoSuchAssignmentError, Workspace
from lsa_index.app.workspace.store import ConflictError, DamagedError
from lsa_index.app.workspace.uploads import UPLOAD_BYTES, UPLOAD_FILES
from lsa_index.core.errors import InputError, cause_of
from lsa_index.core.limits import MB

FORM_BYTES = 20 * MB  # of typed text
TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def _refusal(message: str, status: int) -> ResponseReturnValue:
    if request.method == "POST" or request.path.endswith("/state"):
        return jsonify(error=sentence(message)), status
    return plain_page("error.html", message=sentence(message)), status


def create_app(workspace: Workspace, token: str, port: int) -> Flask:
    app = Flask("lsa_index.app.web")
    app.config.update(
        WORKSPACE=workspace,
        MAX_CONTENT_LENGTH=UPLOAD_BYTES,
        MAX_FORM_MEMORY_SIZE=FORM_BYTES,
        MAX_FORM_PARTS=UPLOAD_FILES + 100,
    )
    # Windows takes these from its registry, where other programs may have changed them.
    for suffix, kind in TYPES.items():
        mimetypes.add_type(kind, suffix)
    guard(app, token, port)
    app.register_blueprint(home.pages, url_prefix=f"/{token}")
    for module in (
        history,
        language_model,
        setup,
        uploading,
        materials,
        marking,
        overview,
        returning,
        colleagues,
        exploring,
        integrating,
    ):
        app.register_blueprint(module.pages, url_prefix=f"/{token}/a/<key>")

    @app.get("/static/page.css", endpoint="shared_style")
    def shared_style() -> Response:
        style = files("lsa_index.reports") / "templates" / "page.css"
        return Response(style.read_bytes(), mimetype="text/css")

    @app.errorhandler(InputError)
    def refused(error: InputError) -> ResponseReturnValue:
        statuses: dict[Any, int] = {ConflictError: 409, NoSuchAssignmentError: 404}
        return _refusal(str(error), statuses.get(type(error), 400))

    @app.errorhandler(Asking)
    def asks(asking: Asking) -> ResponseReturnValue:
        ask = {"text": asking.text, "shown": asking.shown, "choices": asking.choices}
        return jsonify(error=f"Nothing was saved. {asking.text}", ask=ask), 409

    @app.errorhandler(sqlite3.DatabaseError)
    def damaged(_: Exception) -> ResponseReturnValue:
        return _refusal(str(DamagedError("this assignment")), 400)

    @app.errorhandler(sqlite3.OperationalError)
    @app.errorhandler(OSError)
    def not_written(error: Exception) -> ResponseReturnValue:
        return _refusal(f"nothing was saved: {cause_of(error)}", 507)

    @app.errorhandler(RequestEntityTooLarge)
    def too_large(_: Exception) -> ResponseReturnValue:
        limits = f"{UPLOAD_BYTES // MB:,} MB, {UPLOAD_FILES:,} files"
        return _refusal(
            f"that is past the limit of {limits}, or {FORM_BYTES // MB} MB of text", 413
        )

    @app.errorhandler(HTTPException)
    def other(error: HTTPException) -> ResponseReturnValue:
        return _refusal(error.description or error.name, error.code or 500)

    return app
