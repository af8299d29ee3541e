"""Finds the essay id of a file that no course system has named."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from lsa_index.core.sources import Source
from lsa_index.formats.course_systems.model import Submission


def by_path(sources: Sequence[Source]) -> list[Submission]:
    """The id is the name without its extension, with enough folders to make it unique.

    Files that differ only in their extension are one essay.
    """
    submissions: dict[tuple[str, ...], Submission] = {}
    for source in sources:
        *folders, name = source.parts
        path = *folders, PurePosixPath(name).stem
        submissions.setdefault(path, Submission("")).sources.append(source)
    unclear, length = list(submissions), 1
    while unclear:
        for path in unclear:
            submissions[path].essay_id = "/".join(path[-length:])
        counts = Counter(submissions[path].essay_id for path in unclear)
        unclear = [path for path in unclear if counts[submissions[path].essay_id] > 1]
        length += 1
    return list(submissions.values())
