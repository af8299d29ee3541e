"""Names that are the same, except for what gives the opposite meaning."""

from functools import cache

from lsa_index.language.grammar import Grammar
from lsa_index.language.lexicon import Lexicon
from lsa_index.language.senses import Senses
from lsa_index.language.words import Language
from lsa_index.ontologies.alignment.names import negations, parts_of


def are_opposites(one: str, other: str, language: Language) -> bool:
    """True for "toxic" and "non-toxic", "part of" and "has part", or "A to B" and "B to A"."""
    ours, theirs = parts_of(one), parts_of(other)
    if ours == theirs or not (ours and theirs):
        return False
    return _opposes(ours, theirs, language) or _opposes(theirs, ours, language)


def _opposes(ours: list[str], theirs: list[str], language: Language) -> bool:
    only_ours, only_theirs = set(ours) - set(theirs), set(theirs) - set(ours)
    if len(only_ours) == 1:
        [word] = only_ours
        if not only_theirs and word in negations(language):
            return True
        if len(only_theirs) == 1 and _is_opposite_word(word, only_theirs.pop(), language):
            return True
    grammar = language.grammar
    return _is_inverse(ours, theirs, grammar) or _is_turned_round(ours, theirs, grammar)


@cache
def _senses(language: Language) -> Senses:
    return Senses(Lexicon(language))


def _is_opposite_word(word: str, other: str, language: Language) -> bool:
    """True for "unpaid" and "paid", "from" and "to", or "left" and "right"."""
    grammar = language.grammar
    if any(word == prefix + other for prefix in grammar.negative_prefixes.split()):
        return True
    if f"{word} | {other}" in grammar.opposite_particles:
        return True
    ours, theirs = (_senses(language).of(language.stem(own)) for own in (word, other))
    if not (ours and theirs):
        return False
    return ours.group == theirs.group and ours.side != theirs.side


def _is_inverse(ours: list[str], theirs: list[str], grammar: Grammar) -> bool:
    """True for "has part" and "part of"."""
    of, having = grammar.of.split(), grammar.having.split()
    ours_has = ours[0] in having and ours[-1] not in of
    theirs_belongs = theirs[-1] in of and theirs[0] not in having
    return ours_has and theirs_belongs


def _is_turned_round(ours: list[str], theirs: list[str], grammar: Grammar) -> bool:
    """True for "road to rail" and "rail to road"."""
    if len(ours) != len(theirs):
        return False
    for place in range(1, len(ours) - 1):
        if ours[place] in grammar.to.split():
            around = slice(place - 1, place + 2)
            return ours[around] == theirs[around][::-1]
    return False
