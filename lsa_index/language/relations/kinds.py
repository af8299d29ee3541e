"""Reads that one class is a kind of another: "a koala is a marsupial", "hormones such as"."""

from collections.abc import Iterator

from lsa_index.language.relations.model import Reading, Stance, readings
from lsa_index.language.relations.predicates import Predicate
from lsa_index.language.syntax import Syntax
from lsa_index.language.tokens import OPEN, PAUSE, is_term

NEAR = 3  # tokens from a class to the "such as" that belongs to it


def read_kinds(syntax: Syntax, _: Predicate, kind: int, parent: int) -> Iterator[Reading]:
    layout = syntax.layout
    first, last = sorted((kind, parent))
    for place in range(first + 1, last):
        is_denied = syntax.is_denied(place, first, last)
        is_copula = layout.has(place, "be") and syntax.is_subject(first, place)
        if is_copula and _is_class(syntax, place, last):
            is_forwards = kind == first or not _is_general(syntax, first, place, last)
            if kind == first or not is_denied:
                yield from readings((place,), is_forwards=is_forwards, is_denied=is_denied)
        is_listing = layout.has(place, "examples", "naming") and place <= first + NEAR
        if is_listing and kind == last and not is_denied and syntax.is_object(place, last):
            yield Reading(Stance.STATED, (place,))
    if _is_beside(syntax, kind, parent):
        yield Reading(Stance.STATED, tuple(range(first + 1, last)))


def _is_general(syntax: Syntax, first: int, verb: int, last: int) -> bool:
    """True for "marsupials are koalas", but not for "the best known marsupial is the koala"."""
    layout = syntax.layout
    is_listed = any(map(layout.is_separator, range(verb, last + 2)))
    return verb == first + 1 and (first == 0 or layout.has(first - 1, "any")) and not is_listed


def _is_class(syntax: Syntax, verb: int, name: int) -> bool:
    """After "is", the name says what the subject is: "a small kind of X", not "made by X"."""
    layout, between = syntax.layout, range(verb + 1, name)
    for place in between:
        is_kind_of = layout.has(place, "of") and layout.has(place - 1, "kinds")
        if layout.has(place, "prepositions", "by", "than", "examples") and not is_kind_of:
            return False
    terms = (n for n in between if is_term(layout.tokens[n]))
    is_plain = all(layout.has(n, "kinds", "naming") for n in terms)
    return syntax.is_object(verb, name) or (is_plain and not any(map(layout.is_break, between)))


def _is_beside(syntax: Syntax, kind: int, parent: int) -> bool:
    """As in "the hormone insulin", "insulin, a hormone," and "insulin and other hormones"."""
    layout = syntax.layout
    if parent < kind:
        is_next = layout.tokens[parent + 1 : kind] in ([], [OPEN])
        return is_next and layout.has(parent - 1, "articles")
    if layout.has(parent - 1, "another"):
        return layout.is_separator(parent - 2) and syntax.is_list(kind, parent - 1)
    opens = layout.tokens[kind + 1] in (PAUSE, OPEN) and layout.has(kind + 2, "any", "articles")
    goes_on = any(layout.has(parent + step, "additions", "alternatives") for step in (1, 2))
    return opens and _is_class(syntax, kind + 1, parent) and not goes_on
