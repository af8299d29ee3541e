"""The marking page."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lsa_index.essays.model import Essay
from lsa_index.judges.verdicts import TEACHER, Status
from lsa_index.reports.pages import Paragraph, passages, shade, write_page
from lsa_index.rubric.model import Kind
from lsa_index.scoring.calibration import INTERVAL
from lsa_index.scoring.grading import WEAK_KAPPA
from lsa_index.scoring.results import EssayScore, PointResult, QuestionScale

FLAGS = {
    "keyword-list": "It reads like a list or a jumble of the topic's words.",
    "restates-question": "It says little that is not in the question.",
    "contradiction": "A sentence seems to say the opposite of a key point.",
    "misconception": "A sentence seems to state a misconception that the rubric names.",
    "hedging": "It gives a key point only as one of several guesses.",
    "off-topic": "Most of it does not seem to be about the question.",
    "empty": "It has no text.",
    "below-graded": "It scores far under every essay that you graded, so its grade is a guess.",
    "changed-since-graded": "Its text is not the one that you graded, so that grade was set aside.",
    "hidden-text": "Its file has text that a reader would not see. That text was left out.",
    "ocr": "It was read from a picture by OCR, which makes mistakes.",
    "garbled-text": "Part of its text came out as nonsense characters.",
    "near-duplicate": "Much of its wording is the same as another essay's.",
}
BINS = 10
FAINTEST = 0.3  # the relevance that gets the darkest shade, in an essay that has no higher one

Essays = Mapping[tuple[str, str], Essay]


@dataclass(frozen=True)
class _Row:
    result: EssayScore
    paragraphs: list[Paragraph]
    key: str  # under which the browser keeps its mark


@dataclass(frozen=True)
class _Sheet:
    scale: QuestionScale
    rows: list[_Row]
    bins: list[int]
    shares: list[float]  # of the class that states each point


def _is_for_student(point: PointResult) -> bool:
    """A student is shown what the teacher has decided, and what the judge is sure that it found."""
    return point.source == TEACHER or (point.verdict == Status.COVERED and not point.look)


def _row(result: EssayScore, essay: Essay, scale: QuestionScale, *, for_student: bool) -> _Row:
    marks = defaultdict(list)
    for p in filter(_is_for_student, result.points) if for_student else result.points:
        wrong = p.verdict == Status.CONTRADICTED
        marks[p.paragraph].append((p.start or 0, p.end or 0, p.point_id, wrong))
    highest = max(*result.paragraph_relevance, 0, FAINTEST)
    cases = zip(essay.paragraphs, result.paragraph_relevance, strict=True)
    paragraphs = [
        Paragraph(n, passages(text, marks[n]), value, 0 if for_student else shade(value, highest))
        for n, (text, value) in enumerate(cases, 1)
    ]
    identity = repr((scale.question, result.question_id, essay.essay_id, essay.paragraphs))
    return _Row(result, paragraphs, hashlib.sha256(identity.encode()).hexdigest()[:20])


def sheets_of(
    results: Sequence[EssayScore],
    essays: Essays,
    scales: Sequence[QuestionScale],
    *,
    for_students: bool,
) -> list[_Sheet]:
    by_question = defaultdict(list)
    for result in sorted(
        results, key=lambda r: (-(-1 if r.score is None else r.score), r.essay_id)
    ):
        by_question[result.question_id].append(result)
    sheets = []
    for scale in (scale for scale in scales if by_question[scale.question_id]):
        own, rows = by_question[scale.question_id], []
        for r in own:
            essay = essays.get((r.essay_id, r.question_id)) or essays[r.essay_id, ""]
            rows.append(_row(r, essay, scale, for_student=for_students))
        read = [result for result in own if result.score is not None]
        bins = Counter(min(int((result.score or 0) * BINS), BINS - 1) for result in read)
        shares = []
        for place, point in enumerate(scale.rubric.points):
            stated = Status.CONTRADICTED if point.kind is Kind.MISCONCEPTION else Status.COVERED
            shares.append(sum(r.points[place].verdict == stated for r in read) / (len(read) or 1))
        sheets.append(_Sheet(scale, rows, [bins[n] for n in range(BINS)], shares))
    return sheets


def write_score_page(
    path: Path, results: Sequence[EssayScore], essays: Essays, scales: Sequence[QuestionScale]
) -> None:
    sheets = sheets_of(results, essays, scales, for_students=False)
    write_page(path, "score.html", sheets=sheets, flags=FLAGS, interval=INTERVAL, weak=WEAK_KAPPA)
