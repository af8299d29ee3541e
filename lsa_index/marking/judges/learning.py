"""Learns from the teacher's verdicts on one key point, for the other essays.

The judge's own probability is the prior. Kernel ridge regression then models how the teacher
differs from it: for all essays, for passages with a similar meaning, and for nearly equal ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lsa_index.core.store import Array
from lsa_index.marking.judges.candidates import STEEPNESS
from lsa_index.marking.judges.contract import Opinion

# Prior variances of the teacher's difference from the judge, in the order above; then the noise.
SHIFT, MEANING, TWINS, NOISE = 0.06, 0.2, 1.5, 1.0
TWIN_WIDTH = 0.03  # the distance, as 1 - cosine, at which two passages stop being nearly equal


@dataclass(frozen=True)
class Passages:
    """Each essay's best passage for a point."""

    margins: Array  # how far its support is above the threshold
    vectors: Array

    @classmethod
    def of(cls, opinions: Sequence[Opinion]) -> "Passages":
        probabilities = np.array([o.probability for o in opinions]).clip(1e-9, 1 - 1e-9)
        size = max((len(o.vector) for o in opinions if o.vector is not None), default=0)
        vectors = [np.zeros(size) if o.vector is None else o.vector for o in opinions]
        return cls(np.log(probabilities / (1 - probabilities)) / STEEPNESS, np.array(vectors))


@dataclass(frozen=True)
class Lesson:
    examples: Passages
    dual: Array  # examples x the things that are predicted

    @classmethod
    def fit(cls, examples: Passages, errors: Array) -> tuple["Lesson", Array]:
        """The lesson, and its prediction for each example when that example is left out."""
        kernel = cls(examples, errors)._kernel(examples)
        inverse = np.linalg.inv(kernel + NOISE * np.eye(len(errors)))
        dual = inverse @ errors
        return cls(examples, dual), errors - dual / np.diag(inverse)[:, None]

    def _kernel(self, passages: Passages) -> Array:
        cosines = passages.vectors.astype(float) @ self.examples.vectors.astype(float).T
        apart = 1 - cosines + np.subtract.outer(passages.margins, self.examples.margins) ** 2
        return np.asarray(SHIFT + MEANING * cosines + TWINS * np.exp(-apart.clip(0) / TWIN_WIDTH))

    def __call__(self, passages: Passages) -> Array:
        return np.asarray(self._kernel(passages) @ self.dual)
