"""Splits one document at its numbered answers or headings, to give an essay for each question."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from lsa_index.base.errors import listing, notes
from lsa_index.documents.model import Document
from lsa_index.essays.labels import ANSWER_WORDS, NUMBER, QUESTION_WORDS, Asked, label_key
from lsa_index.essays.model import Essay

LONGEST_FRONT = 40  # words before a bare "1.": more may be an answer that has a list
SHORTEST_LEAD = 5  # words before a colon: "My answers:" does not lead into a list
MOST_READINGS = 2000  # of one document's numbers; with more, it is unclear anyway

_WORDS = rf"(?:{QUESTION_WORDS}|{ANSWER_WORDS})"
_NAMED = re.compile(
    rf"(?:{_WORDS} (?:to )?)?{_WORDS}\.? ?(?:no\.? ?|#)?(?P<label>{NUMBER})"
    r"(?: ?[.:)–—-]+ ?|$| (?=(?-i:[^a-z])))",
    re.IGNORECASE,
)
_BARE = re.compile(
    rf"\(?(?P<label>{NUMBER}|[a-z](?=[.)](?: |$)))(?P<end>[.:)]+(?!\d)| [–—-] |(?<=\)) |$) ?"
)
_AFTER_HEADING_NUMBER = re.compile(rf"(?P<label>{NUMBER})(?P<end> )")


@dataclass(frozen=True)
class _Start:
    """A paragraph that may start an answer."""

    paragraph: int
    label: str
    question: int | None  # None for a question that was not given
    rest: str  # the paragraph without its number and the question's text
    style: str  # "" for a sure start; otherwise how its number is written


class _UnclearError(Exception):
    pass


def _start(document: Document, place: int, asked: Asked) -> _Start | None:
    text, drawn = document.paragraphs[place], document.numbers.get(place, "")
    is_heading, line = place in document.headings, f"{drawn} {text}".strip()
    named = _NAMED.match(line)
    found = named or _BARE.match(line) or (is_heading and _AFTER_HEADING_NUMBER.match(line))
    label, rest = (label_key(found["label"]), line[found.end() :]) if found else ("", text)
    if repeated := asked.starting(rest):
        return _Start(place, label, *repeated, "")
    if not found:
        question = asked.by_label.get(label_key(text)) if len(text) < 60 else None
        return None if question is None else _Start(place, "", question, "", "")
    # Without a question 1a, the answers 1a and 1b are parts of answer 1.
    question = asked.by_label.get(label, asked.by_label.get(label.partition(".")[0]))
    if question is None and not label[0].isdigit():
        return None
    if named or is_heading:
        return _Start(place, label, question, rest, "")
    return _Start(place, label, question, rest, f"{bool(drawn)}{line[0] == '('}{found['end']}")


def _readings(starts: Sequence[_Start]) -> Iterator[list[_Start]]:
    """Each way to pick rising answer numbers, so that the other numbers are lists: 1, 2, ..."""
    numbers = [int(start.label.partition(".")[0]) for start in starts]
    stack: list[tuple[int, list[int]]] = [(0, [])]
    for _ in range(MOST_READINGS * 10):
        if not stack:
            return
        place, picked = stack.pop()
        if place == len(starts):
            yield [starts[n] for n in picked]
            continue
        if not picked or numbers[place] > numbers[picked[-1]]:
            stack.append((place + 1, [*picked, place]))
        length = 0
        while numbers[place + length : place + length + 1] == [length + 1]:
            length += 1
            stack += [(place + length, picked)] * (length > 1)
    raise _UnclearError


def _among_lists(starts: Sequence[_Start], paragraphs: Sequence[str]) -> list[_Start]:
    """The likeliest reading answers the most questions, with numbers that are written alike."""

    def likelihood(picked: list[_Start]) -> tuple[int, int, int, int]:
        firsts = [s for s in starts if s.label == "1" and s not in picked]
        after_colon = sum(paragraphs[s.paragraph - 1].endswith(":") for s in firsts if s.paragraph)
        known = sum(start.question is not None for start in picked)
        return -len({s.style for s in picked}) if picked else -1, known, -len(picked), after_colon

    if not all(start.label.isdigit() for start in starts):
        raise _UnclearError
    ranked = sorted(islice(_readings(starts), MOST_READINGS), key=likelihood, reverse=True)
    if not ranked or (len(ranked) > 1 and likelihood(ranked[0]) == likelihood(ranked[1])):
        raise _UnclearError
    return ranked[0]


def _from_bare(starts: list[_Start], paragraphs: Sequence[str]) -> list[_Start]:
    if max(Counter(start.label for start in starts).values()) > 1:
        starts = _among_lists(starts, paragraphs)
    if not starts:
        return []
    front = paragraphs[: starts[0].paragraph]
    words = sum(len(paragraph.split()) for paragraph in front)
    if front and front[-1].endswith(":") and len(front[-1].split()) >= SHORTEST_LEAD:
        return []
    rest = sum(len(paragraph.split()) for paragraph in paragraphs) - words
    if len(starts) == 1 or words > max(LONGEST_FRONT, rest / 2):
        raise _UnclearError
    return starts


def _answer_starts(document: Document, asked: Asked) -> list[_Start]:
    paragraphs = document.paragraphs
    found = list(filter(None, (_start(document, n, asked) for n in range(len(paragraphs)))))
    if not any(start.question is not None for start in found):
        return []
    sure = [start for start in found if not start.style]
    if not any(start.question is not None for start in sure):
        return _from_bare([start for start in found if start.style], paragraphs)
    # Beside sure starts, a bare number starts an answer only if it goes on from no list.
    answered = {None, *(start.question for start in sure)}
    for before, start in zip([None, *found], found, strict=False):
        if start.style and start.question not in answered:
            goes_on = before and before.style and before not in sure
            starts_list = start.label == "1" and before is not None
            if not (goes_on or starts_list):
                sure.append(start)
                answered.add(start.question)
    return sorted(sure, key=lambda start: start.paragraph)


def _answers(document: Document, asked: Asked) -> list[list[str]]:
    """The paragraphs for each question; an empty list if the document has no numbered answers."""
    if not (starts := _answer_starts(document, asked)):
        return []
    answers: list[list[str]] = [[] for _ in asked.ids]
    ends = [start.paragraph for start in starts[1:]] + [len(document.paragraphs)]
    for start, end in zip(starts, ends, strict=True):
        if start.question is not None:
            own = start.rest, *document.paragraphs[start.paragraph + 1 : end]
            answers[start.question] += filter(None, own)
    absent = set(range(len(asked))) - {start.question for start in starts}
    text = " ".join(paragraph for answer in answers for paragraph in answer)
    inline = re.finditer(rf"[.!?] (?:{_WORDS} ?)?\(?({NUMBER})[.:)] ", text, re.IGNORECASE)
    front = sum(len(paragraph.split()) for paragraph in document.paragraphs[: starts[0].paragraph])
    if any(asked.by_label.get(label_key(found[1])) in absent for found in inline) or (
        0 in absent and front >= SHORTEST_LEAD  # the first answer may have no number
    ):
        raise _UnclearError
    return answers


class Splitter:
    """Splits a class's documents, and says at the end which ones it did not split."""

    def __init__(self, asked: Asked) -> None:
        self._asked = asked
        self._split = 0
        self._whole: list[str] = []
        self._skipped: list[str] = []

    def __call__(self, essay: Essay, document: Document | None = None) -> list[Essay]:
        if len(self._asked) < 2 or essay.question_id or not essay.paragraphs:
            return [essay]
        try:
            answers = _answers(document or Document(essay.paragraphs), self._asked)
        except _UnclearError:
            cause = (
                "it is unclear where each answer starts, so all of it was read for every question; "
                'start each answer with "Question" and its number'
            )
            return [replace(essay, problem=" | ".join(filter(None, [essay.problem, cause])))]
        if not answers:
            self._whole.append(essay.essay_id)
            return [essay]
        self._split += 1
        parts = list(zip(self._asked.ids, map(tuple, answers), strict=True))
        self._skipped += [f"{essay.essay_id} ({name})" for name, own in parts if not own]
        return [replace(essay, question_id=name, paragraphs=own) for name, own in parts]

    def note(self) -> None:
        if self._split:
            notes.info(f"documents split at their numbered answers or headings: {self._split}")
        if self._skipped:
            notes.warning(f"no answer was found for {listing(self._skipped)}")
        if self._whole:
            notes.warning(
                "no numbered answers or headings, so all of the text was read for every question: "
                + listing(self._whole)
            )
