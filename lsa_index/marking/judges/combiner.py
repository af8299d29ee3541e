"""Makes verdicts from a judge's opinions, and learns from the teacher's corrections."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lsa_index.core.store import Array
from lsa_index.formats.rubric.model import KeyPoint, Kind
from lsa_index.marking.judges.candidates import FULL, NEAR, REAL_CONTRADICTION
from lsa_index.marking.judges.contract import Opinion
from lsa_index.marking.judges.learning import Lesson, Passages
from lsa_index.marking.judges.verdicts import JUDGE, Status, Verdict

MOST_EXAMPLES = 1000  # for each point, because the kernel's cost is cubic
SUREST = 0.95  # the highest confidence that a verdict has
DOUBTED = 0.65  # the probability that a tick is right, if the judge gave a reason to doubt it
NEAR_LEVEL = NEAR / FULL  # a passage with less of the point is not shown as the nearest one

Opinions = Sequence[Sequence[Opinion]]  # for each essay, one for each point


@dataclass(frozen=True)
class Combiner:
    points: tuple[KeyPoint, ...]
    lessons: Mapping[str, Lesson] = field(default_factory=dict)  # by point id

    def taught(
        self, opinions: Opinions, given: Mapping[str, Mapping[int, Status]]
    ) -> tuple["Combiner", dict[str, Array]]:
        """Learns from the teacher's verdicts, which are given by point id and row of `opinions`.

        For each point, it also returns the teacher's and its own verdict on each of those essays.
        Its own is predicted without the teacher's verdict on that essay.
        """
        lessons, compared = {}, {}
        for place, point in enumerate(self.points):
            marked = given.get(point.point_id, {}).items()
            examples = [(opinions[row][place], status) for row, status in marked]
            examples = [each for each in examples if not each[0].problem][-MOST_EXAMPLES:]
            if not examples:
                continue
            own = [opinion for opinion, _ in examples]
            wrong = np.array([status is Status.CONTRADICTED for _, status in examples])
            stated = np.array([status is Status.COVERED for _, status in examples])
            if point.kind is Kind.MISCONCEPTION:
                stated, wrong = stated | wrong, np.zeros_like(wrong)
            priors = _probabilities(own)
            errors = np.c_[stated, wrong] - priors
            if not wrong.any():  # a teacher may never use "contradicted"
                errors[~stated, 1] = 0
            lessons[point.point_id], unseen = Lesson.fit(Passages.of(own), errors)
            compared[point.point_id] = np.c_[stated, priors[:, 0] + unseen[:, 0] >= 0.5]
        return replace(self, lessons=lessons), compared

    def verdicts(self, opinions: Opinions) -> list[list[Verdict]]:
        """For each essay, one for each point."""
        verdicts: list[list[Verdict]] = [[] for _ in opinions]
        for place, point in enumerate(self.points):
            own = [row[place] for row in opinions]
            chances = _probabilities(own)
            if own and (lesson := self.lessons.get(point.point_id)):
                chances = chances + lesson(Passages.of(own))
            rows = zip(verdicts, own, chances.clip(0, 1).round(4).tolist(), strict=True)
            for row, opinion, (stated, contradicted) in rows:
                row.append(_verdict(point, opinion, stated, contradicted))
        return verdicts


def _probabilities(opinions: Sequence[Opinion]) -> Array:
    return np.array([(o.probability, o.contradiction) for o in opinions]).reshape(-1, 2)


def _confidence(probability: float) -> float:
    return round(0.5 + (2 * SUREST - 1) * max(probability - 0.5, 0), 2)


def _verdict(point: KeyPoint, opinion: Opinion, stated: float, contradicted: float) -> Verdict:
    """`stated` and `contradicted` are the opinion's probabilities, after the corrections."""
    if point.kind is Kind.BY_HAND or opinion.problem:
        return Verdict(point.point_id, Status.UNMARKED, 0, source="", reason=opinion.problem)
    # The corrections change the credit as much as the probability, if there is a passage for it.
    shift = stated - round(opinion.probability, 4)
    bearing = 1.0 if stated >= 0.5 else min(opinion.level / NEAR_LEVEL, 1)
    credit = min(max(opinion.level + shift * bearing, 0), 1)
    if stated >= 0.5 and opinion.quote:
        is_taught = opinion.probability < 0.5
        reason = "" if is_taught else opinion.reason
        return Verdict(
            point.point_id,
            Status.CONTRADICTED if point.kind is Kind.MISCONCEPTION else Status.COVERED,
            _confidence(min(stated, DOUBTED + max(shift, 0)) if reason else stated),
            JUDGE,
            evidence=opinion.quote,
            credit=credit,
            reason=reason,
            is_taught=is_taught,
        )
    if contradicted >= 0.5 and opinion.quote:
        return Verdict(
            point.point_id,
            Status.CONTRADICTED,
            _confidence(contradicted),
            JUDGE,
            evidence=opinion.quote,
            reason=opinion.reason,
        )
    return Verdict(
        point.point_id,
        Status.MISSING,
        _confidence(min(1 - stated, REAL_CONTRADICTION) if opinion.reason else 1 - stated),
        JUDGE,
        credit=credit,
        reason=opinion.reason,
        nearest=opinion.quote if opinion.reason or opinion.level >= NEAR_LEVEL else None,
    )
