"""The marking page, and each student's feedback."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lsa_index.base.errors import InputError
from lsa_index.base.files import is_our_page
from lsa_index.essays.model import Essay
from lsa_index.reports.pages import Paragraph, passages, shade, write_page
from lsa_index.scoring.calibration import INTERVAL
from lsa_index.scoring.grading import WEAK_KAPPA
from lsa_index.scoring.task import EssayScore, Task

FLAGS = {
    "keyword-list": "It reads like a list of the topic's words, so the score may be too high.",
    "restates-question": "It says little that is not in the question.",
    "contradiction": "A sentence seems to say the opposite of a key point.",
    "off-topic": "Most of it does not seem to be about the question.",
    "empty": "It has no text.",
    "below-graded": "It scores far under every essay that you graded, so its grade is a guess.",
    "changed-since-graded": "Its text is not the one that you graded, so that grade was set aside.",
    "near-duplicate": "Much of its wording is the same as another essay's.",
}
BINS = 10
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d|", re.IGNORECASE)  # file names, on Windows

Essays = Mapping[tuple[str, str], Essay]


@dataclass(frozen=True)
class _Row:
    result: EssayScore
    paragraphs: list[Paragraph]
    states: list[
        tuple[str, int | None]
    ]  # for each key point: covered, missing or denied, and where
    key: str  # under which the browser keeps its mark


@dataclass(frozen=True)
class _Sheet:
    task: Task
    rows: list[_Row]
    bins: list[int]
    shares: list[float]  # of the class that covers each point


def _row(result: EssayScore, essay: Essay, task: Task) -> _Row:
    numbers = {point.text: n for n, point in enumerate(task.marker.points, 1)}
    found = [(e, False) for e in result.covered] + [(e, True) for e in result.contradicted]
    highest = max(result.paragraph_relevance, default=0)
    paragraphs = [
        Paragraph(
            n,
            passages(
                text, [(e.sentence, numbers[e.point], no) for e, no in found if e.paragraph == n]
            ),
            value,
            shade(value, max(highest, 0.3)),
        )
        for n, (text, value) in enumerate(
            zip(essay.paragraphs, result.paragraph_relevance, strict=True), 1
        )
    ]
    where = {e.point: ("denied" if no else "covered", e.paragraph) for e, no in found}
    states: list[tuple[str, int | None]] = [
        where.get(p.text, ("missing", None)) for p in task.marker.points
    ]
    identity = repr(
        (task.marker.question.text, result.question_id, essay.essay_id, essay.paragraphs)
    )
    return _Row(result, paragraphs, states, hashlib.sha256(identity.encode()).hexdigest()[:20])


def _sheets(results: Sequence[EssayScore], essays: Essays, tasks: Sequence[Task]) -> list[_Sheet]:
    by_question = defaultdict(list)
    for result in sorted(
        results, key=lambda r: (-(-1 if r.score is None else r.score), r.essay_id)
    ):
        by_question[result.question_id].append(result)
    sheets = []
    for task in (task for task in tasks if by_question[task.question_id]):
        rows = [
            _row(r, essays.get((r.essay_id, r.question_id)) or essays[r.essay_id, ""], task)
            for r in by_question[task.question_id]
        ]
        read = [row for row in rows if row.result.score is not None]
        bins = Counter(min(int((row.result.score or 0) * BINS), BINS - 1) for row in read)
        shares = [
            sum(row.states[n][0] == "covered" for row in read) / (len(read) or 1)
            for n in range(len(task.marker.points))
        ]
        sheets.append(_Sheet(task, rows, [bins[n] for n in range(BINS)], shares))
    return sheets


def write_score_page(
    path: Path, results: Sequence[EssayScore], essays: Essays, tasks: Sequence[Task]
) -> None:
    sheets = _sheets(results, essays, tasks)
    write_page(path, "score.html", sheets=sheets, flags=FLAGS, interval=INTERVAL, weak=WEAK_KAPPA)


def write_feedback(
    folder: Path, results: Sequence[EssayScore], essays: Essays, tasks: Sequence[Task]
) -> None:
    """A page for each student, with no flag, no predicted grade and nothing of the others.

    Other students' pages in the folder stay, as after a late essay.
    """
    students = defaultdict(list)
    for sheet in _sheets(results, essays, tasks):
        for row in sheet.rows:
            students[row.result.essay_id].append((sheet.task, row))
    safe = {essay_id: re.sub(r"[^\w-]", "_", essay_id)[:80] for essay_id in students}
    taken = Counter(name.casefold() for name in safe.values())
    folder.mkdir(parents=True, exist_ok=True)
    for essay_id, answers in students.items():
        name = safe[essay_id]
        if name != essay_id or taken[name.casefold()] > 1 or _RESERVED.fullmatch(name):
            name += "-" + hashlib.sha256(essay_id.encode()).hexdigest()[:6]
        path = folder / f"{name}.html"
        if path.exists() and not is_our_page(path.read_bytes()):
            raise InputError(f"{path}: it exists and is no feedback page; name a new folder")
        write_page(path, "feedback.html", essay_id=essay_id, answers=answers)
