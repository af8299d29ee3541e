"""Does a sentence say that a thing is absent, as in "no seizures" or "ataxia was not seen"?"""

from collections.abc import Iterator

from lsa_index.language.concepts.layout import Layout
from lsa_index.language.senses import AMOUNT
from lsa_index.language.tokens import PAUSE, is_term

MODIFIERS = 2  # terms between "no" and a name, as in "no recent severe seizures"


def absent_places(layout: Layout) -> set[int]:
    """The places of the names whose things are said to be absent."""
    absent: set[int] = set()
    for place, token in enumerate(layout.tokens):
        is_cue = layout.has(place, "absence") or (
            layout.has(place, "negations") and not is_term(token)
        )
        is_doubled = layout.has(place - 1, "negations") or layout.has(place + 1, "absence")
        if is_cue and not is_doubled:  # "not absent" is present
            absent.update(list(_after(layout, place)) or _before(layout, place))
    return absent


def _after(layout: Layout, cue: int) -> Iterator[int]:
    """The list after the negation. "Does not lower glucose" does not say that glucose is absent."""
    if layout.has(cue - 1, "be") and layout.has(cue + 1, "within", "origin"):
        return  # "is absent in the child"
    allowed = MODIFIERS * layout.has(cue, "absence")
    waiting: list[int] = []  # items after a comma count only if "and" or "or" follows
    terms, has_name, after_comma = 0, False, False
    for place in range(cue + 1, len(layout.tokens)):
        token = layout.tokens[place]
        if layout.is_name(place):
            if after_comma and layout.has(place + 1, "be", "helpers"):
                return
            waiting.append(place)
            has_name, allowed = True, MODIFIERS
            if not after_comma:
                yield from waiting
                waiting = []
        elif layout.is_separator(place) and (has_name or terms):
            terms, after_comma = 0, token == PAUSE
            if layout.has(place, "additions") and _starts_clause(layout, place + 1):
                return
        elif not has_name and layout.has(place, "presence", "having"):
            allowed = MODIFIERS
        elif not has_name and layout.has(place, "be", "helpers", "prepositions"):
            if layout.has(place, "prepositions") and terms:
                return  # "no effect on"
        elif is_term(token) and terms < allowed and not layout.is_name(place - 1):
            if layout.senses.key(token) == AMOUNT and layout.has(place + 1, "prepositions"):
                return  # "no increase in"
            terms += 1
        elif not layout.has(place, "determiners"):
            return


def _starts_clause(layout: Layout, start: int) -> bool:
    """As in "no ataxia and seizures were frequent"."""
    return any(layout.has(n, "be", "helpers") for n in range(start, start + 2 + MODIFIERS))


def _before(layout: Layout, cue: int) -> Iterator[int]:
    """The subjects of "were absent" and "was not found"."""
    is_seen = any(layout.has(place, "presence") for place in (cue + 1, cue + 2))
    is_last = not is_term(layout.tokens[cue + 1]) and is_term(layout.tokens[cue])
    if not (is_seen or (layout.has(cue, "absence") and is_last)):
        return
    place = cue - 1
    while layout.has(place, "be", "helpers"):
        place -= 1
    while place < cue - 1 and layout.is_name(place) and layout.has(cue - 1, "be", "helpers"):
        yield place
        place -= 1
        while layout.is_separator(place) or layout.has(place, "determiners"):
            place -= 1
