"""Makes verdicts from the judges' signs, and learns from the teacher's marking."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from lsa_index.core.statistics import expit
from lsa_index.core.store import Array
from lsa_index.formats.rubric.model import KeyPoint, Kind, Rubric
from lsa_index.marking.judges.contract import Opinion
from lsa_index.marking.judges.deciding import Chances, verdict_on
from lsa_index.marking.judges.habits import Marked, expected_totals, fit_habits, log_odds
from lsa_index.marking.judges.learning import Lesson, Passages
from lsa_index.marking.judges.signs import Habits, Signs
from lsa_index.marking.judges.trust import Trust, by_share
from lsa_index.marking.judges.verdicts import Status, Verdict

MOST_EXAMPLES = 1000  # essays, because the kernel's cost is cubic
REAL_CONTRADICTION = 0.8  # the probability that a contradiction is a real one

Opinions = Sequence[Sequence[Opinion]]  # for each essay, one for each point


class Taught(NamedTuple):
    """What the teacher gave, by row of the opinions."""

    verdicts: Mapping[str, Mapping[int, Status]]  # for each point id
    grades: Mapping[int, float]  # on any scale
    totals: Mapping[int, float]  # those of them whose scale is known, on the rubric's scale


@dataclass(frozen=True)
class Combiner:
    rubric: Rubric
    habits: Habits = field(default_factory=Habits)
    lessons: Mapping[str, Lesson] = field(default_factory=dict)  # by point id
    trust: Trust = field(default_factory=Trust)  # in the model, if there is one

    def _signs(self, opinions: Opinions) -> Array:
        signs = np.array([opinion.signs for row in opinions for opinion in row], float)
        return signs.reshape(len(opinions), len(self.rubric.points), len(Signs._fields))

    def _table(self, opinions: Opinions, figure: Callable[[Opinion], float]) -> Array:
        figures = np.array([figure(opinion) for row in opinions for opinion in row], float)
        return figures.reshape(len(opinions), len(self.rubric.points))

    def _odds(self, opinions: Opinions, habits: Habits) -> Array:
        """Essays x points: the log-odds that the point is stated, by its words."""
        odds = log_odds(self._signs(opinions), habits, [p.point_id for p in self.rubric.points])
        return np.where(self._table(opinions, lambda o: bool(o.quote)), odds, -np.inf)

    def _seconds(self, opinions: Opinions) -> Array:
        return self._table(opinions, lambda o: o.second.log_odds if o.second else 0)

    def _trust_from_grades(self, opinions: Opinions, grades: Mapping[int, float]) -> Trust:
        rows = [row for row in grades if any(o.second and not o.problem for o in opinions[row])]
        graded, most = [opinions[row] for row in rows], self.rubric.total
        if not (rows and most and any(point.is_claim for point in self.rubric.points)):
            return Trust()
        chances = by_share(self._odds(graded, self.habits), self._seconds(graded))
        shares = [expected_totals(self.rubric, own)[0] / most for own in np.moveaxis(chances, 2, 0)]
        return Trust.of_grades(np.column_stack(shares), np.array([grades[row] for row in rows]))

    def taught(self, opinions: Opinions, marking: Taught) -> tuple["Combiner", dict[str, Array]]:
        """`self.trust` is what other questions have shown. This question's is added to it.

        For each point, it also returns the teacher's and its own verdict on each marked essay.
        Its own is predicted without her verdict on that essay.
        """
        points, given = self.rubric.points, marking.verdicts
        with_verdicts: set[int] = set().union(*given.values())
        grades = {row: grade for row, grade in marking.grades.items() if row not in with_verdicts}
        trust = self.trust + self._trust_from_grades(opinions, grades)
        rows = sorted(with_verdicts.union(marking.totals))[-MOST_EXAMPLES:]
        rows = [row for row in rows if not any(opinion.problem for opinion in opinions[row])]
        if not (rows and points):
            return replace(self, trust=trust), {}
        examples = [opinions[row] for row in rows]
        statuses = [[given.get(p.point_id, {}).get(row) for p in points] for row in rows]
        verdicts = np.array([list(map(_is_stated, points, own)) for own in statuses])
        # A total adds nothing to verdicts on all the points.
        sums = np.array([marking.totals.get(row, np.nan) for row in rows])
        sums[~np.isnan(verdicts[:, [point.is_claim for point in points]]).any(axis=1)] = np.nan
        habits, unseen = fit_habits(
            self.rubric, Marked(self._signs(examples), verdicts, sums), self.habits
        )
        odds, seconds = self._odds(examples, habits), self._seconds(examples)
        unseen[np.isinf(odds)] = -np.inf
        both = (seconds != 0) & ~np.isnan(verdicts)
        trust += Trust.of(unseen[both], seconds[both], verdicts[both])
        priors, left_out = trust.chances(odds, seconds), trust.chances(unseen, seconds)
        lessons, compared = {}, {}
        for place, point in enumerate(points):
            if not (marked := np.flatnonzero(~np.isnan(verdicts[:, place])).tolist()):
                continue
            own, stated = [examples[row][place] for row in marked], verdicts[marked, place]
            wrong = np.array([statuses[row][place] is Status.CONTRADICTED for row in marked])
            wrong &= point.kind is not Kind.MISCONCEPTION
            errors = np.c_[stated - priors[marked, place], wrong - _contradicted(own, trust)]
            if not wrong.any():  # a teacher may never use "contradicted"
                errors[stated == 0, 1] = 0
            lessons[point.point_id], shifts = Lesson.fit(Passages.of(own), errors)
            compared[point.point_id] = np.c_[stated, left_out[marked, place] + shifts[:, 0] >= 0.5]
        return Combiner(self.rubric, habits, lessons, trust), compared

    def verdicts(self, opinions: Opinions) -> list[list[Verdict]]:
        """For each essay, one for each point."""
        verdicts: list[list[Verdict]] = [[] for _ in opinions]
        defaults, seconds = self._odds(opinions, Habits()), self._seconds(opinions)
        stated = self.trust.chances(self._odds(opinions, self.habits), seconds)
        untaught = Trust().chances(defaults, seconds * self.trust.is_useful)
        for place, point in enumerate(self.rubric.points):
            own = [row[place] for row in opinions]
            chances = np.c_[stated[:, place], _contradicted(own, self.trust)]
            if own and (lesson := self.lessons.get(point.point_id)):
                chances += lesson(Passages.of(own))
            chances = (
                np.c_[chances, untaught[:, place], expit(defaults[:, place])].clip(0, 1).round(4)
            )
            for row, opinion, figures in zip(verdicts, own, chances.tolist(), strict=True):
                if not self.trust.is_useful and point.looked_for:
                    opinion = opinion.beside(None)
                row.append(verdict_on(point, opinion, Chances(*figures)))
        return verdicts


def _is_stated(point: KeyPoint, status: Status | None) -> float:
    if status is None or not point.looked_for:
        return np.nan
    is_misconception = point.kind is Kind.MISCONCEPTION
    return float(status is Status.COVERED or (is_misconception and status is Status.CONTRADICTED))


def _contradicted(opinions: Sequence[Opinion], trust: Trust) -> Array:
    by_model = trust.is_useful
    found = (o.contradicts or (by_model and o.second and o.second.contradicts) for o in opinions)
    return np.array([REAL_CONTRADICTION if is_found else 0 for is_found in found])
