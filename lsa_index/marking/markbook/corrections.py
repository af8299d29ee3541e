"""Reads the teacher's verdicts, marks and comments from tables, such as an edited --by-point."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lsa_index.core.cells import parse_number, unescaped
from lsa_index.core.errors import InputError, listing, notes
from lsa_index.core.files import StrPath
from lsa_index.core.tables import Column, HeaderNotFoundError, ReadOptions, Row, read_table
from lsa_index.formats.course_systems.moodle import participant_id
from lsa_index.formats.essays.headings import ESSAY_ID, QUESTION_ID
from lsa_index.marking.judges.verdicts import JUDGE, Correction, Status

_COLUMNS = (
    ESSAY_ID,
    Column("point_id", ("criterion id|key point id", "point|criterion|key point")),
    QUESTION_ID,
    Column("verdict", ("status",), required=False),
    Column("mark", ("marks|points", "score"), required=False),
    Column("comment", ("comments|feedback",), required=False),
    Column("point", required=False),
    Column("weight", required=False),
    Column("source", required=False),
    Column("as_written", required=False),
)
_VERDICTS = {
    **dict.fromkeys(("covered", "yes", "y", "true", "met", "present", "✓", "✔"), Status.COVERED),
    **dict.fromkeys(("missing", "no", "n", "false", "not met", "absent", "✗"), Status.MISSING),
    **dict.fromkeys(("contradicted", "wrong"), Status.CONTRADICTED),
    **dict.fromkeys(("", "-", "unmarked"), Status.UNMARKED),
}


def _correction(row: Row) -> Correction:
    """A row that the judge wrote and the teacher did not change is not confirmed."""
    verdict, typed = (
        _VERDICTS.get(row["verdict"].casefold()),
        row["mark"].strip("-") and row["mark"],
    )
    mark = parse_number(typed)
    if verdict is None:
        raise InputError(f"{row['verdict']!r} is not covered, missing or contradicted")
    if typed and mark is None:
        raise InputError(f"the mark {typed!r} is not a number")
    if not (row["essay_id"] and row["point_id"]):
        raise InputError("it needs an essay_id and a point_id")
    confirmed = True
    if row["as_written"]:
        was, _, had = row["as_written"].partition(" ")
        new_verdict, new_mark = verdict is not _VERDICTS.get(was), mark != parse_number(had)
        confirmed = new_verdict or new_mark or row["source"].casefold() != JUDGE
        # The teacher changed only the verdict or only the mark, so the other is out of date.
        if new_verdict and verdict and not new_mark:
            mark = parse_number(row["weight"]) if verdict is Status.COVERED else 0.0
        elif new_mark and mark is not None and not new_verdict:
            verdict = Status.UNMARKED
    return Correction(
        participant_id(unescaped(row["essay_id"])),
        unescaped(row["point_id"]),
        verdict.value,
        mark,
        unescaped(row["comment"]),
        unescaped(row["question_id"]),
        confirmed,
        unescaped(row["point"]) if row["point"] != row["point_id"] else "",
    )


def _decides(correction: Correction) -> bool:
    return bool(correction.verdict) or correction.mark is not None


def _rows(path: StrPath, options: ReadOptions) -> dict[tuple[str, str, str], Correction]:
    corrections: dict[tuple[str, str, str], Correction] = {}
    bad = []
    for row in read_table(path, _COLUMNS, options):
        if row.cells.keys().isdisjoint(("verdict", "mark", "comment")):
            raise InputError(f"{path}: it needs a column verdict, mark or comment")
        try:
            new = _correction(row)
        except InputError as error:
            bad.append(f"row {row.number}: {error}")
            continue
        key = new.essay_id, new.question_id, new.point_id
        if (_decides(new) or new.comment) and corrections.setdefault(key, new) != new:
            bad.append(f"row {row.number}: a second, different row for {key[0]}, point {key[2]}")
    if bad:
        raise InputError(f"{path}: {listing(bad, 3)}")
    return corrections


def read_corrections(path: StrPath, options: ReadOptions) -> list[Correction]:
    corrections, left = _rows(path, options), 0
    # A teacher who corrected an essay has also seen its other rows, so those are kept.
    seen = {key[:2] for key, c in corrections.items() if c.is_decision}
    kept = []
    for key, correction in corrections.items():
        left += not correction.confirmed
        if key[:2] in seen:
            kept.append(correction)
        elif correction.comment:
            kept.append(replace(correction, verdict="", mark=None))
    if left:
        notes.info(
            f"{path}: {len(corrections) - left} of {len(corrections)} rows count as your own. "
            "The others are as the judge wrote them; "
            'to confirm one, put "teacher" in its column source'
        )
    if not corrections:
        raise InputError(f"{path}: it has no verdict, mark or comment; fill some in")
    return kept


def _differ(one: Correction, other: Correction) -> bool:
    verdicts, marks = {one.verdict, other.verdict} - {""}, {one.mark, other.mark} - {None}
    mixed = one.mark is None or other.mark is None
    at_odds = mixed and len(marks) == 1 and (0 in marks) == (Status.COVERED in verdicts)
    return len(verdicts) > 1 or len(marks) > 1 or at_odds


def read_point_marks(path: StrPath, options: ReadOptions) -> dict[tuple[str, str, str], float]:
    """The teacher's marks, by essay, question and point. A tick alone earns the row's weight."""
    weights = {
        (unescaped(row["question_id"]), unescaped(row["point_id"])): parse_number(row["weight"])
        for row in read_table(path, _COLUMNS, options)
    }
    marks = {}
    for key, correction in _rows(path, options).items():
        weight = weights.get(key[1:])
        if correction.is_decision and weight != 0:
            ticked = (weight or 1.0) if correction.verdict == Status.COVERED else 0.0
            marks[key] = ticked if correction.mark is None else correction.mark
    return marks


def check_no_edits_lost(output: Path, given: Sequence[Correction], options: ReadOptions) -> None:
    """Refuses to overwrite a --by-point table that has the teacher's edits."""
    if not output.is_file():
        return
    try:
        earlier = _rows(output, ReadOptions(options.encoding)).values()
    except HeaderNotFoundError:
        return
    kept = defaultdict(list)
    for c in given:
        kept[c.essay_id, c.point_id].append(c)
    for c in (c for c in earlier if c.confirmed or c.comment):
        same = (other for other in kept[c.essay_id, c.point_id] if c.comment in other.comment)
        if all(c.confirmed and _differ(c, other) for other in same):
            raise InputError(
                f"{output}: it has your verdicts or comments, as for {c.essay_id}; "
                "give it as --verdicts, and write to another file"
            )
