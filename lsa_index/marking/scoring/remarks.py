"""What scoring tells the teacher beside its results."""

from collections import Counter
from collections.abc import Sequence
from heapq import nsmallest

from lsa_index.core.errors import listing, notes, quoted
from lsa_index.formats.questions.model import Question
from lsa_index.formats.rubric.model import Rubric
from lsa_index.formats.rubric.remarks import note_rubric
from lsa_index.marking.scoring.fitting import Course
from lsa_index.marking.scoring.grading import FEWEST_GRADES, WEAK_KAPPA
from lsa_index.marking.scoring.question_scorer import QuestionScorer
from lsa_index.marking.scoring.results import EssayScore

NAMED = 5  # verdicts that a note names


def note_course(course: Course, questions: Sequence[Question], rubrics: Sequence[Rubric]) -> None:
    if course.ranker:
        # With key points, the question's own words do not decide what is looked for.
        course.ranker.note_unknown_words([q for q in questions if not str(q.reference).strip()])
    if not course.language.grammar.negations:
        notes.warning(
            f"negation cannot be checked in {course.language.code!r}: an essay that denies a key "
            "point may be credited with it"
        )
    for question, rubric in zip(questions, rubrics, strict=True):
        note_rubric(rubric, question.question_id if len(questions) > 1 else "")


def note_handouts(scales: Sequence[QuestionScorer]) -> None:
    for scale in (scale for scale in scales if scale.handed_out):
        notes.warning(
            f"{scale.question_id}: most of the class has this text word for word, so it was taken "
            f"as handed out, and earns nothing: {listing(map(quoted, scale.handed_out), 3)}"
        )


def note_lost_class() -> None:
    notes.warning(
        "an older lsa-index saved this assignment, and what it learned from the class cannot be "
        "used. The verdicts are today's, but the scores may be on another scale than the class's, "
        "and your earlier grades predict no grade. To fit it again, with your grades and verdicts: "
        "lsa-index score CLASS --assignment OLD --save NEW"
    )


def note_no_model(scales: Sequence[QuestionScorer]) -> None:
    if scales[0].plan.judge.name == "llm":
        notes.warning(
            "a language model read this class. New essays are judged by words alone, unless you "
            "add --judge llm --model NAME"
        )


def note_sources(scales: Sequence[QuestionScorer]) -> None:
    for sources, count in Counter(scale.basis for scale in scales).items():
        what = f"{count} questions " if count > 1 else ""
        notes.info(f"scored {what}against {sources}")


def note_agreement(scales: Sequence[QuestionScorer]) -> None:
    if text := str(trust := scales[0].trust):
        (notes.info if trust.is_useful else notes.warning)(text)
    for scale in scales:
        if any(other.grading.given for other in scales):
            scale.grading.note_agreement(scale.question_id)
        start = f"{scale.question_id}, " if len(scales) > 1 else ""
        for point_id, agreement in scale.agreement.items():
            text = f"{start}point {point_id}: cross-validated agreement: {agreement}"
            if (
                agreement.kappa is not None
                and agreement.kappa < WEAK_KAPPA
                and agreement.essays >= FEWEST_GRADES
            ):
                notes.warning(f"{text}. That is weak; check this point in each essay")
            else:
                notes.info(text)


def note_suggestions(scales: Sequence[QuestionScorer]) -> None:
    suggested = [scale.grading.suggested for scale in scales if scale.grading.suggested]
    if len(suggested) == 1:
        notes.info(f"best to mark next, for --grades: {listing(suggested[0])}")
    elif suggested:
        notes.info("the column mark_next shows which essays are best to mark next, for --grades")


class Doubts:
    """Keeps the verdicts that most need a look: the least sure ones, on the points with most
    weight.
    """

    def __init__(self) -> None:
        self._most: list[tuple[float, str, str, str]] = []
        self._count = 0

    def watch(self, results: list[EssayScore]) -> list[EssayScore]:
        doubted = [
            (-p.weight * (1 - p.confidence), p.essay_id, p.question_id, p.point_id)
            for result in results
            for p in result.points
            if p.look and p.confidence is not None
        ]
        self._most = nsmallest(NAMED, [*self._most, *doubted])
        self._count += len(doubted)
        return results

    def note(self) -> None:
        several = len({question for _, _, question, _ in self._most}) > 1
        names = (
            f"{essay} {question} point {point}" if several else f"{essay} point {point}"
            for _, essay, question, point in self._most
        )
        if self._count:
            notes.info(f"verdicts that need a look: {self._count}; first {listing(names)}")
