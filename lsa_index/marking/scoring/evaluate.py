"""Compares scores with a teacher's grades, and says how sure each figure is."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from lsa_index.core.cells import parse_number, unescaped
from lsa_index.core.errors import InputError, listing
from lsa_index.core.given import is_frame, name_of
from lsa_index.core.results import Results
from lsa_index.core.store import Array
from lsa_index.core.tables import Column, ReadOptions, read_table
from lsa_index.formats.essays.grades import GradeKey, Mark, as_marks, read_grades
from lsa_index.marking.scoring.agreement import pearson, place_keys, quadratic_kappa, spearman

MEASURES = ("score", "grade", "marks", "relation_score", "words")
RESAMPLES = 1000
_TEXTS = "essay_id", "question_id", "name", "graded_by"
_COLUMNS = [Column(n, required=n in ("essay_id", "score", "words")) for n in (*_TEXTS, *MEASURES)]

Scores = dict[GradeKey, dict[str, Any]]  # each row's texts and numbers, by column


@dataclass(frozen=True)
class Agreement:
    """An interval has 95% of the figures from resampling the essays.

    `kappa` is only for `grade` and `marks`, and nothing is rescaled. `gain` is this run's Spearman
    minus the other run's, on the same essays.
    """

    question_id: str
    measure: str
    essays: int
    spearman: float
    pearson: float
    kappa: float | None
    spearman_low: float
    spearman_high: float
    gain: float | None = None
    gain_low: float | None = None
    gain_high: float | None = None


def _is_path(value: object) -> bool:
    return isinstance(value, str | PathLike)


def _rows(results: Any, options: ReadOptions) -> Iterator[dict[str, Any]]:
    if not (_is_path(results) or is_frame(results)):
        yield from ({name: getattr(row, name) for name in (*_TEXTS, *MEASURES)} for row in results)
        return
    if _is_path(results) and Path(results).suffix.lower() == ".html":
        raise InputError(f"{results}: a page is not a table; score again with -o scores.csv")
    for row in read_table(results, _COLUMNS, ReadOptions(options.encoding)):
        numbers = {name: parse_number(row[name]) for name in MEASURES}
        if bad := [name for name in MEASURES if row[name] and numbers[name] is None]:
            raise InputError(
                f"{name_of(results)}: in row {row.number}, {listing(bad)} is not a number; "
                "score again"
            )
        yield {name: unescaped(row[name]) for name in _TEXTS} | numbers


def _scores(results: Any, options: ReadOptions) -> Scores:
    return {(row["essay_id"], row["question_id"]): row for row in _rows(results, options)}


def _resampled(values: Array, grades: Array) -> Array:
    """Spearman for each resample. The seed is fixed, so two runs get the same resamples."""
    from scipy.stats import rankdata

    chance, figures = np.random.default_rng(len(grades)), []
    for _ in range(RESAMPLES // 50):  # in blocks, to limit the memory
        picks = chance.integers(len(grades), size=(50, len(grades)))
        ours, theirs = (
            rankdata(own[picks], axis=1) - (len(own) + 1) / 2 for own in (values, grades)
        )
        lengths = np.sqrt((ours**2).sum(axis=1) * (theirs**2).sum(axis=1))
        figures.append((ours * theirs).sum(axis=1) / lengths.clip(1e-9))
    return np.concatenate(figures)


@dataclass(frozen=True)
class _Figures:
    """For one question and measure. An array has the figure, and then those of the resamples."""

    essays: int
    pearson: float
    kappa: float | None
    spearman: Array
    gain: Array | None

    @classmethod
    def of(
        cls,
        measure: str,
        keys: Sequence[GradeKey],
        runs: Sequence[Scores],
        marks: Mapping[GradeKey, Mark],
    ) -> "_Figures":
        grades = np.array([marks[key].value for key in keys], float)
        values = [np.array([run[key][measure] for key in keys], float) for run in runs]
        ranks = [np.append(spearman(own, grades), _resampled(own, grades)) for own in values]
        kappa = None
        if measure == "marks":
            kappa = quadratic_kappa(values[0], grades)
        elif measure == "grade":  # a prediction counts as the nearest grade that she gave
            scale = np.unique(grades)
            nearest = scale[np.searchsorted((scale[1:] + scale[:-1]) / 2, values[0])]
            kappa = quadratic_kappa(nearest, grades)
        gain = ranks[0] - ranks[1] if ranks[1:] else None
        return cls(len(keys), pearson(values[0], grades), kappa, ranks[0], gain)


def _interval(figures: Sequence[Array]) -> list[float]:
    """The mean figure, and its interval."""
    mean = np.mean(figures, axis=0)
    return [round(float(n), 3) for n in (mean[0], *np.percentile(mean[1:], [2.5, 97.5]))]


def _agreement(question: str, measure: str, parts: Sequence[_Figures]) -> Agreement:
    figure, low, high = _interval([part.spearman for part in parts])
    kappas = [part.kappa for part in parts if part.kappa is not None]
    gains = [part.gain for part in parts if part.gain is not None]
    return Agreement(
        question,
        measure,
        sum(part.essays for part in parts),
        figure,
        round(float(np.mean([part.pearson for part in parts])), 3),
        round(float(np.mean(kappas)), 3) if len(kappas) == len(parts) else None,
        low,
        high,
        *(_interval(gains) if gains else ()),
    )


def evaluated(results: Any, grades: Any, against: Any, options: ReadOptions) -> list[Agreement]:
    runs = [_scores(run, options) for run in (results, against) if run is not None]
    names = {essay_id: row["name"] for (essay_id, _), row in runs[0].items()}
    given = read_grades(grades, options, names) if _is_path(grades) else as_marks(grades)
    marks = dict(zip(place_keys(list(given), runs[0], "grades"), given.values(), strict=True))
    rows = []
    for measure in MEASURES:
        groups = defaultdict(list)
        is_in_both = any(row[measure] is not None for row in runs[-1].values())
        compared = runs if is_in_both else runs[:1]
        for key in marks:
            own = [run.get(key, {}) for run in compared]
            if all(row.get(measure) is not None and row["graded_by"] != "teacher" for row in own):
                groups[key[1]].append(key)
        parts = {
            question: _Figures.of(measure, sorted(keys), compared, marks)
            for question, keys in groups.items()
            if len({marks[key].value for key in keys}) > 1
        }
        rows += [_agreement(question, measure, [part]) for question, part in parts.items()]
        if len(parts) > 1:
            rows.append(_agreement("mean", measure, list(parts.values())))
    if not rows:
        raise InputError("agreement needs a question with two essays or more whose grades differ")
    return Results(sorted(rows, key=lambda row: (row.question_id == "mean", row.question_id)))


def evaluate_scores(results: Any, grades: Any, *, against: Any = None) -> list[Agreement]:
    """A row for each question and measure, and with several questions their mean.

    Essays whose grades were given to the scoring are left out: they would raise the figures.

    Args:
        results: From `score_essays`, or a DataFrame or a file of them.
        grades: A mapping from an id or (essay id, question id), or a DataFrame, or a file.
        against: The results of another run, to compare with on the same essays.

    Example:
        evaluate_scores(score_essays(essays, question), {"a": 3, "b": 1, "c": 2})
    """
    return evaluated(results, grades, against, ReadOptions())
