"""Reviewing the matches between a workbench's ontologies, and taking them away."""

from collections.abc import Sequence

from flask import Response, jsonify, redirect, request
from flask.typing import ResponseReturnValue

from lsa_index.app.web.pages import address, assignment_pages, download, page, workbench
from lsa_index.app.web.saving import saved
from lsa_index.app.workspace.model import PairDecision
from lsa_index.app.workspace.workbench import key_of
from lsa_index.core.errors import InputError, nearest_names, quoted
from lsa_index.core.models.server import ModelChoice
from lsa_index.formats.ontology.mappings import Match
from lsa_index.language.words import name_key
from lsa_index.marking.markbook.entries import Edit
from lsa_index.reports.mappings import sssom
from lsa_index.reports.merged import merged_turtle

LISTED = 12  # pairs around the one that is shown
SHOWN = {
    "": "Not decided",
    "match": "Matches",
    "near-miss": "Near misses",
    "dropped": "Dropped",
    "accepted": "Accepted",
    "rejected": "Rejected",
}
pages = assignment_pages("integrating")


def _listed(matches: Sequence[Match]) -> list[Match]:
    """Without an entity that two ontologies share, as there is nothing to decide."""
    show, wanted = request.values.get("show", ""), name_key(request.values.get("find", ""))
    own = (m for m in matches if (m.status == show if show else not m.is_decided))
    own = (m for m in own if m.subject_id != m.object_id)
    return [m for m in own if wanted in name_key(f"{m.subject_label} {m.object_label}")]


def _address(match: Match | None) -> str:
    kept = {name: request.values.get(name) for name in ("show", "find")}
    one, other = key_of(match) if match else ("", "")
    return address("integrate", one=one, other=other, **kept)


def _requested() -> Match | None:
    key = request.values.get("one"), request.values.get("other")
    return next((match for match in workbench().matches if key_of(match) == key), None)


@pages.get("/integrate")
def integrate() -> ResponseReturnValue:
    current, pair = workbench(), _requested()
    listed = _listed(current.matches)
    if listed and not pair:  # the address names it, so that new results never change it
        return redirect(_address(listed[0]))
    place = listed.index(pair) if pair and pair in listed else -1
    following = [*listed[place + 1 :], *listed[: max(place, 0)]]
    start = max(place - 2, 0)
    return page(
        "integrate.html",
        pair=pair,
        ends=key_of(pair) if pair else (),
        cards=current.cards.of(pair) if pair else (),
        listed=listed[start : start + LISTED],
        count=len(listed),
        previous=listed[place - 1] if place > 0 else None,
        following=following[0] if following else None,
        link=_address,
        shown=SHOWN.items(),
        chosen=request.args,
    )


@pages.post("/decide-pair")
def decide() -> Response:
    if not (pair := _requested()):
        raise InputError("that pair is not proposed any more; add it by hand if you want it")
    status = request.form["decision"]
    decision = PairDecision(status == "accepted") if status else None
    label = f"{pair.subject_label} = {pair.object_label}, {status or 'cleared'}"
    go = address("") + request.form["then"] if status else ""
    return saved(label, lambda: [Edit(PairDecision, key_of(pair), decision)], go=go)


def _entity(file: str, name: str) -> tuple[str, bool]:
    """Its IRI, and whether it is a class."""
    if not (ontology := next((o for o in workbench().ontologies if o.name == file), None)):
        raise InputError(f"{file} has been removed")
    entities = (*ontology.classes, *ontology.properties)
    named = [e for e in entities if name.strip() == e.iri or name_key(name) == name_key(e.label)]
    if len(named) > 1:
        raise InputError(f"{file} has several that are called {quoted(name)}; give the IRI")
    if not named:
        nearest = nearest_names(name, (entity.label for entity in entities))
        raise InputError(f"{file} has no {quoted(name)}; the nearest names are {nearest}")
    return named[0].iri, named[0] in ontology.classes


@pages.post("/add-pair")
def add_pair() -> Response:
    files, names = request.form.getlist("ontology"), request.form.getlist("name")
    if len(files) != 2 or len(names) != 2 or files[0] == files[1]:
        raise InputError("choose two different ontologies")
    (one, is_class), (other, is_class_too) = map(_entity, files, names)
    if is_class != is_class_too:
        raise InputError("one is a class and the other a property, so they cannot be the same")
    edit = Edit(PairDecision, tuple(sorted((one, other))), PairDecision(is_same=True))
    return saved(f"{' = '.join(names)}, accepted", lambda: [edit])


@pages.post("/ask-model")
def ask_model() -> Response:
    choice = ModelChoice(request.form["name"].strip(), request.form["server"].strip())
    choice.connect()
    workbench().ask_model(choice)
    return jsonify(message=f"{choice.name} will look at the least certain pairs.")


@pages.get("/mapping")
def mapping() -> Response:
    """Only her own decisions, unless she asks for the other matches too."""
    current, title = workbench(), workbench().settings.title
    if len(current.ontologies) < 2:
        raise InputError("add two ontologies first")
    with_all = "undecided" in request.args
    if with_all and not current.is_aligned:
        raise InputError("the matches are not up to date yet; wait until the work has ended")
    # The oldest decision comes first, so that `align` blames a conflict on the newer one.
    matches = [m for m in current.matches[::-1] if m.is_decided or (with_all and m.in_mapping)]
    if request.args.get("what") == "merged":
        text = merged_turtle(current.ontologies, (m for m in matches if m.in_mapping))
        return download(text.encode(errors="replace"), f"{title} merged.ttl")
    text = sssom(matches, current.ontologies, {})
    return download(text.encode(errors="replace"), f"{title}.sssom.tsv")
