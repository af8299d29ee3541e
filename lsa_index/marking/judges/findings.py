"""What a judge found in each essay for each key point, before it decides anything.

Finding is the slow part, and does not depend on the teacher. So no essay is read again after a
correction.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields

import numpy as np

from lsa_index.core.store import Array
from lsa_index.language.analysis import Span
from lsa_index.marking.judges.checking import REASONS, Check

CLEARLY = 0.1  # a contradiction must be this much stronger than the best support, to win


@dataclass
class Candidate:
    """A passage that may be about a key point."""

    sentence: int  # its row among all the sentences that are examined together
    wording: int  # the row of the wording that it is similar to
    span: Span
    likeness: float  # about 1 for a full statement of the point
    check: Check = field(default_factory=Check)

    @property
    def support(self) -> float:
        return self.likeness * self.check.kept


@dataclass(frozen=True)
class Findings:
    """Arrays of essays x points. A span is three more numbers, all 0 if there is none."""

    support: Array  # of the best passage that was not refused
    support_spans: Array
    against: Array  # the likeness of a passage that contradicts the point, or 0
    refused: Array  # the likeness of the best passage that was refused, or 0
    refused_spans: Array
    reasons: Array  # why it was refused, as an index into REASONS
    vectors: Array  # the meaning of the best passages, for learning from corrections

    @classmethod
    def of(cls, candidates: Sequence[Sequence[Sequence[Candidate]]], vectors: Array) -> "Findings":
        shape = vectors.shape[:2]
        support, against, refused = np.zeros((3, *shape), np.float32)
        support_spans, refused_spans = np.zeros((2, *shape, 3), np.int32)
        reasons = np.zeros(shape, np.int8)
        for at in np.ndindex(shape):
            own = candidates[at[0]][at[1]]
            best = max(own, key=lambda c: (round(c.support, 4), c.check.kept), default=None)
            if best and best.check.kept:
                support[at], support_spans[at] = max(best.support, 0), best.span
            doubted = [c for c in own if c.check.reason and (c.likeness > support[at] or c is best)]
            if doubted:
                worst = max(doubted, key=lambda c: (c.check.contradicts, c.likeness))
                refused[at], refused_spans[at] = worst.likeness, worst.span
                reasons[at] = REASONS.index(worst.check.reason)
                outweighs = worst.likeness >= support[at] + CLEARLY
                against[at] = worst.likeness * (worst.check.contradicts and outweighs)
        # Rounded, so that rounding errors in a matrix product cannot change a verdict.
        support, against, refused = (
            values.astype(float).round(4) for values in (support, against, refused)
        )
        vectors = vectors.astype(np.float16)
        return cls(support, support_spans, against, refused, refused_spans, reasons, vectors)

    def __getitem__(self, rows: Sequence[int]) -> "Findings":
        return Findings(*(getattr(self, part.name)[list(rows)] for part in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence["Findings"], axis: int = 0) -> "Findings":
        """Joins the findings of more essays. With `axis` 1, it joins those of more points."""
        return cls(
            *(np.concatenate([getattr(p, f.name) for p in parts], axis) for f in fields(cls))
        )
