"""Words and phrases that can replace each other, such as "gastric" and "stomach".

They are learned from the two ontologies, and the user may give more.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, product

from lsa_index.ontologies.alignment.names import LOOSE_TRUST, Name
from lsa_index.ontologies.alignment.side import Side

Swap = tuple[Name, Name]

FEWEST_SWAPS = 2  # once may be chance
MOST_NAMES = 30  # of one class that are compared with each other
GIVEN, LEARNED = 1.0, 0.9  # the value of a synonym; the same word has 1
DOUBT = 1  # added to the cases in which a word is needed, so that few cases decide little


@dataclass(frozen=True)
class Thesaurus:
    synonyms: dict[Name, dict[Name, float]]
    optional: dict[str, float]  # how often a word can be left out, as in "vomer" for "vomer bone"

    @classmethod
    def of(cls, source: Side, target: Side, given: Iterable[tuple[str, str]]) -> "Thesaurus":
        groups = [
            [name for name, written in names.items() if written.trust > LOOSE_TRUST]
            for names in source.names + target.names
        ]
        swaps = Counter(_among_names(groups))
        swaps.update(_among_leftovers(source, target))
        worth = {
            swap: LEARNED
            for swap, count in swaps.items()
            if count >= FEWEST_SWAPS and not any(w.isdigit() for name in swap for w in name)
        }
        for one, other in given:  # the two ontologies may be in two languages
            worth[source.terms(one), target.terms(other)] = GIVEN
            worth[target.terms(one), source.terms(other)] = GIVEN
        synonyms: dict[Name, dict[Name, float]] = defaultdict(dict)
        for (a, b), value in worth.items():
            if a and b:
                synonyms[a][b] = synonyms[b][a] = value
        dropped = {(a + b)[0]: count for (a, b), count in swaps.items() if len(a + b) == 1}
        needed = _distinguishing((source, target))
        optional = {w: n / (n + needed[w] + DOUBT) for w, n in dropped.items()}
        return cls(dict(synonyms), optional)


def _among_names(groups: Iterable[Iterable[Name]]) -> Iterator[Swap]:
    """Words that take each other's place in the names of one class, or that are left out."""
    for names in groups:
        swaps = set()
        for one, other in combinations(sorted(names)[:MOST_NAMES], 2):
            ours = tuple(word for word in one if word not in other)
            theirs = tuple(word for word in other if word not in one)
            if len(ours + theirs) in (1, 2):
                swaps.add((min(ours, theirs), max(ours, theirs)))
        yield from swaps


def _distinguishing(sides: Iterable[Side]) -> Counter[str]:
    """How often a word is the only difference between two labels of one ontology."""
    return Counter(
        word
        for labels in (set(side.labels) for side in sides)
        for label in labels
        for place, word in enumerate(label)
        if label[:place] + label[place + 1 :] in labels
    )


def _among_leftovers(source: Side, target: Side) -> Iterator[Swap]:
    """Unmatched labels that differ in one word, where neither ontology uses the two in contrast.

    "Accepted paper" and "rejected paper" against "accepted contribution" and "rejected
    contribution" give paper and contribution.
    """
    our_labels, their_labels = _unmatched_labels(source, target), _unmatched_labels(target, source)
    ours, theirs = _gaps(our_labels), _gaps(their_labels)
    swaps = [
        (min(pair), max(pair))
        for gap in ours.keys() & theirs.keys()
        if len(ours[gap]) == len(theirs[gap]) == 1  # with rivals, any pairing would be a guess
        for pair in product(ours[gap], theirs[gap])
    ]
    places = defaultdict(set)
    for number, side in enumerate((source, target)):
        for gap, fillers in _gaps(side.labels).items():
            for word in fillers:
                places[word].add((number, gap))
    contrasted = {swap for swap in set(swaps) if not places[swap[0]].isdisjoint(places[swap[1]])}
    yield from (((a,), (b,)) for a, b in swaps if (a, b) not in contrasted)
    # A label may also be one of the other side's with a word added.
    for gaps, labels in ((ours, their_labels), (theirs, our_labels)):
        for gap, fillers in gaps.items():
            if len(fillers) == 1 and tuple(filter(None, gap)) in labels:
                yield (), tuple(fillers)


def _unmatched_labels(side: Side, other: Side) -> set[Name]:
    """The labels of the entities that share no name with the other side."""
    taken = {name for names in other.names for name in names}
    named = zip(side.labels, side.names, strict=True)
    return {label for label, names in named if taken.isdisjoint(names)}


def _gaps(labels: Iterable[Name]) -> dict[Name, set[str]]:
    """For each label with one word taken out, the words that fill the gap."""
    fillers = defaultdict(set)
    for label in labels:
        if len(label) < 2:
            continue
        for place, word in enumerate(label):
            fillers[(*label[:place], "", *label[place + 1 :])].add(word)
    return fillers
