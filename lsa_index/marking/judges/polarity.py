"""Does a sentence say the opposite of a key point, by a negation or by an opposite word?

Each such difference is a flip. Two flips can cancel each other: "not lower" for "higher", "less
heat, less pressure" for "more heat, more pressure", and "not ... unless" for "when".
"""

from collections.abc import Iterator, Set
from itertools import combinations, compress
from typing import NamedTuple

from lsa_index.language.claims import CONDITIONAL, Claim, Denial, Direction
from lsa_index.language.senses import AMOUNT

SAME_CLAUSE = 0.1  # the nearness of two directions that only share words of their clauses
NEGATED, AFFIRMED, TURNED = "added negation", "missing negation", "opposite word"


class Flip(NamedTuple):
    kind: str
    point_clause: int
    sentence_clause: int
    conditional: bool = False
    scale: bool = True  # False for two opposites such as "open" and "closed"
    head: str = ""  # the key that is denied, or replaced by its opposite


def _clause_with(claim: Claim, keys: Set[str]) -> int:
    return max(range(len(claim.clauses)), key=lambda n: len(claim.clauses[n].keys & keys))


def _subject(claim: Claim, denial: Denial) -> frozenset[str]:
    """What a negation is about. "But they do not" is about the clause before it."""
    clauses = claim.clauses
    if denial.reach:
        return frozenset(denial.reach)
    alone = clauses[denial.clause - 1].keys if denial.clause else claim.key_set
    return clauses[denial.clause].keys or alone


def _denies(denial: Denial, sentence: Claim, point: Claim, asked: Set[str]) -> bool:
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


def denied_keys(sentence: Claim) -> frozenset[str]:
    """The keys that appear only under a negation."""
    under = {
        place
        for denial in sentence.denials
        for place in range(denial.place, sentence.clauses[denial.clause].end)
        if sentence.keys[place] in denial.reach and not denial.conditional
    }
    return sentence.key_set - sentence.keys_in(set(range(len(sentence.keys))) - under)


def _negation_flips(point: Claim, sentence: Claim, asked: Set[str]) -> Iterator[Flip]:
    theirs = list(sentence.denials)
    for denial in point.denials:
        clause = point.clauses[denial.clause]
        reach = _subject(point, denial)
        same = [d for d in theirs if not reach.isdisjoint(_subject(sentence, d))]
        for matched in same:
            theirs.remove(matched)
        said = 2 * len(reach & sentence.key_set) > len(reach) - (len(reach) > 2) > 0
        optional = point.tokens[denial.place - 1] in point.senses.roles["alternatives"]
        if said and not same and not optional and clause.link != "asides":
            where, head = _clause_with(sentence, reach), "".join(denial.reach[:1])
            yield Flip(AFFIRMED, denial.clause, where, denial.conditional, head=head)
    for denial in theirs:
        if denial in _in_clauses(sentence) and _denies(denial, sentence, point, asked):
            where = _clause_with(point, _subject(sentence, denial))
            yield Flip(NEGATED, where, denial.clause, denial.conditional)


def _nearness(ours: Direction, theirs: Direction, point: Claim, sentence: Claim) -> float:
    """How surely two words of direction describe the same thing."""
    shared = len(ours.about & theirs.about) / (
        len(ours.about | (theirs.about & point.key_set)) or 1
    )
    both_sides = any(d.group == ours.group and d.side != ours.side for d in point.directions)
    if shared or ours.group == AMOUNT or both_sides:
        return shared
    around = point.keys_around(ours.clause) & sentence.keys_around(theirs.clause)
    return SAME_CLAUSE * (len(around) > 1 or len(sentence.key_set) <= 2)


def _direction_flips(point: Claim, sentence: Claim) -> Iterator[Flip]:
    flipped: dict[int, Direction] = {}
    for ours in point.directions:
        if point.clauses[ours.clause].link == "asides":
            continue
        near = [
            (_nearness(ours, theirs, point, sentence), theirs.side == ours.side, theirs)
            for theirs in sentence.directions
            if theirs.group == ours.group
        ]
        if not near or (not ours.scale and len({d.side for *_, d in near}) > 1):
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
        taken |= any(
            agrees and sentence.tokens[d.place + 1] in point.senses.roles["pronouns"]
            for _, agrees, d in near
        )
        compared = point.tokens[ours.place] in point.senses.roles["than"]
        if nearness and not agrees and not taken and not (compared and ours.clause in flipped):
            flipped[ours.clause] = ours
            conditional = sentence.clauses[theirs.clause].link in CONDITIONAL
            yield Flip(TURNED, ours.clause, theirs.clause, conditional, ours.scale, ours.group)


def _cancel(one: Flip, other: Flip, point: Claim) -> bool:
    first, last = sorted((one.point_clause, other.point_clause))
    links = {clause.link for clause in point.clauses[first : last + 1]}
    joined = first == last or not links.isdisjoint(("reasons", "results", *CONDITIONAL))
    kinds = {one.kind, other.kind}
    if kinds == {TURNED}:
        together = first == last or not links.isdisjoint(CONDITIONAL) or links == {""}
        return one.scale and other.scale and together
    if kinds == {NEGATED}:
        return one.conditional or other.conditional
    together = one.sentence_clause == other.sentence_clause
    return together or first == last or (joined and TURNED in kinds) or one.conditional


def _has_spare_flip(flip: Flip, point: Claim, sentence: Claim) -> bool:
    """Whether there is a second flip, on words that have no direction in the point or are not in
    it.
    """
    than = point.senses.roles["than"]
    described = {key for d in point.directions if d.clause == flip.point_clause for key in d.about}
    near = [
        n
        for n, c in enumerate(sentence.clauses)
        if c.link in CONDITIONAL or n <= flip.sentence_clause
    ]
    downs = [d for d in sentence.directions if d.scale and d.side < 0]
    downs = [d for d in downs if d.clause in near or d.about & point.key_set]
    ours = [d for d in point.directions if d.scale and point.tokens[d.place] not in than]
    added = len({d.place for d in downs if sentence.tokens[d.place] not in than})
    lessened = added - sum(d.side < 0 for d in ours) > 1 or any(
        d.about & point.key_set and not d.about & described and len(ours) < 2 for d in downs
    )
    over = any(d.clause == flip.sentence_clause and flip.head in d.reach for d in sentence.denials)
    if flip.kind == TURNED and over and not point.denials:
        return True  # "not the same" for "different"
    elsewhere = [d for d in sentence.denials if d.clause != flip.sentence_clause]
    if flip.conditional and elsewhere and point.clauses[flip.point_clause].link not in CONDITIONAL:
        return True  # "If the load is higher, the bridge does not hold."
    if flip.kind == NEGATED:
        return any(denial.conditional and denial.place for denial in elsewhere)
    return flip.kind == TURNED and flip.scale and lessened


def _in_clauses(claim: Claim) -> list[Denial]:
    """The negations, without an opening "No,". That answers the question, and denies nothing."""
    return [d for d in claim.denials if d.clause or claim.clauses[0].keys]


def added_negations(point: Claim, sentence: Claim) -> int:
    """The number of added negations, if the sentence has only the point's terms, in their order."""
    if sentence.key_set != point.key_set:
        return 0
    ours, theirs = (list(compress(claim.tokens, claim.keys)) for claim in (point, sentence))
    roles = point.senses.roles
    plain = (roles["negations"] | roles["non"]) - roles["without"]
    before, after = (
        sum(c.tokens[d.place] in plain for d in _in_clauses(c)) for c in (point, sentence)
    )
    has_unless = len(_in_clauses(sentence)) - after > len(_in_clauses(point)) - before
    return max(after - before, 0) * (ours == theirs and not has_unless)


def flips(point: Claim, sentence: Claim, asked: Set[str]) -> list[Flip]:
    """The flips that no other flip cancels."""
    every = [*_negation_flips(point, sentence, asked), *_direction_flips(point, sentence)]
    undone: set[int] = set()
    for pair in combinations(range(len(every)), 2):
        if undone.isdisjoint(pair) and _cancel(every[pair[0]], every[pair[1]], point):
            undone.update(pair)
    left = [flip for number, flip in enumerate(every) if number not in undone]
    return [] if len(left) == 1 and _has_spare_flip(left[0], point, sentence) else left
