"""Reads a table of questions."""

from lsa_index.core.errors import InputError
from lsa_index.core.files import StrPath
from lsa_index.core.given import name_of
from lsa_index.core.tables import Column, ReadOptions, Row, read_table
from lsa_index.formats.questions.model import Question, as_questions
from lsa_index.formats.rubric.entries import without_bullet
from lsa_index.language.words import words

_QUESTIONS = (
    Column(
        "question_id",
        ("qid|question no|question number|prompt id|item id", "id|number|no"),
        required=False,
    ),
    Column("question", ("question text|prompt|domanda|frage", "text|task")),
    Column(
        "reference",
        ("model answer|reference answer|rubric|key points|solution", "answer"),
        required=False,
    ),
    Column("correct_examples", ("right examples|right answers|correct answers",), required=False),
    Column(
        "incorrect_examples", ("wrong examples|wrong answers|incorrect answers",), required=False
    ),
)


def _reference(row: Row) -> str:
    """With the examples, as a teacher would type them under it."""
    lines = [row["reference"]]
    for column, heading in (
        ("correct_examples", "Right answer"),
        ("incorrect_examples", "Wrong answer"),
    ):
        examples = filter(words, row[column].splitlines())
        lines += [f"\n{heading}: {without_bullet(text)}" for text in examples]
    return "".join(lines)


def read_questions(path: StrPath, options: ReadOptions) -> list[Question]:
    rows = list(read_table(path, _QUESTIONS, options))
    if not rows:
        raise InputError(f"{name_of(path)}: it has no question; add a row under the header")
    try:
        return as_questions(
            Question(r["question"], question_id=r["question_id"], reference=_reference(r))
            for r in rows
        )
    except InputError as error:
        raise InputError(f"{name_of(path)}: {error}") from error
