"""Learns a teacher's habits: how much each sign counts, and how strict she is on each point.

It is a logistic regression whose prior is the defaults. Her verdicts are its labels. Her totals
count too, as measurements of the sum of the points' probabilities.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lsa_index.core.statistics import expit, normal_below
from lsa_index.core.store import Array
from lsa_index.formats.rubric.model import Rubric
from lsa_index.marking.judges.signs import INTERCEPT, WEIGHTS, Habits, Signs

# Prior variances, in log-odds. They are small, as a few verdicts must not undo the defaults.
OF_WEIGHT, OF_TEACHER, OF_POINT = 0.2, 0.3, 0.3
SHARP = 4  # times the log-odds: a total counts ticks, and this makes a smooth tick
TOTAL_NOISE = 3  # times the squared error of the totals, as a total also has marks for other things
STEPS = 8  # of Newton's method
LARGEST = 10  # a stored habit, which may come from a colleague's file, is kept within this


class Marked(NamedTuple):
    signs: Array  # essays x points x signs
    verdicts: Array  # essays x points: 1 if stated, 0 if not, and NaN if she did not say
    totals: Array  # on the rubric's scale, or NaN


def log_odds(signs: Array, habits: Habits, point_ids: Sequence[str]) -> Array:
    """Essays x points. `signs` is as in `Marked`."""
    own = _as_vector(habits, point_ids)
    weights, strictness = own[: len(WEIGHTS)] + WEIGHTS, own[len(WEIGHTS) :]
    return np.asarray(INTERCEPT + signs @ weights - strictness)


def _as_vector(habits: Habits, point_ids: Sequence[str]) -> Array:
    weights = (habits.weights.get(name, 0) for name in Signs._fields)
    strictness = (habits.strictness.get(point_id, 0) for point_id in point_ids)
    return np.array([*weights, *strictness], float).clip(-LARGEST, LARGEST)


def expected_totals(rubric: Rubric, chances: Array) -> tuple[Array, Array]:
    """Each essay's expected total, and its slope on each point's log-odds."""
    means, slopes = np.zeros(len(chances)), np.zeros_like(chances)
    start = 0
    for criterion in rubric.criteria:
        places = slice(start, start := start + len(criterion.points))
        weights = np.array([point.weight * point.is_claim for point in criterion.points])
        spreads = chances[:, places] * (1 - chances[:, places])
        mean, variance = chances[:, places] @ weights, spreads @ weights**2 + 1e-9
        under = np.ones(len(chances))  # the chance that a list of choices is not yet full
        if weights.sum() > criterion.weight + 1e-6:
            over = (mean - criterion.weight) / np.sqrt(variance)
            density, under = np.exp(-(over**2) / 2) / np.sqrt(2 * np.pi), normal_below(-over)
            mean = mean - np.sqrt(variance) * (density + over * (1 - under))
        means += mean
        slopes[:, places] = under[:, None] * weights * spreads
    return means, slopes


def fit_habits(rubric: Rubric, marked: Marked, start: Habits) -> tuple[Habits, Array]:
    """Also gives the log-odds of each verdict as they would be if it were left out."""
    ids, count = [point.point_id for point in rubric.points], len(WEIGHTS)
    prior = np.diag([OF_WEIGHT] * count + [OF_POINT] * len(ids))
    prior[count:, count:] += OF_TEACHER
    precision, mean = np.linalg.inv(prior), _as_vector(start, ids)
    rows, places = np.nonzero(~np.isnan(marked.verdicts))
    by_verdict = np.c_[marked.signs[rows, places], -np.eye(len(ids))[places]]
    labels, totalled = marked.verdicts[rows, places], ~np.isnan(marked.totals)

    def as_habits(own: Array) -> Habits:
        values = own.round(6).tolist()
        return Habits(
            dict(zip(Signs._fields, values[:count], strict=True)),
            dict(zip(ids, values[count:], strict=True)),
        )

    own = mean
    for _ in range(STEPS):
        odds = log_odds(marked.signs, as_habits(own), ids)
        stated = expit(odds[rows, places])
        gradient = by_verdict.T @ (labels - stated) - precision @ (own - mean)
        curvature = precision + by_verdict.T * (stated * (1 - stated)) @ by_verdict
        totals, slopes = expected_totals(rubric, expit(SHARP * odds[totalled]))
        by_total = SHARP * np.c_[np.einsum("ep,eps->es", slopes, marked.signs[totalled]), -slopes]
        misses = marked.totals[totalled] - totals
        noise = TOTAL_NOISE * (misses @ misses + rubric.total**2 / 4) / (len(misses) + 1)
        gradient += by_total.T @ misses / noise
        curvature += by_total.T / noise @ by_total
        own = own + np.linalg.solve(curvature, gradient).clip(-1, 1)

    odds = log_odds(marked.signs, habits := as_habits(own), ids)
    stated = expit(odds[rows, places])
    doubt = (by_verdict @ np.linalg.inv(curvature) * by_verdict).sum(axis=1)
    odds[rows, places] -= (labels - stated) * doubt / (1 - stated * (1 - stated) * doubt).clip(0.1)
    return habits, odds
