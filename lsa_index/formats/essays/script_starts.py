"""The paragraphs of a script that look like the start of an answer."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from lsa_index.formats.documents.model import Cell, Document, Paragraph
from lsa_index.formats.essays.labels import (
    ANSWER_WORDS,
    NUMBER,
    QUESTION_WORDS,
    AskedQuestions,
    label_key,
)

BY_TEXT, HEADING = "its text", "a heading"
_COUNTS = "one two three four five six seven eight nine ten".split()
_WORDS = rf"(?:{QUESTION_WORDS}|{ANSWER_WORDS})"
_NAMED = re.compile(
    rf"(?P<word>(?:{_WORDS} (?:to )?)?{_WORDS})\.? ?(?:no\.? ?|#)?"
    rf"(?P<label>{NUMBER}|(?<= )(?:{'|'.join(_COUNTS)})(?=[.:]|$| (?-i:[A-Z])))"
    r"(?: ?[.:)–—-]+ ?|$| (?![=<>≈]))",
    re.IGNORECASE,
)
_BARE = re.compile(
    rf"\(?(?P<label>{NUMBER}|[a-z](?=[.)](?: |$)))(?P<end>[.:)]+(?!\d)| [–—-] |(?<=\))(?: |$)) ?"
)
_IN_HEADING = re.compile(rf"(?P<label>{NUMBER})(?: |$)")
_SECTION = re.compile(r"introdu\w+|einleitung|inleiding|conclus\w+|fazit|methods?|results", re.I)
_DATE = re.compile(r"\d\d?\.? \w+,? \d{4}")


@dataclass(frozen=True)
class Start:
    paragraph: int
    label: str
    question: int | None  # None for a question that was not given
    rest: str  # the paragraph without its number and the question's text
    style: str  # how it is written; in one script, all answers start in the same way
    is_bare: bool = False  # only a number, as in a list

    @property
    def count(self) -> int:
        return int(match[0]) if (match := re.match(r"\d+", self.label)) else 0


def paragraphs_of(document: Document, asked: AskedQuestions) -> list[Paragraph]:
    """A table with questions side by side is read down each column, from that row on."""
    paragraphs = [
        Paragraph(text, document.numbers.get(place, ""), place in document.headings)
        for place, text in enumerate(document.paragraphs)
    ]
    rows: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)  # each column's question
    for place, cell in document.cells.items():
        if (start := _start(place, paragraphs[place], asked)) and start.question is not None:
            rows[cell.table, cell.row].setdefault(cell.column, start.question)
    order = [(place, 0, place) for place in range(len(paragraphs))]
    top: tuple[int, Cell] | None = None  # the first paragraph of the last such row
    for place, cell in document.cells.items():
        is_new_row = not top or top[1][:2] != cell[:2]
        if is_new_row and len(set(rows[cell.table, cell.row].values())) > 1:
            top = place, cell
        if top and top[1].table == cell.table:
            order[place] = top[0], cell.column, place
    return [paragraphs[place] for _, _, place in sorted(order)]


def shares_its_line(start: Start, asked: AskedQuestions) -> bool:
    """Whether the next question follows at once, as a PDF gives a table's row."""
    other = _start(start.paragraph, Paragraph(start.rest), asked) if start.rest else None
    if not other or other.is_bare or other.question in (None, start.question):
        return False
    return other.style == BY_TEXT or (other.style == start.style and not other.rest)


def _start(place: int, paragraph: Paragraph, asked: AskedQuestions) -> Start | None:
    line = f"{paragraph.number} {paragraph.text}".strip()
    if _DATE.fullmatch(line):
        return None
    named = _NAMED.match(line)
    match = named or _BARE.match(line)
    if not match and paragraph.heading:
        match = _IN_HEADING.match(line)
    label = label_key(match["label"]) if match else ""
    rest = line[match.end() :] if match else line
    if label in _COUNTS:
        label = str(_COUNTS.index(label) + 1)
    if repeated := asked.starting(rest):
        repeated_question, after = repeated
        return Start(place, label, repeated_question, rest=after, style=BY_TEXT)
    if not match:
        is_id = len(line) < 60 and not line.isdigit()  # a lone number may be a table's cell
        question = asked.by_label.get(label_key(line)) if is_id else None
        return None if question is None else _heading(place, question)
    # Without a question 1a, the answers 1a and 1b are parts of answer 1.
    question = asked.by_label.get(label, asked.by_label.get(label.partition(".")[0]))
    if question is None and not label[0].isdigit():
        return None
    if named:
        return Start(place, label, question, rest, style=named["word"][0].lower())
    if paragraph.heading:
        return Start(place, label, question, rest, style=HEADING)
    drawn_or_typed = "drawn" if paragraph.number else "typed"
    bracket = "(" if line.startswith("(") else ""
    style = f"{drawn_or_typed} {bracket}1{match['end']}"
    return Start(place, label, question, rest, style, is_bare=True)


def _heading(place: int, question: int) -> Start:
    """A paragraph that only names a question."""
    return Start(place, label="", question=question, rest="", style=HEADING)


def _by_topic(paragraphs: Sequence[Paragraph], asked: AskedQuestions) -> list[Start]:
    """Headings such as "Vaccines", if each question has exactly one that fits it best."""
    starts = []
    for place, paragraph in enumerate(paragraphs):
        if paragraph.heading:
            shared = [asked.overlap(n, paragraph.text) for n in range(len(asked))]
            if max(shared) and shared.count(max(shared)) == 1:
                starts.append(_heading(place, shared.index(max(shared))))
    return starts if sorted(s.question or 0 for s in starts) == list(range(len(asked))) else []


def starts_in(paragraphs: Sequence[Paragraph], asked: AskedQuestions) -> list[Start]:
    starts = [start for n, each in enumerate(paragraphs) if (start := _start(n, each, asked))]
    if any(start.style == HEADING and _SECTION.fullmatch(start.rest) for start in starts):
        # The headings number a report's parts.
        starts = [start for start in starts if start.style != HEADING]
    if all(start.is_bare for start in starts):
        return _by_topic(paragraphs, asked) or starts
    return starts


def cut_before(
    paragraphs: Sequence[Paragraph], questions: Collection[int], asked: AskedQuestions
) -> Iterator[Paragraph]:
    """Splits paragraphs before "Question 2". A PDF with no space between paragraphs joins them."""
    for paragraph in paragraphs:
        text = paragraph.text
        places = (match.end() for match in re.finditer(r"\S (?=[A-Z])", text))
        cuts = [
            place
            for place in places
            if (named := _NAMED.match(text, place))
            and asked.by_label.get(label_key(named["label"])) in questions
            and not text[named.end() : named.end() + 1].islower()
        ]
        first, *rest = (text[a:b].strip() for a, b in pairwise([0, *cuts, len(text)]))
        yield Paragraph(first, paragraph.number, paragraph.heading)
        yield from map(Paragraph, rest)


def is_hinted(paragraphs: Sequence[str], questions: Collection[int], asked: AskedQuestions) -> bool:
    """Whether one of these questions' numbers is in a place where an answer could start."""
    hint = re.compile(
        rf"(?:^(?:\w{{1,10}}\.? ?)??|\b{_WORDS}\.? ?)\(?({NUMBER})[.:) ]|[.!?] \(?({NUMBER})[.:)] ",
        re.IGNORECASE,
    )
    matches = (match for text in paragraphs for match in hint.finditer(text))
    return any(asked.by_label.get(label_key(m[1] or m[2])) in questions for m in matches)
