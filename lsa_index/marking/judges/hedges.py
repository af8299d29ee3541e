"""Finds a key point's words where they claim nothing: in a bare list, or in "A or B or C"."""

from collections.abc import Set
from itertools import groupby, pairwise

from lsa_index.language.directions import PHRASE
from lsa_index.language.layout import Layout
from lsa_index.language.tokens import PAUSE, is_term, is_value

LIST_TERMS, LIST_SHARE = 8, 0.9  # a bare list has this many terms, and hardly any other words


def is_list_of(point: Layout, sentence: Layout, verbs: Set[str]) -> bool:
    """Whether the point is a statement, and the sentence only lists its words in another order."""
    words = [token for token in sentence.tokens if token != PAUSE]
    if sum(map(is_term, words)) < max(
        LIST_TERMS, LIST_SHARE * len(words)
    ) or point.key_set.isdisjoint(verbs):
        return False
    ours, theirs = (set(pairwise(filter(None, layout.keys))) for layout in (point, sentence))
    return 2 * len(ours & theirs) <= len(ours)


def hedged_keys(point: Layout, sentence: Layout, asked: Set[str]) -> frozenset[str]:
    """The keys that are only one of several guesses. Examples and negated lists are not guesses."""
    roles = point.senses.roles
    ors = [n for n, token in enumerate(sentence.tokens) if token in roles["alternatives"]]
    if not ors or sentence.denials or not roles["alternatives"].isdisjoint(point.tokens):
        return frozenset()
    if not roles["examples"].isdisjoint(sentence.tokens[: ors[0]]):
        return frozenset()
    new = point.key_set - asked
    if any(_joins_rivals(place, point, sentence, new) for place in ors):
        return point.key_set
    breaks = roles["alternatives"] | {PAUSE}
    runs = groupby(range(len(sentence.tokens)), lambda n: sentence.tokens[n] in breaks)
    choices = [[n for n in run if sentence.keys[n]] for is_break, run in runs if not is_break]
    choices = [places for places in choices if places]
    listed = all(places[-1] - places[0] < PHRASE for places in choices[1:])
    if len(choices) < 3 or (len(ors) < 2 and not (listed and choices[-1][0] > ors[0])):
        return frozenset()
    choices[0] = choices[0][-max(map(len, choices[1:])) :]
    holding = [keys for places in choices if (keys := sentence.keys_in(places) & new)]
    everywhere = frozenset.intersection(*holding) if len(holding) > 1 else frozenset()
    holding = [keys - everywhere for keys in holding if keys - everywhere]
    return holding[0] if len(holding) == 1 else frozenset()


def _joins_rivals(place: int, point: Layout, sentence: Layout, new: Set[str]) -> bool:
    """Whether "or" joins two choices of which only one can be right: "rises or falls", "4 or 5"."""
    ends = [sentence.keys[place - 1], sentence.neighbour(place, 1)]
    sides = {d.side for d in sentence.directions if abs(d.place - place) <= 2}
    one_more = sentence.keys.count(ends[0]) == point.keys.count(ends[0]) + 1
    if ends[0] == ends[1] and len(sides) > 1 and one_more:
        return True
    return all(end and is_value(end) for end in ends) and len(new & set(ends)) == 1
