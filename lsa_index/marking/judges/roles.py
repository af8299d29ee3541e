"""Does a sentence swap a key point's roles: who does what to whom, or what causes what?"""

from collections.abc import Iterable, Iterator, Sequence, Set
from typing import NamedTuple

from lsa_index.language.directions import PHRASE
from lsa_index.language.layout import Clause, Layout
from lsa_index.language.senses import AMOUNT, CAUSE

# The share of the terms on each side that must have changed sides. A condition needs more, as
# "when" may only say that two things go together.
SWAP, CONDITION_SWAP = 0.5, 0.8


class Sides(NamedTuple):
    """The terms on the two sides of a word that has a direction, such as a verb or "because"."""

    link: str
    source: frozenset[str]
    target: frozenset[str]
    is_condition: bool = False


def _things(layout: Layout, places: Iterable[int]) -> frozenset[str]:
    """The keys at these places. Two opposites are different things here, except more and less."""
    things = set()
    for place in (n for n in places if layout.keys[n] not in ("", AMOUNT, CAUSE)):
        sense = layout.senses.of(layout.tokens[place])
        things.add(layout.keys[place] + ("-" if sense and sense.side < 0 else ""))
    return frozenset(things)


def _around_verb(layout: Layout, place: int, clause: Clause) -> Iterator[Sides]:
    ahead = range(place + 1, clause.end)
    is_noun = layout.has(place - 1, "determiners") or layout.has(place + 1, "of")
    if is_noun or layout.has(place, "degrees") or any(layout.has(n, "than") for n in ahead):
        return
    is_helped = layout.has(place - 1, "be") or layout.has(place - 2, "be")
    is_passive = any(layout.has(n, "by") for n in (ahead if is_helped else ahead[:1]))
    if not is_passive and layout.has(place + 1, "prepositions"):
        return  # it has no object: "is kept in", "rises with"
    link = CAUSE if layout.keys[place] == AMOUNT else layout.keys[place]
    is_backwards = is_passive or layout.has(place, "caused_by")
    terms_before = [n for n in range(clause.start, place) if layout.keys[n]]
    terms_after = [n for n in ahead if layout.keys[n]]
    for reach in (len(layout.keys), PHRASE):  # the whole clause, and the nearest terms
        before, after = _things(layout, terms_before[-reach:]), _things(layout, terms_after[:reach])
        yield Sides(link, after, before) if is_backwards else Sides(link, before, after)


def _clauses(layout: Layout, verbs: Set[str]) -> list[Clause]:
    """In "heat and light cause it", "and" starts no clause, as there is no verb before it."""
    clauses: list[Clause] = []
    for clause in layout.clauses:
        if clauses and clause.link == "additions" and clauses[-1].keys.isdisjoint(verbs):
            clauses[-1] = clauses[-1]._replace(end=clause.end, keys=clauses[-1].keys | clause.keys)
        else:
            clauses.append(clause)
    return clauses


def sides_in(layout: Layout, verbs: Set[str]) -> Iterator[Sides]:
    clauses = _clauses(layout, verbs)
    for number, clause in enumerate(clauses):
        if clause.link in ("reasons", "results", "conditions") and len(clauses) > 1:
            other = clauses[number - 1 if number else 1]
            cause, effect = (other, clause) if clause.link == "results" else (clause, other)
            source, target = (_things(layout, range(c.start, c.end)) for c in (cause, effect))
            yield Sides(CAUSE, source, target, is_condition=clause.link == "conditions")
        start, is_change = clause.start, False
        for place in range(clause.start, clause.end):
            if layout.has(place, "into") or (is_change and layout.has(place, "to")):
                after_verb = _things(layout, range(start, place))
                before = after_verb or _things(layout, range(clause.start, start - 1))
                yield Sides("into", before, _things(layout, range(place, clause.end)))
            elif layout.keys[place] in verbs:
                yield from _around_verb(layout, place, clause)
            if layout.has(place, "origin", "changes"):
                start, is_change = place + 1, True


def _part(ours: Set[str], theirs: Set[str]) -> float:
    """How much the smaller of two sets of keys shares with the other."""
    return len(ours & theirs) / (min(len(ours), len(theirs), PHRASE) or 1)


def _agreement(ours: Sides, theirs: Sides) -> float:
    """Above 0 if the sides are mostly the same, and under 0 if they are exchanged."""
    if not (theirs.source or theirs.target):
        return 1  # "which lowers it" may well agree
    source, target = ours.source - ours.target, ours.target - ours.source
    first, second = theirs.source - theirs.target, theirs.target - theirs.source
    across = min(_part(source, second), _part(target, first))
    moved = len(source & second) + len(target & first)
    stayed = len(source & first) + len(target & second)
    enough = CONDITION_SWAP if ours.is_condition else SWAP
    if across >= enough and moved > 2 * stayed and not theirs.is_condition:
        return -across
    return min(_part(source, first), _part(target, second))


def _ends(layout: Layout) -> tuple[set[str], set[str]]:
    """The things that something comes from, and those that it goes to."""
    origins: set[str] = set()
    goals: set[str] = set()
    for clause in layout.clauses:
        side = None
        for place in range(clause.start, clause.end):
            if layout.has(place, "leaving", "reaching"):
                side = origins if layout.has(place, "leaving") else goals
            elif layout.has(place, "prepositions"):  # it goes on in "out of" and "the top of"
                is_joined = layout.has(place, "of") or layout.has(place - 1, "leaving", "reaching")
                side = side if is_joined else None
            elif side is not None and (key := layout.keys[place]):
                sense = layout.senses.of(layout.tokens[place])
                side.add(key + ("-" if sense and sense.side < 0 else ""))
    return origins - goals, goals - origins


def is_reversed(point: Layout, sentence: Layout) -> bool:
    """As in "into the cell" for "out of the cell", or "from B to A" for "from A to B"."""
    origins, goals = _ends(point)
    if not (origins or goals):
        return False
    starts, ends = _ends(sentence)
    return len(origins & ends) + len(goals & starts) > len(origins & starts) + len(goals & ends)


def is_swapped(point: Sequence[Sides], sentence: Layout, verbs: Set[str]) -> bool:
    """`point` is from `sides_in`. `verbs` are the keys whose subject and object differ."""
    theirs = list(sides_in(sentence, verbs)) if point else []
    for ours in point:
        found = [_agreement(ours, other) for other in theirs if other.link == ours.link]
        if found and -min(found) > max(*found, 0):
            return True
    return False
