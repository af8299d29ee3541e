"""Reads a table of questions, and a model answer or rubric."""

from pathlib import Path

from lsa_index.base.errors import InputError
from lsa_index.base.files import StrPath, decode, read_bytes
from lsa_index.base.grids import TABLE_SUFFIXES
from lsa_index.base.limits import DOCUMENT_BYTES
from lsa_index.base.tables import Column, ReadOptions, parse_number, read_table
from lsa_index.essays.documents import document_paragraphs
from lsa_index.questions.model import Question, as_questions
from lsa_index.text.segments import tidy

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
_RUBRIC = (
    Column("key_point", ("key points|criterion|criteria|rubric", "point|description|text")),
    Column("weight", ("points|marks|mark|score|max points",), required=False),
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


def read_reference(path: StrPath, options: ReadOptions) -> str:
    """The text of a document, or a rubric table as lines that end in their weights."""
    if not Path(path).exists() and " " in str(path) and not Path(path).suffix[1:]:
        raise InputError(
            "--reference takes a file; save the model answer as one, and give its path"
        )
    suffix = Path(path).suffix.lower()
    if suffix in TABLE_SUFFIXES:
        lines = []
        for row in read_table(path, _RUBRIC, options):
            weight = parse_number(row["weight"] or "1")
            if weight is None or weight < 0 or not row["key_point"]:
                raise InputError(
                    f"{path}: row {row.number} needs a key point, and a weight of 0 or more"
                )
            lines.append(f"{tidy(row['key_point'])} [{weight:g} points]")
        text = "\n".join(lines)
    elif suffix in (".txt", ".md"):  # as typed, since bullets and headings tell what is a point
        text = decode(read_bytes(path, DOCUMENT_BYTES), str(path), options.encoding)
        text = text.replace("**", "") if suffix == ".md" else text
    else:
        data = read_bytes(path, DOCUMENT_BYTES)
        text = "\n".join(document_paragraphs(data, str(path), options.encoding))
    if not text.strip():
        raise InputError(f"{path}: it is empty; write a model answer or a rubric in it")
    return text
