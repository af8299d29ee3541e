"""Does a sentence swap a key point's roles: who does what to whom, or what causes what?"""

from collections.abc import Set

from lsa_index.language.claims import PHRASE, Claim, Frame
from lsa_index.language.senses import AMOUNT, CAUSE

# The share of the terms that must have changed sides: around a verb, and around "when".
SWAP, LOOSE_SWAP = 0.5, 0.8


def _part(ours: Set[str], theirs: Set[str]) -> float:
    """How much the smaller of two sets of keys shares with the other."""
    return len(ours & theirs) / (min(len(ours), len(theirs), PHRASE) or 1)


def _compared(ours: Frame, theirs: Frame) -> tuple[float, float]:
    """How much the two frames agree, and how much one is the reverse of the other."""
    both = (ours.source & ours.target) | {AMOUNT, CAUSE}
    source, target = ours.source - both, ours.target - both
    first, second = theirs.source - theirs.target, theirs.target - theirs.source
    if not theirs.target and source & first:
        return 1, 0  # "X, which does it"
    across = min(_part(source, second), _part(target, first))
    moved = len(source & second) + len(target & first)
    stayed = len(source & first) + len(target & second)
    crossed = theirs.firm and across >= (SWAP if ours.firm else LOOSE_SWAP) and moved > 2 * stayed
    return min(_part(source, first), _part(target, second)), across * crossed


def is_swapped(point: Claim, sentence: Claim) -> bool:
    for ours in point.frames:
        pairs = [_compared(ours, theirs) for theirs in sentence.frames if theirs.link == ours.link]
        if pairs and max(crossed for _, crossed in pairs) > max(same for same, _ in pairs):
            return True
    return False


def has_other_doer(point: Claim, sentence: Claim) -> bool:
    """The point's object is the sentence's subject, and the point's subject is not there."""
    return any(
        ours.link == theirs.link not in (CAUSE, "from")
        and theirs.target
        and ours.target & theirs.source
        and not ours.target & theirs.target
        for ours in point.frames
        if ours.source and sentence.key_set.isdisjoint(k.rstrip("-") for k in ours.source)
        for theirs in sentence.frames
    )
