"""Which column of an exam's table answers which question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lsa_index.core.errors import InputError, listing, quoted
from lsa_index.core.tables import header_key, parse_number
from lsa_index.formats.essays.labels import (
    ANSWER_WORDS,
    NUMBER,
    QUESTION_WORDS,
    AskedQuestions,
    label_key,
)

_ANSWER = re.compile(rf"(?:{ANSWER_WORDS})[ _]?({NUMBER})", re.IGNORECASE)
_QUESTION = re.compile(rf"(?:{QUESTION_WORDS})[ _.]?({NUMBER})", re.IGNORECASE)
# "2. Why?", "Q2: Why?", or with Canvas's own id for the question, "88412: Why?".
_NUMBERED_TEXT = re.compile(
    rf"(?:(?:{QUESTION_WORDS}) ?({NUMBER}) ?[.:)-]?|({NUMBER}|\d+) ?[.:)-])\s+(.+)", re.I | re.S
)
_ABOUT_AN_ANSWER = re.compile(
    r"(points|feedback|punkte) - .*|.*\[(score|feedback)\]|right answer \d+|grade/.*|q\. \d+ ?/.*",
    re.IGNORECASE | re.DOTALL,
)
# What quizzes and forms export about the student and the attempt.
_ABOUT_A_ROW = set(
    """timestamp emailaddress email score totalscore id starttime completiontime lastmodifiedtime
    name totalpoints quizfeedback gradepostedtime surname lastname firstname fullname idnumber
    institution department username state status startedon started completed timetaken duration
    sisid section sectionid sectionsisid submitted attempt ncorrect nincorrect studentid student
    essayid""".split()
)


@dataclass(frozen=True)
class AnswerColumn:
    place: int
    header: str
    number: str  # the question's number, or ""
    text: str  # the question's text, or ""
    text_place: int | None = None  # Moodle gives the text in each row, as questions may be random


class ColumnMatch(NamedTuple):
    column: AnswerColumn
    how: str  # for a note to the teacher
    is_by_text: bool = False


def is_quiz(header: Sequence[str]) -> bool:
    """Whether it has columns such as "Response 1"."""
    return any(map(_ANSWER.fullmatch, header))


def answer_columns(header: Sequence[str]) -> list[AnswerColumn]:
    """The columns that could hold answers."""
    answered = {label_key(match[1]) for match in map(_ANSWER.fullmatch, header) if match}
    numbered = {n: match for n, cell in enumerate(header) if (match := _QUESTION.fullmatch(cell))}
    texts = {label_key(match[1]): n for n, match in numbered.items()}
    columns: list[AnswerColumn] = []
    for place, cell in enumerate(header):
        if not cell or header_key(cell) in _ABOUT_A_ROW or _ABOUT_AN_ANSWER.fullmatch(cell):
            continue
        if match := _ANSWER.fullmatch(cell):
            number = label_key(match[1])
            columns.append(AnswerColumn(place, cell, number, text="", text_place=texts.get(number)))
        elif place in numbered:
            if (number := label_key(cell)) not in answered:
                columns.append(AnswerColumn(place, cell, number, ""))
        elif match := _NUMBERED_TEXT.fullmatch(cell):
            columns.append(AnswerColumn(place, cell, label_key(match[1] or match[2]), match[3]))
        elif parse_number(cell) is None:
            number = label_key(cell) if re.fullmatch(NUMBER, cell) else ""
            columns.append(AnswerColumn(place, cell, number, cell))
        elif not _NUMBERED_TEXT.fullmatch(header[place - 1]):  # Canvas's points follow the answer
            columns.append(AnswerColumn(place, cell, label_key(cell), ""))
    return [column for column in columns if column.number] if answered else columns


def _text_differs(
    column: AnswerColumn, others: Sequence[AnswerColumn], place: int, asked: AskedQuestions
) -> bool:
    """Whether a column has a question's number but another text, such as "1. Name"."""
    if not (column.number and column.text) or asked.is_label(place) or len(column.number) > 2:
        return False
    own = asked.overlap(place, column.text)
    return not own or any(asked.overlap(place, other.text) > own for other in others)


def _match_by_text(
    columns: Sequence[AnswerColumn], asked: AskedQuestions
) -> dict[int, ColumnMatch]:
    """The most alike come first. Where two fit equally well, neither is matched."""
    pairs = [
        (max(asked.likeness(place, c.text), asked.likeness(place, c.header)), place, c)
        for place in range(len(asked))
        for c in columns
        if c.text
    ]
    matched: dict[int, ColumnMatch] = {}
    free = list(columns)
    for likeness, place, column in sorted(pairs, key=lambda pair: -pair[0]):
        rivals = [
            (other, own)
            for same, other, own in pairs
            if same == likeness and other not in matched and own in free
            if other == place or own == column
        ]
        if likeness and rivals == [(place, column)]:
            how = "its text" if likeness == 1 else "nearly the same text"
            matched[place] = ColumnMatch(column, how, is_by_text=True)
            free.remove(column)
    return matched


def _labels(columns: Sequence[AnswerColumn], asked: AskedQuestions) -> dict[str, int]:
    """The question's place for each number or id that a column may have."""
    numbers = [column.number for column in columns if column.number]
    all_given = len(numbers) == len(asked)
    if not (asked.has_numbers or all_given):
        return {label_key(question_id): place for place, question_id in enumerate(asked.ids)}
    if all_given and numbers[:1] == ["1"] and asked.by_label.keys().isdisjoint(numbers):
        return asked.by_label | {number: place for place, number in enumerate(numbers)}
    return asked.by_label


def match_columns(columns: Sequence[AnswerColumn], asked: AskedQuestions) -> dict[int, ColumnMatch]:
    """By each question's place."""
    matched = _match_by_text(columns, asked)
    used = [match.column for match in matched.values()]
    free = [column for column in columns if column not in used]
    # Numbers are used only if they agree with the matches by text.
    agree = all(asked.by_label.get(m.column.number, place) == place for place, m in matched.items())
    labels = _labels(columns, asked)
    keys = [column.number or label_key(column.header) for column in free]
    for column, key in zip(free, keys, strict=True):
        if keys.count(key) > 1 or (column.number and not agree):
            continue
        place = labels.get(key)
        if place is None or place in matched or _text_differs(column, free, place, asked):
            continue
        matched[place] = ColumnMatch(column, "its number" if column.number else "its id")
    return dict(sorted(matched.items()))


def unmatched_error(name: str, questions: Sequence[str], headers: Sequence[str]) -> InputError:
    if not headers:
        return InputError(f"{name}: no column answers {listing(map(quoted, questions), 5)}")
    return InputError(
        f"{name}: no column was matched to {listing(map(quoted, questions), 5)}; the columns left "
        f"are {listing(map(quoted, headers), 20)}; give each question its column's text or number, "
        "or for one question give --column text=HEADER"
    )
