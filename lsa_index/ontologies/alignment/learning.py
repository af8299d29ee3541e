"""A person's decisions move the scores of similar pairs.

It is a logistic regression on top of the score, with a prior that keeps each weight near 0.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from lsa_index.core.statistics import expit
from lsa_index.core.store import Array
from lsa_index.ontologies.alignment.pairs import Pair, Priority
from lsa_index.ontologies.alignment.scoring import Candidates

STEEPNESS = 12  # the log odds that a pair is right rise by this much for one unit of score
SPREAD = 0.15  # of a weight's prior, in log odds
WORDS = 18.0  # times more for a trait that names the words. The others carry over less.
MOST_TRAITS = 1500


def traits(pair: Pair, kind: str) -> dict[str, float]:
    """What a pair may have in common with others."""
    names = pair.names
    ours, theirs = sorted((" ".join(names.only_ours), " ".join(names.only_theirs)))
    if not theirs:
        shape = "same words" if names.ours == names.theirs else "similar words"
    else:
        shape = "other words" if ours else "more words"
    own = {kind: 1, f"{kind}, {shape}": 1, f"{kind}, neighbours": pair.neighbours}
    own[" = ".join(sorted((" ".join(names.ours), " ".join(names.theirs))))] = WORDS
    if theirs:
        own[f"{ours} for {theirs}"] = WORDS
    return own


def _fitted(decided: Sequence[tuple[Pair, str]], threshold: float) -> dict[str, float]:
    from scipy.optimize import minimize  # slow to import

    rows = [traits(pair, kind) for pair, kind in decided]
    uses = Counter(name for row in rows for name in row)
    names = [name for name, _ in uses.most_common(MOST_TRAITS)]
    values = np.array([[row.get(name, 0) for name in names] for row in rows])
    before = np.array([STEEPNESS * (pair.score - threshold) for pair, _ in decided])
    right = np.array([pair.priority is Priority.ACCEPTED for pair, _ in decided])

    def loss(weights: Array) -> tuple[float, Array]:
        odds = before + values @ weights
        cost = (
            np.logaddexp(0, np.where(right, -odds, odds)).sum() + weights @ weights / SPREAD**2 / 2
        )
        return cost, values.T @ (expit(odds) - right) + weights / SPREAD**2

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B")
    return dict(zip(names, best.x.tolist(), strict=True))


def learn(groups: Sequence[Candidates], threshold: float) -> None:
    """Changes the scores of the pairs that are neither decided nor declared."""
    pairs = [(pair, g.kind) for g in groups for pair in g.pairs if pair.likeness and not pair.link]
    if not (decided := [(pair, kind) for pair, kind in pairs if pair.is_decided]):
        return
    weights = _fitted(decided, threshold)
    for pair, kind in pairs:
        own = traits(pair, kind).items()
        pair.score += sum(weights.get(name, 0) * value for name, value in own) / STEEPNESS
