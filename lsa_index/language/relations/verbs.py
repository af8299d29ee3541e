"""Reads a link that is said with a verb or a phrase: "koalas eat leaves", "is part of"."""

from collections.abc import Iterator
from enum import Enum, auto

from lsa_index.language.relations.model import Reading, Stance, readings
from lsa_index.language.relations.predicates import Form, Predicate, Wording
from lsa_index.language.syntax import Syntax
from lsa_index.language.tokens import PAUSE


class Doer(Enum):
    """Which of two names, in the sentence's order, does what a word says."""

    FIRST = auto()
    LAST = auto()


def read_verbs(syntax: Syntax, predicate: Predicate, subject: int, end: int) -> Iterator[Reading]:
    layout = syntax.layout
    first, last = sorted((subject, end))
    for place, roots in enumerate(syntax.roots):
        if layout.is_name(place) or place in (first, last):
            continue
        is_amount = predicate.form is Form.AMOUNT and layout.senses.of(layout.tokens[place])
        for wording in predicate.wordings:
            if roots.isdisjoint(wording.roots) or (is_amount and wording.sign):
                continue
            if doer := _doer(syntax, wording, place, first, last):
                is_forwards = ((doer is Doer.FIRST) == (subject < end)) != wording.is_inverse
                yield from _read(syntax, predicate, wording, place, (first, last), is_forwards)


def _read(
    syntax: Syntax,
    predicate: Predicate,
    wording: Wording,
    word: int,
    ends: tuple[int, int],
    is_forwards: bool,
) -> Iterator[Reading]:
    layout = syntax.layout
    is_denied = syntax.is_denied(word, *ends) != predicate.is_negative
    if (wording.sign == 0 and not is_denied) or (wording.sign < 0 and is_denied):
        return
    if wording.sign < 0:  # "B is smaller than A" states "A is larger than B"
        compares = any(layout.has(n, "than") for n in range(word, ends[1]))
        is_forwards, is_denied = (not is_forwards, False) if compares else (is_forwards, True)
    others = (n for n, own in enumerate(syntax.roots) if own & wording.others)
    words = tuple(sorted({word, *(n for n in others if not layout.is_name(n))}))
    # A link is reported as reversed only if the word order is clear.
    is_clear = ends[0] < word < ends[1] and not layout.has(word, "prepositions")
    is_clear &= syntax.is_verb(word) or layout.has(word + 1, "prepositions", "than")
    is_forwards |= predicate.is_mutual
    for reading in readings(words, is_forwards=is_forwards, is_denied=is_denied):
        if is_clear or reading.stance is not Stance.REVERSED:
            yield reading


def _doer(syntax: Syntax, wording: Wording, word: int, first: int, last: int) -> Doer | None:
    """None if the word does not link the two names."""
    if word > last:
        return _after_both(syntax, word, first, last)
    if word < first:
        return _before_both(syntax, wording, word, first, last)
    layout = syntax.layout
    agent, own = _prepositions(syntax, wording, range(word + 1, last))
    if not syntax.is_subject(first, word):
        return None
    if own is not None and syntax.is_object(word, last, own):
        return Doer.FIRST
    is_passive = any(layout.has(n, "be") for n in range(max(first + 1, word - 3), word))
    if agent is not None and not layout.has(agent, "of") and (is_passive or agent == word + 1):
        return Doer.LAST if syntax.is_object(word, last, agent) else None
    if not syntax.is_object(word, last):
        return None
    if wording.preposition:  # "is made from", beside "turns into"
        return Doer.LAST if layout.has(word + 1, "origin") else Doer.FIRST
    is_place = is_passive and layout.has(word + 1, "origin", "within")  # "is stored in the liver"
    is_own_place = layout.has(word, "placing", "caused_by") or layout.is_particular(last)
    return Doer.LAST if is_place and not is_own_place else Doer.FIRST


def _prepositions(syntax: Syntax, wording: Wording, places: range) -> tuple[int | None, int | None]:
    """The first "by" among these places, and the first use of the wording's own preposition."""
    agent = next((n for n in places if syntax.layout.has(n, "by")), None)
    return agent, next((n for n in places if syntax.layout.tokens[n] == wording.preposition), None)


def _before_both(syntax: Syntax, wording: Wording, word: int, first: int, last: int) -> Doer | None:
    """As in "the release of insulin by beta cells", or "the effect of A on B"."""
    layout = syntax.layout
    agent, own = _prepositions(syntax, wording, range(first + 1, last))
    if not (layout.has(word + 1, "of") and syntax.is_object(word, first)):
        return None
    if agent is not None and syntax.is_object(first, last, agent):
        return Doer.LAST
    is_copula = layout.has(first + 1, "be") and syntax.is_object(first + 1, last)
    if is_copula and wording.preposition:  # "part of the cell is the nucleus"
        return Doer.LAST
    has_own = own is not None and not layout.has(own, "of")
    return Doer.FIRST if has_own and syntax.is_object(first, last, own) else None


def _after_both(syntax: Syntax, word: int, first: int, last: int) -> Doer | None:
    layout, between = syntax.layout, range(first + 1, last)
    if not syntax.is_subject(last, word) or syntax.is_list(first, last):
        return None
    if layout.lexicon.language.grammar.late_negation:  # the verb may come last in such languages
        return Doer.FIRST if syntax.is_subject(first, word) else None
    linking = "linking", "relatives", "determiners"  # "the leaves that koalas eat"
    is_relative = all(layout.has(n, *linking) or layout.tokens[n] == PAUSE for n in between)
    has_own_object = layout.is_name(word + 1) or layout.has(word + 1, "determiners")
    return Doer.LAST if is_relative and not has_own_object else None
