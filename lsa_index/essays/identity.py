"""Whose essay a file is, where no course system has named it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from lsa_index.base.sources import Source
from lsa_index.course_systems.model import Submission


def by_path(sources: Sequence[Source]) -> list[Submission]:
    """The id is the name without its extension, after as many folders as tell files apart.

    Files that differ only in their extension are one essay.
    """
    found: dict[tuple[str, ...], Submission] = {}
    for source in sources:
        *folders, name = source.parts
        path = *folders, PurePosixPath(name).stem
        found.setdefault(path, Submission("")).sources.append(source)
    unclear, length = list(found), 1
    while unclear:
        for path in unclear:
            found[path].essay_id = "/".join(path[-length:])
        counts = Counter(found[path].essay_id for path in unclear)
        unclear = [path for path in unclear if counts[found[path].essay_id] > 1]
        length += 1
    return list(found.values())
