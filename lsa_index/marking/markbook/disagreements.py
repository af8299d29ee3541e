"""Where a marker's own marks differ from those in the markbook, and how that is settled."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from lsa_index.formats.essays.grades import Mark
from lsa_index.marking.markbook.answers import Answer
from lsa_index.marking.markbook.book import Markbook
from lsa_index.marking.markbook.entries import Decision, Edit, Markers, Marks, Total, Withdrawal
from lsa_index.marking.markbook.plan import PlannedPoint, PlannedQuestion
from lsa_index.marking.markbook.signing import copied


def differing_points(ours: Marks, theirs: Marks, question: PlannedQuestion) -> list[PlannedPoint]:
    """The points that they have decided, and on which we say something else, or nothing."""

    def said(marks: Marks, planned: PlannedPoint) -> tuple[str, float] | None:
        decision = marks.decisions.get(planned.key)
        return (decision.verdict, decision.mark_for(planned.point)) if decision else None

    return [p for p in question.points if said(theirs, p) not in (None, said(ours, p))]


def edits_to(answer: Answer, marks: Marks) -> Iterator[Edit]:
    """The edits after which the answer has these marks."""
    for planned in answer.question.points:
        decision = marks.decisions.get(planned.key)
        if decision is not answer.marks.decisions.get(planned.key):
            yield Edit(Decision, (*answer.key, planned.key), decision)
    if marks.total is not answer.marks.total:
        yield Edit(Total, answer.key, marks.total)


@dataclass(frozen=True)
class Disagreement:
    answer: Answer
    marker: str
    theirs: Marks

    @property
    def points(self) -> list[PlannedPoint]:
        return differing_points(self.answer.marks, self.theirs, self.answer.question)

    @property
    def their_mark(self) -> Mark | None:
        return self.theirs.mark(self.answer.question)

    @property
    def is_real(self) -> bool:
        if self.points or self.answer.is_disputed:
            return True
        if self.their_mark:
            return self.their_mark != self.answer.given
        return self.theirs.total not in (None, self.answer.marks.total)

    def settled(self, *, takes_theirs: bool) -> Iterator[Edit]:
        answer = self.answer
        markers = dict(answer.markers.by_name if answer.markers else {})
        markers[self.marker] = replace(markers[self.marker], is_settled=True)
        yield Edit(Markers, answer.key, Markers(markers))
        if takes_theirs:
            # Copies stay, even if the other marker gives up the originals for our marks.
            taken = {p.key: self.theirs.decisions[p.key] for p in self.points}
            for signature in Marks(taken, self.theirs.total).signatures:
                yield Edit(Withdrawal, (signature.id,), Withdrawal(marker=""))
            decisions = {**answer.marks.decisions, **{k: copied(d) for k, d in taken.items()}}
            total = self.theirs.total and copied(self.theirs.total)
            yield from edits_to(answer, Marks(decisions, total))


def disagreements_on(answer: Answer) -> list[Disagreement]:
    """Those that remain. The teacher may have changed a mark since the merge."""
    markers = answer.markers.by_name if answer.markers else {}
    found = (
        Disagreement(answer, name, own.latest.for_text(answer.handed.digest))
        for name, own in markers.items()
        if not own.is_settled
    )
    return [disagreement for disagreement in found if disagreement.is_real]


def disagreements(markbook: Markbook) -> list[Disagreement]:
    answers = (answer for student in markbook.students for answer in student.answers)
    return [found for answer in answers for found in disagreements_on(answer)]
