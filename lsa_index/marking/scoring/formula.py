"""From marks to a score: a part from the verdicts, and a part from likeness to good answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lsa_index.formats.rubric.model import Kind, Rubric
from lsa_index.marking.judges.verdicts import Status, Verdict
from lsa_index.marking.scoring.marks import total

COMPLETE = 12  # with a higher value, an essay must cover more before only key points count
CONTRADICTED = 0.25  # of a contradicted point's likeness is kept, as the judge may be wrong
# An essay that states no point keeps this much of its likeness. It keeps more as its best point's
# credit goes from the first figure to the second.
NO_POINT, NEAR_POINT = 0.5, (0.2, 0.5)


class Score(NamedTuple):
    value: float
    from_verdicts: float
    # Without the reduction for stating no point, as the teacher's grades decide that.
    for_grading: float


@dataclass(frozen=True)
class ScoreFormula:
    class_share: float = 0.0  # of the score that may come from likeness to the class
    level: float = 0.0  # what a strong answer of the class earns on the key points

    def __call__(
        self,
        rubric: Rubric,
        verdicts: Sequence[Verdict],
        marks: Sequence[float | None],
        credit: float,
        likeness: float,
    ) -> Score:
        """`credit` is from `on_points`.

        Likeness has no effect on points that the teacher has decided.
        """
        pairs = zip(rubric.points, verdicts, strict=True)
        judged = [(p.weight, v) for p, v in pairs if v.status and p.kind is not Kind.RELATION]
        share, cut = self.class_share * (1 - credit**COMPLETE), 1.0
        if whole := sum(weight for weight, _ in judged):
            undecided = sum(weight for weight, verdict in judged if verdict.is_open) / whole
            if not undecided:
                got, possible = total(rubric, marks)
                value = got / (possible or 1)
                return Score(value, from_verdicts=value, for_grading=value)
            wrong = sum(weight for weight, v in judged if v.status is Status.CONTRADICTED) / whole
            best = max(verdict.credit for weight, verdict in judged if weight)
            cut = float(np.interp(best, NEAR_POINT, (NO_POINT, 1)))
            share, likeness = share * undecided, likeness * (1 - (1 - CONTRADICTED) * wrong)
        own, from_class = (1 - share) * credit, share * self.level * likeness
        value = min(1.0, own + cut * from_class)
        from_verdicts = min(value, (1 - share) * _with_relations(rubric, marks))
        return Score(value, from_verdicts, min(1.0, own + from_class))


def on_points(rubric: Rubric, verdicts: Sequence[Verdict]) -> float:
    """From 0 to 1: how much of the key points is there, near misses included."""
    pairs = zip(rubric.points, verdicts, strict=True)
    return _with_relations(rubric, [p.weight * v.credit if v.status else None for p, v in pairs])


def _with_relations(rubric: Rubric, earned: Sequence[float | None]) -> float:
    """Relations can only add credit, so the model answer gets full credit without them."""
    got, possible = total(rubric, earned)
    share = got / possible if possible else 0.0
    related = (e for p, e in zip(rubric.points, earned, strict=True) if p.kind is Kind.RELATION)
    return min(1.0, share + (1 - share) * sum(filter(None, related)))
