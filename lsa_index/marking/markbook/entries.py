"""What a marker writes in the markbook: decisions on key points, totals and comments."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum

from lsa_index.formats.essays.grades import Mark
from lsa_index.formats.rubric.model import KeyPoint, Kind
from lsa_index.language.tokens import Span
from lsa_index.marking.judges.verdicts import Status
from lsa_index.marking.markbook.plan import PlannedQuestion

Key = tuple[str, ...]


@dataclass(frozen=True)
class Signature:
    """Who made an entry, and when. Its `id` stays the same in every copy of the assignment."""

    marker: str = ""
    time: str = ""  # in ISO 8601; empty if it is not known
    id: str = ""

    @classmethod
    def new(cls, marker: str, time: str | None = None) -> "Signature":
        if time is None:
            time = datetime.now(UTC).isoformat(timespec="seconds")
        return cls(marker, time, secrets.token_hex(8))


@dataclass(frozen=True)
class Decision:
    """A verdict and a mark. Its key is the essay's id, the question's key and the point's key."""

    verdict: str
    mark: float
    weight: float  # the point's weight at the time
    digest: str  # of the text that was marked
    evidence: Span | None = None
    suggested: str = ""  # the verdict that was suggested
    signature: Signature = field(default=Signature(), compare=False)

    def mark_for(self, point: KeyPoint) -> float:
        """The mark, scaled to the point's current weight."""
        if point.kind is Kind.MISCONCEPTION:
            return 0
        share = self.mark / self.weight if self.weight else float(self.verdict == Status.COVERED)
        return min(round(share * point.weight, 4), round(point.weight, 4))


class TotalKind(StrEnum):
    TYPED = "typed"  # on the rubric's scale, in place of the points' marks
    ADJUSTMENT = "adjustment"  # added to the points' marks
    GRADE = "grade"  # on the teacher's own scale, whatever the rubric gives


@dataclass(frozen=True)
class Total:
    """Its key is the essay's id and the question's key."""

    value: float
    out_of: float | None  # None for a grade on the gradebook's scale
    digest: str
    kind: TotalKind = TotalKind.TYPED
    signature: Signature = field(default=Signature(), compare=False)


@dataclass(frozen=True)
class Comment:
    """Its key is the essay's id, the question's key, and the point's key or ""."""

    text: str
    signature: Signature = field(default=Signature(), compare=False)
    # The comments that a merge has joined. Each can still be changed by the one who wrote it.
    joined: tuple["Comment", ...] = field(default=(), compare=False)

    @property
    def parts(self) -> tuple["Comment", ...]:
        return self.joined or (self,)


@dataclass(frozen=True)
class Withdrawal:
    """Records that an entry was replaced or removed, so that no merge brings it back.

    Its key is the id in the entry's signature.
    """

    marker: str


@dataclass(frozen=True)
class Marks:
    """The decisions on one answer, by point key, and its total."""

    decisions: Mapping[str, Decision] = field(default_factory=dict)
    total: Total | None = None

    def __bool__(self) -> bool:
        return bool(self.decisions or self.total)

    @property
    def signatures(self) -> list[Signature]:
        return [entry.signature for entry in (*self.decisions.values(), self.total) if entry]

    def for_text(self, digest: str) -> "Marks":
        """Without what was given for another text."""
        decisions = {key: d for key, d in self.decisions.items() if d.digest == digest}
        return Marks(decisions, self.total if self.total and self.total.digest == digest else None)

    def by_point(self, question: PlannedQuestion) -> dict[str, float]:
        decided = (planned for planned in question.points if planned.key in self.decisions)
        return {p.key: self.decisions[p.key].mark_for(p.point) for p in decided}

    def is_rescaled(self, question: PlannedQuestion) -> bool:
        """Whether the rubric's total has changed since the total was typed."""
        if not self.total or self.total.kind is not TotalKind.TYPED or not question.rubric.total:
            return False
        return self.total.out_of != question.out_of

    def mark(self, question: PlannedQuestion) -> Mark | None:
        """The mark that these entries give. None while they are not complete."""
        points = self.by_point(question)
        if self.is_rescaled(question):
            return None
        return total_of(question, points, self.total)


def total_of(
    question: PlannedQuestion, points: Mapping[str, float], total: Total | None
) -> Mark | None:
    """The one rule for an answer's total. `points` are its marks, by point key."""
    out_of = question.out_of
    if total and total.kind is TotalKind.GRADE:
        return Mark(total.value, total.out_of)
    if total and total.kind is TotalKind.TYPED:
        return Mark(round(total.value * out_of / (total.out_of or out_of), 4), out_of)
    if not question.is_complete(points):
        return None
    adjusted = question.sum_of(points) + (total.value if total else 0)
    return Mark(round(min(max(adjusted, 0), out_of), 4), out_of)


@dataclass(frozen=True)
class OwnMarks:
    """What one marker gave an answer that someone else has marked too."""

    latest: Marks
    blind: Marks | None  # what they gave before they could see the other's marks
    is_settled: bool  # any difference from the markbook has been seen and decided


@dataclass(frozen=True)
class Markers:
    """Each marker's own marks for one answer. Its key is the essay's id and the question's key."""

    by_name: Mapping[str, OwnMarks] = field(default_factory=dict)


@dataclass(frozen=True)
class Entries:
    """All the entries of an assignment, by key."""

    decisions: Mapping[Key, Decision]
    totals: Mapping[Key, Total]
    comments: Mapping[Key, Comment]
    markers: Mapping[Key, Markers]
    withdrawals: Mapping[Key, Withdrawal] = field(default_factory=dict)

    def marks(self, essay_id: str, question: PlannedQuestion) -> Marks:
        found = (
            (p.key, self.decisions.get((essay_id, question.key, p.key))) for p in question.points
        )
        decisions = {key: decision for key, decision in found if decision}
        return Marks(decisions, self.totals.get((essay_id, question.key)))

    def comments_on(self, essay_id: str, question: PlannedQuestion) -> dict[str, Comment]:
        """By point key. The comment on the whole answer is under ""."""
        keys = ("", *(planned.key for planned in question.points))
        found = ((key, self.comments.get((essay_id, question.key, key))) for key in keys)
        return {key: comment for key, comment in found if comment}


@dataclass(frozen=True)
class Edit:
    """A change to one entry, or to another item of an assignment."""

    kind: type
    key: Key
    value: object | None  # None removes the item
    was: str | None = None  # the stamp of the value that the teacher saw, if that matters
