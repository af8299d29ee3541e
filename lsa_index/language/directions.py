"""The words of a sentence that have an opposite, and what each of them describes."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from lsa_index.language.senses import AMOUNT

if TYPE_CHECKING:
    from lsa_index.language.layout import Layout

PHRASE = 3  # terms in the phrase that a word of direction describes


class Direction(NamedTuple):
    place: int
    clause: int
    group: str
    side: int
    is_scale: bool
    about: frozenset[str]  # the keys of the phrase that it describes


def directions_in(layout: "Layout") -> list[Direction]:
    directions: list[Direction] = []
    for number, clause in enumerate(layout.clauses):
        for place in range(clause.start, clause.end):
            if not (sense := layout.senses.of(layout.tokens[place])) or not sense.side:
                continue
            if _is_graded(layout, place + 1):
                continue  # "less expensive" is one direction
            side = sense.side
            if _is_graded(layout, place) and (degree := layout.senses.of(layout.tokens[place - 1])):
                side *= degree.side
            ahead = range(place, min(place + 2 * PHRASE, clause.end))
            than = next((n for n in ahead if layout.has(n, "than")), None)
            before = _phrase(layout, range(place - 1, clause.start - 1, -1), is_forwards=False)
            about = before if than and before else _after(layout, place, clause.end) or before
            other = _after(layout, than, clause.end) if than and sense.is_scale else frozenset()
            own = Direction(place, number, sense.group, side, sense.is_scale, about - other)
            directions.append(own)
            if than and other:
                directions.append(own._replace(place=than, side=-side, about=other - about))
    return directions


def _is_graded(layout: "Layout", place: int) -> bool:
    """Whether "more" or "less" stands before a word of another scale."""
    degree, sense = (layout.senses.of(layout.token(n)) for n in (place - 1, place))
    if not (degree and sense):
        return False
    return degree.group == AMOUNT and sense.is_scale and sense.group != AMOUNT


def _after(layout: "Layout", place: int, end: int) -> frozenset[str]:
    """The phrase after a word, also in "a rise in prices" and "a slow rise in prices"."""
    is_noun = (layout.has(place - 1, "determiners") and layout.has(place + 1, "prepositions")) or (
        layout.has(place - 2, "any") and layout.has(place + 1, "within")
    )
    start = place + 2 if is_noun or layout.has(place + 1, "of") else place + 1
    return _phrase(layout, range(start, end), is_forwards=True)


def _phrase(layout: "Layout", places: Iterable[int], *, is_forwards: bool) -> frozenset[str]:
    """The first group of adjacent terms. Forwards, only a determiner may come before it."""
    keys: list[str] = []
    for place in places:
        key = layout.keys[place]
        if key and key != AMOUNT:
            keys.append(key)
        elif keys:
            if not layout.has(place, "of"):
                break
        elif is_forwards and not (key or layout.has(place, "determiners")):
            break
    return frozenset(keys[:PHRASE])
