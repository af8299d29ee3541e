"""The teacher's verdicts, marks, totals and comments, as edits to the store."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace

from lsa_index.app.workspace.schema import stamp
from lsa_index.app.workspace.store import ConflictError
from lsa_index.core.cells import parse_number
from lsa_index.core.errors import InputError, quoted
from lsa_index.formats.rubric.model import Kind
from lsa_index.language.tokens import Span
from lsa_index.marking.judges.verdicts import Correction, Status
from lsa_index.marking.markbook.answers import Answer, Line
from lsa_index.marking.markbook.entries import Comment, Decision, Edit, Total, TotalKind
from lsa_index.marking.scoring.marks import mark_of, status_of

LONGEST_COMMENT = 5000
ANOTHER_LEVEL = "another level"  # was suggested. On a skill, only the same mark is agreement.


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

    def __str__(self) -> str:
        return json.dumps(astuple(self))

    @classmethod
    def parsed(cls, text: str) -> "Seen":
        ref, point_key, digest, weight, was, verdict, mark, *spans = json.loads(text)
        evidence, nearest = (Span(*map(int, span)) if span else None for span in spans)
        mark = None if mark is None else float(mark)
        return cls(str(ref), point_key, digest, weight, was, str(verdict), mark, evidence, nearest)

    @classmethod
    def of(cls, answer: Answer, line: Line) -> "Seen":
        verdict = line.verdict
        shown = verdict.status.value, line.mark, verdict.evidence, verdict.nearest
        where = answer.handed.ref, line.point_key, answer.handed.digest, line.point.weight
        return cls(*where, stamp(line.decision), *shown)


@dataclass(frozen=True)
class Choice:
    """What the teacher chose. An empty choice confirms what was shown."""

    verdict: str = ""
    mark: float | None = None
    evidence: Span | None = None
    takes_nearest: bool = False  # the teacher saw the nearest passage, and the verdict is about it
    clears: bool = False


def typed_mark(text: str, out_of: float | None = None) -> float:
    if (mark := parse_number(text)) is None:
        raise InputError(f"{quoted(text)} is not a number")
    if out_of is not None and not 0 <= mark <= round(out_of, 4):
        raise InputError(f"a mark must be from 0 to {out_of:g}, not {mark:g}")
    return mark


def line_of(answer: Answer, point_key: str) -> Line:
    if not (line := next((x for x in answer.lines if x.point_key == point_key), None)):
        raise InputError("that key point has been removed")
    return line


def _chosen(line: Line, seen: Seen, choice: Choice) -> Correction:
    """The verdict and the mark that a choice stands for."""
    point = line.point
    stated = Status.CONTRADICTED if point.kind is Kind.MISCONCEPTION else Status.COVERED
    if choice.verdict or choice.mark is not None:
        verdict = stated if choice.verdict == Status.COVERED else choice.verdict
        return Correction("", point.point_id, verdict, choice.mark)
    is_shown_absent = not seen.mark and seen.verdict in (Status.MISSING, Status.UNMARKED)
    if choice.evidence and is_shown_absent and not line.is_confirmed:
        if point.levels or not point.looked_for:
            raise InputError("give this point its mark first, and then choose the evidence")
        return Correction("", point.point_id, stated)
    return Correction("", point.point_id, seen.verdict, seen.mark)


def _decision(answer: Answer, line: Line, seen: Seen, choice: Choice) -> Decision | None:
    point, given = line.point, _chosen(line, seen, choice)
    if not given.is_decision:
        return None
    if given.verdict not in list(Status):
        raise InputError("a verdict is covered, missing or contradicted")
    status, mark = status_of(given, point), mark_of(given, point)
    typed_mark(f"{mark:.10f}", point.weight)
    evidence = choice.evidence
    if not evidence and (status == seen.verdict or (mark and seen.mark)):
        evidence = seen.evidence
    if choice.takes_nearest and not evidence and status is not Status.MISSING:
        evidence = seen.evidence or seen.nearest
    if evidence and not _is_inside(evidence, answer.essay.paragraphs):
        raise InputError("select a passage inside one paragraph of the essay")
    suggested = seen.verdict
    if line.is_confirmed and line.decision:
        suggested = line.decision.suggested
    elif suggested and point.kind is Kind.SKILL and mark != seen.mark:
        suggested = ANOTHER_LEVEL
    weight = round(point.weight, 4)
    return Decision(status.value, mark, weight, answer.handed.digest, evidence, suggested)


def _is_inside(span: Span, paragraphs: Sequence[str]) -> bool:
    if span.paragraph not in range(1, len(paragraphs) + 1):
        return False
    return span.start in range(span.end) and span.end <= len(paragraphs[span.paragraph - 1])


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


def _total(answer: Answer, text: str) -> Total | None:
    """Once all points are confirmed, a total is an adjustment, which survives new weights."""
    if not text.strip():
        return None
    out_of, digest = answer.question.out_of, answer.handed.digest
    if (grade := answer.marks.total) and grade.kind is TotalKind.GRADE:
        return Total(typed_mark(text, grade.out_of), grade.out_of, digest, TotalKind.GRADE)
    value = typed_mark(text, out_of)
    if not answer.are_points_confirmed:
        return Total(value, out_of, digest)
    adjustment = round(value - answer.points_total, 4)
    return Total(adjustment, out_of, digest, TotalKind.ADJUSTMENT) if adjustment else None


def set_total(
    answer: Answer, text: str, was: str | None, equals: Sequence[Answer] = ()
) -> Iterator[Edit]:
    yield Edit(Total, answer.key, _total(answer, text), was)
    for other in equals:
        yield Edit(Total, other.key, _total(other, text))


def set_comment(
    answer: Answer, point_key: str, text: str, was: str, equals: Sequence[Answer] = ()
) -> Iterator[Edit]:
    if len(text) > LONGEST_COMMENT:
        raise InputError(f"a comment may have {LONGEST_COMMENT:,} characters at most")
    if point_key:
        line_of(answer, point_key)
    tidy = "\n".join(text.strip().splitlines())
    comment = Comment(tidy) if tidy else None
    yield Edit(Comment, (*answer.key, point_key), comment, was)
    for other in equals:
        if other.comments.get(point_key) in (None, answer.comments.get(point_key)):
            yield Edit(Comment, (*other.key, point_key), comment)
