"""Whose a file is, where no course system has named it."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from lsa_index.core.errors import listing
from lsa_index.core.sources import Source
from lsa_index.formats.course_systems.model import Submission, name_words
from lsa_index.formats.course_systems.systems import is_submitted

_COPY = re.compile(r" ?\(\d\)$| - Copy$")


def by_path(sources: Sequence[Source]) -> list[Submission]:
    """The id is the name without its extension, with enough folders to make it unique.

    Files that differ only in their extension are one essay.
    """
    submissions: dict[tuple[str, ...], Submission] = {}
    for source in sources:
        *folders, name = source.parts
        path = (*folders, PurePosixPath(name).stem) if name else tuple(folders)
        submissions.setdefault(path, Submission("")).sources.append(source)
    unclear, length = list(submissions), 1
    while unclear:
        for path in unclear:
            submissions[path].essay_id = "/".join(path[-length:])
        counts = Counter(submissions[path].essay_id for path in unclear)
        unclear = [path for path in unclear if counts[submissions[path].essay_id] > 1]
        length += 1
    return list(submissions.values())


def students_folders(sources: Sequence[Source]) -> list[Source]:
    """The empty folders that a course system named, or that stand among folders alone."""
    with_files = {source.parts[:-1] for source in sources if not source.is_empty_folder}
    return [
        source
        for source in sources
        if source.is_empty_folder
        and with_files
        and (source.parts[:-2] not in with_files or is_submitted(source))
    ]


def repeated_students(names: Mapping[str, str], earlier: Mapping[str, str] | None = None) -> str:
    """A notice of the essays that seem to be one student's, or "". `names` are by essay id.

    With `earlier` essays, only those that are new and repeat one of them count.
    """
    ids, everyone = defaultdict(list), {**(earlier or {}), **names}
    for essay_id, name in everyone.items():
        if words := name_words(_COPY.sub("", name or essay_id)):
            ids[tuple(sorted(words)) if "".join(words).isalpha() else words].append(essay_id)
    groups = [own for own in ids.values() if len(own) > 1]
    if earlier is not None:
        groups = [own for own in groups if own[0] in earlier and own[-1] not in earlier]
    labels = {own: f"{name} ({own})" if name else own for own, name in everyone.items()}
    shown = listing(" and ".join(labels[essay_id] for essay_id in own) for own in groups)
    return f"a student may be here twice: {shown}" if groups else ""
