"""Reads a link that a noun names, such as "capital" or "has habitat".

Writers seldom use that noun: "koalas live in forests" gives their habitat.
"""

from collections.abc import Iterator

from lsa_index.language.relations.model import Reading, readings
from lsa_index.language.relations.predicates import Predicate
from lsa_index.language.syntax import Syntax

EARLIER = -1  # the place of a subject that only an earlier sentence names


def read_role(syntax: Syntax, predicate: Predicate, subject: int, end: int) -> Iterator[Reading]:
    layout = syntax.layout
    roots = frozenset().union(*(wording.roots | wording.others for wording in predicate.wordings))
    words = tuple(n for n, own in enumerate(syntax.roots) if own & roots and n != subject)
    if subject == EARLIER:
        if (words or layout.is_particular(end)) and not syntax.is_denied(end, end, end):
            yield from readings(words, is_forwards=True, is_denied=False)
        return
    first, last = sorted((subject, end))
    if words or _is_implied(syntax, subject, end):
        is_forwards = predicate.is_mutual or not _is_owner(syntax, end, subject, words)
        is_denied = syntax.is_denied(last, first, last)
        yield from readings(words, is_forwards=is_forwards, is_denied=is_denied)


def _is_owner(syntax: Syntax, name: int, other: int, words: tuple[int, ...]) -> bool:
    """True for France in "Paris is the capital of France" and "the capital of France is Paris"."""
    layout = syntax.layout
    of = name - 2 if layout.has(name - 1, "articles") else name - 1
    if not (layout.has(of, "of") and of - 1 in words):
        return False
    before = of - 3 if layout.has(of - 2, "articles") else of - 2
    is_before = layout.has(before, "be") and other == before - 1
    return is_before or (layout.has(name + 1, "be") and other == name + 2)


def _is_implied(syntax: Syntax, subject: int, end: int) -> bool:
    """Whether the sentence links the two, though it has no word for the predicate."""
    layout = syntax.layout
    first, last = sorted((subject, end))
    between = range(first + 1, last)
    if syntax.is_list(first, last) or any(layout.has(n, "hindering", "than") for n in between):
        return False
    # If one end is a proper name or a number, the sentence very probably states this link.
    if layout.is_particular(subject) or layout.is_particular(end):
        return True
    # "Koalas are in the forest" links the two. "Koalas are animals" only says what they are.
    verbs = (
        n
        for n in between
        if syntax.is_verb(n)
        if layout.has(n, *_LINKING_VERBS)
        or (layout.has(n, "be") and layout.has(n + 1, "prepositions"))
    )
    return any(syntax.is_subject(first, n) and syntax.is_object(n, last) for n in verbs)


_LINKING_VERBS = "having", "placing", "holding"
