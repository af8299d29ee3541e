"""The teacher's verdicts, marks, totals and comments, as edits to the store."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf

from lsa_index.base.errors import InputError, quoted
from lsa_index.base.tables import parse_number
from lsa_index.judges.verdicts import Correction, Status
from lsa_index.rubric.model import Kind
from lsa_index.scoring.marks import mark_of, status_of
from lsa_index.text.analysis import Span
from lsa_index.workspace.answers import Answer, Line
from lsa_index.workspace.board import Board
from lsa_index.workspace.model import Comment, Decision, Rival, Total
from lsa_index.workspace.store import ConflictError, Edit, stamp

LONGEST_COMMENT = 5000


@dataclass(frozen=True)
class Seen:
    """A line as the page showed it. If the suggestion has changed since, this one is used."""

    ref: str
    point_key: str
    digest: str
    weight: float
    was: str
    verdict: str
    mark: float | None
    evidence: Span | None
    nearest: Span | None

    @classmethod
    def of(cls, answer: Answer, line: Line) -> "Seen":
        verdict = line.verdict
        shown = verdict.status.value, line.mark, verdict.evidence, verdict.nearest
        where = answer.handed.ref, line.key[2], answer.handed.digest, line.point.weight
        return cls(*where, stamp(line.decision), *shown)


@dataclass(frozen=True)
class Choice:
    """What the teacher chose. An empty choice confirms what was shown."""

    verdict: str = ""
    mark: float | None = None
    evidence: Span | None = None
    takes_nearest: bool = False  # the teacher saw the nearest passage, and the verdict is about it
    clears: bool = False


def typed_mark(text: str, out_of: float = inf) -> float:
    if (mark := parse_number(text)) is None:
        raise InputError(f"{quoted(text)} is not a number")
    if out_of < inf and not 0 <= mark <= round(out_of, 4):
        raise InputError(f"a mark must be from 0 to {out_of:g}, not {mark:g}")
    return mark


def line_of(answer: Answer, point_key: str) -> Line:
    if not (line := next((x for x in answer.lines if x.key[2] == point_key), None)):
        raise InputError("that key point has been removed")
    return line


def _decision(answer: Answer, line: Line, seen: Seen, choice: Choice) -> Decision | None:
    point, verdict, mark = line.point, choice.verdict, choice.mark
    stated = Status.CONTRADICTED if point.kind is Kind.MISCONCEPTION else Status.COVERED
    if not verdict and mark is None:
        verdict, mark = seen.verdict, seen.mark
        if choice.evidence and verdict not in (stated, Status.CONTRADICTED):
            verdict, mark = stated, None
    if not verdict and mark is None:
        return None
    if verdict not in list(Status):
        raise InputError("a verdict is covered, missing or contradicted")
    given = Correction("", point.point_id, stated if verdict == Status.COVERED else verdict, mark)
    status, mark = status_of(given, point), mark_of(given, point)
    typed_mark(f"{mark:.10f}", point.weight)
    evidence = choice.evidence or (seen.evidence if status == seen.verdict else None)
    if choice.takes_nearest and not evidence and status is not Status.MISSING:
        evidence = seen.evidence or seen.nearest
    if evidence and not (
        1 <= evidence.paragraph <= len(answer.essay.paragraphs)
        and 0
        <= evidence.start
        < evidence.end
        <= len(answer.essay.paragraphs[evidence.paragraph - 1])
    ):
        raise InputError("select a passage inside one paragraph of the essay")
    suggested = line.decision.suggested if line.is_confirmed and line.decision else seen.verdict
    weight = round(point.weight, 4)
    return Decision(status.value, mark, weight, answer.handed.digest, evidence, suggested)


def decide(
    answer: Answer, seen: Seen, choice: Choice, equals: Sequence[Answer] = ()
) -> Iterator[Edit]:
    """`equals` get the same verdict."""
    line = line_of(answer, seen.point_key)
    if (seen.digest, seen.weight) != (answer.handed.digest, line.point.weight):
        raise ConflictError
    decision = None if choice.clears else _decision(answer, line, seen, choice)
    if decision is None and not choice.clears:
        return
    yield Edit(Decision, line.key, decision, seen.was)
    for other in equals:
        own = line_of(other, seen.point_key)
        # A copy does not count in how often the suggestions agree with the teacher.
        copy = decision and replace(decision, digest=other.handed.digest, suggested="")
        if copy and other.handed.digest != answer.handed.digest:
            kept = own.verdict.evidence if own.verdict.status == copy.verdict else None
            copy = replace(copy, evidence=kept)
        yield Edit(Decision, own.key, copy)


def set_total(answer: Answer, text: str, was: str, equals: Sequence[Answer] = ()) -> Iterator[Edit]:
    """If all points are confirmed, the total is stored as an adjustment, which survives new
    weights.
    """
    total, out_of = None, answer.question.out_of
    if text.strip():
        value, adjusts = typed_mark(text, out_of), answer.are_points_confirmed
        value = round(value - answer.points_total * adjusts, 4)
        total = (
            Total(value, out_of, answer.handed.digest, adjusts) if value or not adjusts else None
        )
    yield Edit(Total, answer.key, total, was)
    for other in equals:
        if other.are_points_confirmed or not answer.are_points_confirmed:
            yield Edit(Total, other.key, total and replace(total, digest=other.handed.digest))


def set_comment(
    board: Board, answer: Answer, point_key: str, text: str, was: str, equals: Sequence[Answer] = ()
) -> Iterator[Edit]:
    if len(text) > LONGEST_COMMENT:
        raise InputError(f"a comment may have {LONGEST_COMMENT:,} characters at most")
    tidy = "\n".join(text.strip().splitlines())
    key = (*answer.key, point_key and line_of(answer, point_key).key[2])
    comment = Comment(tidy) if tidy else None
    yield Edit(Comment, key, comment, was)
    for other in equals:
        if board.comments.get(own := (*other.key, point_key)) in (None, board.comments.get(key)):
            yield Edit(Comment, own, comment)


def settle(board: Board, answer: Answer, point_key: str, *, takes_theirs: bool) -> Iterator[Edit]:
    """Ends a disagreement with a colleague."""
    key = (*answer.key, point_key) if point_key else answer.key
    if not (rival := board.rivals.get(key)) or rival.is_settled:
        raise ConflictError
    yield Edit(Rival, key, None if takes_theirs else replace(rival, is_settled=True))
    if takes_theirs:
        yield Edit(Decision, key, rival.decision) if point_key else Edit(Total, key, rival.total)
