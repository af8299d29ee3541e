"""How similar two entities' names are."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lsa_index.lsa.measures.weights import Weights
from lsa_index.lsa.space.counts import Counts
from lsa_index.ontologies.alignment.names import Name
from lsa_index.ontologies.alignment.opposites import are_opposites
from lsa_index.ontologies.alignment.side import Side
from lsa_index.ontologies.alignment.synonyms import GIVEN, Thesaurus
from lsa_index.ontologies.alignment.words import WordMatcher

CLOSEST_NAMES = 4  # of two entities' pairs of names, those that are compared word by word
LONGEST_SYNONYM = 6  # words
IMPLIED = 0.6  # of a missing word's weight is ignored if the other side's context has it
DIFFERENT = 0.85  # of the likeness is kept if each name has a word that the other lacks
REORDERED = 0.98


class NameLikeness(NamedTuple):
    """The likeness of the two closest names of two entities."""

    value: float
    ours: Name = ()
    theirs: Name = ()
    only_ours: Name = ()  # the words that found no partner
    only_theirs: Name = ()
    is_given: bool = False  # the user's table has the two names as synonyms


class _Partners(NamedTuple):
    """Words of two names that can replace each other."""

    value: float
    ours: Name
    theirs: Name


def phrases(name: Name) -> Iterator[Name]:
    """Each run of its words, the longest first."""
    for size in range(min(len(name), LONGEST_SYNONYM), 0, -1):
        yield from (name[start : start + size] for start in range(len(name) - size + 1))


class Lexical:
    def __init__(self, source: Side, target: Side, thesaurus: Thesaurus) -> None:
        self.source, self.target, self.thesaurus = source, target, thesaurus
        self.words = WordMatcher(source.language)
        counts = Counts.of(
            sorted({word for name in names for word in name})
            for names in source.names + target.names
        )
        weights = np.sqrt(Weights.idf(counts).values)
        self._weight: dict[str, float] = dict(zip(counts.features, weights.tolist(), strict=True))

    def likeness(self, one: int, other: int) -> NameLikeness:
        ours, theirs = self.source.names[one], self.target.names[other]
        if shared := ours.keys() & theirs.keys():
            return max(NameLikeness(ours[n].trust * theirs[n].trust, n, n) for n in shared)
        pairs = [(a, b) for a in ours for b in theirs]
        if len(pairs) > CLOSEST_NAMES:
            pairs.sort(key=lambda p: len(set(p[0]) ^ set(p[1])) / (len(p[0]) + len(p[1])))
        contexts = self.source.context[one], self.target.context[other]
        return max(
            (
                self._compared(a, b, ours[a].trust * theirs[b].trust, *contexts)
                for a, b in pairs[:CLOSEST_NAMES]
            ),
            default=NameLikeness(0),
        )

    def are_opposed(self, one: int, other: int) -> bool:
        labels = self.source.entities[one].label, self.target.entities[other].label
        return are_opposites(*labels, self.source.language)

    def _compared(
        self,
        our_name: Name,
        their_name: Name,
        trust: float,
        our_context: frozenset[str],
        their_context: frozenset[str],
    ) -> NameLikeness:
        """The weighted share of both names' words that have a partner, each partner used once."""
        if self.thesaurus.synonyms.get(our_name, {}).get(their_name) == GIVEN:
            return NameLikeness(trust, our_name, their_name, is_given=True)
        ours, theirs = _expanded(our_name, their_name), _expanded(their_name, our_name)
        weight = self._weight
        left, right = [w for w in ours if w not in theirs], [w for w in theirs if w not in ours]
        if not left and not right:
            return NameLikeness(trust * REORDERED, our_name, their_name)
        matched = 2.0 * sum(weight[word] for word in ours if word in theirs)
        missed = 0.0
        for value, partners in self._partners(ours, theirs, left, right):
            both = sum(weight[word] for word in partners)
            matched, missed = matched + value * both, missed + (1 - value) * both
        # An extra word on one side may be a detail. An extra word on each side is a difference.
        if left and right:
            missed += sum(weight[word] for word in left + right)
            trust *= DIFFERENT
        else:
            context = their_context if left else our_context
            missed += sum(self._cost_of_extra(word, context) for word in left + right)
        value = trust * matched / (matched + missed)
        return NameLikeness(
            value, our_name, their_name, only_ours=tuple(left), only_theirs=tuple(right)
        )

    def _cost_of_extra(self, word: str, other_context: frozenset[str]) -> float:
        cost = self._weight[word]
        if word in other_context:
            cost *= 1 - IMPLIED
        return cost * (1 - self.thesaurus.optional.get(word, 0))

    def _partners(
        self, ours: Name, theirs: Name, left: list[str], right: list[str]
    ) -> Iterator[tuple[float, Name]]:
        """Removes from `left` and `right` the words that can replace each other."""
        if not left or not right:
            return
        synonyms, likeness = self.thesaurus.synonyms, self.words.likeness
        partners = [
            _Partners(value, run, other)
            for run in phrases(tuple(left))
            if run in synonyms
            for other in phrases(tuple(right))
            if (value := synonyms[run].get(other))
        ]
        partners += [
            _Partners(value, (a,), (b,))
            for a in left
            for b in right
            if (value := likeness(a, b, are_heads=a == ours[-1] and b == theirs[-1]))
        ]
        # The surest come first, and of those the longest.
        partners.sort(key=lambda partner: (-partner.value, -len(partner.ours + partner.theirs)))
        for value, run, other in partners:
            if set(run).issubset(left) and set(other).issubset(right):
                left[:] = [word for word in left if word not in run]
                right[:] = [word for word in right if word not in other]
                yield value, run + other


def _expanded(name: Name, other: Name) -> Name:
    """The name, with an acronym or two joined words written out as in the other name."""
    for place, word in enumerate(name):
        if word in other or word.isdigit():  # "12" is not "1 2"
            continue
        # By themselves, two letters could stand for too many names.
        can_be_acronym = len(word) > 2 or (len(word) == 2 and len(name) > 1)
        for start in range(len(other) - 1):
            run = other[start : start + len(word)]
            if not (can_be_acronym and word == initials(run)):
                run = other[start : start + 2]
                if word != "".join(run):
                    continue
            if set(run).isdisjoint(name):
                return (*name[:place], *run, *name[place + 1 :])
    return name


def initials(name: Name) -> str:
    return "".join(word[0] for word in name)
