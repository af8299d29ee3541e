"""One question's grades: the teacher's own, and those predicted for the other essays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from lsa_index.base.errors import listing, notes
from lsa_index.base.store import Array
from lsa_index.essays.batch import fingerprint
from lsa_index.essays.model import Essay
from lsa_index.scoring.calibration import Calibration, Described, most_informative

FEWEST_GRADES = 5
MOST_GRADES = 2000  # that are learned from: the kernel's cost is cubic
SUGGESTIONS = 5
WEAK_KAPPA = 0.5
FAR_BELOW = 0.5  # of the weakest graded essay's score
STRAY = 3  # times the range of the other grades: a grade this far above them may be a slip


class Grade(NamedTuple):
    value: float | None = None
    low: float | None = None
    high: float | None = None
    by: str = ""
    flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Grading:
    given: Mapping[str, float] = field(default_factory=dict)
    given_for: Mapping[str, int] = field(default_factory=dict)  # each graded text's fingerprint
    suggested: Sequence[str] = ()
    weakest: float = 0.0  # the lowest score of a graded essay
    calibration: Calibration | None = None
    alike: float | None = None  # the one grade, if there are enough and all are the same

    @classmethod
    def fit(
        cls,
        essays: Sequence[Essay],
        scores: Array,
        described: Described,
        grades: Mapping[str, float],
    ) -> "Grading":
        """`essays` are the class, or a sample of it, and include all that have grades."""
        graded = [n for n, essay in enumerate(essays) if essay.essay_id in grades]
        rows = sorted(graded, key=lambda n: fingerprint(essays[n].essay_id))[:MOST_GRADES]
        values = np.array([grades[essays[n].essay_id] for n in rows])
        enough = len(rows) >= FEWEST_GRADES
        differ = enough and bool(np.ptp(values))
        choosing = FEWEST_GRADES < len(essays) <= MOST_GRADES
        chosen = most_informative(described, rows, SUGGESTIONS) if choosing else []
        return cls(
            given=dict(grades),
            given_for={essays[n].essay_id: _fingerprint(essays[n]) for n in graded},
            suggested=[essays[n].essay_id for n in chosen],
            weakest=float(scores[rows].min()) if rows else 0.0,
            calibration=Calibration.fit(described[rows], values, described) if differ else None,
            alike=float(values[0]) if enough and not differ else None,
        )

    def problem(self, question_id: str) -> str:
        """Why the grades given cannot calibrate."""
        start = f"{question_id}: the grades given, for {listing(sorted(self.given))},"
        if self.alike is not None:
            return f"{start} are all {self.alike:g}; mark some weaker and stronger essays too"
        if not self.given:
            return f"{question_id}: no essay has a grade; mark {FEWEST_GRADES} or more"
        return f"{start} are too few; mark {FEWEST_GRADES} or more"

    def note_agreement(self, question_id: str) -> None:
        values = sorted(self.given.values())
        if len(values) > 2 and values[-1] - values[-2] > STRAY * (values[-2] - values[0]) > 0:
            owner = max(self.given, key=self.given.__getitem__)
            notes.warning(
                f"the grade of {owner}, {values[-1]:g}, is far above the others; is it a slip?"
            )
        if not (found := self.calibration):
            outcome = (
                "None is predicted" if self.alike is None else "Weaker ones get less in proportion"
            )
            notes.warning(f"{self.problem(question_id)}. {outcome}")
            return
        text = (
            f"{question_id}: cross-validated agreement with your {len(self.given)} grades: "
            f"kappa {found.kappa:.2f}, Spearman {found.spearman:.2f}"
        )
        if found.kappa < WEAK_KAPPA:
            notes.warning(f"{text}. That is too weak to use; mark more essays")
        else:
            notes.info(text)

    def grades(self, essays: Sequence[Essay], scores: Array, described: Described) -> list[Grade]:
        estimates = (
            self.calibration.predict(described).tolist() if self.calibration else [[]] * len(essays)
        )
        found = []
        for essay, score, estimate in zip(essays, scores.tolist(), estimates, strict=True):
            given = self.given.get(essay.essay_id)
            if given is not None and self.given_for.get(essay.essay_id, 0) == _fingerprint(essay):
                found.append(Grade(given, by="teacher"))
                continue
            grade = Grade() if essay.unreadable else self._predicted(essay, score, estimate)
            changed = ("changed-since-graded",) * (given is not None)
            found.append(grade._replace(flags=grade.flags + changed))
        return found

    def _predicted(self, essay: Essay, score: float, estimate: list[float]) -> Grade:
        if self.alike is not None:
            share = min(1, score / self.weakest) if self.weakest else 1
            return Grade(round(self.alike * share, 2), by="model")
        if not self.calibration:
            return Grade()
        value, low, high = estimate
        if self.calibration.slope < 0:
            return Grade(value, low, high, "model")
        lowest = self.calibration.scale.lowest
        if not essay.paragraphs:
            return Grade(min(0, lowest), min(0, lowest), min(0, lowest), "model")
        if score == 0:
            value = low = lowest
        # Far under every graded essay, even the teacher's lowest grade may be too kind.
        if lowest > 0 and score < FAR_BELOW * self.weakest:
            return Grade(value, 0.0, high, "model", ("below-graded",))
        return Grade(value, low, high, "model")


def _fingerprint(essay: Essay) -> int:
    """0 for no text."""
    return fingerprint("\n".join(essay.paragraphs))
