"""Questions and rubrics with keys. Marks are kept under keys, so numbers and texts can change."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from lsa_index.formats.questions.model import Question
from lsa_index.formats.rubric.lines import marks_of_question
from lsa_index.formats.rubric.model import Criterion, KeyPoint, Rubric
from lsa_index.marking.scoring.marks import total

DEFAULT_OUT_OF = 10.0


def new_key() -> str:
    return secrets.token_hex(4)


@dataclass(frozen=True)
class PlannedPoint:
    key: str
    point: KeyPoint
    earlier_texts: tuple[str, ...] = ()  # the teacher said that these were the same point


@dataclass(frozen=True)
class PlannedCriterion:
    points: tuple[PlannedPoint, ...]
    weight: float
    title: str = ""  # of a list such as "any two of"

    def earned(self, marks: Mapping[str, float]) -> float:
        """What these marks add up to, within the criterion's weight. They are by point key."""
        return round(min(sum(marks.get(p.key, 0) for p in self.points), self.weight), 4)


@dataclass(frozen=True)
class PlannedQuestion:
    key: str
    question_id: str
    text: str
    position: int
    criteria: tuple[PlannedCriterion, ...] = ()
    maximum: float = DEFAULT_OUT_OF  # of a question whose rubric gives no marks
    remarks: tuple[str, ...] = ()  # on how the rubric was read

    @classmethod
    def of(cls, question_id: str, text: str, rubric: Rubric, position: int) -> "PlannedQuestion":
        criteria = tuple(
            PlannedCriterion(tuple(PlannedPoint(new_key(), p) for p in c.points), c.weight, c.title)
            for c in rubric.criteria
        )
        maximum = marks_of_question(text) or DEFAULT_OUT_OF
        return cls(new_key(), question_id, text, position, criteria, maximum)

    @cached_property
    def points(self) -> tuple[PlannedPoint, ...]:
        return tuple(point for criterion in self.criteria for point in criterion.points)

    @cached_property
    def rubric(self) -> Rubric:
        return Rubric(
            tuple(
                Criterion(tuple(planned.point for planned in c.points), c.weight, c.title)
                for c in self.criteria
            )
        )

    @property
    def out_of(self) -> float:
        return round(self.rubric.total, 4) or self.maximum

    def sum_of(self, marks: Mapping[str, float]) -> float:
        """What these marks add up to. They are by point key."""
        return round(total(self.rubric, [marks.get(p.key) for p in self.points])[0], 4)

    def is_complete(self, marks: Mapping[str, float]) -> bool:
        """Whether every point that earns marks has one."""
        wanted = (planned.key for planned in self.points if planned.point.earns_marks)
        return bool(self.rubric.total) and all(key in marks for key in wanted)

    def as_question(self) -> Question:
        return Question(self.text, question_id=self.question_id, reference=self.rubric)
