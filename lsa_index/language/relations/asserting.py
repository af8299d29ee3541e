"""Tells a statement from a guess: a hypothesis, a doubt, or the "if" part of a sentence."""

from collections.abc import Sequence

from lsa_index.language.grammar import Grammar
from lsa_index.language.layout import Layout


def is_guess(layout: Layout, grammar: Grammar, ends: Sequence[int], words: Sequence[int]) -> bool:
    """`ends` are the places of a link's two names, and `words` those of its predicate."""
    if _is_condition(layout, ends, words):
        return True
    tokens, last = range(len(layout.tokens)), max(words or ends)
    # "But", "so" and a semicolon start a new statement.
    turns = (
        n for n in range(last) if layout.has(n, "contrasts", "results") or layout.text(n) == ";"
    )
    start = max(turns, default=0)
    before = layout.text(start, last)
    if not grammar.is_guessed(before):
        return False
    is_confirmed = any(layout.has(n, "confirming") for n in tokens if n not in words)
    return not is_confirmed or bool(layout.denials)


def _is_condition(layout: Layout, ends: Sequence[int], words: Sequence[int]) -> bool:
    own, *others = {layout.clause_at(end) for end in ends}
    # "If A rises B rises" has no comma, but it has a word for each end.
    if others or sum(layout.clause_at(word) == own for word in words) > 1:
        return False
    return layout.has(layout.clauses[own].start - 1, "supposing")
