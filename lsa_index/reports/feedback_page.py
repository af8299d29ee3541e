"""One student's feedback page. The marks on it add up to the mark that is handed back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lsa_index.formats.essays.grades import Mark
from lsa_index.formats.rubric.model import Kind, Level
from lsa_index.marking.judges.verdicts import TEACHER, Status
from lsa_index.marking.markbook.answers import Answer
from lsa_index.marking.markbook.book import Student
from lsa_index.marking.markbook.plan import PlannedCriterion
from lsa_index.marking.scoring.results import PointResult
from lsa_index.reports.pages import Paragraph, render, with_evidence


@dataclass(frozen=True)
class LevelReached:
    point: PointResult
    title: str
    given: Level | None  # None for a mark under the lowest level
    higher: Level | None


@dataclass(frozen=True)
class ListReached:
    """A list such as "any two of". Only the list has a mark, because its points have a cap."""

    title: str
    mark: Mark
    points: Sequence[PointResult]


@dataclass(frozen=True)
class Returned:
    """One answer as it goes back to its student."""

    answer: Answer
    with_suggestions: bool

    @property
    def mark(self) -> Mark | None:
        return self.answer.handed_back(with_suggestions=self.with_suggestions)

    @cached_property
    def _rows(self) -> dict[str, PointResult]:
        keys = (planned.key for planned in self.answer.question.points)
        return dict(zip(keys, self.answer.point_results(), strict=True))

    @cached_property
    def _marks(self) -> dict[str, float]:
        return self.answer.marks.by_point(self.answer.question)

    def _own(self, criterion: PlannedCriterion) -> list[PointResult]:
        return [self._rows[planned.key] for planned in criterion.points]

    def _is_full(self, criterion: PlannedCriterion) -> bool:
        return criterion.earned(self._marks) >= round(criterion.weight, 4) > 0

    @cached_property
    def levels(self) -> list[LevelReached]:
        """The teacher's marks on the criteria whose levels have descriptions."""
        reached = []
        for [planned] in (c.points for c in self.answer.question.criteria if len(c.points) == 1):
            levels, row = planned.point.levels, self._rows[planned.key]
            if row.source == TEACHER and any(level.description for level in levels[1:]):
                title, mark = row.point.removesuffix(f": {levels[0].description}"), row.mark or 0
                given = next((level for level in levels if level.marks[0] <= mark), None)
                higher = next((level for level in reversed(levels) if level.marks[0] > mark), None)
                reached.append(LevelReached(row, title, given, higher))
        return reached

    @cached_property
    def lists(self) -> list[ListReached]:
        """A list that has all its marks lacks nothing, so its other choices are left out."""
        reached = []
        for criterion in (c for c in self.answer.question.criteria if len(c.points) > 1):
            rows = [row for row in self._own(criterion) if row.source == TEACHER]
            if self._is_full(criterion):
                rows = [row for row in rows if row.mark or row.verdict != Status.MISSING]
            if rows:
                mark = Mark(criterion.earned(self._marks), round(criterion.weight, 4))
                reached.append(ListReached(criterion.title, mark, rows))
        return reached

    @cached_property
    def decided(self) -> list[PointResult]:
        """The teacher's other verdicts. A misconception is named only if the essay states it."""
        levelled = {level.point.point_id for level in self.levels}
        rows = (self._own(c)[0] for c in self.answer.question.criteria if len(c.points) == 1)
        return [
            row
            for row in rows
            if row.source == TEACHER
            and row.point_id not in levelled
            and (row.kind != Kind.MISCONCEPTION or row.verdict == Status.CONTRADICTED)
        ]

    @cached_property
    def _unchecked(self) -> list[PointResult]:
        """Once the teacher has given the mark, the program's verdicts are shown only if asked."""
        if self.answer.essay.unreadable or (self.answer.is_confirmed and not self.with_suggestions):
            return []
        criteria = (c for c in self.answer.question.criteria if not self._is_full(c))
        rows = (row for criterion in criteria for row in self._own(criterion))
        rows = (row for row in rows if row.kind != Kind.SKILL)
        return [row for row in rows if row.source != TEACHER and not row.comment]

    @property
    def found(self) -> list[PointResult]:
        return [row for row in self._unchecked if row.verdict == Status.COVERED and not row.look]

    @property
    def to_check(self) -> list[PointResult]:
        if self.mark and self.mark.value == self.mark.out_of:
            return []
        found = self.found
        return [
            row
            for row in self._unchecked
            if row.kind in (Kind.CONTENT, Kind.QUANTITY) and row not in found
        ]

    @property
    def other_comments(self) -> list[PointResult]:
        """The comments whose points are shown nowhere else."""
        shown = [*self.decided, *(level.point for level in self.levels)]
        shown += [row for each in self.lists for row in each.points]
        return [row for row in self._rows.values() if row.comment and row not in shown]

    @property
    def listed(self) -> float:
        """What the marks on the page add up to."""
        return self.answer.question.sum_of(self._marks)

    @property
    def has_marks(self) -> bool:
        return any(row.source == TEACHER and row.weight for row in self._rows.values())

    @property
    def rest(self) -> float | None:
        """The part of the mark that no point explains. None if the mark has another scale."""
        if not self.mark or self.mark.out_of != self.answer.question.out_of:
            return None
        return round(self.mark.value - self.listed, 4)

    @property
    def paragraphs(self) -> list[Paragraph]:
        """The paragraphs, with the teacher's evidence and the judge's sure evidence."""
        decided = [row for row in self._rows.values() if row.source == TEACHER]
        return with_evidence(self.answer.essay.paragraphs, [*decided, *self.found])


def feedback_page(student: Student, in_gradebook: Mark | None, *, with_suggestions: bool) -> bytes:
    """It has no flag, and nothing about other students."""
    return render(
        "feedback.html",
        student=student,
        mark=student.handed_back(with_suggestions=with_suggestions),
        in_gradebook=in_gradebook,
        answers=[Returned(answer, with_suggestions) for answer in student.answers],
    )
