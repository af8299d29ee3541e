"""Finds a key point that an essay states with the opposite polarity."""

import re
from collections.abc import Sequence

from lsa_index.scoring.claims import Claim, claims
from lsa_index.scoring.lexicon import Lexicon
from lsa_index.scoring.reading import Sentence

# For an added negation: the share of the key clause's terms that the essay's clause must have,
# and the share of its own that they must be. Lower takes a different claim for a denial.
ADDED = (0.75, 0.5)
DROPPED = (0.9, 0.8)  # for a dropped one, as "too weak to" and "stops" deny without a negation
# A supposition, or a claim that is quoted to be rejected, asserts nothing.
_NOT_ASSERTED = re.compile(
    r"^(if|unless|se|wenn)\b|\b(this|that|which) is (wrong|false|not true)\W*$", re.I
)


class Contradictions:
    def __init__(self, points: Sequence[str], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._points = [(bool(_NOT_ASSERTED.search(text)), self._claims(text)) for text in points]
        self._all = [claim for _, keys in self._points for claim in keys]

    def _claims(self, text: str) -> list[Claim]:
        return [claim for claim in claims(text, self._lexicon) if claim.terms]

    def _may_bear(self, sentence: Sentence) -> bool:
        """Most sentences have too few of any key clause's terms to be worth taking apart."""
        terms = set(sentence.terms)
        return any(len(key.terms & terms) >= ADDED[0] * len(key.terms) for key in self._all)

    def find(self, sentences: Sequence[Sentence]) -> dict[int, Sentence]:
        """The places of the contradicted points, each with the sentence that contradicts it."""
        said = [(c, s) for s in sentences if self._may_bear(s) for c in self._claims(s.text)]
        found = {}
        for place, (supposes, keys) in enumerate(self._points):
            for key in keys:
                fits = [(_fit(key, c), c, s) for c, s in said if not key.terms.isdisjoint(c.terms)]
                agreeing = max((fit[0] for fit, c, _ in fits if not _opposed(key, c)), default=0)
                for fit, claim, sentence in fits:
                    denies = fit[0] > agreeing and self._contradicts(key, claim, fit)
                    if denies and (supposes or not _NOT_ASSERTED.search(sentence.text)):
                        found[place] = sentence
        return found

    def _contradicts(self, key: Claim, claim: Claim, fit: tuple[float, float]) -> bool:
        needed = ADDED if len(claim.denied) > len(key.denied) else DROPPED
        enough = fit[0] >= needed[0] and fit[1] >= (needed[1] if len(key.terms) > 1 else 1)
        # A reference may state both sides, as in "UDP has no flags; TCP has flags".
        rivals = (other for other in self._all if _fit(other, claim) >= fit)
        return enough and _opposed(key, claim) and all(_opposed(other, claim) for other in rivals)


def _opposed(key: Claim, claim: Claim) -> bool:
    ours, theirs = len(key.denied), claim.negations(about=key.terms)
    # The very same terms with two negations are two denials, not an affirmation.
    return ours % 2 != theirs % 2 or (theirs > ours == 0 and claim.terms == key.terms)


def _fit(key: Claim, claim: Claim) -> tuple[float, float]:
    shared = len(key.terms & claim.terms)
    return shared / len(key.terms), shared / len(claim.terms)
