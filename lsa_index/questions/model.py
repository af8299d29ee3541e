"""A question, and the key points of a good answer."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from lsa_index.base.errors import InputError, listing


@dataclass(frozen=True)
class Question:
    """`reference` is a model answer or a rubric, as text."""

    text: str
    question_id: str = ""
    reference: str = ""


@dataclass(frozen=True)
class QuestionRelation:
    predicate: str
    arguments: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.predicate}({', '.join(self.arguments)})"

    def text(self, *, with_predicate: bool) -> str:
        named = with_predicate and self.predicate not in STRUCTURAL
        return " ".join([*self.arguments, *[self.predicate] * named])


# Predicates that the parser makes up. They are not the asker's words, so they are not matched.
STRUCTURAL = ("about", "define", "compare", "has", "is_a")


def as_questions(questions: str | Question | Iterable[str | Question]) -> list[Question]:
    """Questions with ids: those that lack one are q1, q2, and so on."""
    given = [questions] if isinstance(questions, str | Question) else list(questions)
    found = []
    for number, item in enumerate(given, 1):
        question = Question(item) if isinstance(item, str) else item
        found.append(
            Question(
                question.text.strip(), question.question_id or f"q{number}", question.reference
            )
        )
    if twice := [name for name, n in Counter(q.question_id for q in found).items() if n > 1]:
        raise InputError(f"duplicate question ids: {listing(twice)}; give each question its own")
    if blank := [q.question_id for q in found if not re.search(r"\w", q.text)]:
        raise InputError(f"question {listing(blank)} is empty; give its text")
    return found
