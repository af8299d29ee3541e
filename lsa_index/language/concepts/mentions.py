"""Finds the mentions of classes in a text."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from lsa_index.language.concepts.hierarchy import Hierarchy
from lsa_index.language.concepts.matching import Matcher, NameMatch
from lsa_index.language.concepts.names import NameIndex, NameKind
from lsa_index.language.tokens import Words

Defined = Mapping[str, tuple[str, ...]]  # abbreviations, each with its classes if it has any


class Mention(NamedTuple):
    """A name in a sentence, and the classes that it fits. Classes with that label come first."""

    places: tuple[int, ...]  # of its words among the sentence's tokens
    iris: tuple[str, ...]
    is_inner: bool = False  # it is a part of a longer name


class MentionFinder:
    def __init__(self, names: NameIndex, hierarchy: Hierarchy) -> None:
        self._matcher, self._hierarchy = Matcher(names), hierarchy

    def __call__(self, words: Words) -> list[Mention]:
        rivals: dict[tuple[int, ...], list[NameMatch]] = defaultdict(list)
        for match in self._matcher(words):
            rivals[match.places].append(match)
        best = {places: _closest(own) for places, own in rivals.items()}
        holding = defaultdict(list)
        for places in best:
            for place in places:
                holding[place].append(places)
        mentions, hierarchy = [], self._hierarchy
        for places, iris in sorted(best.items()):
            outer = [o for o in holding[places[0]] if o != places and set(o).issuperset(places)]
            if outer:  # a "basal cell carcinoma" is a carcinoma, but not a cell
                above = [hierarchy.above(iri) for other in outer for iri in best[other]]
                iris = tuple(i for i in iris if any(hierarchy.concept[i] in a for a in above))
            if iris:
                mentions.append(Mention(places, iris, is_inner=bool(outer)))
        return mentions


def _closest(matches: list[NameMatch]) -> tuple[str, ...]:
    if len(matches) == 1:
        return (matches[0].name.iri,)
    # An exact synonym is as good as a label, and the context must choose between them.
    ranks = [(max(m.name.kind, NameKind.SYNONYM), m.changes) for m in matches]
    least = min(ranks)
    tied = sorted(
        (m.name.kind, m.name.iri) for m, r in zip(matches, ranks, strict=True) if r == least
    )
    return tuple(dict.fromkeys(iri for _, iri in tied))


@lru_cache(1000)
def _pattern(short_forms: tuple[str, ...]) -> re.Pattern[str]:
    choices = "|".join(map(re.escape, sorted(short_forms, key=len, reverse=True)))
    return re.compile(rf"\b({choices})s?\b")


def with_abbreviations(mentions: list[Mention], words: Words, defined: Defined) -> list[Mention]:
    """An abbreviation means what the text has defined, whatever else has that name."""
    if not defined:
        return mentions
    for match in _pattern(tuple(defined)).finditer(
        words.paragraph, words.starts[0], words.ends[-1]
    ):
        places = words.places_in(*match.span())
        mentions = [m for m in mentions if not set(places).issuperset(m.places)]
        if places and defined[match[1]] and not any(places[0] in m.places for m in mentions):
            mentions.append(Mention(places, defined[match[1]]))
    return sorted(mentions)
