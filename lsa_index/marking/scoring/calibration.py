"""From scores to a teacher's own scale, given some of the teacher's grades.

The grade is a line through the untrained score, corrected by kernel ridge regression on the
essays' words. As a Gaussian process, the same kernel says which essays to mark next.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.store import Array
from lsa_index.marking.scoring.agreement import quadratic_kappa, spearman

INTERVAL = 0.8  # the share of true grades that an interval aims to hold
SLOPE = 0.8  # of grade on score, both standardised, before any grade is seen
REVERSED = -0.6  # a correlation below this means that lower grades are better, as in Germany
NOISE = 0.4  # the variance of a standardised grade that nothing explains
# Regression pulls every grade towards the mean, so predictions are stretched back to the teacher's
# spread. That adds a little error, but weak essays are not marked too high, nor strong ones too
# low. The factor is above 1 because the ends of the scale cut off some of the spread.
STRETCH = 1.1
LEAST_SPREAD = 0.5  # of the predictions; stretching a smaller spread would magnify noise
UNEXPLAINED = 1.0  # the variance of grades that scores miss, relative to what they explain
STEPS = (10, 5, 1, 0.5, 0.25, 0.125, 0.1, 0.05, 0.01)
DENSE, DENSE_ROWS = 0.01, 64  # a dense product is used from this share of filled cells, in blocks
FEWEST_STEPS = 4  # a step of 5 or 10 is used only if the grades span this many steps


@dataclass(frozen=True)
class EssayFeatures:
    """Essays as calibration sees them: standardised scores, and unit vectors of features."""

    scores: Array
    vectors: csr_array

    def __getitem__(self, rows: Array | list[int]) -> "EssayFeatures":
        return EssayFeatures(self.scores[rows], self.vectors[rows])


def _cosines(one: csr_array, other: csr_array) -> Array:
    """Long essays share so many features that a dense product is several times as fast."""
    if all(2 * each.nnz > each.shape[0] * each.shape[1] for each in (one, other)):
        return np.asarray(one.toarray() @ other.toarray().T, np.float64)
    if other.nnz < DENSE * other.shape[0] * other.shape[1]:
        return np.asarray((one @ other.T).toarray(), np.float64)
    starts = range(0, other.shape[0], DENSE_ROWS)
    blocks = (one @ other[start : start + DENSE_ROWS].T.toarray() for start in starts)
    return np.hstack([np.zeros((one.shape[0], 0)), *blocks])


@dataclass(frozen=True)
class Kernel:
    """The prior variances of a standardised grade, by their source."""

    line: float = 0.02  # the slope on the score
    bend: float = 0.2  # a bend in that line
    words: float = 0.6  # the cosine of two essays
    near: float = 1.5  # its square, which counts for essays that are much alike

    def __call__(self, one: EssayFeatures, other: EssayFeatures) -> Array:
        bend = np.exp(-(np.subtract.outer(one.scores, other.scores) ** 2) / 2)
        cosines = _cosines(one.vectors, other.vectors)
        line = np.outer(one.scores, other.scores)
        return np.asarray(
            1 + self.line * line + self.bend * bend + (self.words + self.near * cosines) * cosines
        )


FOR_GRADES = Kernel()


@dataclass(frozen=True)
class Scale:
    """The teacher's range and step, and how standardised predictions map on to it."""

    mean: float
    spread: float
    centre: float
    lowest: float
    highest: float
    step: float

    def unrounded(self, standard: Array) -> Array:
        return np.asarray(
            (self.mean + self.spread * (standard - self.centre)).clip(self.lowest, self.highest)
        )

    def rounded(self, grades: Array) -> Array:
        return np.asarray(
            np.round(np.round(grades / self.step) * self.step, 6).clip(self.lowest, self.highest)
        )


@dataclass(frozen=True)
class Calibration:
    graded: EssayFeatures
    dual: Array
    slope: float
    scale: Scale
    margin: float
    kappa: float  # both from leaving out one grade at a time
    spearman: float
    kernel: Kernel

    @classmethod
    def fit(
        cls,
        graded: EssayFeatures,
        grades: Array,
        whole_class: EssayFeatures,
        kernel: Kernel = FOR_GRADES,
        slope: float = SLOPE,
    ) -> "Calibration":
        standard = (grades - grades.mean()) / grades.std()
        inverse = np.linalg.inv(kernel(graded, graded) + NOISE * np.eye(len(grades)))
        slope *= -1 if spearman(graded.scores, grades) < REVERSED else 1
        dual = inverse @ (standard - slope * graded.scores)
        left_out = standard - dual / np.diag(inverse)
        predicted = slope * whole_class.scores + kernel(whole_class, graded) @ dual
        # If the graded essays vary more than the class, they overstate its spread, and the reverse.
        narrowing = (whole_class.scores.var() + UNEXPLAINED) / (graded.scores.var() + UNEXPLAINED)
        scale = Scale(
            mean=float(grades.mean() + grades.std() * predicted.mean()),
            spread=float(
                grades.std() * STRETCH * narrowing**0.5 / max(predicted.std(), LEAST_SPREAD)
            ),
            centre=float(predicted.mean()),
            lowest=float(grades.min()),
            highest=float(grades.max()),
            step=_step(grades),
        )
        checked = scale.unrounded(left_out)
        errors = np.sort(np.abs(checked - grades))
        margin = errors[min(int(np.ceil(INTERVAL * (len(errors) + 1))), len(errors)) - 1]
        return cls(
            graded,
            dual,
            slope,
            scale,
            float(margin),
            quadratic_kappa(scale.rounded(checked), grades),
            spearman(left_out, grades),
            kernel,
        )

    def predict(self, essays: EssayFeatures) -> Array:
        """For each essay: the grade, and the low and high ends of its interval."""
        grades = self.scale.unrounded(
            self.slope * essays.scores + self.kernel(essays, self.graded) @ self.dual
        )
        return self.scale.rounded(grades[:, None] + [0, -self.margin, self.margin])


def _step(grades: Array) -> float:
    """The largest usual step of which all the grades are multiples."""
    believable = (step for step in STEPS if step <= 1 or np.ptp(grades) >= FEWEST_STEPS * step)
    return next((s for s in believable if np.allclose(grades / s, np.round(grades / s))), STEPS[-1])


def most_informative(essays: EssayFeatures, graded: Sequence[int], count: int) -> list[int]:
    """Chooses, one by one, the essays whose grades would most reduce the uncertainty about the
    others.
    """
    covariance = FOR_GRADES(essays, essays)
    chosen, seen = list(graded), list(graded)
    while len(chosen) < min(len(graded) + count, len(covariance)):
        rows = covariance[seen]
        covariance -= rows.T @ np.linalg.solve(rows[:, seen] + NOISE * np.eye(len(seen)), rows)
        gain = (covariance**2).sum(axis=0) / (np.diag(covariance) + NOISE)
        gain[chosen] = -1
        seen = [int(np.round(gain, 6).argmax())]
        chosen += seen
    return chosen[len(graded) :]
