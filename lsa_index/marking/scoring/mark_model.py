"""Predicts the marks on a criterion, where the teacher gives part marks."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from lsa_index.core.store import Array
from lsa_index.core.vectors import reciprocal
from lsa_index.formats.rubric.model import KeyPoint, Rubric
from lsa_index.marking.judges.candidates import FULL, NEAR
from lsa_index.marking.judges.verdicts import Correction
from lsa_index.marking.scoring.agreement import pearson
from lsa_index.marking.scoring.calibration import Calibration, EssayFeatures, Kernel
from lsa_index.marking.scoring.grading import FEWEST_GRADES, MOST_GRADES
from lsa_index.marking.scoring.marks import PASS, mark_of
from lsa_index.marking.scoring.profiles import Profiles

# Possible weights for three signs: the essay's likeness to good answers, its support for all the
# points, and its support for this point. A criterion such as "discusses the errors" depends on the
# whole essay.
MIXES = ((0.9, 0.1, 0.0), (0.35, 0.15, 0.5), (0.0, 0.0, 1.0))
# One criterion's marks are noisier than a total, so a straight, flatter line fits them better.
KERNEL, SLOPE = Kernel(bend=0), 0.6
OFTEN = 3  # essays; one or two may only be in unusual words
CLEARLY = 0.2  # a later mix is chosen only if it correlates this much better with the marks


def _signs(profiles: Profiles, place: int) -> Array:
    levels = [[0 if o.contradiction else o.level for o in own] for own in profiles.opinions]
    support = (FULL * np.array(levels)).clip(0, 1)
    likeness = np.array([signs.likeness for signs in profiles.signs]).clip(0)
    return np.column_stack([np.sqrt(likeness), np.sqrt(support.mean(axis=1)), support[:, place]])


@dataclass(frozen=True)
class MarkModel:
    place: int
    weights: Array
    offset: float
    calibration: Calibration
    levels: tuple[float, ...]
    needs_passage: bool = True  # False if the teacher often passes essays with no similar passage

    @classmethod
    def fit(
        cls, point: KeyPoint, place: int, profiles: Profiles, rows: list[int], marks: Array
    ) -> "MarkModel":
        signs = _signs(profiles, place)
        mixes = np.array(MIXES) * reciprocal(signs.std(axis=0))
        fits = [pearson(signs[rows] @ mix, marks) - CLEARLY * n for n, mix in enumerate(mixes)]
        mix = mixes[np.argmax(fits)]
        weights = mix * reciprocal(np.array((signs @ mix).std()))
        offset = -float((signs @ weights).mean())
        described = EssayFeatures(signs @ weights + offset, profiles.vectors)
        calibration = Calibration.fit(described[rows], marks, described, KERNEL, SLOPE)
        levels = {0.0, *(level.mark for level in point.levels), *marks.tolist()}
        unseen = (signs[rows, 2] < NEAR) & (marks >= PASS * point.weight)
        steps = tuple(sorted(levels)) if point.levels else ()
        return cls(
            place, weights, offset, calibration, steps, needs_passage=int(unseen.sum()) < OFTEN
        )

    def predict(self, profiles: Profiles) -> list[float]:
        signs = _signs(profiles, self.place)
        described = EssayFeatures(signs @ self.weights + self.offset, profiles.vectors)
        marks = self.calibration.predict(described)[:, 0] * (signs[:, 1] > 0)
        if self.levels:
            marks = np.take(self.levels, np.abs(np.subtract.outer(marks, self.levels)).argmin(1))
        return list(map(float, marks))


@dataclass(frozen=True)
class MarkModels:
    by_point: Mapping[str, MarkModel] = field(default_factory=dict)

    @classmethod
    def fit(
        cls, rubric: Rubric, profiles: Profiles, given: Mapping[str, Mapping[int, Correction]]
    ) -> "MarkModels":
        """`given` has the teacher's corrections for each point id, by row of the profiles."""
        models = {}
        for place, point in enumerate(rubric.points):
            own = dict(list(given.get(point.point_id, {}).items())[-MOST_GRADES:])
            typed = [c.mark for c in own.values() if c.mark is not None and c.confirmed]
            marks = np.array([mark_of(correction, point) for correction in own.values()])
            in_parts = any(0 < mark < round(point.weight, 4) for mark in typed)
            if len(typed) >= FEWEST_GRADES and in_parts and np.ptp(marks):
                models[point.point_id] = MarkModel.fit(point, place, profiles, list(own), marks)
        return cls(models)

    def kappa(self, point_id: str, otherwise: float | None) -> float | None:
        model = self.by_point.get(point_id)
        return model.calibration.kappa if model else otherwise

    def predict(self, profiles: Profiles) -> dict[str, list[float]]:
        return {point_id: model.predict(profiles) for point_id, model in self.by_point.items()}
