"""Canvas: its zip of submissions, and its gradebook."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsa_index.core.sources import Source
from lsa_index.core.tables import header_key
from lsa_index.formats.course_systems.model import (
    Download,
    GradebookLayout,
    GradebookRow,
    Rows,
    Submission,
    cells,
    given_grade,
    places,
)

NAME = "Canvas"
ADVICE = (
    "Canvas takes every cell of an upload as a change, so the file has only this assignment, and "
    "only the students who get a mark",
)

# NAME[_LATE]_USER_ATTACHMENT_FILE, or NAME[_LATE]_USER_text.html. NAME may have digits and "_".
_ENDING = r"_(?:(?P<attachment>[1-9]\d{2,})_(?P<file>.+)|(?:text|link)\.html)"
_AFTER_NAME = re.compile(rf"(?:_LATE|_late)?_(?P<id>\d+){_ENDING}")
_ANONYMOUS = re.compile(rf"(?:LATE_)?anon_(?P<id>[0-9A-Za-z]{{5}}){_ENDING}")
_QUIZ_UPLOAD = re.compile(
    r"(?P<name>\S*?\D)(?P<id>\d+)_question_\d+_(?P<attachment>\d+)_(?P<file>.+)"
)
_NOT_IN_A_NAME = re.compile(r"[\s.,()-]|_LATE$|_late$")
_YEAR = re.compile(r"(19|20)\d\d")
_ASSIGNMENT = re.compile(r".+ \(\d+\)")
_IDS = "id|sis user id|sis login id|integration id".split("|")


class _Named(NamedTuple):
    name: str
    user: str
    attachment: str
    file: str

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.user), len(self.attachment)


def _readings(part: str) -> Iterator[_Named]:
    """Each way to read a file's name: team_1_5201_9001_a.txt has two."""
    if match := _ANONYMOUS.fullmatch(part):
        yield _Named("", match["id"], match["attachment"] or "", match["file"] or "")
        return
    if match := _QUIZ_UPLOAD.fullmatch(part):
        yield _Named(*match.group("name", "id", "attachment", "file"))
        return
    for end in (n for n, character in enumerate(part) if character == "_"):
        if (match := _AFTER_NAME.fullmatch(part, end)) and not _NOT_IN_A_NAME.search(part[:end]):
            yield _Named(part[:end], match["id"], match["attachment"] or "", match["file"] or "")


def _readings_of_path(source: Source) -> list[_Named]:
    for part in source.parts[source.depth - 1 :]:
        if readings := list(_readings(part)):
            return readings
    return []


def _named(sources: Sequence[Source]) -> list[_Named | None]:
    """The ids of one site have about the same length. That decides a name with two readings."""
    readings = list(map(_readings_of_path, sources))
    shapes = Counter(shape for own in readings for shape in {named.shape for named in own})

    def likelihood(named: _Named) -> tuple[int, bool, int]:
        return shapes[named.shape], not _YEAR.fullmatch(named.attachment), min(named.shape)

    return [max(own, key=likelihood, default=None) for own in readings]


def _is_export(named: Sequence[_Named], files: int) -> bool:
    """Whether half the files have such names, with one name a user and one file an attachment."""
    users = {(each.user, each.name) for each in named}
    attachments = {(each.attachment, each.file) for each in named if each.attachment}
    years = sum(bool(_YEAR.fullmatch(attachment)) for attachment, _ in attachments)
    # In essay_1_101_ann.txt and essay_1_102_bo.txt, the numbers are the teacher's own.
    is_series = len({name for _, name in users}) == 1 and all(len(user) < 2 for user, _ in users)
    return (
        not is_series
        and len(named) >= files / 2
        and len(users) == len({user for user, _ in users})
        and len(attachments) == len({attachment for attachment, _ in attachments})
        and years <= len(attachments) / 2
    )


def download(sources: Sequence[Source]) -> Download:
    named = _named(sources)
    if not _is_export(list(filter(None, named)), len(sources)):
        return Download([], list(sources))
    by_user: dict[str, Submission] = {}
    for source, each in zip(sources, named, strict=True):
        if each:
            by_user.setdefault(each.user, Submission(each.user, each.name)).sources.append(source)
    others = [source for source, each in zip(sources, named, strict=True) if not each]
    return Download(list(by_user.values()), others)


def layout(
    header: Sequence[str], rows: Rows, name: str, submitters: Sequence[str]
) -> GradebookLayout | None:
    assignments = [n for n, cell in enumerate(header) if _ASSIGNMENT.fullmatch(cell)]
    if not (assignments and places(header, ["id"])):
        return None
    ids = places(header, _IDS)
    names = places(header, ["student"]) or places(header, ["first name", "last name"])
    # The rows above the students have no id. The last of them gives the points possible.
    above = [row for row in rows[:3] if not row[ids[0]]]
    possible = [row for row in above if header_key(row[0]) == "pointspossible"] or above[-1:]

    def students(grade: int) -> list[GradebookRow]:
        return [
            GradebookRow(
                row=place,
                ids=tuple(row[n] for n in ids),
                name=cells(row, names),
                grade=given_grade(row[grade]),
                maximum=possible[0][grade] if possible else "",
            )
            for place, row in enumerate(rows)
            if row[ids[0]]
        ]

    return GradebookLayout(
        NAME,
        assignments,
        ids,
        students,
        checks_names=False,
        identity_columns=sorted({0, *names, *ids, *places(header, ["root account", "section"])}),
        advice=ADVICE,
    )
