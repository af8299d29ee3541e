"""The list of assignments."""

import shutil
import tempfile
from urllib.parse import urlencode

from flask import Blueprint, Response, jsonify, request

from lsa_index.app.web.pages import plain_page, received, root, workspace
from lsa_index.app.workspace.sharing import opened_file
from lsa_index.core.limits import MB

COPIES = 4  # of an upload are on the disk at once: as sent, as parsed, as a file, and as stored
pages = Blueprint("home", __name__)


@pages.get("/")
def home() -> bytes:
    return plain_page(
        "home.html",
        assignments=workspace().listed(),
        folder=workspace().folder,
        marker=workspace().marker,
    )


@pages.get("/room")
def room() -> Response:
    """Asked before an upload, because the server cannot reply if the disk fills during one."""
    size = request.args.get("bytes", 0, int)
    for folder in (tempfile.gettempdir(), workspace().folder):
        if (free := shutil.disk_usage(folder).free) < COPIES * size:
            return jsonify(
                error=f"The disk is too full: these files need {COPIES * size // MB + 1:,} MB "
                f"while they are added, and {folder} has {free // MB:,} MB. Nothing was saved."
            )
    return jsonify({})


@pages.post("/new")
def new() -> Response:
    key = workspace().create(request.form["title"], request.form.get("like", ""))
    return jsonify(go=f"{root()}a/{key}/setup")


@pages.post("/example")
def example() -> Response:
    return jsonify(go=f"{root()}a/{workspace().add_example()}/mark")


@pages.post("/new-workbench")
def new_workbench() -> Response:
    return jsonify(go=f"{root()}a/{workspace().create_workbench(request.form['title'])}/files")


@pages.post("/workbench-example")
def workbench_example() -> Response:
    question = urlencode({"text": "Do koalas live in the jungle?"})
    return jsonify(go=f"{root()}a/{workspace().add_workbench_example()}/ask?{question}")


@pages.post("/open")
def open_file() -> Response:
    with received(most=1) as ([path], _):
        key = workspace().add_copy(opened_file(path))
    return jsonify(go=f"{root()}a/{key}/")


@pages.post("/delete")
def delete() -> Response:
    workspace().delete(request.form["key"])
    return jsonify(message="It is deleted, with its files.")


@pages.post("/marker")
def marker() -> Response:
    workspace().set_marker(request.form["marker"])
    return jsonify(message=f"From now on, your marks are under the name {workspace().marker}.")
