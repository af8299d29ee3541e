"""The list of assignments."""

from flask import Blueprint, Response, jsonify, request

from lsa_index.web.pages import plain_page, received, workspace
from lsa_index.workspace.sharing import opened_file

pages = Blueprint("home", __name__)


@pages.get("/")
def home() -> bytes:
    return plain_page("home.html", assignments=workspace().listed(), folder=workspace().folder)


@pages.post("/new")
def new() -> Response:
    like = request.form.get("like")
    key = workspace().create(request.form["title"], workspace().store(like) if like else None)
    return jsonify(go=f"/a/{key}/setup")


@pages.post("/example")
def example() -> Response:
    return jsonify(go=f"/a/{workspace().add_example()}/mark")


@pages.post("/open")
def open_file() -> Response:
    with received(most=1) as ([path], _):
        key = workspace().add_copy(opened_file(path, path.name))
    return jsonify(go=f"/a/{key}/essays")


@pages.post("/delete")
def delete() -> Response:
    workspace().delete(request.form["key"])
    return jsonify(message="The assignment and its essays are deleted.")
