"""Which column of an exam's table answers which question."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lsa_index.core.cells import parse_number
from lsa_index.core.tables import header_key
from lsa_index.formats.essays.exam_students import is_about_student
from lsa_index.formats.essays.labels import (
    ANSWER_WORDS,
    NUMBER,
    QUESTION_WORDS,
    AskedQuestions,
    label_key,
    letters,
    topic,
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
# What quizzes and forms export about the attempt.
_ABOUT_A_ROW = set(
    """timestamp score totalscore starttime completiontime lastmodifiedtime totalpoints quizfeedback
    gradepostedtime institution department state status startedon started completed timetaken
    duration section sectionid sectionsisid submitted attempt ncorrect nincorrect""".split()
)
_COPY_NUMBER = re.compile(r"(?<=[^\d\s.])\.?\d$|(?<=\.)\d$| \(\d\)$")  # as in "Why?2"

BY_TEXT, NEARLY, BY_TOPIC = "its text", "nearly the same text", "the same topic"


@dataclass(frozen=True)
class AnswerColumn:
    place: int
    header: str
    number: str  # the question's number, or ""
    text: str  # the question's text, or ""
    text_place: int | None = None  # Moodle gives the text in each row, as questions may be random


class ColumnMatch(NamedTuple):
    question: int  # its place
    how: str  # for a note to the teacher


Matches = dict[AnswerColumn, ColumnMatch]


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
        is_other = header_key(cell) in _ABOUT_A_ROW or _ABOUT_AN_ANSWER.fullmatch(cell)
        if not cell or is_other or is_about_student(cell):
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


def same_headings(columns: Sequence[AnswerColumn]) -> list[list[AnswerColumn]]:
    """The columns in groups with one text. A form adds a digit to a heading that comes again."""
    texts = {column.text for column in columns}
    groups = defaultdict(list)
    for column in columns:
        first = _COPY_NUMBER.sub("", column.text)
        groups[letters(first if first in texts else column.text) or column.place].append(column)
    return list(groups.values())


def _by_equal_text(
    group: Sequence[AnswerColumn], questions: Sequence[int], branches: Collection[int]
) -> Matches:
    """Questions with one text take their columns in order. One question takes all its branches."""
    if len(questions) == 1 and group[0].place in branches:
        return dict.fromkeys(group, ColumnMatch(questions[0], BY_TEXT))
    if len(questions) != len(group):
        return {}
    return {c: ColumnMatch(place, BY_TEXT) for c, place in zip(group, questions, strict=True)}


def _mutual_best(
    columns: Sequence[AnswerColumn],
    questions: Sequence[int],
    fit: Callable[[int, AnswerColumn], float],
) -> Iterator[tuple[AnswerColumn, int]]:
    """Where two fit equally well, neither is matched."""
    fits: dict[AnswerColumn | int, list[float]] = defaultdict(list)
    pairs = [(own, c, place) for c in columns for place in questions if (own := fit(place, c))]
    for own, column, place in pairs:
        fits[column].append(own)
        fits[place].append(own)
    best = {key: max(own) for key, own in fits.items() if own.count(max(own)) == 1}
    return ((c, place) for own, c, place in pairs if own == best.get(c) == best.get(place))


def _match_by_text(
    columns: Sequence[AnswerColumn],
    asked: AskedQuestions,
    wanted: Sequence[int],
    branches: Collection[int],
) -> Matches:
    by_letters = defaultdict(list)
    for place in wanted:
        by_letters[letters(asked.texts[place])].append(place)
    matched: Matches = {}
    unclear: set[AnswerColumn] = set()
    for group in same_headings([column for column in columns if column.text]):
        apart = [by_letters.get(letters(column.header), []) for column in group]
        if all(len(own) == 1 for own in apart) and len({own[0] for own in apart}) == len(group):
            questions = [own[0] for own in apart]
        else:
            questions = by_letters.get(letters(group[0].text), [])
        matched |= _by_equal_text(group, questions, branches)
        if len(group) > 1:
            unclear.update(group)

    def likeness(place: int, column: AnswerColumn) -> float:
        return max(asked.likeness(place, column.text), asked.likeness(place, column.header))

    def has_topic(place: int, column: AnswerColumn) -> float:
        return bool(topic(column.text)) and topic(column.text) == topic(asked.texts[place])

    for how, fit in ((NEARLY, likeness), (BY_TOPIC, has_topic)):
        taken = {match.question for match in matched.values()}
        free = [c for c in columns if c.text and c not in matched and c not in unclear]
        pairs = _mutual_best(free, [place for place in wanted if place not in taken], fit)
        matched |= {column: ColumnMatch(place, how) for column, place in pairs}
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


def match_columns(
    columns: Sequence[AnswerColumn],
    asked: AskedQuestions,
    chosen: Collection[int] = (),
    branches: Collection[int] = (),
) -> Matches:
    """`chosen` are the questions that have a column already.

    `branches` are the places of columns with one text, of which no student filled in two.
    """
    wanted = [place for place in range(len(asked)) if place not in chosen]
    matched = _match_by_text(columns, asked, wanted, branches)
    free = [column for column in columns if column not in matched]
    # Numbers are used only if they agree with the matches by text.
    agree = all(asked.by_label.get(c.number, m.question) == m.question for c, m in matched.items())
    taken = {*chosen, *(match.question for match in matched.values())}
    labels = _labels(columns, asked)
    keys = [column.number or label_key(column.header) for column in free]
    for column, key in zip(free, keys, strict=True):
        place = labels.get(key)
        if place is None or place in taken or keys.count(key) > 1:
            continue
        if (agree or not column.number) and not _text_differs(column, free, place, asked):
            matched[column] = ColumnMatch(place, "its number" if column.number else "its id")
    return matched


def question_text(heading: str) -> str:
    """The question that a column's heading asks, without its number."""
    text = re.sub(r" #\d+$", "", heading)
    before, _, after = text.partition(": ")
    if _ANSWER.fullmatch(before) and after:
        return after
    if numbered := _NUMBERED_TEXT.fullmatch(text):
        return numbered[3]
    is_label = _ANSWER.fullmatch(text) or _QUESTION.fullmatch(text) or re.fullmatch(NUMBER, text)
    return f"Question {label_key(text)}" if is_label else text
