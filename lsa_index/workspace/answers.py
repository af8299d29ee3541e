"""One answer as the teacher sees it: the teacher's marks, and elsewhere the judge's suggestions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lsa_index.essays.model import Essay
from lsa_index.judges.verdicts import JUDGE, TEACHER, Status, Verdict
from lsa_index.rubric.model import KeyPoint, Kind
from lsa_index.scoring import marks
from lsa_index.scoring.results import EssayScore, PointResult, needs_look, point_result
from lsa_index.workspace.model import Decision, Key, PlannedQuestion, Total
from lsa_index.workspace.roster import SubmittedAnswer

# Added to an answer's need for the teacher. The doubt in its verdicts adds up to 0.5 more.
NEED_IF_UNREAD, NEED_IF_FLAGGED, NEED_IF_INFORMATIVE = 1.0, 0.25, 0.25


@dataclass(frozen=True, slots=True)
class Line:
    """One key point in one answer."""

    key: Key
    point: KeyPoint
    verdict: Verdict
    mark: float | None
    decision: Decision | None  # if the line is not confirmed, this was for an earlier text

    @property
    def is_confirmed(self) -> bool:
        return self.verdict.source == TEACHER

    @property
    def is_suggested(self) -> bool:
        return self.verdict.source == JUDGE

    @property
    def needs_look(self) -> bool:
        return self.is_suggested and needs_look(self.verdict)

    @property
    def has_marks(self) -> bool:
        return self.point.kind is not Kind.MISCONCEPTION


@dataclass(frozen=True)
class Answer:
    handed: SubmittedAnswer
    question: PlannedQuestion
    label: str  # the student's name, or a number if names are hidden
    lines: Sequence[Line]
    stored_total: Total | None
    comment: str
    judged: EssayScore | None  # None until the judge has read this text
    predicted: float | None  # from the typed totals, if those predict well enough
    twin: str  # the essay id of its near-duplicate

    @property
    def essay(self) -> Essay:
        return self.handed.essay

    @property
    def key(self) -> Key:
        return self.essay.essay_id, self.question.key

    @property
    def own_total(self) -> Total | None:
        total = self.stored_total
        return total if total and total.digest == self.handed.digest else None

    @property
    def has_changed(self) -> bool:
        """Whether the text has changed since the teacher marked it."""
        earlier = any(line.decision and not line.is_confirmed for line in self.lines)
        return earlier or self.stored_total != self.own_total

    @cached_property
    def are_points_confirmed(self) -> bool:
        marked = [line.is_confirmed for line in self.lines if line.has_marks]
        return bool(self.question.rubric.total) and all(marked)

    @property
    def is_rescaled(self) -> bool:
        """Whether the rubric's total has changed since this total was typed.

        It must then be checked.
        """
        own, question = self.own_total, self.question
        is_other = own and not own.is_adjustment and own.out_of != question.out_of
        return bool(is_other and question.rubric.total)

    @property
    def is_typed(self) -> bool:
        return bool(self.own_total and not (self.own_total.is_adjustment or self.is_rescaled))

    @property
    def is_confirmed(self) -> bool:
        return (self.are_points_confirmed or self.is_typed) and not self.is_rescaled

    @property
    def is_begun(self) -> bool:
        return bool(self.own_total) or any(line.is_confirmed for line in self.lines)

    @property
    def is_predicted(self) -> bool:
        return self.predicted is not None and not self.is_begun

    @property
    def marking(self) -> object:
        """Equal for two answers that the teacher has marked in the same way."""
        lines = [line.is_confirmed and (line.verdict.status, line.mark) for line in self.lines]
        return lines, self.own_total and (self.own_total.is_adjustment, self.own_total.value)

    @cached_property
    def points_total(self) -> float:
        return round(marks.total(self.question.rubric, [line.mark for line in self.lines])[0], 4)

    @cached_property
    def total(self) -> float | None:
        """None while some point has neither a mark nor a suggestion."""
        own, out_of = self.own_total, self.question.out_of
        if own and not own.is_adjustment:
            return round(own.value * out_of / own.out_of, 4)
        if self.is_predicted:
            return self.predicted
        if not self.question.rubric.total or any(x.mark is None for x in self.lines if x.has_marks):
            return None
        if self.essay.problem and not self.are_points_confirmed:
            return None
        return round(min(max(self.points_total + (own.value if own else 0), 0), out_of), 4)

    @cached_property
    def flags(self) -> list[str]:
        """Flags about verdicts come from the lines, because the teacher can change a verdict."""
        wrong = {x.point.kind for x in self.lines if x.verdict.status is Status.CONTRADICTED}
        raised = {
            **dict.fromkeys(self.judged.flags if self.judged else self.essay.flags, True),
            "contradiction": bool(wrong - {Kind.MISCONCEPTION}),
            "misconception": Kind.MISCONCEPTION in wrong,
            "near-duplicate": bool(self.twin),
            "changed-since-graded": self.has_changed,
        }
        if any(x.is_confirmed and x.verdict.status is Status.COVERED for x in self.lines):
            raised["off-topic"] = False
        return [flag for flag, is_raised in raised.items() if is_raised]

    @cached_property
    def need(self) -> float:
        """How much it needs the teacher. It is 0 when it is marked."""
        if self.is_confirmed:
            return 0
        doubts = (
            line.point.weight * (1 - max(line.verdict.confidence, 0.5))
            for line in self.lines
            if not line.is_confirmed
        )
        weight = sum(line.point.weight for line in self.lines) or 1
        is_informative = bool(self.judged and self.judged.mark_next)
        return (
            max(sum(doubts) / weight, 0.01)
            + NEED_IF_UNREAD * bool(self.essay.problem)
            + NEED_IF_FLAGGED * bool(self.flags)
            + NEED_IF_INFORMATIVE * is_informative
        )

    def point_results(self) -> tuple[PointResult, ...]:
        """The rows that `score --by-point` writes."""
        question_id = self.question.question_id
        return tuple(
            point_result(self.essay, question_id, line.point, line.verdict, line.mark)
            for line in self.lines
        )
