"""Splits one document at its numbered answers or headings, to give an essay for each question."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from lsa_index.core.errors import listing, notes
from lsa_index.formats.documents.model import Document, Paragraph
from lsa_index.formats.essays.labels import AskedQuestions
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.essays.script_starts import (
    BY_TEXT,
    HEADING,
    Start,
    cut_before,
    is_hinted,
    paragraphs_of,
    shares_its_line,
    starts_in,
)

LONGEST_FRONT = 40  # words before a bare "1."; more may be an answer that has a list
SHORTEST_LEAD = 5  # words; "My answers:" is not an answer, and does not introduce a list
MOST_STEPS = 20_000  # in the search for ways to read the numbers; with more, the script is unclear


class _UnclearError(Exception):
    pass


def _words(paragraphs: Sequence[Paragraph]) -> int:
    return sum(len(paragraph.text.split()) for paragraph in paragraphs)


def _readings(starts: Sequence[Start]) -> Iterator[list[Start]]:
    """Each way to pick rising answer numbers, so that the other numbers are lists: 1, 2, ..."""
    numbers = [start.count for start in starts]
    stack: list[tuple[int, list[int]]] = [(0, [])]
    for _ in range(MOST_STEPS):
        if not stack:
            return
        place, picked = stack.pop()
        if place == len(starts):
            yield [starts[n] for n in picked]
            continue
        if not picked or numbers[place] > numbers[picked[-1]]:
            stack.append((place + 1, [*picked, place]))
        # A list that starts here may end after any item but its first.
        length = 0
        while place + length < len(numbers) and numbers[place + length] == length + 1:
            length += 1
            if length > 1:
                stack.append((place + length, picked))
    raise _UnclearError


def _among_lists(starts: Sequence[Start], paragraphs: Sequence[Paragraph]) -> list[Start]:
    """The likeliest reading answers the most questions, with numbers that are written alike."""

    def likelihood(picked: list[Start]) -> tuple[int, int, int, int]:
        places = {start.paragraph for start in picked}
        firsts = [s for s in starts if s.label == "1" and s.paragraph not in places]
        after_colon = sum(
            paragraphs[s.paragraph - 1].text.endswith(":") for s in firsts if s.paragraph
        )
        known = sum(start.question is not None for start in picked)
        styles = max(len({start.style for start in picked}), 1)
        return -styles, known, -len(picked), after_colon

    if not all(start.label.isdigit() for start in starts):
        raise _UnclearError
    ranked = sorted(_readings(starts), key=likelihood, reverse=True)
    if not ranked or (len(ranked) > 1 and likelihood(ranked[0]) == likelihood(ranked[1])):
        raise _UnclearError
    return ranked[0]


def _from_bare(
    starts: list[Start], paragraphs: Sequence[Paragraph], asked: AskedQuestions
) -> list[Start]:
    """Bare numbers start answers, unless they are a list inside an answer that began earlier."""
    if max(Counter(start.label for start in starts).values()) > 1:
        starts = _among_lists(starts, paragraphs)
    if not starts:
        return []
    front = paragraphs[: starts[0].paragraph]
    if _words(front[-1:]) >= SHORTEST_LEAD and front[-1].text.endswith((".", ":")):
        is_on_topic = any(asked.overlap(n, front[-1].text) for n in range(len(asked)))
        if is_on_topic and front[-1].text.endswith(":"):
            return []
        if is_on_topic:
            raise _UnclearError
    rest = paragraphs[starts[0].paragraph :]
    # If each question has a heading, the numbers between two headings are a list in one answer.
    before = sum(paragraph.heading for paragraph in front)
    after = sum(paragraph.heading for paragraph in rest)
    is_under_one = before > 0 and after >= max(len(asked) - 1, 1) and before + after >= 3
    if len(starts) == 1 or is_under_one or _words(front) > max(LONGEST_FRONT, _words(rest) / 2):
        raise _UnclearError
    return starts


def _from_sure(candidates: Sequence[Start]) -> list[Start]:
    """Uses the style that starts the most answers.

    Another style is used only for missing answers.
    """
    sure = [start for start in candidates if not start.is_bare and start.question is not None]
    styles = Counter(style for style, _ in dict.fromkeys((s.style, s.question) for s in sure))
    usual = {BY_TEXT, max(styles, key=lambda style: (style != HEADING, styles[style]))}
    answered = {start.question for start in sure if start.style in usual}
    starts: list[Start] = []
    for before, start in zip([None, *candidates], candidates, strict=False):
        is_again = bool(starts) and starts[-1].question == start.question and not start.is_bare
        in_list = before is not None and (
            start.label == "1" or (before.style == start.style and before not in starts[-1:])
        )
        is_new = start.question is not None and start.question not in answered and not in_list
        if start.style in usual or is_new or (is_again and start.style != HEADING):
            starts.append(start)
            answered.add(start.question)
    return starts


def _without_paper(paragraphs: Sequence[Paragraph], asked: AskedQuestions) -> Sequence[Paragraph]:
    """Removes a list of the questions, or a table of contents, from above the answers."""
    starts = starts_in(paragraphs, asked)
    listed: list[Start] = []
    for place, start in enumerate(starts):
        is_next = start.question == place and start.paragraph == starts[0].paragraph + place
        if not is_next or any(map(str.isalpha, start.rest)):
            break
        listed.append(start)
    is_paper = len(listed) == len(asked) and any(s.question == 0 for s in starts[len(asked) :])
    return paragraphs[listed[-1].paragraph + 1 :] if is_paper else paragraphs


def _answer_starts(paragraphs: Sequence[Paragraph], asked: AskedQuestions) -> list[Start]:
    candidates = starts_in(paragraphs, asked)
    if all(start.question is None for start in candidates):
        return []
    if any(start.question is not None and not start.is_bare for start in candidates):
        starts = _from_sure(candidates)
    else:
        starts = _from_bare([start for start in candidates if start.is_bare], paragraphs, asked)
    # A question that was not given ends an answer only if its number is the next one.
    kept: list[Start] = []
    for start in starts:
        next_number = kept[-1].count + 1 if kept else 1
        if start.question is not None or start.count == next_number:
            kept.append(start)
    return kept


def _answers(document: Document, asked: AskedQuestions) -> tuple[list[list[str]], bool]:
    """The paragraphs for each question, or none; and whether it answers other questions too."""
    paragraphs, everyone = (
        _without_paper(paragraphs_of(document, asked), asked),
        set(range(len(asked))),
    )
    starts = _answer_starts(paragraphs, asked)
    if absent := everyone - {start.question for start in starts}:
        paragraphs = list(cut_before(paragraphs, absent, asked))
        starts = _answer_starts(paragraphs, asked)
    if not starts:
        return [], False
    if any(shares_its_line(start, asked) for start in starts):
        raise _UnclearError
    answers: list[list[str]] = [[] for _ in asked.ids]
    ends = [start.paragraph for start in starts[1:]] + [len(paragraphs)]
    for start, end in zip(starts, ends, strict=True):
        if start.question is not None:
            body = (paragraph.text for paragraph in paragraphs[start.paragraph + 1 : end])
            answers[start.question] += filter(None, [start.rest, *body])
    # An answer may start by naming an earlier question.
    order = [start.question for start in starts]
    for place, (question, following) in enumerate(pairwise(order)):
        if question is not None and not answers[question] and following in order[:place]:
            raise _UnclearError
    has_others = any(start.question is None for start in starts)
    # An answer that seems to be absent may have a wrong number, another kind of label, or none.
    if absent := everyone - {start.question for start in starts}:
        later = (s for s in starts_in(paragraphs, asked) if s.paragraph >= starts[0].paragraph)
        unused = any(start.question in (None, *absent) for start in later)
        is_first = 0 in absent and _words(paragraphs[: starts[0].paragraph]) >= SHORTEST_LEAD
        texts = [text for answer in answers for text in answer]
        if is_first or unused or is_hinted(texts, absent, asked):
            raise _UnclearError
    return answers, has_others


def _unsplit(essay: Essay, cause: str) -> Essay:
    problem = (
        f"{cause}, so all of it was read for every question; "
        'start each answer with "Question" and its number, or mark by hand'
    )
    return replace(essay, problem=" | ".join(filter(None, [essay.problem, problem])))


class Splitter:
    """Splits a class's documents, and at the end reports those that it did not split."""

    def __init__(self, asked: AskedQuestions) -> None:
        self._asked = asked
        self._split = 0
        self._whole: list[str] = []
        self._skipped: list[str] = []
        self._longer: list[str] = []

    def __call__(self, essay: Essay, document: Document | None = None) -> list[Essay]:
        if len(self._asked) < 2 or essay.question_id or not essay.paragraphs:
            return [essay]
        try:
            answers, has_others = _answers(document or Document(essay.paragraphs), self._asked)
        except _UnclearError:
            return [_unsplit(essay, "it is unclear where each answer starts")]
        if not answers and document:
            return [_unsplit(essay, "its answers have no numbers or headings")]
        if not answers:  # a table's row with no question id answers them all
            self._whole.append(essay.essay_id)
            return [essay]
        self._split += 1
        if has_others:
            self._longer.append(essay.essay_id)
        parts = list(zip(self._asked.ids, map(tuple, answers), strict=True))
        self._skipped += [f"{essay.essay_id} ({name})" for name, own in parts if not own]
        return [replace(essay, question_id=name, paragraphs=own) for name, own in parts]

    def note(self) -> None:
        if self._split:
            notes.info(f"documents split at their numbered answers or headings: {self._split}")
        if self._skipped:
            notes.warning(f"no answer was found for {listing(self._skipped)}")
        if self._longer:
            notes.warning(
                f"answers to questions that were not given are left out: {listing(self._longer)}"
            )
        if self._whole:
            notes.warning(
                "no numbered answers or headings, so all of the text was read for every question: "
                + listing(self._whole)
            )
