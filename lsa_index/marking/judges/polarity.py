"""Does a sentence say the opposite of a key point, by a negation or by an opposite word?

Each such difference is a flip. Two flips can cancel each other: "not lower" for "higher", "less
heat, less pressure" for "more heat, more pressure", and "not ... unless" for "when".
"""

from collections.abc import Iterator, Set
from itertools import combinations, compress
from typing import NamedTuple

from lsa_index.language.directions import Direction
from lsa_index.language.layout import Layout
from lsa_index.language.negation import CONDITIONAL, Denial
from lsa_index.language.senses import AMOUNT

SAME_CLAUSE = 0.1  # the nearness of two directions that only share words of their clauses
NEGATED, AFFIRMED, TURNED = "added negation", "missing negation", "opposite word"


class Flip(NamedTuple):
    kind: str
    point_clause: int
    sentence_clause: int
    is_conditional: bool = False
    is_scale: bool = True  # False for two opposites such as "open" and "closed"


def _clause_with(layout: Layout, keys: Set[str]) -> int:
    return max(range(len(layout.clauses)), key=lambda n: len(layout.clauses[n].keys & keys))


def _subject(layout: Layout, denial: Denial) -> frozenset[str]:
    """What a negation is about. "But they do not" is about the clause before it."""
    clauses = layout.clauses
    if denial.reach:
        return frozenset(denial.reach)
    alone = clauses[denial.clause - 1].keys if denial.clause else layout.key_set
    return clauses[denial.clause].keys or alone


def _denies(denial: Denial, sentence: Layout, point: Layout, asked: Set[str]) -> bool:
    """Whether a negation is about the point.

    "They do not eat bamboo" is not about eating leaves.
    """
    reach, own = _subject(sentence, denial), point.key_set
    if not denial.reach:
        return len(reach & own) > len(reach - own - asked)
    plain = {k for n, c in enumerate(sentence.clauses) if n != denial.clause for k in c.keys}
    if plain >= reach & own:
        return False  # what it shares with the point is also said without a negation
    head, clauses = denial.reach[0], point.clauses
    # Other negated words matter only if they replace the point's own words.
    rest = (point.keys[c.start : c.end] for c in clauses if head in c.keys)
    here = sentence.clauses[denial.clause].keys
    whole = any(here >= set(filter(None, keys[keys.index(head) :])) for keys in rest)
    return whole or own.issuperset(denial.reach[:2]) or len(reach & own) > len(reach - own - asked)


def denied_keys(sentence: Layout) -> frozenset[str]:
    """The keys that appear only under a negation."""
    under = {
        place
        for denial in sentence.denials
        for place in range(denial.place, sentence.clauses[denial.clause].end)
        if sentence.keys[place] in denial.reach and not denial.is_conditional
    }
    return sentence.key_set - sentence.keys_in(set(range(len(sentence.keys))) - under)


def _has_most(keys: Set[str], wanted: Set[str]) -> bool:
    """All of one or two keys, and at least half of more."""
    needed = len(wanted) if len(wanted) <= 2 else len(wanted) / 2
    return bool(wanted) and len(keys & wanted) >= needed


def _negation_flips(point: Layout, sentence: Layout, asked: Set[str]) -> Iterator[Flip]:
    theirs = list(sentence.denials)
    for denial in point.denials:
        clause = point.clauses[denial.clause]
        reach = _subject(point, denial)
        same = [d for d in theirs if not reach.isdisjoint(_subject(sentence, d))]
        for matched in same:
            theirs.remove(matched)
        said = _has_most(sentence.key_set, reach)
        optional = point.has(denial.place - 1, "alternatives")
        if said and not same and not optional and clause.link != "asides":
            yield Flip(
                AFFIRMED, denial.clause, _clause_with(sentence, reach), denial.is_conditional
            )
    for denial in theirs:
        if denial in _in_clauses(sentence) and _denies(denial, sentence, point, asked):
            where = _clause_with(point, _subject(sentence, denial))
            yield Flip(NEGATED, where, denial.clause, denial.is_conditional)


def _nearness(ours: Direction, theirs: Direction, point: Layout, sentence: Layout) -> float:
    """How surely two words of direction describe the same thing."""
    shared = len(ours.about & theirs.about) / (
        len(ours.about | (theirs.about & point.key_set)) or 1
    )
    both_sides = any(d.group == ours.group and d.side != ours.side for d in point.directions)
    if shared or ours.group == AMOUNT or both_sides:
        return shared
    around = point.keys_around(ours.clause) & sentence.keys_around(theirs.clause)
    return SAME_CLAUSE if len(around) > 1 or len(sentence.key_set) <= 2 else 0


def _direction_flips(point: Layout, sentence: Layout) -> Iterator[Flip]:
    flipped: dict[int, Direction] = {}
    for ours in point.directions:
        if point.clauses[ours.clause].link == "asides":
            continue
        near = [
            (_nearness(ours, theirs, point, sentence), theirs.side == ours.side, theirs)
            for theirs in sentence.directions
            if theirs.group == ours.group
        ]
        if not near or (not ours.is_scale and len({d.side for *_, d in near}) > 1):
            continue  # with both "first" and "last" in it, we cannot tell which is which
        nearness, agrees, theirs = max(near, key=lambda n: n[:2])
        # If the point has both directions, a word of the sentence matches only one of them.
        taken = any(
            other.side == theirs.side
            and other.group == theirs.group
            and _nearness(other, theirs, point, sentence) >= nearness
            for other in point.directions
        )
        # In "which lowers it", we cannot tell what is lowered.
        taken |= any(agrees and sentence.has(d.place + 1, "pronouns") for _, agrees, d in near)
        compared = point.has(ours.place, "than")
        if nearness and not agrees and not taken and not (compared and ours.clause in flipped):
            flipped[ours.clause] = ours
            conditional = sentence.clauses[theirs.clause].link in CONDITIONAL
            yield Flip(TURNED, ours.clause, theirs.clause, conditional, ours.is_scale)


def _cancel(one: Flip, other: Flip, point: Layout) -> bool:
    first, last = sorted((one.point_clause, other.point_clause))
    links = {clause.link for clause in point.clauses[first : last + 1]}
    joined = first == last or not links.isdisjoint(("reasons", "results", *CONDITIONAL))
    kinds = {one.kind, other.kind}
    if kinds == {TURNED}:
        together = first == last or not links.isdisjoint(CONDITIONAL) or links == {""}
        return one.is_scale and other.is_scale and together
    if kinds == {NEGATED}:
        return one.is_conditional or other.is_conditional
    together = one.sentence_clause == other.sentence_clause
    return together or first == last or (joined and TURNED in kinds) or one.is_conditional


def _in_clauses(layout: Layout) -> list[Denial]:
    """The negations, without an opening "No,". That answers the question, and denies nothing."""
    return [d for d in layout.denials if d.clause or layout.clauses[0].keys]


def added_negations(point: Layout, sentence: Layout) -> int:
    """The number of added negations, if the sentence has only the point's terms, in their order."""
    if sentence.key_set != point.key_set:
        return 0
    ours, theirs = (list(compress(layout.tokens, layout.keys)) for layout in (point, sentence))
    roles = point.senses.roles
    plain = (roles["negations"] | roles["non"]) - roles["without"]
    before, after = (
        sum(c.tokens[d.place] in plain for d in _in_clauses(c)) for c in (point, sentence)
    )
    has_unless = len(_in_clauses(sentence)) - after > len(_in_clauses(point)) - before
    return max(after - before, 0) if ours == theirs and not has_unless else 0


def flips(point: Layout, sentence: Layout, asked: Set[str]) -> list[Flip]:
    """The flips that no other flip cancels."""
    every = [*_negation_flips(point, sentence, asked), *_direction_flips(point, sentence)]
    undone: set[int] = set()
    for pair in combinations(range(len(every)), 2):
        if undone.isdisjoint(pair) and _cancel(every[pair[0]], every[pair[1]], point):
            undone.update(pair)
    return [flip for number, flip in enumerate(every) if number not in undone]
