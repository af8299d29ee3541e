"""Blackboard Learn: its zip of attempts, each with a receipt, and its Grade Centre."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from lsa_index.core.errors import InputError
from lsa_index.core.files import decode
from lsa_index.core.sources import Source
from lsa_index.formats.course_systems.model import (
    PERCENT,
    POINTS,
    Download,
    GradebookLayout,
    GradebookRow,
    Rows,
    Submission,
    cells,
    first_match,
    last_attempts,
    places,
)
from lsa_index.formats.course_systems.times import parse_time

NAME = "Blackboard"

# ASSIGNMENT_USERNAME_attempt_TIME_FILE, and for the receipt ASSIGNMENT_USERNAME_attempt_TIME.txt.
# "attempt" is in the teacher's language, and both names may have underscores.
_FILE = re.compile(
    r"(?P<stem>.+?_.+?)_(?i:attempt|versuch|tentativ[aeo]|intento|poging|försök|forsø[gk])_"
    r"(?P<time>\d{4}(?:-\d\d){5})(?:(?P<receipt>\.txt)|_.+)"
)
_SUBMITTER = re.compile(r"[^:\n]+: *(?P<name>.*) \((?P<user>[^()\n]+)\)")
_LABEL = re.compile(r"^([^\s:][^:\n]{0,40}):[ \t]*$", re.MULTILINE)
_NOTHING_TYPED = re.compile(r"There is no student submission text data\b.*", re.IGNORECASE)
_LISTED_FILE = re.compile(r"^\s+Filename: ", re.MULTILINE)
STOCK_SENTENCE = 120  # the longest sentence that a receipt has when nothing was typed
_COLUMN = re.compile(r".+ \[[^\]:]*: *(?P<maximum>\d[\d.,]*) (?P<kind>[^\]]*)\] ?\|\d+")
# How a column is shown, in the teacher's language. A value must be entered in that form.
_KINDS = {
    **dict.fromkeys("score|punktzahl|note|puntuación|punteggio|pontuação|poäng".split("|"), POINTS),
    **dict.fromkeys(
        "percentage|prozentsatz|pourcentage|porcentaje|percentuale".split("|"), PERCENT
    ),
}
_THOUSANDS = re.compile(r",(?=\d{3}\b)")
_UNMARKED = re.compile(r"(needs (grading|marking)|in progress|-*)", re.IGNORECASE)


def _typed(receipt: str, has_files: bool) -> str:
    """The submission field. After it come the student's comments, and the list of files."""
    labels = list(_LABEL.finditer(receipt))
    if len(labels) < 3:
        return ""
    comments = [label for label in labels if label[1] == "Comments"][-1:] or labels[-2:]
    text = receipt[labels[0].end() : comments[0].start()].strip()
    is_foreign = labels[0][1] != "Submission Field"
    is_stock = is_foreign and has_files and len(text) <= STOCK_SENTENCE
    return "" if is_stock or _NOTHING_TYPED.fullmatch(text) else text


@dataclass
class _AttemptFiles:
    handed_in: list[Source] = field(default_factory=list)
    receipts: list[Source] = field(default_factory=list)


def _attempt(username: str, attempt: _AttemptFiles) -> Submission:
    files = attempt.handed_in
    submission = Submission(username, sources=list(files))
    for source in attempt.receipts:
        try:
            text = decode(source.read(), source.shown).replace("\r\n", "\n")
        except InputError as error:
            submission.problem = str(error)
            continue
        if submitter := _SUBMITTER.match(text):
            submission.essay_id, submission.name = submitter["user"], submitter["name"]
        if typed := _typed(text, has_files=bool(files)).encode():
            suffix = ".html" if re.search(rb"</\w+>|<br", typed) else ".txt"
            parts = (*source.parts[:-1], source.parts[-1].removesuffix(".txt") + suffix)
            submission.sources.append(
                Source(parts, source.depth, len(typed), partial(io.BytesIO, typed))
            )
        if len(_LISTED_FILE.findall(text)) > len(files):
            submission.problem = (
                f"{source.shown}: a file that it lists is missing; download it again"
            )
        elif not submission.sources:
            submission.problem = f"{source.shown}: the attempt has no file and no typed answer"
    return submission


def _assignment_length(stems: Iterable[str]) -> int:
    """The length of the words that all the names start with. The username follows them."""
    length = 0
    for words in zip(*(stem.split("_")[:-1] for stem in stems), strict=False):
        if len(set(words)) > 1:
            break
        length += len(words[0]) + 1
    return length


def download(sources: Sequence[Source]) -> Download:
    # By the start of the name, and then by time.
    by_stem: dict[str, dict[str, _AttemptFiles]] = defaultdict(dict)
    others = []
    for source in sources:
        if named := first_match(_FILE.fullmatch, source.parts[source.depth - 1 :]):
            files = by_stem[named["stem"]].setdefault(named["time"], _AttemptFiles())
            if named["receipt"]:
                files.receipts.append(source)
            else:
                files.handed_in.append(source)
        else:
            others.append(source)
    start = _assignment_length(by_stem)
    attempts = [
        [(parse_time(time), _attempt(stem[start:], files)) for time, files in own.items()]
        for stem, own in by_stem.items()
    ]
    return Download(last_attempts(attempts), others)


def layout(
    header: Sequence[str], rows: Rows, name: str, submitters: Sequence[str]
) -> GradebookLayout | None:
    columns = {n: match for n, cell in enumerate(header) if (match := _COLUMN.fullmatch(cell))}
    if not columns:
        return None
    # The first columns are the last name, the first name and the username, in any language.
    ids = places(header, ["username", "student id"]) or [min(2, len(header) - 1)]
    names = places(header, ["first name", "last name"])

    def students(grade: int) -> list[GradebookRow]:
        return [
            GradebookRow(
                row=place,
                ids=tuple(row[n] for n in ids),
                name=cells(row, names),
                grade="" if _UNMARKED.fullmatch(row[grade]) else row[grade],
                maximum=_THOUSANDS.sub("", columns[grade]["maximum"]) if grade in columns else "",
            )
            for place, row in enumerate(rows)
            if row[ids[0]]
        ]

    comments = places(header, ["feedback to learner"]) if len(columns) == 1 else []
    kinds = {n: _KINDS.get(match["kind"].casefold(), match["kind"]) for n, match in columns.items()}
    return GradebookLayout(
        system=NAME,
        grade_columns=list(columns),
        id_columns=ids,
        students=students,
        comment_column=comments[0] if comments else None,
        grade_kinds=kinds,
    )
