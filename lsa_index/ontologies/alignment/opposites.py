"""Names with the same main words, where a small word gives the opposite meaning."""

from lsa_index.language.grammar import Grammar
from lsa_index.ontologies.alignment.names import parts_of


def are_opposites(one: str, other: str, grammar: Grammar) -> bool:
    """True for "toxic" and "non-toxic", "part of" and "has part", or "A to B" and "B to A"."""
    ours, theirs = parts_of(one), parts_of(other)
    if ours == theirs or not (ours and theirs):
        return False
    return _opposes(ours, theirs, grammar) or _opposes(theirs, ours, grammar)


def _opposes(ours: list[str], theirs: list[str], grammar: Grammar) -> bool:
    only_ours, only_theirs = set(ours) - set(theirs), set(theirs) - set(ours)
    if len(only_ours) == 1 and not only_theirs and only_ours <= set(grammar.denying.split()):
        return True
    for entry in grammar.opposite_particles:
        if [only_ours, only_theirs] == [set(side.split()) for side in entry.split("|")]:
            return True
    of, having = grammar.of.split(), grammar.having.split()
    if ours[0] in having and ours[-1] not in of:
        return theirs[-1] in of and theirs[0] not in having
    to = next((n for n, word in enumerate(ours) if word in grammar.to.split()), 0)
    is_between = 0 < to < len(ours) - 1 and len(ours) == len(theirs)
    return is_between and ours[to - 1 : to + 2] == theirs[to - 1 : to + 2][::-1]
