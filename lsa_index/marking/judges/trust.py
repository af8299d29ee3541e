"""How far to trust a model's second opinion. The teacher's marking decides."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lsa_index.core.statistics import expit, softmax
from lsa_index.core.store import Array

# The model is useless, fair or good. Each has the share of its log-odds that counts, and a prior.
SHARES, PRIOR = np.array([0, 0.4, 1]), np.array([0.2, 0.2, 0.6])
SLIPS = 0.02  # of a teacher's verdicts are slips, so that one of them cannot rule out a model


@dataclass(frozen=True)
class Trust:
    evidence: tuple[float, ...] = (0.0,) * len(SHARES)  # the log-likelihood of each share
    # Of the teacher's verdicts that both judges had an opinion on, and how many each had right.
    compared: int = 0
    by_words: int = 0
    by_model: int = 0

    @classmethod
    def of(cls, odds: Array, seconds: Array, verdicts: Array) -> "Trust":
        """`odds` are the words' own, for each verdict without that verdict."""
        stated = verdicts == 1
        return cls(
            _evidence(by_share(odds, seconds), verdicts),
            len(verdicts),
            int(((odds >= 0) == stated).sum()),
            int(((seconds > 0) == stated).sum()),
        )

    @classmethod
    def of_grades(cls, expected: Array, grades: Array) -> "Trust":
        """`expected` is each essay's part of the marks, by share. A grade is a soft label."""
        if not len(grades) or not np.ptp(grades):
            return cls()
        return cls(_evidence(expected, (grades - grades.min()) / np.ptp(grades)))

    def __add__(self, other: "Trust") -> "Trust":
        return Trust(
            tuple(np.add(self.evidence, other.evidence).tolist()),
            self.compared + other.compared,
            self.by_words + other.by_words,
            self.by_model + other.by_model,
        )

    @cached_property
    def _posterior(self) -> Array:
        return np.asarray(softmax(np.log(PRIOR) + self.evidence))

    @property
    def is_useful(self) -> bool:
        return bool(self._posterior[0] < 0.5)

    def chances(self, odds: Array, seconds: Array) -> Array:
        """The probability that a point is stated. A useless model counts for nothing."""
        return np.asarray(
            by_share(odds, seconds) @ self._posterior if self.is_useful else expit(odds)
        )

    def __str__(self) -> str:
        counts = (
            f"of {self.compared} verdicts, the words agreed with you on {self.by_words}, "
            f"and the model on {self.by_model}"
        )
        if self.is_useful:
            return counts if self.compared else ""
        ignored = "the model does not agree with your marking, so its verdicts are not used"
        return f"{ignored}: {counts}" if self.compared else ignored


def by_share(odds: Array, seconds: Array) -> Array:
    """The probabilities, with one more axis for `SHARES`."""
    return np.asarray(expit(odds[..., None] + seconds[..., None] * SHARES))


def _evidence(chances: Array, labels: Array) -> tuple[float, ...]:
    chances = chances.clip(SLIPS, 1 - SLIPS)
    return tuple((labels @ np.log(chances) + (1 - labels) @ np.log(1 - chances)).tolist())
