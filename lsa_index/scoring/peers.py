"""What the class's own answers add: the words of good answers that the key points lack."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from lsa_index.base.store import Array
from lsa_index.space.counts import Counts, document_frequency, with_data
from lsa_index.space.weighting import reciprocal, row_norms, unit_sparse

ASKED_WEIGHT = 0.3  # of a word that the question itself gives away
STRONG = 0.9  # the quantile of the class that stands for a strong answer
# Shares of the class's evidence: features that many answers have, features that go with
# covering the key points, and closeness to the typical answer, which extra words dilute.
COMMON, TELLING, TYPICAL = 0.3, 0.5, 0.2
# Within the first two: terms, terms that an essay returns to, and word pairs.
KINDS = (0.5, 0.25, 0.25)
SHARP = 3  # the power of a feature's covariance with the key score: higher trusts fewer features


def strong(values: Array) -> float:
    return float(np.quantile(values, STRONG)) if len(values) else 0.0


def relative(values: Array) -> Array:
    """On a scale where a strong answer has 1."""
    return np.asarray(values * _per_strong(values))


def _per_strong(values: Array) -> float:
    return float(reciprocal(np.array(max(strong(values), values.max(initial=0) / 2))))


def _kind(feature: str) -> int:
    return 2 if " " in feature else int("#" in feature)


def given_away(features: Sequence[str], asked: Set[str]) -> Array:
    return np.array([ASKED_WEIGHT if f.partition("#")[0] in asked else 1.0 for f in features])


@dataclass(frozen=True)
class Peers:
    """Only features that two essays or more share are kept."""

    features: Sequence[str]
    weights: Array
    typical: Array

    @classmethod
    def fit(cls, essays: Counts, key_scores: Array | None, asked: Set[str]) -> "Peers":
        shared = sorted(
            np.flatnonzero(document_frequency(essays.matrix) > 1).tolist(),
            key=essays.features.__getitem__,
        )
        features = [essays.features[column] for column in shared]
        having = essays.matrix[:, shared].astype(np.float64)
        frequency, demoted = document_frequency(having), given_away(features, asked)
        kinds = np.array(list(map(_kind, features)))

        def balanced(weights: Array) -> Array:
            """Each kind of feature gets its share, if a typical answer has that kind at all."""
            parts = [weights * (kinds == kind) for kind in range(len(KINDS))]
            used = [float(np.mean(having @ part > 0)) ** 2 for part in parts]
            total = sum(
                share * use * _per_strong(having @ part) * part
                for share, use, part in zip(KINDS, used, parts, strict=True)
            )
            return np.asarray(total * _per_strong(having @ total))

        common = balanced(demoted * ((frequency - 1) / len(essays)) ** 1.5)
        seed = (
            having @ common
            if key_scores is None
            else 0.8 * relative(key_scores) + 0.2 * (having @ common)
        )
        telling = balanced(
            demoted * (frequency > 2) * ((seed - seed.mean()) @ having).clip(0) ** SHARP
        )
        centre = reciprocal(_lengths(essays, asked)) @ having * demoted**2 * (kinds == 0)
        typical = centre * _per_strong(having @ centre * reciprocal(_lengths(essays, asked)))
        return cls(features, COMMON * common + TELLING * telling, TYPICAL * typical)

    @cached_property
    def index(self) -> dict[str, int]:
        return {feature: column for column, feature in enumerate(self.features)}

    def vectors(self, essays: Counts) -> csr_array:
        """Essays as unit vectors in which telling features weigh more, for calibration."""
        plain = np.array([1 if _kind(feature) == 0 else 0.25 for feature in self.features])
        telling = (
            self.weights * reciprocal(np.array(self.weights @ self.weights)) * self.weights.sum()
        )
        having = essays.over(self.index)
        having.sort_indices()
        return unit_sparse(with_data(having, np.sqrt(plain + 2 * telling)[having.indices]))

    def __call__(self, essays: Counts, asked: Set[str]) -> Array:
        """About 1 for a strong answer of the class that it was fitted to."""
        having = essays.over(self.index)
        return np.asarray(
            having @ self.weights + having @ self.typical * reciprocal(_lengths(essays, asked))
        )


def _lengths(essays: Counts, asked: Set[str]) -> Array:
    weights = given_away(essays.features, asked) * [_kind(f) == 0 for f in essays.features]
    return row_norms(with_data(essays.matrix, weights[essays.matrix.indices]))
