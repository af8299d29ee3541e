"""The tables of one or more markers. Where they disagree, none of them is chosen."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from lsa_index.core.errors import notes
from lsa_index.core.files import StrPath
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.course_systems.matching import Names
from lsa_index.formats.essays.batch import Batch
from lsa_index.formats.essays.grades import GradeKey, Mark, read_grades
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.rubric.model import KeyPoint, Rubric
from lsa_index.marking.judges.verdicts import Correction
from lsa_index.marking.markbook.corrections import read_corrections
from lsa_index.marking.scoring.marks import mark_of, status_of
from lsa_index.marking.scoring.teacher import MarkedEssay, Marking, marking_of


def marker_names(paths: Sequence[StrPath]) -> list[str]:
    """Each file's name, with its folder and extension if another has the same name."""
    counts = Counter(Path(path).stem for path in paths)
    return [Path(path).stem if counts[Path(path).stem] == 1 else str(path) for path in paths]


@dataclass(frozen=True)
class MarkerTable:
    marker: str
    time: str  # when the file was saved
    grades: Mapping[GradeKey, Mark]
    corrections: Sequence[Correction]


def read_marker_tables(
    grades: Sequence[Path], verdicts: Sequence[Path], options: ReadOptions, essays: Names
) -> list[MarkerTable]:
    """In the order of their names, so that the order of the options changes nothing."""
    paths, tables = sorted({*grades, *verdicts}), []
    for path, marker in zip(paths, marker_names(paths), strict=True):
        given = read_grades(path, options, essays) if path in grades else {}
        corrections = read_corrections(path, options) if path in verdicts else []
        saved = datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat(timespec="seconds")
        tables.append(MarkerTable(marker, saved, given, corrections))
    return tables


@dataclass(frozen=True)
class JointMarking:
    agreed: Marking = field(default_factory=dict)  # without what the markers disagree on
    # By essay id and question id: each table that has the answer, with what it says.
    own: Mapping[GradeKey, Sequence[tuple[MarkerTable, MarkedEssay]]] = field(default_factory=dict)
    disputed: frozenset[GradeKey] = frozenset()


def joint_marking(
    tables: Sequence[MarkerTable], batch: Batch, rubrics: Mapping[str, Rubric]
) -> JointMarking:
    own: dict[GradeKey, list[tuple[MarkerTable, MarkedEssay]]] = defaultdict(list)
    essays: dict[GradeKey, Essay] = {}
    for table in tables:
        marking = marking_of(batch, rubrics, table.grades, table.corrections)
        for question_id, answers in marking.items():
            for essay, marked in answers:
                essays[essay.essay_id, question_id] = essay
                own[essay.essay_id, question_id].append((table, marked))
    agreed: Marking = {question_id: [] for question_id in rubrics}
    disputes: dict[GradeKey, list[str]] = {}
    for key in sorted(own):
        marked, disputes[key] = _joined(own[key], rubrics[key[1]])
        agreed[key[1]].append((essays[key], marked))
    disputed = [key for key, lines in disputes.items() if lines]
    if disputed:
        notes.warning(
            f"the markers disagree on {len(disputed)} of the answers, which get no mark until "
            "you make the files agree:"
        )
    for essay_id, question_id in disputed:
        where = f"{essay_id} {question_id}" if len(rubrics) > 1 else essay_id
        for line in disputes[essay_id, question_id]:
            notes.warning(f"  {where}, {line}")
    return JointMarking(agreed, dict(own), frozenset(disputed))


def _joined(
    sides: Sequence[tuple[MarkerTable, MarkedEssay]], rubric: Rubric
) -> tuple[MarkedEssay, list[str]]:
    """What the markers agree on, and a line for each thing that they do not."""
    joined = sides[0][1]
    for _, marked in sides[1:]:
        joined = joined.updated(marked)
    disputes = []
    grades = {table.marker: f"{m.grade:g}" for table, m in sides if m.grade is not None}
    if len(set(grades.values())) > 1:
        disputes.append(f"grade: {_each(grades)}")
        joined = replace(joined, grade=None)
    points, corrections = {point.point_id: point for point in rubric.points}, []
    for correction in joined.corrections:
        point = points[correction.point_id]
        said = {
            t.marker: c for t, m in sides for c in m.corrections if c.point_id == point.point_id
        }
        decided = {name: _shown(c, point) for name, c in said.items() if c.is_decision}
        if len(set(decided.values())) > 1:
            disputes.append(f"point {point.point_id}: {_each(decided)}")
            correction = replace(correction, verdict="", mark=None)
        comments = dict.fromkeys(c.comment for c in said.values() if c.comment)
        corrections.append(replace(correction, comment=" ".join(comments)))
    return replace(joined, corrections=tuple(corrections)), disputes


def _shown(correction: Correction, point: KeyPoint) -> str:
    return f"{status_of(correction, point)} {mark_of(correction, point):g}"


def _each(said: Mapping[str, str]) -> str:
    return ", ".join(f"{value} from {marker}" for marker, value in said.items())
