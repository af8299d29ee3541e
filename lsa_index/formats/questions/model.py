"""A question, with its model answer or rubric."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, cast

from lsa_index.core.errors import InputError, expect, listing, repeated
from lsa_index.core.given import is_frame, keyed
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.rubric.model import Rubric
from lsa_index.formats.rubric.read import typed_rubric
from lsa_index.language.segments import tidy
from lsa_index.language.words import Language

LONE_ID = "question"


@dataclass(frozen=True)
class Question:
    """`reference` is a model answer or a rubric: as text, or from `read_rubric`."""

    text: str
    _: KW_ONLY
    question_id: str = ""
    reference: str | Rubric = ""

    @property
    def full_text(self) -> str:
        return f"{self.text} {self.reference}"

    def rubric(self, language: Language) -> Rubric:
        if isinstance(self.reference, Rubric):
            return self.reference
        try:
            rubric = typed_rubric(self.reference, "its text", language, ReadOptions(), self.text)
        except InputError as error:
            raise InputError(f"the reference of {self.question_id}: {error}") from error
        if self.reference.strip() and not rubric.criteria:
            raise InputError(
                f"the reference of {self.question_id} has no key point; write it in sentences"
            )
        return rubric


def as_questions(questions: str | Question | Iterable[str | Question]) -> list[Question]:
    """Gives ids to the questions that have none: q1, q2 and so on, or LONE_ID for a single one."""
    if is_frame(questions):
        from lsa_index.formats.questions.read import read_questions

        return read_questions(cast(Any, questions), ReadOptions())
    given, checked = keyed(questions), []
    if len(given) > 1 and any(str(key).casefold() == "question" for key, _ in given):
        raise InputError("that is one row of a table; give a DataFrame, as in questions.iloc[[0]]")
    for number, (key, item) in enumerate(given, 1):
        # The row numbers of a Series are not ids, so its questions are q1, q2 and so on.
        own_id = str(key) if isinstance(key, str) or isinstance(questions, Mapping) else ""
        if isinstance(item, str):
            item = Question(item)
        question = expect(item, Question, "a string or Question")
        if not isinstance(question.reference, Rubric):
            expect(question.reference, str, "the reference's text, or read_rubric")
        name = question.question_id or own_id or (f"q{number}" if len(given) > 1 else LONE_ID)
        checked.append(replace(question, text=tidy(question.text), question_id=str(name)))
    if twice := repeated(question.question_id for question in checked):
        raise InputError(f"duplicate question ids: {listing(twice)}; give each question its own")
    if blank := [q.question_id for q in checked if not re.search(r"\w", q.text)]:
        raise InputError(f"{listing(blank)}: it is empty; give the question's text")
    return checked
