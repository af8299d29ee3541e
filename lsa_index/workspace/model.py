"""What is stored about an assignment. The classes' and fields' names are part of the format."""

import secrets
from dataclasses import dataclass
from functools import cached_property

from lsa_index.questions.model import Question
from lsa_index.rubric.model import Criterion, KeyPoint, Kind, Level, Rubric
from lsa_index.text.analysis import Span

Key = tuple[str, ...]
ONLY: Key = ()  # the key of an item of which an assignment has only one
DEFAULT_OUT_OF = 10.0


def new_key() -> str:
    """A random key. Marks are stored under keys, so a point's number and text can change."""
    return secrets.token_hex(4)


@dataclass(frozen=True)
class Settings:
    title: str = ""
    language: str = "en"
    judge: str = "words"
    ocr: bool = False


@dataclass(frozen=True)
class Anonymity:
    """Stored while names are hidden."""

    salt: str  # shuffles the students' numbers, so that they do not follow the alphabet


@dataclass(frozen=True)
class PlannedPoint:
    key: str
    point: KeyPoint


@dataclass(frozen=True)
class PlannedCriterion:
    points: tuple[PlannedPoint, ...]
    weight: float
    title: str = ""  # of a list such as "any two of"


@dataclass(frozen=True)
class PlannedQuestion:
    """Stored under its `key`."""

    key: str
    question_id: str
    text: str
    position: int
    criteria: tuple[PlannedCriterion, ...] = ()
    maximum: float = DEFAULT_OUT_OF  # of a question whose rubric gives no marks
    remarks: tuple[str, ...] = ()  # on how the rubric was read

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

    def as_question(self) -> Question:
        return Question(self.text, question_id=self.question_id, reference=self.rubric)


@dataclass(frozen=True)
class Link:
    subject: str
    relation: str
    object: str
    sentence: str = ""  # the sentence of the notes that it was drafted from


@dataclass(frozen=True)
class Term:
    term: str
    definition: str = ""
    synonyms: str = ""
    sentence: str = ""


@dataclass(frozen=True)
class Concepts:
    links: tuple[Link, ...] = ()
    terms: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Upload:
    """Files that were added together. Stored under the same key as those files."""

    name: str
    position: int
    role: str = "essays"  # or "gradebook", or "notes" to draft from
    is_done: bool = False  # for notes: the draft has been made
    # If the files are one answer: the essay's id, the student's name and the question's key.
    answer: tuple[str, ...] = ()
    column: str = ""  # for a gradebook: the column that gets the marks


@dataclass(frozen=True)
class Decision:
    """The teacher's verdict.

    Stored under the essay's id, the question's key and the point's key.
    """

    verdict: str
    mark: float
    weight: float  # the point's weight at the time
    digest: str  # of the text that was marked
    evidence: Span | None = None
    suggested: str = ""  # the verdict that was suggested

    def mark_for(self, point: KeyPoint) -> float:
        """The mark, scaled to the point's current weight."""
        if point.kind is Kind.MISCONCEPTION:
            return 0
        share = self.mark / self.weight if self.weight else float(self.verdict == "covered")
        return min(round(share * point.weight, 4), round(point.weight, 4))


@dataclass(frozen=True)
class Total:
    """Stored under the essay's id and the question's key."""

    value: float  # the total or, for an adjustment, what is added to the points' marks
    out_of: float
    digest: str
    is_adjustment: bool = False


@dataclass(frozen=True)
class Comment:
    """Stored under the essay's id, the question's key, and the point's key or ""."""

    text: str


@dataclass(frozen=True)
class Rival:
    """A colleague's different opinion.

    Stored under the key of the decision or total in question.
    """

    source: str
    decision: Decision | None = None
    total: Total | None = None
    is_settled: bool = False  # it is kept, so that a later merge does not ask again


@dataclass(frozen=True)
class Phrases:
    """Comments to reuse, from an earlier assignment."""

    texts: tuple[str, ...]


KINDS = {
    kind.__name__: kind
    for kind in (
        Settings,
        Anonymity,
        PlannedQuestion,
        Concepts,
        Upload,
        Decision,
        Total,
        Comment,
        Rival,
        Phrases,
    )
}


def scaled_levels(point: KeyPoint, weight: float) -> tuple[Level, ...]:
    factor = weight / point.weight if point.weight else 0
    return tuple(Level(lv.name, round(lv.mark * factor, 4), lv.description) for lv in point.levels)
