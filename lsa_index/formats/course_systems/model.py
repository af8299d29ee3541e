"""What each course system's module provides: each student's files, and the gradebook's columns."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from lsa_index.core.cells import parse_number
from lsa_index.core.errors import InputError, listing, notes
from lsa_index.core.sources import Source
from lsa_index.core.tables import header_key
from lsa_index.formats.course_systems.times import Time

Rows = Sequence[Sequence[str]]  # each as wide as the header
POINTS, PERCENT = "points", "percent"


@dataclass
class Submission:
    """One student's files, or one group's."""

    essay_id: str
    name: str = ""
    sources: list[Source] = field(default_factory=list)
    problem: str = ""
    earlier: "Submission | None" = None  # the attempt before this one


@dataclass(frozen=True)
class Download:
    submissions: list[Submission]
    others: list[Source]  # the files that this system did not name


@dataclass(frozen=True)
class GradebookRow:
    """A row of a gradebook."""

    row: int  # its place under the header
    ids: tuple[str, ...]  # one from each column that could identify them
    name: str
    grade: str  # "" if there is none yet
    maximum: str
    shown_id: str = ""
    group: str = ""
    is_locked: bool = False
    is_draft: bool = False

    @property
    def most(self) -> float | None:
        """The maximum as a number. A maximum of 0 is no scale, so it counts as none."""
        return parse_number(self.maximum) or None

    def __str__(self) -> str:
        return f"{self.name} ({self.shown_id or self.ids[0]})".strip()


@dataclass(frozen=True)
class GradebookLayout:
    """How one system's gradebook is read. Columns are given by their places."""

    system: str
    grade_columns: Sequence[int]  # those that could take the marks
    id_columns: Sequence[int]
    students: Callable[[int], list[GradebookRow]]  # given the column that takes the marks
    comment_column: int | None = None
    checks_names: bool = True  # false where a group's name is shown beside a student's id
    matches_names: bool = False  # true where the download's ids are not in the gradebook
    # The kind of grade that a column takes, where its header says so: POINTS, PERCENT or another.
    grade_kinds: Mapping[int, str] = field(default_factory=dict)
    # Where every cell of an upload counts as a change: the columns that say who a student is.
    # The upload then has only those, the marks' column, and the rows that get a mark.
    identity_columns: Sequence[int] = ()
    skips_zeros: bool = False  # the importer may ignore a mark of 0
    advice: Sequence[str] = ()  # what the teacher must know before she uploads


def places(header: Sequence[str], names: Collection[str]) -> list[int]:
    """The columns with these headers, in the order of `names`."""
    keys = [header_key(cell) for cell in header]
    return [keys.index(key) for key in map(header_key, names) if key in keys]


def cells(row: Sequence[str], columns: Sequence[int]) -> str:
    return " ".join(row[column] for column in columns).strip()


def given_grade(cell: str) -> str:
    """A dash means that there is no grade yet."""
    return cell if cell.strip("-") else ""


def first_match(
    match: Callable[[str], re.Match[str] | None], parts: Sequence[str]
) -> re.Match[str] | None:
    """For the first of a path's parts that fits a system's pattern."""
    return next(filter(None, map(match, parts)), None)


def name_words(name: str) -> tuple[str, ...]:
    """A name without its case, accents and punctuation. A download drops some of those."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    kept = (c for c in letters if unicodedata.category(c)[0] in "LMN" or c.isspace() or c in "_-")
    return tuple(re.sub("[\u0300-\u036f]", "", re.sub("[_-]", " ", "".join(kept))).split())


def named_parts(source: Source) -> tuple[str, ...]:
    """The parts of a file's path that a system may have named, with the folder that it is in."""
    return source.parts[max(0, min(source.depth - 1, len(source.parts) - 2)) :]


def last_attempts(attempts: Sequence[Sequence[tuple[Time | None, Submission]]]) -> list[Submission]:
    """Each student's last attempt. `attempts` has a list for each student."""
    last = []
    for own in attempts:
        in_order = [each for _, each in sorted(own, key=lambda pair: pair[0] or ())]
        submission = in_order[-1]
        submission.earlier = in_order[-2] if len(own) > 1 else None
        if len(own) > 1 and any(time is None for time, _ in own):
            submission.problem = "it cannot be told which attempt is the last; remove the others"
        last.append(submission)
    if again := [submission.essay_id for submission in last if submission.earlier]:
        notes.info(f"only the last attempt is read for {listing(again)}")
    return last


def no_scales(name: str, example: str = "a named scale") -> InputError:
    return InputError(
        f"{name}: its grades are not numbers, but {example}; let the course system show this "
        "assignment as points, and export the gradebook again"
    )
