"""Fits the combiner's default weights to public sets, and measures each set when it is left out."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from lsa_index import Essay, Question, SemanticSpace, read_essays, read_ontology, read_rubric
from lsa_index.core.store import Array
from lsa_index.formats.rubric.model import Rubric
from lsa_index.language.words import get_language
from lsa_index.marking.judges.choice import JudgeChoice
from lsa_index.marking.judges.habits import SHARP
from lsa_index.marking.judges.signs import INTERCEPT, WEIGHTS, Signs
from lsa_index.marking.scoring.agreement import quadratic_kappa
from lsa_index.marking.scoring.fitting import Course
from lsa_index.marking.scoring.results import DOUBTFUL
from measure import Table
from measure.verdicts import rows_of

SETS = ("coaster", "realsumm", "glucose", "beetle", "khan", "asap-sas")
FITTED = 7  # the first signs. No set has labels for the others.
CLASS = 150  # answers to a question, at most
# Pairs of answers are fitted as classes too, so that the weights also hold with no class.
PAIRS, PAIRS_SHARE = 8, 0.25
PENALTY = 0.002  # on the squares of the weights, except the overlap's


@dataclass(frozen=True)
class Class:
    rubric: Rubric
    signs: Array  # essays x points x signs
    has_passage: Array  # essays x points, like the next two
    is_doubted: Array
    verdicts: Array  # 1, 0, or NaN if people gave only a total
    grades: Array
    is_pair: bool

    def odds(self, weights: Array) -> Array:
        """`weights` has those that are fitted, and then the intercept."""
        odds = self.signs @ np.r_[weights[:-1], WEIGHTS[FITTED:]] + weights[-1]
        return np.where(self.has_passage, odds, -4)

    def totals(self, ticks: Array) -> Array:
        earned, total, start = (
            ticks * [p.weight for p in self.rubric.points],
            np.zeros(len(ticks)),
            0,
        )
        for criterion in self.rubric.criteria:
            total += (
                earned[:, start : start + len(criterion.points)].sum(1).clip(0, criterion.weight)
            )
            start += len(criterion.points)
        return total


def questions_in(folder: Path) -> Iterator[tuple[Question, list[Essay]]]:
    essays = list(read_essays(folder / "answers.csv"))
    if (folder / "verdicts.csv").exists() and (folder / "rubric.csv").exists():
        text = (folder / "question.txt").read_text(encoding="utf-8")
        yield Question(text, question_id="q", reference=read_rubric(folder / "rubric.csv")), essays
        return
    for row in rows_of(folder / "questions.csv"):
        name = row["question_id"]
        if not (folder / f"rubrics/{name}.csv").exists():
            own = [essay for essay in essays if essay.question_id == name][:CLASS]
            yield Question(row["question"], question_id=name, reference=row["reference"]), own


def read_set(folder: Path) -> list[Class]:
    """A set with a glossary and a map is read with them too."""
    language, labels = get_language(), {}
    if (folder / "verdicts.csv").exists():
        rows = rows_of(folder / "verdicts.csv")
        labels = {(row["essay_id"], row["point_id"]): row["verdict"] == "covered" for row in rows}
    grades = {r["essay_id"]: float(r.get("grade") or 0) for r in rows_of(folder / "answers.csv")}
    spaces: list[SemanticSpace | None] = [None]
    if (folder / "map.csv").exists():
        files = (folder / name for name in ("map.csv", "glossary.csv"))
        spaces.append(SemanticSpace.build(map(read_ontology, files)))

    def read(course: Course, question: Question, essays: list[Essay], *, is_pair: bool) -> Class:
        rubric = question.rubric(language)
        distinct = list({essay.paragraphs: essay for essay in essays if essay.paragraphs}.values())
        profiles = course.fit(question, rubric, distinct).profiles(essays)
        opinions = [row[: len(rubric.points)] for row in profiles.opinions]
        own = np.array([grades[essay.essay_id] for essay in essays])
        verdicts = np.array(
            [[labels.get((e.essay_id, p.point_id), np.nan) for p in rubric.points] for e in essays]
        )
        if not labels and len(rubric.points) == 1 and set(grades.values()) == {0, 1}:
            verdicts = own[:, None]  # right or wrong is a verdict on its one point
        return Class(
            rubric,
            signs=np.array([[opinion.signs for opinion in row] for row in opinions]),
            has_passage=np.array([[bool(opinion.quote) for opinion in row] for row in opinions]),
            is_doubted=np.array([[bool(opinion.reason) for opinion in row] for row in opinions]),
            verdicts=verdicts,
            grades=own,
            is_pair=is_pair,
        )

    classes = []
    for course in (Course.of(language, space, (), JudgeChoice()) for space in spaces):
        for question, essays in questions_in(folder):
            essays = [replace(essay, question_id="") for essay in essays]
            classes.append(read(course, question, essays, is_pair=False))
            pairs = (random.Random(seed).sample(essays, 2) for seed in range(PAIRS))
            classes += [read(course, question, pair, is_pair=True) for pair in pairs]
    return classes


def _loss(classes: Sequence[Class], weights: Array) -> float:
    """The log loss of the verdicts or, for a set with none, the squared error of the totals."""
    odds = [each.odds(weights) for each in classes]
    labels = np.concatenate([each.verdicts.ravel() for each in classes])
    if (known := ~np.isnan(labels)).any():
        own = np.concatenate([each.ravel() for each in odds])[known]
        return float(np.mean(np.logaddexp(0, own) - labels[known] * own))
    errors = (c.totals(expit(SHARP * own)) - c.grades for c, own in zip(classes, odds, strict=True))
    return fmean(float(np.mean(error**2)) for error in errors) / SHARP


def fit(sets: Sequence[Sequence[Class]]) -> Array:
    """A set with a label for each of several points counts twice: it has what is fitted."""

    def loss(weights: Array) -> float:
        total = PENALTY * float(weights[1:-1] @ weights[1:-1])
        for classes in sets:
            count = 2 if any((~np.isnan(c.verdicts[0])).sum() > 1 for c in classes) else 1
            total += count * _loss([c for c in classes if not c.is_pair], weights)
            total += count * PAIRS_SHARE * _loss([c for c in classes if c.is_pair], weights)
        return total

    start = np.r_[WEIGHTS[:FITTED], INTERCEPT]
    return np.asarray(minimize(loss, start, method="L-BFGS-B", tol=1e-7).x)


def _kappa(classes: Sequence[Class], weights: Array) -> float:
    """Of the verdicts, of right or wrong, or of each question's marks: whichever people gave."""
    ticks = [each.odds(weights) >= 0 for each in classes]
    labels, grades = (
        np.concatenate([getattr(c, n).ravel() for c in classes]) for n in ("verdicts", "grades")
    )
    if set(grades.tolist()) == {0, 1} and np.isnan(labels).any():
        passes = [
            c.totals(own) >= c.rubric.total / 2 for c, own in zip(classes, ticks, strict=True)
        ]
        return quadratic_kappa(np.concatenate(passes) * 1.0, grades)
    if (known := ~np.isnan(labels)).any():
        return quadratic_kappa(
            np.concatenate([own.ravel() for own in ticks])[known] * 1.0, labels[known]
        )
    marks = (np.floor(c.totals(own) + 0.5) for c, own in zip(classes, ticks, strict=True))
    return fmean(map(quadratic_kappa, marks, (each.grades for each in classes)))


def _with_no_look(classes: Sequence[Class], weights: Array) -> list[float | str]:
    """The share of the verdicts that need no look, how sure those are, and how many are right."""
    chances = np.concatenate([expit(each.odds(weights)).ravel() for each in classes])
    labels, doubted = (
        np.concatenate([getattr(c, n).ravel() for c in classes]) for n in ("verdicts", "is_doubted")
    )
    if not (known := ~np.isnan(labels)).any():
        return ["", "", ""]
    confidence = np.maximum(chances, 1 - chances)
    sure = known & ~doubted & (confidence.round(2) >= DOUBTFUL)
    right = (chances >= 0.5) == labels
    return [
        float(sure.sum() / known.sum()),
        float(confidence[sure].mean()),
        float(right[sure].mean()),
    ]


def left_out(sets: dict[str, list[Class]], weights: Array) -> Table:
    yield ["Set", "Kappa", "Left out", "With no look, left out", "Their confidence", "Right"]
    for name, classes in sets.items():
        whole = [each for each in classes if not each.is_pair]
        whole = whole[:1] if len(whole) == 2 else whole  # without the glossary
        others = fit([own for other, own in sets.items() if other != name])
        yield [name, _kappa(whole, weights), _kappa(whole, others), *_with_no_look(whole, others)]


def as_code(weights: Array) -> str:
    named = zip(Signs._fields, weights[:-1], strict=False)
    return "\n".join([f"INTERCEPT = {weights[-1]:.2f}", *(f"{n}={w:.2f}," for n, w in named)])
