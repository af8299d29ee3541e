import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from lsa_index import evaluate_scores


def run(scores, **more):
    ids = [f"e{n}" for n in range(len(scores))]
    return pd.DataFrame({"essay_id": ids, "score": scores, "words": 1 + np.argsort(scores)} | more)


def row(measure, results, grades, **options):
    given = {f"e{n}": grade for n, grade in enumerate(grades)}
    [found] = [r for r in evaluate_scores(results, given, **options) if r.measure == measure]
    return found


def test_kappa_is_of_marks_as_they_are():
    results = run([0.1, 0.2, 0.3, 0.4], marks=[1, 2, 3, 4])
    # Each mark is 1 too high. By chance, the mean squared difference would be 2 * 1.25 + 1.
    found = row("marks", results, [0, 1, 2, 3])
    assert (found.pearson, found.kappa) == (1, round(1 - 1 / 3.5, 3))
    assert row("score", results, [0, 1, 2, 3]).kappa is None


def test_intervals_narrow_and_tell_a_real_gain_from_none():
    chance = np.random.default_rng(0)
    grades = chance.integers(10, size=400)
    good, poor = (grades + chance.normal(0, noise, 400) for noise in (2, 6))
    found = row("score", run(good), grades.tolist(), against=run(poor))
    ours, theirs = (spearmanr(own, grades).statistic for own in (good, poor))
    assert (found.spearman, found.gain) == pytest.approx((ours, ours - theirs), abs=0.001)
    assert 0 < found.gain_low < found.gain < found.gain_high
    # The standard error of a correlation is about (1 - r²) / √n.
    width = found.spearman_high - found.spearman_low
    assert width == pytest.approx(2 * 1.96 * (1 - ours**2) / 20, rel=0.25)
    same = row("score", run(good), grades.tolist(), against=run(good))
    assert (same.gain_low, same.gain_high) == (0, 0)


def test_a_measure_that_the_other_run_lacks_is_shown_with_no_gain():
    found = row("grade", run([1, 2, 3], grade=[1, 2, 3]), [1, 2, 3], against=run([1, 2, 3]))
    assert (found.kappa, found.gain) == (1, None)
