"""Names that are the same, except for what gives the opposite meaning."""

import re
from functools import cache

from lsa_index.language.grammar import Grammar
from lsa_index.language.lexicon import Lexicon
from lsa_index.language.senses import Senses
from lsa_index.language.words import Language
from lsa_index.ontologies.alignment.names import negations, parts_of

_LETTER = re.compile(r"(?<=\w )(?![IVX])[A-Z]\b")  # it names one kind: "vitamin A" is not "vitamin"


def are_opposites(one: str, other: str, language: Language) -> bool:
    """True for "toxic" and "non-toxic", "part of" and "has part", or "A to B" and "B to A"."""
    ours, theirs = parts_of(one), parts_of(other)
    if ours == theirs or not (ours and theirs):
        return False
    different = set(ours) ^ set(theirs)
    if len(different) == 1 and different <= set(map(str.lower, _LETTER.findall(f"{one}\n{other}"))):
        return True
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
    is_passive = ours[-1] in grammar.by.split() and theirs[-1] not in grammar.by.split()
    if is_passive and _is_active(theirs, ours, language):
        return True
    return _is_inverse(ours, theirs, grammar) or _is_turned_round(ours, theirs, grammar)


def _is_active(name: list[str], passive: list[str], language: Language) -> bool:
    """True for "issues", beside "issued by". But "has issuer" is the same as that."""
    verb = language.lemma(passive[-2]) if passive[1:] else ""
    return language.lemma(name[0]) == verb and name[0] not in (verb, passive[-2])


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
