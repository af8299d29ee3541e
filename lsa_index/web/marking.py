"""Marking: the class list, one essay beside its rubric, and one key point across the class."""

import json
from collections.abc import Iterator
from pathlib import PurePosixPath

from flask import Response, abort, redirect, request
from flask.typing import ResponseReturnValue

from lsa_index.base.errors import InputError
from lsa_index.text.analysis import Span
from lsa_index.text.language import get_language
from lsa_index.text.segments import sentence_spans
from lsa_index.web.filters import ORDERS, SHOWN, Filter, most_needed
from lsa_index.web.pages import (
    address,
    assignment,
    assignment_pages,
    chosen_question,
    download,
    page,
    saved,
)
from lsa_index.web.reading import evidence_in, shared_with, texts_of
from lsa_index.workspace import marking
from lsa_index.workspace.answers import Answer, Line
from lsa_index.workspace.grouping import Member, equal_answers, like_passages
from lsa_index.workspace.marking import Choice, Seen
from lsa_index.workspace.store import Edit, decoded, encoded
from lsa_index.workspace.uploads import kept_files

GROUPS_SHOWN = 20
pages = assignment_pages("marking")


def _seen(answer: Answer, line: Line) -> str | None:
    return encoded(Seen.of(answer, line))


def _filtered(answers: list[Answer], chosen: Filter) -> list[Answer]:
    current = assignment()
    uses = current.link_uses(answers[0].question.key) if answers else None
    hides = current.board.hides_names
    return [a for a in chosen.ordered(answers) if chosen.fits(a, uses, hides_names=hides)]


def _answer() -> Answer:
    return assignment().board.answer(request.values.get("q", ""), request.values.get("e", ""))


def _equals(answer: Answer) -> list[Answer]:
    current = assignment()
    answers = current.board.answers(answer.question)
    essays = tuple(other.essay for other in answers.values())
    groups = equal_answers(essays, get_language(current.settings.language))
    others = (answers[i] for i in groups.get(answer.key[0], ()) if i != answer.key[0])
    # An answer that was marked differently is no longer in the group.
    return [other for other in others if other.marking == answer.marking or not other.is_begun]


def _together(answer: Answer) -> list[Answer]:
    return _equals(answer) if "together" in request.form else []


@pages.get("/essays")
def essays() -> bytes:
    current, question, chosen = assignment(), chosen_question(), Filter.of(request.args)
    answers = list(current.board.answers(question).values()) if question else []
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
    row = [other for other in chosen.ordered(answers) if id(other) in kept]
    place = next(n for n, other in enumerate(row) if other is answer)
    needed = _mark_address(most_needed(listed, answer), chosen)
    for question in board.questions if not needed else ():
        rest = [other for other in board.answers(question).values() if other is not answer]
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
    answers = list(board.answers(question).values()) if question else []
    if not answers:
        return page("mark.html", answer=None)
    answer = next((a for a in answers if a.handed.ref == request.args.get("e")), None)
    if not answer:
        return redirect(_mark_address(most_needed(answers) or answers[0], chosen))
    texts = texts_of(answer, hides_names=board.hides_names)
    sources = kept_files(current.store.path, answer.handed.upload) if answer.handed.files else {}
    return page(
        "mark.html",
        board=board,
        answer=answer,
        answers=answers,
        texts=texts,
        paragraphs=evidence_in(answer, hides_names=board.hides_names),
        sentences=[
            (Span(number, *span), text[slice(*span)])
            for number, text in enumerate(texts, 1)
            for span in sentence_spans(text, current.settings.language)
        ],
        files=[
            _file_name(sources[n].parts[-1], place) for place, n in enumerate(answer.handed.files)
        ],
        equals=_equals(answer),
        seen=_seen,
        back=address("essays", q=answer.question.key, **chosen.query),
        **_ways_on(answer, answers, chosen),
    )


def _file_name(name: str, place: int) -> str:
    hidden = f"file {place + 1}{PurePosixPath(name).suffix}"
    return hidden if assignment().board.hides_names else name


@pages.get("/original")
def original() -> Response:
    handed, place = _answer().handed, request.args.get("file", 0, int)
    if not 0 <= place < len(handed.files):
        abort(404)
    source = kept_files(assignment().store.path, handed.upload)[handed.files[place]]
    return download(source.read(), _file_name(source.parts[-1], place))


@pages.get("/twins")
def twins() -> bytes:
    board, answer = assignment().board, _answer()
    if not answer.twin:
        raise InputError("no near-duplicate of that essay is known")
    pair = answer, board.answers(answer.question)[answer.twin]
    one, other = (texts_of(each, hides_names=board.hides_names) for each in pair)
    sides = zip(pair, (shared_with(one, other), shared_with(other, one)), strict=True)
    return page("twins.html", tab="essays", sides=list(sides))


@pages.get("/points")
def points() -> bytes:
    current, question = assignment(), chosen_question()
    board, own = current.board, question.points if question else ()
    place = next((n for n, p in enumerate(own) if p.key == request.args.get("point")), 0)
    answers = board.answers(question).values() if question and own else ()
    waiting = [Member(a, a.lines[place]) for a in answers if not a.lines[place].is_confirmed]
    # An essay that was not fully read, or has no suggestion, is marked on its own page.
    members = [m for m in waiting if m.line.is_suggested and not m.answer.essay.problem]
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
        seen=_seen,
        texts=lambda answer: texts_of(answer, hides_names=board.hides_names),
    )


def _choice() -> Choice:
    chosen, typed = request.form.get("choice", ""), request.form.get("mark", "")
    kind, _, value = chosen.partition(":")
    if kind == "evidence":
        return Choice(evidence=Span(*map(int, json.loads(request.form["evidence"]))))
    takes_nearest = "grouped" in request.form
    if kind == "mark" or (not kind and typed.strip()):
        return Choice(mark=marking.typed_mark(value or typed), takes_nearest=takes_nearest)
    verdict = "" if kind in ("confirm", "clear") else kind
    return Choice(verdict, takes_nearest=takes_nearest, clears=kind == "clear")


@pages.post("/decide")
def decide() -> Response:
    try:
        choice = _choice()
        lines = [decoded(Seen, text) for text in request.form.getlist("seen")]
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError):
        abort(400)
    if not lines:
        raise InputError("there is nothing to confirm")

    def edits() -> Iterator[Edit]:
        for seen in lines:
            answer = assignment().board.answer(request.form["q"], seen.ref)
            yield from marking.decide(answer, seen, choice, _together(answer))

    what = "a verdict" if len(lines) == 1 else f"{len(lines)} verdicts"
    if equals := _together(assignment().board.answer(request.form["q"], lines[0].ref)):
        what += f", for {len(equals) + 1} students with equal answers"
    return saved(what, edits)


@pages.post("/total")
def total() -> Response:
    def edits() -> Iterator[Edit]:
        answer, form = _answer(), request.form
        return marking.set_total(
            answer, form.get("set", form["total"]), form["was"], _together(answer)
        )

    return saved("a total", edits)


@pages.post("/comment")
def comment() -> Response:
    def edits() -> Iterator[Edit]:
        answer, form = _answer(), request.form
        given = form.get("point", ""), form["text"], form["was"], _together(answer)
        return marking.set_comment(assignment().board, answer, *given)

    return saved("a comment", edits)
