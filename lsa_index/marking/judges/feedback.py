"""Finds a key point in the class's own wording, by relevance feedback.

The sentences with most of a point's words are the seeds. They show which other words are used for
the point. A sentence that is similar to the seeds probably makes the point too.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lsa_index.core.store import Array
from lsa_index.core.vectors import reciprocal

LEAST_RANGE = 0.1  # between chance and a full score; dividing by less would magnify noise
SEED_FROM = 0.2  # a sentence with a smaller share of the point's words is not a seed


def best_rows(values: Array, starts: Array) -> Array:
    """Essays x columns: the row of each essay's best sentence. `starts` ends with the total."""
    bounds = pairwise(starts.tolist())
    rows = [start + values[start:end].argmax(axis=0) for start, end in bounds if end > start]
    return np.array(rows, int).reshape(len(rows), values.shape[1])


def by_chance(values: Array, starts: Array) -> Array:
    """The value that a sentence gets only for being on the topic.

    Each essay's best sentence is left out. Otherwise a class of short, right answers would raise
    the standard.
    """
    best = np.take_along_axis(values, best_rows(values, starts), axis=0)
    return np.asarray((values.sum(axis=0) - best.sum(axis=0)) / max(len(values), 1))


def above(values: Array, chance: Array) -> Array:
    return np.asarray((values - chance) / (1 - chance).clip(LEAST_RANGE))


@dataclass(frozen=True)
class Feedback:
    """A linear score for each point: 0 for a sentence that is only on the topic, about 1 for a
    seed.
    """

    directions: Array  # dimensions x points
    offsets: Array

    @classmethod
    def fit(cls, vectors: Array, seeds: Array, starts: Array) -> "Feedback":
        """`seeds` says how surely each sentence states each point.

        Each essay's best one is used.
        """
        rows = best_rows(seeds, starts)
        sure = np.take_along_axis(seeds, rows, axis=0)
        weights = (sure - SEED_FROM).clip(0)
        weights = weights * reciprocal(weights.sum(axis=0))
        centres = np.zeros((vectors.shape[1], seeds.shape[1]))
        for point in range(seeds.shape[1]):
            centres[:, point] = weights[:, point] @ vectors[rows[:, point]]
        directions = centres - vectors.sum(axis=0)[:, None] / max(len(vectors), 1)
        chance = by_chance(vectors @ directions, starts)
        spread = ((centres * directions).sum(axis=0) - chance).clip(LEAST_RANGE)
        # If no essay states the point, the nearest sentences must not get a full score.
        scale = np.sqrt((weights * sure).sum(axis=0)) / spread
        return cls((directions * scale).astype(np.float32), -chance * scale)

    def __call__(self, vectors: Array) -> Array:
        return np.asarray(vectors @ self.directions + self.offsets)
