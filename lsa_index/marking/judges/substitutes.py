"""Does a sentence have a wrong number, letter, name or concept where the key point has its own?"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import combinations, product
from typing import NamedTuple

from lsa_index.language.claims import CONDITIONAL, Claim
from lsa_index.language.tokens import PAUSE, is_number, is_term, is_value

ROUGHLY = 0.1  # the relative error that "about" allows
LACKING = 0.25  # of a long point's terms may be missing from a sentence with a wrong word
ALIKE = 0.6  # the similarity in spelling from which two of a rubric's terms are easily mixed up


class Substitute(NamedTuple):
    kind: str
    place: int  # in the point
    keys: frozenset[str]  # of the point, that were replaced
    other: int  # the place in the sentence of what replaced them


def _is_year(number: float) -> bool:
    return number.is_integer() and 1000 <= number <= 2100


def _equal(ours: str, theirs: str, *, roughly: bool) -> bool:
    """Whether two values are equal after rounding, such as 9.8 and 9.81."""
    if ours == theirs or not (is_number(ours) and is_number(theirs)):
        return ours == theirs
    one, other = float(ours), float(theirs)
    digits = min(len(number.partition(".")[2]) for number in (ours, theirs))
    near = roughly and not _is_year(one) and abs(one - other) <= ROUGHLY * abs(one)
    return near or (round(one, digits) == round(other, digits) and (digits > 0 or abs(one) >= 10))


def _slot(claim: Claim, place: int) -> tuple[str, str]:
    """The terms on each side of a value. Other values in the same list are skipped."""
    before = (key for key in reversed(claim.keys[:place]) if key and not is_value(key))
    after = (key for key in claim.keys[place:] if key and not is_value(key))
    return next(before, ""), next(after, "")


def _values_of(claim: Claim, left_out: Sequence[str]) -> list[tuple[int, str]]:
    """The values with their places. The unit in "5 m" is not a value."""
    return [
        (place, key)
        for place, key in enumerate(claim.keys)
        if key and is_value(key) and claim.clauses[claim.clause_at(place)].link not in left_out
        if not (key.isalpha() and is_number(claim.tokens[place - 1]) and key in "gjklmnsvw")
    ]


def _values(point: Claim, sentence: Claim) -> Iterator[Substitute]:
    # An answer need not repeat the point's condition. Then the condition's values are ignored.
    supposes = any(clause.link in CONDITIONAL for clause in sentence.clauses)
    if not (ours := _values_of(point, ("asides",) if supposes else ("asides", *CONDITIONAL))):
        return
    theirs = _values_of(sentence, ())
    about = point.senses.roles["approximately"]
    roughly = not (about.isdisjoint(point.tokens) and about.isdisjoint(sentence.tokens))

    def lacking(
        values: list[tuple[int, str]], among: list[tuple[int, str]]
    ) -> list[tuple[int, str]]:
        return [
            (n, v) for n, v in values if not any(_equal(v, k, roughly=roughly) for _, k in among)
        ]

    missing, extra = lacking(ours, theirs), lacking(_values_of(sentence, ("asides",)), ours)
    for (place, value), (other_place, other) in product(missing, extra):
        slot, (before, after) = _slot(point, place), _slot(sentence, other_place)
        bounds = [float(k) for n, k in ours if is_number(k) and _slot(point, n) == slot]
        inside = len(bounds) == 2 and is_number(other) and bounds[0] < float(other) < bounds[1]
        has_units = is_number(value) and point.keys[place + 1] and sentence.keys[other_place + 1]
        units = set(filter(None, point.keys[place + 1 : place + 3]))
        their_units = set(filter(None, sentence.keys[other_place + 1 : other_place + 3]))
        converted = has_units and units - sentence.key_set and their_units - point.key_set
        is_day = (
            is_number(value)
            and _is_year(float(value))
            and len(other) < 3
            and not point.keys[place + 1]
        )
        # One value replaces one other of the same form, such as a year for a year.
        alike = len(value.lstrip("-")) == len(other.lstrip("-")) and is_number(value) == is_number(
            other
        )
        exchanged = alike and len(missing) == len(extra) == 1 and len(value) + len(ours) > 2
        same_slot = before == slot[0] != "" or (after == slot[1] != "" and is_number(value))
        if (same_slot or exchanged) and not (inside or converted or is_day):
            kind = "number" if is_number(value) else "letter"
            yield Substitute(kind, place, frozenset([value]), other_place)


def _concepts(
    point: Claim, sentence: Claim, rivals: Mapping[str, Sequence[str]]
) -> Iterator[Substitute]:
    ours, theirs = ({m.concept for m in claim.mentions} for claim in (point, sentence))
    for mention in (m for m in point.mentions if m.concept not in theirs):
        keys = point.keys_in(range(mention.start, mention.end))
        around = point.neighbour(mention.start, -1), point.neighbour(mention.end - 1, 1)
        for other in sentence.mentions:
            if other.concept in rivals.get(mention.concept, ()) and other.concept not in ours:
                beside = sentence.neighbour(other.start, -1), sentence.neighbour(other.end - 1, 1)
                in_place = any(a == b != PAUSE for a, b in zip(around, beside, strict=True))
                lone = point.key_set - keys <= sentence.key_set
                if (in_place or lone) and keys - sentence.key_set:
                    yield Substitute("concept", mention.start, keys - sentence.key_set, other.start)
                    break


def _words(point: Claim, sentence: Claim, mixed_up: Mapping[str, Set[str]]) -> Iterator[Substitute]:
    for place, key in enumerate(point.keys):
        if key in sentence.key_set or not (key in mixed_up or key in point.names):
            continue
        around = point.neighbour(place, -1), point.neighbour(place, 1)
        for other_place, other in enumerate(sentence.keys):
            is_unit = any(map(is_number, point.tokens[max(place - 2, 0) : place]))
            named = key in point.names and other in sentence.names and not is_unit
            if other not in point.key_set and (named or other in mixed_up.get(key, ())):
                beside = sentence.neighbour(other_place, -1), sentence.neighbour(other_place, 1)
                same = [a for a, b in zip(around, beside, strict=True) if a == b]
                if any(map(is_term, same)) or len(same) == 2:
                    kind = "name" if named else "concept"
                    yield Substitute(kind, place, frozenset([key]), other_place)
                    break


def has_other_word(point: Claim, sentence: Claim) -> bool:
    """Whether a sentence follows the point's wording, but has another word in one place.

    In "the wage level" for "the price level", that word may be a synonym or an error.
    """
    if 2 * len(point.key_set & sentence.key_set) < len(point.key_set):
        return False

    def slots(claim: Claim, other: Claim) -> set[tuple[str, str]]:
        """The neighbours of each term that the other claim lacks."""
        lacking = (n for n, key in enumerate(claim.keys) if key and key not in other.key_set)
        return {(_beside(claim, n, -1), _beside(claim, n, 1)) for n in lacking}

    shared = slots(point, sentence) & slots(sentence, point)
    return any(is_term(before) or is_term(after) for before, after in shared)


def _beside(claim: Claim, place: int, step: int) -> str:
    """The neighbour, or a pause where a clause starts or ends."""
    token = claim.neighbour(place, step)
    return PAUSE if not token or token in claim.senses.links else token


def easily_mixed_up(
    points: Sequence[Claim], verbs: Set[str], asked: Set[str]
) -> dict[str, set[str]]:
    """Terms that have the same place in different key points, or a similar spelling."""
    from rapidfuzz.distance import Indel

    slots: dict[tuple[int, str], set[str]] = defaultdict(set)
    for claim in points:
        for place, key in enumerate(claim.keys):
            sense = claim.senses.of(token := claim.tokens[place])
            is_thing = token not in verbs and not (sense and (sense.scale or not sense.side))
            if key and is_thing and not is_value(key) and key not in asked:
                slots[0, key if sense else key[0]].add(key)
                for step in (-1, 1):
                    if is_term(beside := claim.neighbour(place, step) or PAUSE):
                        slots[step, beside].add(key)
                if place + 1 < len(claim.tokens) and claim.tokens[place + 1] in verbs:
                    slots[1, "a verb"].add(key)
    mixed_up: dict[str, set[str]] = defaultdict(set)
    for (step, _), keys in slots.items():
        for one, other in combinations(keys, 2):
            related = one.startswith(other) or other.startswith(one)
            if not related and (step or Indel.normalized_similarity(one, other) >= ALIKE):
                mixed_up[one].add(other)
                mixed_up[other].add(one)
    return dict(mixed_up)


def substitutes(
    point: Claim,
    sentence: Claim,
    rivals: Mapping[str, Sequence[str]],
    mixed_up: Mapping[str, Set[str]],
) -> list[Substitute]:
    wrong = [*_values(point, sentence), *_concepts(point, sentence, rivals)]
    # Without an ontology the other word may be a synonym, so nearly all the rest must be equal.
    lacking = len(point.key_set - sentence.key_set)
    added = len(sentence.key_set - point.key_set)
    close = max(lacking, added) <= max(2, LACKING * len(point.key_set))
    return wrong or (list(_words(point, sentence, mixed_up)) if close else [])
