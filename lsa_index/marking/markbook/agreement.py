"""How well two markers agree."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lsa_index.core.errors import InputError, listing
from lsa_index.core.files import StrPath
from lsa_index.core.tables import HeaderNotFoundError, ReadOptions
from lsa_index.formats.essays.grades import read_grades
from lsa_index.marking.markbook.book import Markbook
from lsa_index.marking.markbook.corrections import read_point_marks
from lsa_index.marking.markbook.markers import marker_names
from lsa_index.marking.scoring.agreement import quadratic_kappa

MOST_TO_DISCUSS = 10


class Marked(NamedTuple):
    """What a mark is for. The criterion is "" for a total."""

    question_id: str
    criterion: str
    essay_id: str


Sheets = Mapping[str, Mapping[Marked, float]]  # by marker


@dataclass(frozen=True)
class MarkerAgreement:
    first: str
    second: str
    question_id: str
    criterion: str  # "" for the totals
    essays: int
    exact: float  # the share of essays with the same mark
    adjacent: float  # the share within one mark
    kappa: float | None  # quadratic; None if all the marks are the same
    mean_difference: float  # the first marker's mark minus the second's
    stricter: str
    discuss: tuple[str, ...]  # the essays that differ most, the largest difference first


def marker_agreement(sheets: Sheets) -> list[MarkerAgreement]:
    """A row for each pair of markers and each criterion that both have marked."""
    rows = []
    for first, second in combinations(sheets, 2):
        pairs: dict[tuple[str, str], dict[str, tuple[float, float]]] = defaultdict(dict)
        for marked, mark in sheets[first].items():
            if (other := sheets[second].get(marked)) is not None:
                pairs[marked.question_id, marked.criterion][marked.essay_id] = mark, other
        rows += [_row(first, second, *about, marks) for about, marks in pairs.items()]
    return rows


def _row(
    first: str,
    second: str,
    question_id: str,
    criterion: str,
    marks: Mapping[str, tuple[float, float]],
) -> MarkerAgreement:
    firsts, seconds = np.array(list(marks.values()), float).T
    gaps = np.round(np.abs(firsts - seconds), 4)
    difference = round(float(np.mean(firsts - seconds)), 3)
    stricter = ""
    if difference:
        stricter = first if difference < 0 else second
    differing = {essay_id: gap for essay_id, gap in zip(marks, gaps, strict=True) if gap}
    is_constant = not np.ptp([*firsts, *seconds])
    return MarkerAgreement(
        first,
        second,
        question_id,
        criterion,
        essays=len(marks),
        exact=round(float(np.mean(gaps == 0)), 3),
        adjacent=round(float(np.mean(gaps <= 1)), 3),
        kappa=None if is_constant else round(quadratic_kappa(firsts, seconds), 3),
        mean_difference=difference,
        stricter=stricter,
        discuss=tuple(sorted(differing, key=lambda i: -differing[i])[:MOST_TO_DISCUSS]),
    )


def blind_sheets(markbook: Markbook) -> Sheets:
    """The marks that each marker gave before they could see another's."""
    sheets: dict[str, dict[Marked, float]] = defaultdict(dict)
    for question in markbook.questions:
        for essay_id, answer in markbook.answers(question).items():
            for name, own in answer.markers.by_name.items() if answer.markers else ():
                if not own.blind:
                    continue
                marks = own.blind.for_text(answer.handed.digest)
                if mark := marks.mark(question):
                    sheets[name][Marked(question.question_id, "", essay_id)] = mark.value
                by_point = marks.by_point(question)
                for criterion in question.criteria:
                    if all(p.point.earns_marks and p.key in by_point for p in criterion.points):
                        ids = ", ".join(p.point.point_id for p in criterion.points)
                        marked = Marked(question.question_id, ids, essay_id)
                        sheets[name][marked] = criterion.earned(by_point)
    return sheets


def agreement_of_tables(paths: Sequence[StrPath], options: ReadOptions) -> list[MarkerAgreement]:
    """Each table is one marker's grades, or their marks by key point."""
    if len(paths) < 2:
        raise InputError("agreement needs two tables or more, one for each marker")
    sheets = [_sheet(path, options) for path in paths]
    questions = {marked.question_id for sheet in sheets for marked in sheet} - {""}
    if len(questions) == 1:  # one table may leave out a lone question's id
        [lone] = questions
        sheets = [{m._replace(question_id=lone): mark for m, mark in s.items()} for s in sheets]
    rows = marker_agreement(dict(zip(marker_names(paths), sheets, strict=True)))
    if not rows:
        raise InputError(
            f"{listing(paths)}: no essay has the same kind of mark in two of them; "
            "check that they use the same essay ids, and the same point ids"
        )
    return rows


def _sheet(path: StrPath, options: ReadOptions) -> dict[Marked, float]:
    try:
        by_point = read_point_marks(path, options)
    except HeaderNotFoundError:
        grades = read_grades(path, options, None)
        return {Marked(q, "", essay_id): mark.value for (essay_id, q), mark in grades.items()}
    return {Marked(q, point, essay_id): mark for (essay_id, q, point), mark in by_point.items()}
