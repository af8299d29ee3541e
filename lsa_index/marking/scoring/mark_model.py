"""Predicts the marks on a skill, and on a key point where the teacher gives part marks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lsa_index.core.store import Array
from lsa_index.formats.rubric.model import KeyPoint, Kind, Rubric
from lsa_index.marking.judges.candidates import FULL, NEAR
from lsa_index.marking.judges.verdicts import Correction, Example, Status, Verdict
from lsa_index.marking.scoring.calibration import Calibration, Standard, wording_cosines
from lsa_index.marking.scoring.grading import FEWEST_GRADES, MOST_GRADES
from lsa_index.marking.scoring.marks import PASS, mark_of, supported, with_mark
from lsa_index.marking.scoring.profiles import Profiles

# Mixes of five signs: likeness to good answers, length, the support for all the points, a model's
# level, and the support for this point. "Discusses the errors" depends on the whole essay.
FOR_CONTENT = ((0.5, 0.05, 0.1, 0, 0), (0.25, 0, 0.1, 0, 0.35), (0, 0, 0, 0, 0.6))
FOR_SKILL = ((0.3, 0.4, 0, 0, 0), (0.6, 0.1, 0, 0, 0))
BY_MODEL = ((0.1, 0.1, 0, 0.65, 0),)
OFTEN = 3  # essays; one or two may only be in unusual words


class Prediction(NamedTuple):
    mark: float
    confidence: float  # that the teacher would give exactly this mark
    examples: tuple[Example, ...]


def _signs(profiles: Profiles, place: int) -> Array:
    levels = [[0 if o.contradicts else o.level for o in own] for own in profiles.opinions]
    support = (FULL * np.array(levels)).clip(0, 1)
    likeness = np.sqrt(np.array([own.likeness for own in profiles.signs]).clip(0))
    seconds = (own[place].second for own in profiles.opinions)
    shares = np.array([(second and second.share) or 0 for second in seconds], float)
    return np.column_stack(
        [
            likeness,
            profiles.text_signs[:, 1],
            np.sqrt(support.mean(axis=1)),
            shares,
            support[:, place],
        ]
    )


@dataclass(frozen=True)
class MarkModel:
    point: KeyPoint
    place: int
    standard: Standard
    calibration: Calibration
    examples: tuple[Example, ...]  # the essays that it learned from
    needs_passage: bool  # False if the teacher often passes essays with no similar passage

    @classmethod
    def fit(
        cls, point: KeyPoint, place: int, profiles: Profiles, examples: Mapping[int, Example]
    ) -> "MarkModel":
        """`examples` are by row of the profiles."""
        signs, rows = _signs(profiles, place), list(examples)
        marks, standard = np.array([each.mark for each in examples.values()]), Standard.of(signs)
        described = standard(signs, profiles.vectors)
        mixes = [
            *(BY_MODEL if signs[:, -2].any() else ()),
            *(FOR_CONTENT if point.looked_for else FOR_SKILL),
        ]
        calibration = Calibration.fit(described[rows], marks, described, mixes)
        unseen = (signs[rows, -1] < NEAR) & (marks >= PASS * point.weight)
        needs_passage = point.is_claim and int(unseen.sum()) < OFTEN
        return cls(point, place, standard, calibration, tuple(examples.values()), needs_passage)

    @property
    def _steps(self) -> Array:
        """The rubric's own steps, and any other mark that the teacher has given."""
        return np.unique([*self.point.steps, *(example.mark for example in self.examples)])

    @property
    def compared(self) -> tuple[Array, Array]:
        """The teacher's marks, and the marks predicted for those essays without them."""
        marks, steps = np.array([example.mark for example in self.examples]), self._steps
        return marks, steps[
            np.abs((marks + self.calibration.errors)[:, None] - steps).argmin(axis=1)
        ]

    def _most_like(self, cosines: Array, mark: float) -> tuple[Example, ...]:
        """The most similar marked essay with a higher mark, with the same, and with a lower one."""
        sides = np.sign([example.mark - mark for example in self.examples])
        groups = (np.flatnonzero(sides == side) for side in (1, 0, -1))
        return tuple(self.examples[rows[cosines[rows].argmax()]] for rows in groups if len(rows))

    def predict(self, profiles: Profiles) -> list[Prediction]:
        signs, steps, calibration = _signs(profiles, self.place), self._steps, self.calibration
        described = self.standard(signs, profiles.vectors)
        has_nothing = (signs[:, 2 if self.point.is_claim else 1] == 0) & (signs[:, -2] == 0)
        values = np.where(has_nothing, steps[0], calibration.unrounded(described))
        bounds = np.r_[-np.inf, (steps[1:] + steps[:-1]) / 2, np.inf]
        chosen = np.searchsorted(bounds, values) - 1
        from scipy.special import stdtr  # slow to import

        # Student's t allows for how few errors there are to judge their size by.
        errors = calibration.errors
        spread = np.sqrt((errors @ errors + np.diff(steps).min() ** 2) / len(errors))
        low, high = (
            stdtr(len(errors) - 1, (bounds[n] - values) / spread) for n in (chosen, chosen + 1)
        )
        cosines = wording_cosines(described.vectors, calibration.graded.vectors).round(6)
        rows = zip(steps[chosen].tolist(), (high - low).tolist(), cosines, strict=True)
        return [
            Prediction(mark, round(sure, 2), self._most_like(own, mark)) for mark, sure, own in rows
        ]

    def applied(
        self, verdict: Verdict, mark: float | None, predicted: Prediction
    ) -> tuple[Verdict, float | None]:
        """A contradiction, and a judge's failure, stay as they are."""
        if verdict.status is Status.CONTRADICTED or (verdict.reason and not verdict.status):
            return verdict, mark
        mark = supported(self.point, verdict, predicted.mark, needs_passage=self.needs_passage)
        confidence = (
            predicted.confidence if mark == predicted.mark else min(predicted.confidence, 0.5)
        )
        verdict = with_mark(self.point, verdict, mark)
        return replace(verdict, confidence=confidence, most_like=predicted.examples), mark


def fit_mark_models(
    rubric: Rubric, profiles: Profiles, given: Mapping[str, Mapping[int, Correction]]
) -> dict[str, MarkModel]:
    """By point id. `given` has the teacher's corrections for each, by row of the profiles."""
    models = {}
    for place, point in enumerate(rubric.points):
        own = dict(list(given.get(point.point_id, {}).items())[-MOST_GRADES:])
        examples = {row: Example(c.essay_id, mark_of(c, point)) for row, c in own.items()}
        if _can_predict(point, list(own.values())):
            models[point.point_id] = MarkModel.fit(point, place, profiles, examples)
    return models


def _can_predict(point: KeyPoint, corrections: Sequence[Correction]) -> bool:
    is_skill = point.kind is Kind.SKILL
    marks = [
        mark_of(c, point) for c in corrections if c.confirmed and (is_skill or c.mark is not None)
    ]
    in_parts = any(0 < mark < round(point.weight, 4) for mark in marks)
    is_graded = is_skill or (in_parts and point.kind is not Kind.QUANTITY)
    return (
        is_graded
        and len(marks) >= FEWEST_GRADES
        and len({mark_of(c, point) for c in corrections}) > 1
    )
