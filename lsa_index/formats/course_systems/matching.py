"""Matches the rows of a gradebook to essays. A doubtful match is not made."""

from collections import Counter
from collections.abc import Mapping, Sequence

from lsa_index.core.errors import InputError, listing
from lsa_index.formats.course_systems.model import GradebookLayout, GradebookRow, name_words

Names = Mapping[str, str]  # each essay's id, and the name on it or ""
Matches = dict[GradebookRow, str]


def _by_group(students: Sequence[GradebookRow], essays: Names) -> Matches:
    """A group's essay has the group's name. Its id may, by chance, be some student's too."""
    owners = _unique({essay_id: name_words(name) for essay_id, name in essays.items()})
    spellings = Counter(map(name_words, {student.group for student in students}))
    groups = {s: name_words(s.group) for s in students}
    return {s: owners[key] for s, key in groups.items() if key in owners and spellings[key] == 1}


def _unique(keys: Mapping[str, tuple[str, ...]]) -> dict[tuple[str, ...], str]:
    counts = Counter(keys.values())
    return {key: essay_id for essay_id, key in keys.items() if key and counts[key] == 1}


def _by_name(students: Sequence[GradebookRow], essays: Names) -> Matches:
    """Only for names that one student and one essay have."""
    owners = _unique({e: tuple(sorted(name_words(name or e))) for e, name in essays.items()})
    keys = {student: tuple(sorted(name_words(student.name))) for student in students}
    counts = Counter(keys.values())
    return {s: owners[key] for s, key in keys.items() if key in owners and counts[key] == 1}


def _by_ids(
    students: Sequence[GradebookRow], essays: Names, layout: GradebookLayout
) -> list[Matches]:
    """The matches for each id column.

    Columns are not mixed, or two students could get one essay.
    """
    folded = _unique({essay_id: (essay_id.casefold(),) for essay_id in essays})
    taken = {name_words(name) for s in students for name in (s.name, s.group)}

    def is_own(student: GradebookRow, essay_id: str) -> bool:
        theirs, ours = name_words(essays[essay_id]), name_words(student.name)
        is_hidden = theirs == name_words(student.shown_id.rstrip("0123456789"))
        if not layout.checks_names or not theirs or theirs == ours or is_hidden:
            return True
        shared = any(len(word) > 1 and word in theirs for word in ours)
        return theirs not in taken and (shared or not ours or "".join(ours) == "".join(theirs))

    def essay_of(cell: str) -> str | None:
        return cell if cell in essays else folded.get((cell.casefold(),))

    return [
        {s: own for s in students if (own := essay_of(s.ids[n])) and is_own(s, own)}
        for n in range(len(students[0].ids))
    ]


def match_students(
    students: Sequence[GradebookRow], essays: Names, layout: GradebookLayout, name: str
) -> Matches:
    by_group = _by_group(students, essays)
    rest = {essay_id: essays[essay_id] for essay_id in essays.keys() - by_group.values()}
    tries = _by_ids(students, rest, layout)
    by_id = max(tries, key=len)
    is_shared = len(set(by_id.values())) < len(by_id)
    has_rival = any(len(other) == len(by_id) and other != by_id for other in tries)
    if is_shared or has_rival:
        raise InputError(
            f"{name}: the essays' ids fit its students in more than one way; "
            "name the column of unique ids with --column gradebook_id=HEADER"
        )
    if layout.matches_names:
        by_id = max(by_id, _by_name(students, rest), key=len)
    if not (by_id or by_group):
        advice = "export it from the same assignment"
        if layout.matches_names:
            advice += ", with first and last names"
        raise InputError(
            f"{name}: none of its students is among the essays ({listing(essays, 3)}); {advice}"
        )
    return by_group | by_id
