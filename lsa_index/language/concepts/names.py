"""The names of classes, indexed by their words, so that a sentence is matched quickly."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from lsa_index.core.ontology import Entity
from lsa_index.language.concepts.forms import Roots, interchangeable
from lsa_index.language.lexicon import Lexicon, listed_tokens
from lsa_index.language.tokens import PUNCTUATION, is_term
from lsa_index.language.words import split_name

LONGEST_NAME = 20  # terms; a longer name is a description, which nobody repeats
LONGEST_ABBREVIATION = 5  # letters; a longer word in capitals is probably an ordinary word
GENERAL = 1000  # a word in the names of more classes, such as "disease", names none by itself
MOST_SHARING = 3  # nor does a synonym of one word that more classes share
_QUALIFIER = re.compile(r" ?\([^()]*\)$")


class NameKind(IntEnum):
    """Where a name comes from. The most reliable kind is first."""

    LABEL = 0
    SYNONYM = 1
    LOOSE_SYNONYM = 2  # broad, narrow or related
    SHORTENED = 3  # "Mercury" for "Mercury (planet)"


class Name(NamedTuple):
    iri: str
    kind: NameKind
    tokens: tuple[str, ...]  # without punctuation
    roots: tuple[str, ...]  # of the tokens that a text must have
    text: str


def is_abbreviation(name: str) -> bool:
    return len(name) <= LONGEST_ABBREVIATION and sum(map(str.isupper, name)) > 1


def _typed_names(entity: Entity) -> Iterator[tuple[str, NameKind]]:
    exact = entity.exact_names
    yield entity.label, NameKind.LABEL
    for name in entity.synonyms:
        yield name, NameKind.SYNONYM if name in exact else NameKind.LOOSE_SYNONYM
    if (short := _QUALIFIER.sub("", entity.label)) != entity.label:
        yield short, NameKind.SHORTENED


def _telling(names: Sequence[Sequence[Name]]) -> list[list[Name]]:
    """Each class's names, without the single words that do not tell it from the others."""
    uses = Counter(root for own in names for root in {r for name in own for r in name.roots})
    alone = Counter(root for own in names for root in {n.roots[0] for n in own if not n.roots[1:]})

    def tells(name: Name) -> bool:
        if name.roots[1:]:
            return True
        if name.kind is not NameKind.LABEL and not is_abbreviation(name.text):
            is_word = any(map(str.isalpha, name.text))
            if not is_word or alone[name.roots[0]] > MOST_SHARING:
                return False
        return uses[name.roots[0]] <= GENERAL

    def shortened(own: Sequence[Name]) -> Iterator[Name]:
        """Without a general last word, if another name ends there: "... cancer [syndrome]"."""
        for name in (name for name in own if len(name.roots) > 3 and len(name.tokens[-1]) > 2):
            *_, head, last = name.roots
            if uses[last] > GENERAL >= uses[head] and alone[head]:
                tokens, roots = name.tokens[:-1], name.roots[:-1]
                yield Name(name.iri, NameKind.SHORTENED, tokens, roots, name.text)

    return [[*filter(tells, own), *shortened(own)] for own in names]


class NameIndex:
    def __init__(self, classes: Sequence[Entity], lexicon: Lexicon) -> None:
        typed = [[(split_name(n), kind) for n, kind in _typed_names(c)] for c in classes]
        self.lexicon, language = lexicon, lexicon.language
        self.roots = Roots(self.lexicon)
        grammar = language.grammar
        roles = (grammar.determiners, grammar.prepositions, grammar.additions, grammar.alternatives)
        self._optional = listed_tokens(language, " ".join(roles))
        names = [
            list(filter(None, (self._name(entity.iri, *name) for name in own)))
            for entity, own in zip(classes, typed, strict=True)
        ]
        names = _telling(names)
        self.substitutes = interchangeable(
            [frozenset(n.roots) for n in own if n.kind <= NameKind.SYNONYM and len(n.roots) > 1]
            for own in names
        )
        alike: dict[frozenset[str], list[Name]] = defaultdict(list)
        for name in (name for own in names for name in own):
            alike[frozenset(name.roots)].append(name)
        uses = Counter(root for roots in alike for root in roots)
        self.names = [name for own in alike.values() for name in own]
        # Each set of words is listed under its two rarest words. A single word is used as both
        # keys.
        self.by_roots: dict[str, dict[str, list[tuple[frozenset[str], list[Name]]]]] = {}
        for roots, own in alike.items():
            rarest = sorted(sorted(roots), key=uses.__getitem__)[:2]
            self.by_roots.setdefault(rarest[0], {}).setdefault(rarest[-1], []).append((roots, own))

    def _name(self, iri: str, text: str, kind: NameKind) -> Name | None:
        tokens = tuple(t for t in self.lexicon.words(text).tokens if t not in PUNCTUATION)
        is_short = is_abbreviation(text)
        needed = [t for t in tokens if is_short or is_term(t) or t not in self._optional]
        if len(needed) == 1 and len(text.split()) > 1 and kind is not NameKind.LABEL:
            needed = list(tokens)  # "HIS deficiency" is not "deficiency"
        if not (is_short or any(map(is_term, tokens))) or len(needed) > LONGEST_NAME:
            return None
        return Name(iri, kind, tokens, tuple(map(self.roots.__getitem__, needed)), text)
