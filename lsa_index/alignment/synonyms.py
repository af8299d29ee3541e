"""Word synonyms that two ontologies themselves show: "gastric" for "stomach"."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, product

from lsa_index.alignment.side import Name, Side

WordPairs = Mapping[str, set[str]]
Swap = tuple[str, str]

FEWEST_SWAPS = 2  # once may be chance
MOST_NAMES = 30  # of one class that are compared with each other


def learn_synonyms(source: Side, target: Side) -> WordPairs:
    swaps = Counter(_among_names(source.names + target.names))
    swaps.update(_among_names(_matched_labels(source, target)))
    swaps.update(_among_leftovers(source, target))
    found = defaultdict(set)
    for (one, other), count in swaps.items():
        if count >= FEWEST_SWAPS and not (one.isdigit() or other.isdigit()):
            found[one].add(other)
            found[other].add(one)
    return dict(found)


def _among_names(groups: Iterable[Iterable[Name]]) -> Iterator[Swap]:
    """Words that take each other's place in the names of one class."""
    for names in groups:
        pairs = combinations(map(set, sorted(names)[:MOST_NAMES]), 2)
        yield from {(min(a ^ b), max(a ^ b)) for a, b in pairs if len(a - b) == len(b - a) == 1}


def _matched_labels(source: Side, target: Side) -> Iterator[list[Name]]:
    """Where a synonym matches, the two labels name one class."""
    holder = {
        name: label
        for label, names in zip(target.labels, target.names, strict=True)
        for name in names
    }
    for label, names in zip(source.labels, source.names, strict=True):
        yield from (
            [label, holder[n]] for n in names if n != label and holder.get(n, label) not in names
        )


def _among_leftovers(source: Side, target: Side) -> Iterator[Swap]:
    """Unmatched labels that differ in one word, where neither ontology uses the two in contrast.

    "Accepted paper" and "rejected paper" against "accepted contribution" and "rejected
    contribution" give paper and contribution.
    """
    sides = source, target
    everything = [{name for names in side.names for name in names} for side in sides]
    ours, theirs = (
        _gaps(
            label
            for label, names in zip(side.labels, side.names, strict=True)
            if other.isdisjoint(names)
        )
        for side, other in zip(sides, everything[::-1], strict=True)
    )
    swaps = [
        (min(pair), max(pair))
        for gap in ours.keys() & theirs.keys()
        if len(ours[gap]) == len(theirs[gap]) == 1  # with rivals, any pairing would be a guess
        for pair in product(ours[gap], theirs[gap])
    ]
    places = defaultdict(set)
    for number, side in enumerate(sides):
        for gap, fillers in _gaps(side.labels).items():
            for word in fillers:
                places[word].add((number, gap))
    contrasted = {swap for swap in set(swaps) if not places[swap[0]].isdisjoint(places[swap[1]])}
    return (swap for swap in swaps if swap not in contrasted)


def _gaps(labels: Iterable[Name]) -> dict[Name, set[str]]:
    """For each label with one word taken out, the words that fill the gap."""
    found = defaultdict(set)
    for label in labels:
        for place, word in enumerate(label if len(label) > 1 else ()):
            found[(*label[:place], "", *label[place + 1 :])].add(word)
    return found
