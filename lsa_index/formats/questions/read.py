"""Reads a table of questions."""

from lsa_index.core.errors import InputError
from lsa_index.core.files import StrPath
from lsa_index.core.tables import Column, ReadOptions, read_table
from lsa_index.formats.questions.model import Question, as_questions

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
)


def read_questions(path: StrPath, options: ReadOptions) -> list[Question]:
    rows = list(read_table(path, _QUESTIONS, options))
    if not rows:
        raise InputError(f"{path}: it has no question; add a row under the header")
    try:
        return as_questions(
            Question(r["question"], question_id=r["question_id"], reference=r["reference"])
            for r in rows
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
