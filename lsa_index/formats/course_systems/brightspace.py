"""Brightspace (D2L): its zip of submissions, and its grades."""

import re
from collections import defaultdict
from collections.abc import Sequence

from lsa_index.core.sources import Source
from lsa_index.formats.course_systems.model import (
    Download,
    GradebookLayout,
    GradebookRow,
    Rows,
    Submission,
    cells,
    first_match,
    last_attempts,
    named_parts,
    places,
)
from lsa_index.formats.course_systems.times import parse_time

NAME = "Brightspace"

# "USER-FOLDER - First Last - Mar 9, 2026 926 PM", as a folder or before " - FILE".
_SUBMISSION = re.compile(
    r"(?P<user>\d+)-(?P<folder>\d+) - (?P<name>.+?) - "
    r"(?P<time>(?:(?! - ).)*?\d{4}(?:(?! - ).)*?\d\d(?:\s?[AaPp]\.?\s?[Mm]\.?)?)(?: ?- .+)?"
)
_COLUMN = re.compile(r".+ Points Grade(?: <.*?(?:MaxPoints: ?(?P<maximum>[\d.,]+).*)?>)?")
_IDS = ("OrgDefinedId", "Username", "Email")


def download(sources: Sequence[Source]) -> Download:
    by_student: dict[tuple[str, str], dict[str, Submission]] = defaultdict(dict)
    others, roots = [], set()
    for source in sources:
        if named := first_match(_SUBMISSION.fullmatch, named_parts(source)):
            attempts = by_student[named["user"], named["folder"]]
            new = Submission(named["user"], named["name"])
            attempts.setdefault(named["time"], new).sources.append(source)
            roots.add(source.parts[: source.parts.index(named[0])])
        else:
            others.append(source)
    index_pages = {(*root, "index.html") for root in roots}
    timed = [
        [(parse_time(time), each) for time, each in own.items()] for own in by_student.values()
    ]
    return Download(last_attempts(timed), [s for s in others if s.parts not in index_pages])


def layout(
    header: Sequence[str], rows: Rows, name: str, submitters: Sequence[str]
) -> GradebookLayout | None:
    columns = {n: match for n, cell in enumerate(header) if (match := _COLUMN.fullmatch(cell))}
    ids, names = places(header, _IDS), places(header, ["first name", "last name"])
    if not (columns and ids):
        return None

    def students(grade: int) -> list[GradebookRow]:
        maximum = columns[grade]["maximum"] if grade in columns else None
        return [
            GradebookRow(
                row=place,
                ids=tuple(row[n].removeprefix("#") for n in ids),
                name=cells(row, names),
                grade=row[grade],
                maximum=maximum or "",
            )
            for place, row in enumerate(rows)
        ]

    return GradebookLayout(NAME, list(columns), ids, students, matches_names=True)
