"""Whose essay a file is."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from lsa_index.base.errors import notes
from lsa_index.essays.sources import Source

# Moodle: "Full name_4101_assignsubmission_file", as a folder or before the file's own name.
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_")
# Canvas: "name[_LATE]_5201_<attachment>_file", "name_5201_text.html"; "anon_Ab3xZ" when anonymous.
_CANVAS = re.compile(
    r"(?:(?:LATE_)?anon_(?P<anon>[0-9A-Za-z]{5})"
    r"|(?P<name>[^\W\d_][^\W_]*(?:_[^\W\d_]+)*?)(?:_LATE|_late)?_(?P<id>\d+))"
    r"_(?:(?!(?:19|20)\d\d_)(?P<attachment>[1-9]\d{2,})_.+|(?:text|link)\.html)"
)
# Moodle's word for a student whose name it hides, in the languages that work out of the box.
_PARTICIPANT = re.compile(r"(?:Participant|Partecipante|Teilnehmer/?in) ?(\d*)")


def participant_id(cell: str) -> str:
    """Moodle's worksheet calls essay 4101 "Participant 4101"."""
    return found[1] if (found := _PARTICIPANT.fullmatch(cell)) and found[1] else cell


@dataclass
class Submission:
    essay_id: str
    name: str = ""
    sources: list[Source] = field(default_factory=list)


def _owner(source: Source, canvas: bool) -> tuple[str, str] | None:
    for part in source.parts[max(0, min(source.depth - 1, len(source.parts) - 2)) :]:
        if found := _MOODLE.match(part):
            return found["id"], "" if _PARTICIPANT.fullmatch(found["name"]) else found["name"]
    for part in source.parts[source.depth - 1 :] if canvas else ():
        if found := _CANVAS.fullmatch(part):
            return found["anon"] or found["id"], found["name"] or ""
    return None


def is_submitted(source: Source) -> bool:
    """Whether a course system's export holds this file for a student."""
    return _owner(source, canvas=source.depth < len(source.parts)) is not None


def _is_canvas_export(sources: list[Source]) -> bool:
    """Half the files are named Canvas's way, no id has two names, and no attachment two files."""
    parts = {part for source in sources for part in source.parts[source.depth - 1 :]}
    named = [found for part in parts if (found := _CANVAS.fullmatch(part))]
    students = {(found["anon"] or found["id"], found["name"]) for found in named}
    attachments = [found["attachment"] for found in named if found["attachment"]]
    return (
        bool(named)
        and len(students) == len(dict(students))
        and len(attachments) == len(set(attachments))
        and 2 * sum(_owner(source, canvas=True) is not None for source in sources) >= len(sources)
    )


def submissions(sources: list[Source]) -> list[Submission]:
    """A course system's files joined by student; any other file under its own name."""
    canvas = _is_canvas_export(sources)
    students: dict[str, Submission] = {}
    found, loose = [], []
    for source in sources:
        if owner := _owner(source, canvas):
            if owner[0] not in students:
                found.append(students.setdefault(owner[0], Submission(*owner)))
            students[owner[0]].sources.append(source)
        else:
            loose.append(Submission("", "", [source]))
            found.append(loose[-1])
    if canvas:
        notes.info(f"read as a Canvas export; files: {len(sources)}, students: {len(students)}")
    _name_by_path(loose)
    return found


def _name_by_path(files: list[Submission]) -> None:
    """The name without its extension, with as many folders before it as tell files apart."""
    length = 1
    while files:
        for file in files:
            *folders, name = file.sources[0].parts
            file.essay_id = "/".join([*folders, PurePosixPath(name).stem][-length:])
        places = {(file.essay_id, file.sources[0].parts[:-1]) for file in files}
        folders_with = Counter(essay_id for essay_id, _ in places)
        files = [file for file in files if folders_with[file.essay_id] > 1]
        length += 1
