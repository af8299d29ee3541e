"""The whole class at one moment. Everything that is handed back is made from this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import is_

from lsa_index.formats.essays.grades import Mark
from lsa_index.formats.essays.model import Essay
from lsa_index.marking.markbook.answers import ONLY_SUGGESTED, Answer, SubmittedAnswer, Suggestion
from lsa_index.marking.markbook.entries import Entries, Key
from lsa_index.marking.markbook.plan import PlannedQuestion

CONFIRMED, SUGGESTED, UNMARKED = "confirmed", "suggested", "not marked"

Submitted = Mapping[str, Mapping[str, SubmittedAnswer]]  # by question key, then by essay id
Suggest = Callable[[PlannedQuestion, SubmittedAnswer], Suggestion | None]


@dataclass(frozen=True)
class Student:
    essay_id: str
    name: str
    answers: Sequence[Answer]  # one for each question that was asked, even if it is absent

    def why_blank(self, *, with_suggestions: bool) -> str:
        """Why no mark is handed back, or "" if one is."""
        reasons = [answer.why_blank(with_suggestions=with_suggestions) for answer in self.answers]
        if any(reasons):
            # A reason that asking for suggestions would not remove comes first.
            return min(filter(None, reasons), key=lambda reason: reason == ONLY_SUGGESTED)
        if len({mark.out_of is None for mark in self._marks if mark.value}) > 1:
            return "some questions have a grade on your own scale, and others the rubric's marks"
        return ""

    @property
    def _marks(self) -> list[Mark]:
        return [answer.mark for answer in self.answers if answer.mark]

    def handed_back(self, *, with_suggestions: bool) -> Mark | None:
        """The mark for all the questions together."""
        if self.why_blank(with_suggestions=with_suggestions):
            return None
        value = round(sum(mark.value for mark in self._marks), 4)
        if any(mark.out_of is None for mark in self._marks):
            return Mark(value, None)
        return Mark(value, round(sum(mark.out_of or 0 for mark in self._marks), 4))

    @cached_property
    def standing(self) -> str:
        if not self.why_blank(with_suggestions=False):
            return CONFIRMED
        return UNMARKED if self.why_blank(with_suggestions=True) else SUGGESTED

    @property
    def is_flagged(self) -> bool:
        return any(answer.flags or answer.handed.is_absent for answer in self.answers)


class Markbook:
    def __init__(
        self,
        questions: Sequence[PlannedQuestion],
        submitted: Submitted,
        names: Mapping[str, str],
        entries: Entries,
        suggest: Suggest = lambda question, handed: None,
        earlier: "Markbook | None" = None,
    ) -> None:
        """`names` are by essay id, in the order of the class list.

        A change affects few answers, so the others are taken from the `earlier` markbook.
        """
        self.questions, self.names, self.entries = questions, names, entries
        self._submitted, self._suggest = submitted, suggest
        self._made: dict[Key, Answer] = earlier._made if earlier else {}
        self._answers: dict[str, dict[str, Answer]] = {}

    def answers(self, question: PlannedQuestion) -> dict[str, Answer]:
        """The answers that were handed in, by essay id, in the order of the class list."""
        if question.key not in self._answers:
            handed = self._submitted[question.key]
            own = {i: self._answer(handed[i], question) for i in self.names if i in handed}
            self._answers.setdefault(question.key, own)  # two threads must get the same ones
        return self._answers[question.key]

    def answer(self, essay_id: str, question: PlannedQuestion) -> Answer:
        """It is an absent answer if the student handed in none."""
        if answer := self.answers(question).get(essay_id):
            return answer
        blank = Essay(essay_id, (), question.question_id, self.names[essay_id])
        return self._answer(SubmittedAnswer(blank, is_absent=True), question)

    def student(self, essay_id: str) -> Student:
        answers = [self.answer(essay_id, question) for question in self.questions]
        if any(answer.essay.is_drawn for answer in answers):
            answers = [a for a in answers if a.is_confirmed or not a.handed.is_absent]
        return Student(essay_id, self.names[essay_id], answers)

    @cached_property
    def students(self) -> list[Student]:
        return list(map(self.student, self.names))

    def _answer(self, handed: SubmittedAnswer, question: PlannedQuestion) -> Answer:
        essay_id = handed.essay.essay_id
        answer = Answer(
            handed,
            question,
            self.entries.marks(essay_id, question),
            self.entries.comments_on(essay_id, question),
            self.entries.markers.get((essay_id, question.key)),
            None if handed.is_absent else self._suggest(question, handed),
        )
        earlier = self._made.get(answer.key)
        if earlier and _is_unchanged(earlier, answer):
            return earlier
        self._made[answer.key] = answer
        return answer


def _is_unchanged(earlier: Answer, answer: Answer) -> bool:
    """Compares identities, which is much quicker than comparing values."""

    def parts(a: Answer) -> list[object]:
        entries = *a.stored.decisions.values(), a.stored.total, *a.comments.values()
        return [a.handed, a.question, a.suggestion, a.markers, *entries]

    old, new = parts(earlier), parts(answer)
    has_same_keys = (
        earlier.stored.decisions.keys() == answer.stored.decisions.keys()
        and earlier.comments.keys() == answer.comments.keys()
    )
    return has_same_keys and all(map(is_, old, new))
