"""Decides which marks go into a gradebook, and says who is left without one."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from lsa_index.base.errors import listing, notes
from lsa_index.base.files import atomic_file
from lsa_index.base.tables import parse_number
from lsa_index.course_systems.gradebook import Gradebook, Mark
from lsa_index.judges.verdicts import TEACHER
from lsa_index.rubric.model import Kind
from lsa_index.scoring.results import EssayScore, QuestionScale


def comments_on(results: Iterable[EssayScore]) -> list[str]:
    return [f"{p.point} – {p.comment}" for result in results for p in result.points if p.comment]


def _sources(result: EssayScore) -> set[str]:
    return {point.source for point in result.points if point.kind != Kind.RELATION}


def _is_confirmed(result: EssayScore) -> bool:
    return result.graded_by == TEACHER or (_sources(result) == {TEACHER} and not result.graded_by)


def _why_blank(result: EssayScore, weak: Collection[str], *, by_grades: bool) -> str:
    if not _is_confirmed(result):
        if result.problem:
            return "part of it could not be read"
        if result.question_id in weak:
            return "the predictions are too weak to use"
        if "below-graded" in result.flags:
            return "it scores far under every essay that you graded"
        if "" in _sources(result) and not result.graded_by:
            return "it has a criterion that only you can mark"
    return "it has no grade" if by_grades and result.grade is None else ""


def fill_gradebook(
    book: Gradebook, results: Iterable[EssayScore], scales: Sequence[QuestionScale], output: Path
) -> None:
    """A mark is the sum of the student's grades or, with none given, a share of the maximum.

    Questions count equally, unless the teacher has marked by the rubric: then its totals count.
    """
    essays: dict[str, list[EssayScore]] = defaultdict(list)
    for result in results:
        essays[result.essay_id].append(result)
    given = [grade for scale in scales for grade in scale.grading.given.values()]
    weak = {scale.question_id for scale in scales if scale.grading.is_weak}
    weights = {scale.question_id: 1.0 for scale in scales}
    is_marked = any(TEACHER in _sources(result) for own in essays.values() for result in own)
    if is_marked and not given:
        weights = {scale.question_id: scale.rubric.total or 1.0 for scale in scales}

    def mark(own: list[EssayScore]) -> Mark:
        why = next(filter(None, (_why_blank(r, weak, by_grades=bool(given)) for r in own)), "")
        total = sum(((r.grade if given else r.score) or 0) * weights[r.question_id] for r in own)
        return Mark(
            None if why else total,
            None if given else sum(weights.values()),
            all(map(_is_confirmed, own)),
            any(result.flags for result in own) or len(own) < len(scales),
            why,
            comments_on(own),
        )

    filled = book.filled({essay_id: mark(own) for essay_id, own in essays.items()})
    with atomic_file(output) as file:
        file.write(filled.data)
    notes.info(f"{output}: marks filled in under {book.column!r}: {len(filled.marks)}")
    for reason, students in filled.remarks.items():
        notes.warning(f"{reason}: {listing(students, len(students))}")
    if given or not all(_is_confirmed(result) for own in essays.values() for result in own):
        _note_scale(given, parse_number(book.students[0].maximum), len(scales))


def _note_scale(given: Sequence[float], maximum: float | None, questions: int) -> None:
    if not given:
        notes.warning(
            "without --grades, each mark is the score times the maximum, which is not your scale; "
            "mark 10 to 20 essays and give them as --grades"
        )
    elif maximum and 2 * questions * max(given) <= maximum:
        notes.warning(
            f"your highest grade is {max(given):g}, and the gradebook's maximum is {maximum:g}; "
            "marks were not rescaled"
        )
