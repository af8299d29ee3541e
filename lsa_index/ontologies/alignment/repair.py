"""Chooses the matches so that the mapping stays coherent, and loses as few as possible."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lsa_index.ontologies.alignment.coherence import Coherence, Conflict, equivalence
from lsa_index.ontologies.alignment.pairs import Pair, Priority, one_to_one
from lsa_index.ontologies.alignment.scoring import Candidates

RETRIES = 10  # each takes one more pass over the pairs


class Selection(NamedTuple):
    matched: list[Pair]
    dropped: list[tuple[Pair, Conflict]]
    coherence: Coherence  # with the matches in it

    @property
    def worth(self) -> float:
        return sum(pair.score for pair in self.matched)


def _greedy(
    group: Candidates, threshold: float, base: Coherence, first: Sequence[Pair]
) -> Selection:
    coherence, dropped = base.copy(), []

    def admit(pair: Pair) -> bool:
        if pair.priority is Priority.ACCEPTED:  # those are in it already
            return True
        if conflict := coherence.add(equivalence(*group.iris(pair), group.kind)):
            dropped.append((pair, conflict))
        return not conflict

    return Selection(one_to_one(group.pairs, threshold, admit, first), dropped, coherence)


def coherent_choice(group: Candidates, threshold: float, base: Coherence) -> Selection:
    """The best pairs are taken first. But one wrong match high in a hierarchy can block many.

    So if several pairs are dropped because of one axiom, it also tries taking those first.
    """
    first: list[Pair] = []
    best = _greedy(group, threshold, base, first)
    by_axiom = defaultdict(list)
    for pair, conflict in best.dropped:
        by_axiom[conflict.disjoint].append(pair)
    several = sorted((own for own in by_axiom.values() if len(own) > 1), key=len, reverse=True)
    for own in several[:RETRIES]:
        if (other := _greedy(group, threshold, base, first + own)).worth > best.worth:
            best, first = other, first + own
    return best
