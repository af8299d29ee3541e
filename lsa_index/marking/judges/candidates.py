"""From the passages that may be about a key point to one opinion."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import exp

from lsa_index.core.store import Array
from lsa_index.language.tokens import Span
from lsa_index.marking.judges.checking import Check
from lsa_index.marking.judges.contract import Opinion

COVERED = 0.36  # a lower support accepts near misses; a higher one misses paraphrases
MISCONCEPTION_STATED = 0.7  # higher, because a misconception shares words with the right answer
FULL = 0.9  # earns a point's full credit, because nobody uses every word of it
NEAR = 0.2  # a weaker passage earns less, and from half of this it earns nothing
STEEPNESS = 8  # of the probability, as the support passes its threshold
CLEARLY = 0.1  # a contradiction must be this much stronger than the best support, to win
REAL_CONTRADICTION = 0.8  # the probability that a contradiction is a real one


@dataclass
class Candidate:
    """A passage that may be about a key point."""

    span: Span
    likeness: float  # about 1 for a full statement of the point
    check: Check = field(default_factory=Check)
    sentence: int = 0  # its row among all the sentences that are examined together
    wording: int = 0  # the row of the wording that it is similar to

    @property
    def support(self) -> float:
        """Rounded, so that rounding errors in a matrix product cannot change a verdict."""
        return round(max(self.likeness * self.check.kept, 0), 4)


def opinion_on(
    candidates: Sequence[Candidate], vector: Array | None = None, *, is_misconception: bool = False
) -> Opinion:
    threshold = MISCONCEPTION_STATED if is_misconception else COVERED
    best = max(candidates, key=lambda c: (c.support, c.check.kept), default=None)
    support = best.support if best else 0.0
    doubted = (c for c in candidates if c.check.reason and (c.likeness > support or c is best))
    refused = max(doubted, key=lambda c: (c.check.contradicts, c.likeness), default=None)
    strength, contradiction = support, 0.0
    quote, reason = best.span if best and best.check.kept else None, ""
    if refused:
        likeness = round(refused.likeness, 4)
        if refused.check.contradicts and likeness >= max(threshold, support + CLEARLY):
            strength, contradiction = -likeness, REAL_CONTRADICTION
        # The refused passage is shown if it is why the point is not covered, or is all there is.
        if contradiction or refused is best or (support < threshold and likeness >= COVERED):
            quote = refused.span
            reason = refused.check.reason if likeness >= COVERED else ""
        quote = quote or refused.span
    return Opinion(
        probability=1 / (1 + exp(STEEPNESS * (threshold - strength))),
        level=min(max(2 * support / NEAR - 1, 0), 1) * support / FULL,
        contradiction=contradiction,
        quote=quote,
        reason=reason,
        vector=vector,
    )
