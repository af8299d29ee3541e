"""Reads a link between two amounts: "length increases the period", "the longer, the slower"."""

from collections.abc import Iterator
from enum import IntEnum

from lsa_index.language.directions import Direction
from lsa_index.language.negation import CONDITIONAL
from lsa_index.language.relations.model import Reading, Stance
from lsa_index.language.relations.predicates import Predicate
from lsa_index.language.relations.verbs import read_verbs
from lsa_index.language.senses import AMOUNT
from lsa_index.language.syntax import Syntax

CLAUSES_APART = 2  # the most between a cause and its effect


class Tie(IntEnum):
    NONE = 0
    TOGETHER = 1  # the two change together
    CAUSE = 2  # a verb says that the one changes the other


def read_amounts(syntax: Syntax, predicate: Predicate, subject: int, end: int) -> Iterator[Reading]:
    yield from read_verbs(syntax, predicate, subject, end)
    for cause, effect in ((subject, end), (end, subject)):
        if not (change := _direction(syntax, effect)):
            continue
        given = _direction(syntax, cause)
        given = None if given and given.place == change.place else given
        if not (tie := _tie(syntax, cause, effect, change.place, is_varied=given is not None)):
            continue
        agrees = change.side * (given.side if given else 1) == predicate.side
        is_denied = syntax.is_denied(change.place, *sorted((cause, effect)))
        words = tuple(sorted({change.place, (given or change).place}))
        if cause == subject and (agrees or not is_denied):
            yield Reading(Stance.STATED if agrees and not is_denied else Stance.DENIED, words)
        elif cause == end and agrees and not is_denied and tie is Tie.CAUSE:
            yield Reading(Stance.REVERSED, words)


def _direction(syntax: Syntax, name: int) -> Direction | None:
    """The word that says whether there is more or less of a thing. A verb is preferred."""
    layout = syntax.layout
    clause, key = layout.clause_at(name), layout.keys[name]
    own = (d for d in layout.directions if d.group == AMOUNT and d.clause == clause)
    return min(
        (d for d in own if key in d.about or (not key and abs(d.place - name) == 1)),  # "it rises"
        key=lambda d: (not syntax.is_verb(d.place), abs(d.place - name)),
        default=None,
    )


def _tie(syntax: Syntax, cause: int, effect: int, change: int, *, is_varied: bool) -> Tie:
    """`is_varied` is true if the cause has its own word for more or less."""
    if cause > effect:
        return _tie_to_later_cause(syntax, cause, effect, change, is_varied=is_varied)
    layout = syntax.layout
    ours, theirs = layout.clause_at(cause), layout.clause_at(effect)
    verbs = [change] if cause < change < effect and syntax.is_verb(change) else []
    before = range(cause + 1, min(effect, change))
    verbs += [n for n in before if layout.has(n, "causes", "making", "having")]
    if any(syntax.is_subject(cause, n) and layout.clause_at(n) == theirs for n in verbs):
        return Tie.CAUSE
    if not is_varied or theirs - ours > CLAUSES_APART:
        return Tie.NONE
    links = {clause.link for clause in layout.clauses[ours + 1 : theirs + 1]}
    if links & {"contrasts", "reasons"} or (links and layout.clauses[theirs].link in CONDITIONAL):
        return Tie.NONE
    is_supposed = layout.clauses[ours].link in ("conditions", "reasons")
    follows = "results" in links or links <= {"", "relatives"}
    return Tie.TOGETHER if is_supposed or follows else Tie.NONE


def _tie_to_later_cause(
    syntax: Syntax, cause: int, effect: int, change: int, *, is_varied: bool
) -> Tie:
    layout = syntax.layout
    leads = [n for n in range(max(effect, change), cause) if layout.has(n, "by", "alongside")]
    if leads and syntax.is_object(leads[-1], cause):  # "is increased by", "rises with"
        return Tie.CAUSE if layout.has(leads[-1], "by") else Tie.TOGETHER
    ours, theirs = layout.clause_at(cause), layout.clause_at(effect)
    follows = ours == theirs + 1 and layout.clauses[ours].link in ("conditions", "reasons")
    is_bare = ours == theirs and layout.has(cause - 2, "articles", "prepositions")
    is_alone = len(layout.clauses[ours].keys) == 1  # "falls because of insulin"
    return (
        Tie.TOGETHER if (is_varied and (follows or is_bare)) or (follows and is_alone) else Tie.NONE
    )
