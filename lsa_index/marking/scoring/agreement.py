"""How well scores agree with a teacher's grades."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from lsa_index.core.errors import InputError, listing
from lsa_index.core.statistics import ranks
from lsa_index.core.store import Array
from lsa_index.formats.essays.grades import GradeKey


def pearson(ours: Array, theirs: Array) -> float:
    """0 where either side is constant."""
    return (
        float(np.corrcoef(ours, theirs)[0, 1]) if np.ptp(ours) > 1e-12 and np.ptp(theirs) else 0.0
    )


def spearman(ours: Array, theirs: Array) -> float:
    return pearson(ranks(ours), ranks(theirs))


def quadratic_kappa(ours: Array, theirs: Array) -> float:
    """Quadratic weighted kappa, with distances taken on the grade scale."""
    by_chance = ours.var() + theirs.var() + (ours.mean() - theirs.mean()) ** 2
    return float(1 - np.mean((ours - theirs) ** 2) / by_chance) if by_chance else 0.0


@dataclass(frozen=True)
class PointAgreement:
    """Agreement with the teacher on one key point.

    Each essay is predicted without its own verdict.
    """

    essays: int
    equal: float  # the share of those essays with the same verdict, or mark if that is predicted
    kappa: float | None  # None if the teacher gave them all the same

    @classmethod
    def of(cls, teachers: Array, ours: Array) -> "PointAgreement":
        kappa = quadratic_kappa(ours, teachers) if np.ptp(teachers) else None
        return cls(len(ours), float(np.mean(teachers == ours)), kappa)

    def __str__(self) -> str:
        kappa = "" if self.kappa is None else f", kappa {self.kappa:.2f}"
        return f"{self.equal:.0%} of {self.essays}{kappa}"


def place_keys(keys: Sequence[GradeKey], answered: Iterable[GradeKey], what: str) -> list[GradeKey]:
    """Each key as (essay, question), among the pairs that were `answered`."""
    ids = {essay_id for essay_id, _ in keys}
    questions = defaultdict(list)
    for essay_id, question_id in answered:
        if essay_id in ids:
            questions[essay_id].append(question_id)
    placed = []
    unknown: dict[str, None] = {}
    unclear: dict[str, None] = {}
    for essay_id, question_id in keys:
        fitting = [q for q in questions[essay_id] if question_id in ("", q, f"{q}.0")]
        if len(fitting) == 1:
            placed.append((essay_id, fitting[0]))
        else:
            (unclear if fitting else unknown)[f"{essay_id} {question_id}".strip()] = None
    if unknown:
        raise InputError(
            f"{what} for unknown essays: {listing(unknown)}; correct or remove those rows"
        )
    if unclear:
        raise InputError(
            f"{listing(unclear)} answer several questions; the {what} need a column question_id"
        )
    return placed
