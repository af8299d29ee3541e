"""The table of course systems. Each module has `NAME`, `download` and `layout`."""

from collections.abc import Sequence

from lsa_index.core.errors import notes
from lsa_index.core.sources import Source
from lsa_index.formats.course_systems import blackboard, brightspace, canvas, moodle
from lsa_index.formats.course_systems.model import (
    Download,
    GradebookLayout,
    GradebookRow,
    Rows,
    cells,
    given_grade,
    places,
)

# Canvas is last, as an ordinary file's name can look like one of its own.
SYSTEMS = (moodle, blackboard, brightspace, canvas)
_IDS = ("identifier", "identificativo", "id", *moodle.OTHER_IDS, "sis user id", "sis login id")


def read_download(sources: Sequence[Source]) -> Download:
    download = Download([], list(sources))
    for system in SYSTEMS:
        own = system.download(download.others)
        if own.submissions:
            files = sum(len(submission.sources) for submission in own.submissions)
            notes.info(
                f"read as a {system.NAME} export; files: {files}, students: {len(own.submissions)}"
            )
        download = Download([*download.submissions, *own.submissions], own.others)
    return download


def is_submitted(source: Source) -> bool:
    """Whether the file is named as a course system names a student's."""
    return any(system.download([source]).submissions for system in SYSTEMS)


def system_layout(
    header: Sequence[str], rows: Rows, name: str, submitters: Sequence[str]
) -> GradebookLayout | None:
    """`submitters` are the names on the essays, which may be those of groups."""
    layouts = (system.layout(header, rows, name, submitters) for system in SYSTEMS)
    return next(filter(None, layouts), None)


def plain_layout(header: Sequence[str], rows: Rows) -> GradebookLayout | None:
    """Any table with a column of ids."""
    if not (ids := places(header, _IDS)):
        return None
    names, maximum = places(header, [*moodle.NAMES, "student"]), places(header, moodle.MAXIMA)

    def students(grade: int) -> list[GradebookRow]:
        return [
            GradebookRow(
                row=place,
                ids=tuple(moodle.participant_id(row[n]) for n in ids),
                name=cells(row, names[:1]),
                grade=given_grade(row[grade]),
                maximum=cells(row, maximum[:1]),
                shown_id=row[ids[0]],
            )
            for place, row in enumerate(rows)
            if row[ids[0]]
        ]

    return GradebookLayout("", places(header, moodle.GRADES), ids, students)
