"""What people and simple methods reach on the marking sets, and our grades beside those."""

import random
from argparse import Namespace
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from statistics import fmean

import numpy as np

from lsa_index import Assignment, Essay, Question, read_rubric
from lsa_index.language.words import get_language
from lsa_index.marking.scoring.agreement import quadratic_kappa
from measure import Table
from measure.combiner import CLASS, questions_in
from measure.verdicts import rows_of

SHOWN, DRAWS = 30, 2
RATERS = {
    "khan": ("rater1", "rater2", "rater3"),
    "asap-sas": ("grade", "grade2"),
    "asap-aes": ("grade", "grade2"),
}


def kappa(pairs: list[tuple[float, float]]) -> float:
    return quadratic_kappa(*np.array(pairs, float).T)


def _by_overlap(folder: Path) -> float:
    """A key point counts if the answer has half of its terms."""
    language, rows = get_language(), rows_of(folder / "answers.csv")
    grades = {row["essay_id"]: float(row.get("grade") or 0) for row in rows}
    ticks, totals = {}, []
    for question, essays in questions_in(folder):
        points = question.rubric(language).points
        most, pairs = max(grades[essay.essay_id] for essay in essays), []
        for essay in essays:
            said, marks = set(language.terms(" ".join(essay.paragraphs))), 0.0
            for point in points:
                terms = set(language.terms(point.text))
                ticks[essay.essay_id, point.point_id] = len(terms & said) >= len(terms) / 2
                marks += point.weight * ticks[essay.essay_id, point.point_id]
            pairs.append((min(marks, most), grades[essay.essay_id]))
        totals.append(pairs)
    if (folder / "verdicts.csv").exists():
        labels = rows_of(folder / "verdicts.csv")
        return kappa(
            [(ticks[r["essay_id"], r["point_id"]], r["verdict"] == "covered") for r in labels]
        )
    if set(grades.values()) == {0, 1}:
        return kappa([pair for pairs in totals for pair in pairs])
    return fmean(map(kappa, totals))


def _people(folder: Path) -> float:
    """The mean over the questions and the pairs of raters; for right or wrong, over all answers."""
    rows = rows_of(folder / "answers.csv")
    groups = [[r for r in rows if r["question_id"] == q] for q in {r["question_id"] for r in rows}]
    return fmean(
        kappa([(float(row[one]), float(row[other])) for row in own if row[one] and row[other]])
        for own in ([rows] if {row["grade"] for row in rows} == {"0", "1"} else groups)
        for one, other in combinations(RATERS[folder.name], 2)
    )


def _after_grades(folder: Path) -> Iterator[tuple[float, float]]:
    """Ours, and the count of different words, stretched to the grades that were shown."""
    answers = rows_of(folder / "answers.csv")
    for asked in rows_of(folder / "questions.csv"):
        rows = [row for row in answers if row["question_id"] == asked["question_id"]][:CLASS]
        grid = folder / f"rubrics/{asked['question_id']}.csv"
        reference = read_rubric(grid) if grid.exists() else asked["reference"]
        essays = [Essay.from_text(row["essay_id"], row["text"]) for row in rows]
        fitted = Assignment.fit(essays, Question(asked["question"], reference=reference))
        grades = np.array([float(row["grade"]) for row in rows])
        lengths = np.log1p([len(set(row["text"].lower().split())) for row in rows])
        for seed in range(DRAWS):
            order = random.Random(seed).sample(range(len(rows)), len(rows))
            shown, rest = order[:SHOWN], order[SHOWN:]
            given = {essays[n].essay_id: float(grades[n]) for n in shown}
            ours = np.array([r.grade for r in fitted.corrected(essays, grades=given).score(essays)])
            known, standard = grades[shown], (lengths - lengths.mean()) / lengths.std()
            simple = (known.mean() + known.std() * standard).round().clip(known.min(), known.max())
            yield (
                quadratic_kappa(ours[rest], grades[rest]),
                quadratic_kappa(simple[rest], grades[rest]),
            )


def overview(arguments: Namespace) -> Table:
    yield ["Kappa", "Ours", "A simple method", "Two people"]
    for name in ("coaster", "realsumm", "khan", "asap-sas"):
        folder = arguments.data / "essays" / name
        yield [
            f"{name}, no marks",
            "",
            _by_overlap(folder),
            _people(folder) if name in RATERS else "",
        ]
    for name in ("asap-sas", "asap-aes"):
        folder = arguments.data / "essays" / name
        figures = np.mean(list(_after_grades(folder)), axis=0).tolist()
        yield [f"{name}, after {SHOWN} grades", *figures, _people(folder)]
