"""From a few of a teacher's grades to grades for the other essays, on her own scale.

It is a Gaussian process. Its prior mean is a mix of signs, such as the rubric's score and the
essay's length, and her grades decide which mix holds. Its kernel compares the essays' wording. The
same kernel says which essays to mark next.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.statistics import softmax
from lsa_index.core.store import Array
from lsa_index.marking.scoring.agreement import quadratic_kappa, spearman

INTERVAL = 0.8  # the share of true grades that an interval aims to hold
REVERSED = -0.6  # a correlation below this means that lower grades are better, as in Germany
# The prior variances of a standardised grade, by their source: a slope on each sign, the cosine
# of two essays, and its square, which counts for essays that are much alike.
LINE, WORDS, NEAR = 0.02, 1.5, 2.0
NOISE = 0.4  # the variance of a standardised grade that nothing explains
# Regression pulls every grade towards the mean, so predictions are stretched back to the teacher's
# spread. That adds a little error, but weak essays are not marked too high, nor strong ones too
# low. The factor is above 1 because the ends of the scale cut off some of the spread.
STRETCH = 1.2
FAVOURITE = 1.0  # the log-odds of a mix over the one after it, before any grade is seen
LEAST_SPREAD = 0.5  # of the predictions; stretching a smaller spread would magnify noise
LEAST_SIGN_SPREAD = 0.01  # so that a class with equal scores can still be standardised
UNEXPLAINED = 1.0  # the variance of grades that scores miss, relative to what they explain
STEPS = (10, 5, 1, 0.5, 0.25, 0.125, 0.1, 0.05, 0.01)
DENSE, DENSE_ROWS = 0.01, 64  # a dense product is used from this share of filled cells, in blocks
FEWEST_STEPS = 4  # a step of 5 or 10 is used only if the grades span this many steps


@dataclass(frozen=True)
class EssayFeatures:
    """Essays as calibration sees them: standardised signs, and unit vectors of their wording."""

    signs: Array  # essays x signs
    vectors: csr_array

    def __getitem__(self, rows: Array | list[int]) -> "EssayFeatures":
        return EssayFeatures(self.signs[rows], self.vectors[rows])


@dataclass(frozen=True)
class Standard:
    """The class's mean and spread of each sign."""

    means: Array
    spreads: Array

    @classmethod
    def of(cls, signs: Array) -> "Standard":
        if not len(signs):
            return cls(np.zeros(signs.shape[1]), np.ones(signs.shape[1]))
        return cls(signs.mean(axis=0), signs.std(axis=0).clip(LEAST_SIGN_SPREAD))

    def __call__(self, signs: Array, vectors: csr_array) -> EssayFeatures:
        return EssayFeatures((signs - self.means) / self.spreads, vectors)


def wording_cosines(one: csr_array, other: csr_array) -> Array:
    """Long essays share so many features that a dense product is several times as fast."""
    if all(2 * each.nnz > each.shape[0] * each.shape[1] for each in (one, other)):
        return np.asarray(one.toarray() @ other.toarray().T, np.float64)
    if other.nnz < DENSE * other.shape[0] * other.shape[1]:
        return np.asarray((one @ other.T).toarray(), np.float64)
    starts = range(0, other.shape[0], DENSE_ROWS)
    blocks = (one @ other[start : start + DENSE_ROWS].T.toarray() for start in starts)
    return np.hstack([np.zeros((one.shape[0], 0)), *blocks])


def kernel(one: EssayFeatures, other: EssayFeatures) -> Array:
    line = one.signs @ other.signs.T
    cosines = wording_cosines(one.vectors, other.vectors)
    return np.asarray(1 + LINE * line + (WORDS + NEAR * cosines) * cosines)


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
    mix: Array  # the weight of each sign in the prior mean
    scale: Scale
    errors: Array  # these three are from leaving out one grade at a time
    kappa: float
    spearman: float

    @classmethod
    def fit(
        cls,
        graded: EssayFeatures,
        grades: Array,
        whole_class: EssayFeatures,
        mixes: Sequence[Sequence[float]],
    ) -> "Calibration":
        """`mixes` are the possible weights of the signs, the likeliest first."""
        standard = (grades - grades.mean()) / grades.std()
        inverse = np.linalg.inv(kernel(graded, graded) + NOISE * np.eye(len(grades)))
        is_reversed = spearman(graded.signs @ mixes[0], grades) < REVERSED
        choices = -np.array(mixes) if is_reversed else np.array(mixes)
        residuals = standard[:, None] - graded.signs @ choices.T
        fits = -(residuals * (inverse @ residuals)).sum(axis=0) / 2
        mix = softmax(fits - FAVOURITE * np.arange(len(mixes))) @ choices
        ours, theirs = graded.signs @ mix, whole_class.signs @ mix
        dual = inverse @ (standard - ours)
        left_out = standard - dual / np.diag(inverse)
        predicted = theirs + kernel(whole_class, graded) @ dual
        # If the graded essays vary more than the class, they overstate its spread, and the reverse.
        unexplained = UNEXPLAINED * theirs.var() + LEAST_SIGN_SPREAD**2
        narrowing = (theirs.var() + unexplained) / (ours.var() + unexplained)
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
        kappa = quadratic_kappa(scale.rounded(checked), grades)
        return cls(graded, dual, mix, scale, checked - grades, kappa, spearman(left_out, grades))

    @property
    def is_reversed(self) -> bool:
        return bool(self.mix.sum() < 0)

    def unrounded(self, essays: EssayFeatures) -> Array:
        return self.scale.unrounded(
            essays.signs @ self.mix + kernel(essays, self.graded) @ self.dual
        )

    def predict(self, essays: EssayFeatures) -> Array:
        """For each essay: the grade, and the low and high ends of its interval."""
        errors = np.sort(np.abs(self.errors))
        margin = errors[min(int(np.ceil(INTERVAL * (len(errors) + 1))), len(errors)) - 1]
        return self.scale.rounded(self.unrounded(essays)[:, None] + [0, -margin, margin])


def _step(grades: Array) -> float:
    """The largest usual step of which all the grades are multiples."""
    believable = (step for step in STEPS if step <= 1 or np.ptp(grades) >= FEWEST_STEPS * step)
    return next((s for s in believable if np.allclose(grades / s, np.round(grades / s))), STEPS[-1])


def most_informative(essays: EssayFeatures, graded: Sequence[int], count: int) -> list[int]:
    """Chooses, one by one, the essays whose grades would most reduce the uncertainty about the
    others.
    """
    covariance = kernel(essays, essays)
    chosen, seen = list(graded), list(graded)
    while len(chosen) < min(len(graded) + count, len(covariance)):
        rows = covariance[seen]
        covariance -= rows.T @ np.linalg.solve(rows[:, seen] + NOISE * np.eye(len(seen)), rows)
        gain = (covariance**2).sum(axis=0) / (np.diag(covariance) + NOISE)
        gain[chosen] = -1
        seen = [int(np.round(gain, 6).argmax())]
        chosen += seen
    return chosen[len(graded) :]
