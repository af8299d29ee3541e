"""Marking: the class list, one essay beside its rubric, and one key point across the class."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from flask import Response, abort, jsonify, redirect, request
from flask.typing import ResponseReturnValue

from lsa_index.app.web.filters import ORDERS, SHOWN, Filter, most_needed
from lsa_index.app.web.pages import (
    address,
    assignment,
    assignment_pages,
    chosen_question,
    download,
    number,
    page,
    requested_answer,
)
from lsa_index.app.web.reading import shared_with
from lsa_index.app.web.saving import saved
from lsa_index.app.workspace import marking
from lsa_index.app.workspace.grouping import Member, Wording, like_answers, like_passages
from lsa_index.app.workspace.marking import Choice, Seen
from lsa_index.app.workspace.uploads import kept_files
from lsa_index.core.errors import InputError
from lsa_index.language.segments import sentence_spans
from lsa_index.language.tokens import Span
from lsa_index.language.words import get_language
from lsa_index.marking.markbook.answers import Answer
from lsa_index.marking.markbook.disagreements import disagreements_on
from lsa_index.marking.markbook.entries import Decision, Edit, Total
from lsa_index.marking.names import DOT, uncovered
from lsa_index.reports.pages import with_evidence

GROUPS_SHOWN = 20
pages = assignment_pages("marking")


def _filtered(answers: list[Answer], chosen: Filter) -> list[Answer]:
    current = assignment()
    uses = current.link_uses(answers[0].question.key) if answers else None
    return [
        a for a in chosen.ordered(answers, current.board) if chosen.fits(a, uses, current.board)
    ]


def _like(answer: Answer) -> list[Wording]:
    current = assignment()
    return like_answers(answer, current.board.markbook, get_language(current.settings.language))


def _together(answer: Answer) -> list[Answer]:
    """The other answers that the teacher has ticked."""
    ticked = request.form.getlist("together")
    wordings = _like(answer) if ticked else []
    return [other for wording in wordings if wording.key in ticked for other in wording.answers]


@pages.get("/essays")
def essays() -> bytes:
    current, question, chosen = assignment(), chosen_question(), Filter.of(request.args)
    answers = current.board.answers(question)
    return page(
        "essays.html",
        answers=answers,
        listed=_filtered(answers, chosen),
        chosen=chosen,
        use=chosen.link_use(current.link_uses(question.key) if question else None),
        shown=[(name, label) for name, (label, _) in SHOWN.items()],
        orders=[(name, label) for name, (label, _) in ORDERS.items()],
    )


def _mark_address(answer: Answer | None, chosen: Filter) -> str:
    return (
        address("mark", q=answer.question.key, e=answer.handed.ref, **chosen.query)
        if answer
        else ""
    )


def _ways_on(answer: Answer, answers: list[Answer], chosen: Filter) -> dict[str, str]:
    """The addresses to go to next. A just-marked essay may no longer be in the filtered list."""
    board, listed = assignment().board, _filtered(answers, chosen)
    kept = {id(answer), *map(id, listed)}
    row = [other for other in chosen.ordered(answers, board) if id(other) in kept]
    place = next(n for n, other in enumerate(row) if other is answer)
    needed = _mark_address(most_needed(listed, answer), chosen)
    for question in board.markbook.questions if not needed else ():
        rest = [other for other in board.answers(question) if other is not answer]
        if needed := _mark_address(most_needed(rest), Filter()):
            break
    return {
        "previous": _mark_address(row[place - 1] if place else None, chosen),
        "following": _mark_address(next(iter(row[place + 1 :]), None), chosen),
        "needed": needed,
    }


@pages.get("/mark")
def mark() -> ResponseReturnValue:
    current, question, chosen = assignment(), chosen_question(), Filter.of(request.args)
    board = current.board
    answers = board.answers(question)
    if not answers:
        return page("mark.html", answer=None)
    answer = next((a for a in answers if a.handed.ref == request.args.get("e")), None)
    if not answer:
        return redirect(_mark_address(most_needed(answers) or answers[0], chosen))
    current.asking.on_screen = answer.key
    texts = board.texts(answer)
    sources = kept_files(current.store.path, answer.handed.upload) if answer.handed.files else {}
    return page(
        "mark.html",
        board=board,
        answer=answer,
        answers=answers,
        texts=texts,
        paragraphs=with_evidence(texts, answer.point_results()),
        sentences=[
            (Span(paragraph, *span), text[slice(*span)])
            for paragraph, text in enumerate(texts, 1)
            for span in sentence_spans(text, current.settings.language)
        ],
        files=[
            _file_name(sources[n].parts[-1], place) for place, n in enumerate(answer.handed.files)
        ],
        like=_like(answer),
        disagreements=disagreements_on(answer),
        seen=Seen.of,
        back=address("essays", q=answer.question.key, **chosen.query),
        **_ways_on(answer, answers, chosen),
    )


def _file_name(name: str, place: int) -> str:
    hidden = f"file {place + 1}{PurePosixPath(name).suffix}"
    return hidden if assignment().board.hides_names else name


@pages.get("/original")
def original() -> Response:
    handed, place = requested_answer().handed, request.args.get("file", 0, int)
    if not 0 <= place < len(handed.files):
        abort(404)
    source = kept_files(assignment().store.path, handed.upload)[handed.files[place]]
    return download(source.read(), _file_name(source.parts[-1], place))


@pages.get("/twins")
def twins() -> bytes:
    board, answer = assignment().board, requested_answer()
    if not answer.twin:
        raise InputError("no near-duplicate of that essay is known")
    pair = answer, board.markbook.answer(answer.twin, answer.question)
    one, other = map(board.texts, pair)
    sides = zip(pair, (shared_with(one, other), shared_with(other, one)), strict=True)
    return page("twins.html", tab="essays", sides=list(sides))


@pages.get("/points")
def points() -> bytes:
    current, question = assignment(), chosen_question()
    board, own = current.board, question.points if question else ()
    place = next((n for n, p in enumerate(own) if p.key == request.args.get("point")), 0)
    answers = board.answers(question) if own else []
    waiting = [Member(a, a.lines[place]) for a in answers if not a.lines[place].is_confirmed]
    # An essay that was not fully read, or has no suggestion, is marked on its own page.
    members = [m for m in waiting if m.line.is_suggested and not m.answer.essay.problem]
    members = [m for m in members if m.line.point.looked_for]  # a skill has no passage to group by
    groups = like_passages(members, get_language(current.settings.language))
    return page(
        "points.html",
        board=board,
        planned=own[place] if own else None,
        following=own[place + 1] if place + 1 < len(own) else None,
        total=len(answers),
        waiting=len(waiting),
        apart=len(waiting) - len(members),
        groups=groups[:GROUPS_SHOWN],
        seen=Seen.of,
        texts=board.texts,
    )


def _choice() -> Choice | None:
    """None for a part mark that was left empty."""
    kind, _, value = request.form.get("choice", "").partition(":")
    takes_nearest = "grouped" in request.form
    if kind == "evidence":
        return Choice(evidence=Span(*map(int, json.loads(request.form["evidence"]))))
    if kind in ("mark", ""):
        typed = value or request.form.get("mark", "").strip()
        return (
            Choice(mark=marking.typed_mark(typed), takes_nearest=takes_nearest) if typed else None
        )
    verdict = "" if kind in ("confirm", "clear") else kind
    return Choice(verdict, takes_nearest=takes_nearest, clears=kind == "clear")


def _decision_in_words(decision: Decision) -> str:
    return f"{decision.verdict}, {number(decision.mark)} of {number(decision.weight)}"


@pages.post("/decide")
def decide() -> Response:
    try:
        choice, lines = _choice(), list(map(Seen.parsed, request.form.getlist("seen")))
    except InputError:
        raise
    except (ValueError, TypeError):
        abort(400)
    if not choice:
        return jsonify({})
    if not lines:
        raise InputError("there is nothing to confirm; tick a passage first")
    with assignment().store.lock:
        edits: list[Edit] = []
        for seen in lines:
            answer = assignment().board.answer(request.form["q"], seen.ref)
            edits += marking.decide(answer, seen, choice, together := _together(answer))
        what = f"{len(lines)} verdicts"
        if len(lines) == 1:
            what = f"point {marking.line_of(answer, seen.point_key).point.point_id}"
            decision = edits[0].value if edits else None
            what += (
                f", {_decision_in_words(decision) if isinstance(decision, Decision) else 'cleared'}"
            )
        if together:
            what += f", for {len(together) + 1} students"
        return saved(what, lambda: edits, _decision_in_words if len(lines) == 1 else None)


@pages.post("/total")
def total() -> Response:
    def edits() -> Iterator[Edit]:
        answer, form = requested_answer(), request.form
        typed = form.get("set", form["total"])
        return marking.set_total(answer, typed, form["was"], _together(answer))

    def in_words(given: Total) -> str:
        answer = requested_answer()
        mark = replace(answer.marks, total=given).mark(answer.question)
        return f"a total of {number(mark.value if mark else given.value)}"

    return saved("a total", edits, in_words)


@pages.post("/comment")
def comment() -> Response:
    def edits() -> Iterator[Edit]:
        answer, board, form = requested_answer(), assignment().board, request.form
        point_key, text = form.get("point", ""), form["text"]
        if DOT in text and (earlier := answer.comments.get(point_key)):
            covered = board.cover().covered(earlier.text, answer.essay.essay_id)
            text = uncovered(text, covered, earlier.text)
        return marking.set_comment(answer, point_key, text, form["was"], _together(answer))

    return saved(
        "a comment", edits, lambda given: assignment().board.shown(given.text, requested_answer())
    )
