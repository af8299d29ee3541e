"""Scores the answers to one question: profile, verdicts, marks, score and grade, in that order."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lsa_index.core.records import Record
from lsa_index.core.store import Array
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.rubric.model import Kind, Rubric
from lsa_index.language.words import Language
from lsa_index.lsa.measures.ranking import rounded
from lsa_index.marking.judges.checking import HEDGED
from lsa_index.marking.judges.judge import Judge
from lsa_index.marking.judges.verdicts import Correction, Status, Verdict
from lsa_index.marking.scoring.agreement import PointAgreement, quadratic_kappa
from lsa_index.marking.scoring.calibration import EssayFeatures
from lsa_index.marking.scoring.flags import flags_after
from lsa_index.marking.scoring.formula import Score, ScoreFormula, on_points
from lsa_index.marking.scoring.grading import GradePredictor
from lsa_index.marking.scoring.mark_model import MarkModels
from lsa_index.marking.scoring.marks import (
    corrected,
    status_of,
    suggested_mark,
    supported,
    total,
    with_mark,
)
from lsa_index.marking.scoring.profiles import Profiler, Profiles
from lsa_index.marking.scoring.relation_points import RelationScore
from lsa_index.marking.scoring.results import EssayScore, essay_score, sources_in_words
from lsa_index.marking.scoring.teacher import MarkedEssay, merged, text_digest

LEAST_SPREAD = 0.01  # so that a class with equal scores can still be standardised
FEWEST_COMPARED = 3  # essays: with fewer, a figure for agreement would mislead


class EssayOutcome(NamedTuple):
    verdicts: Sequence[Verdict]
    marks: Sequence[float | None]
    score: Score


@dataclass(frozen=True)
class QuestionScorer(Record):
    # Fitted to the class's texts.
    question_id: str
    rubric: Rubric
    judge: Judge
    profiler: Profiler
    formula: ScoreFormula
    known: Profiles  # of the class, or a sample of it, and of every marked essay
    known_ids: tuple[str, ...]
    # Fitted to the teacher's marking, by `taught`.
    marked: tuple[MarkedEssay, ...] = ()
    mark_models: MarkModels = field(default_factory=MarkModels)
    agreement: Mapping[str, PointAgreement] = field(default_factory=dict)
    # The mean of the square roots of the class's scores; `spread` is their spread.
    centre: float = 0.0
    spread: float = 1.0
    grading: GradePredictor = field(default_factory=GradePredictor)

    @property
    def question(self) -> str:
        return self.profiler.reader.question

    @property
    def language(self) -> Language:
        return self.profiler.reader.lexicon.language

    @property
    def handed_out(self) -> Sequence[str]:
        return self.profiler.reader.handed_out

    @property
    def uses_models(self) -> bool:
        return bool(self.judge.meaning)

    @property
    def relation_score(self) -> RelationScore | None:
        return self.profiler.relation_score

    @property
    def _by_relations(self) -> bool:
        return bool(self.relation_score and self.relation_score.space.is_score)

    @property
    def sources(self) -> str:
        ontology, others = bool(self.relation_score), bool(self.formula.class_share)
        return sources_in_words(
            self.rubric, ontology=ontology, others=others, paper=self._by_relations
        )

    def profiles(self, essays: Sequence[Essay], read: Profiles | None = None) -> Profiles:
        """A row for each essay. Only the texts that are not in `read`, or known, are read."""
        read, digests = read or self.known, list(map(text_digest, essays))
        if new := {d: e for d, e in zip(digests, essays, strict=True) if d not in read.rows}:
            texts = [self.profiler.reader.analyse(essay.paragraphs) for essay in new.values()]
            read += self.profiler(
                list(new), texts, self.judge.examine(texts), self.profiler.features(texts)
            )
        return read.of(digests)

    def _outcomes(
        self, profiles: Profiles, corrections: Sequence[Sequence[Correction]]
    ) -> list[EssayOutcome]:
        points = self.rubric.points
        predicted = self.mark_models.predict(profiles)
        outcomes = []
        for row, verdicts in enumerate(self.judge.verdicts(profiles.findings)):
            given, marks = {c.point_id: c for c in corrections[row]}, []
            for place, point in enumerate(points):
                verdict = verdicts[place]
                if point.point_id in predicted and verdict.status is not Status.CONTRADICTED:
                    needs_passage = self.mark_models.by_point[point.point_id].needs_passage
                    mark: float | None = supported(
                        point, verdict, predicted[point.point_id][row], needs_passage=needs_passage
                    )
                    verdict = with_mark(point, verdict, mark or 0)
                else:
                    mark = suggested_mark(point, verdict)
                verdicts[place], mark = corrected(point, verdict, mark, given.get(point.point_id))
                marks.append(mark)
            outcomes.append(
                EssayOutcome(verdicts, marks, self._score(profiles, row, verdicts, marks))
            )
        return outcomes

    def _score(
        self, profiles: Profiles, row: int, verdicts: list[Verdict], marks: list[float | None]
    ) -> Score:
        likeness, substance, by_relations = profiles.figures[row].tolist()
        if self._by_relations:
            return Score(value := min(max(by_relations, 0), 1), 0, value)
        credit = on_points(self.rubric, verdicts) if verdicts else substance
        return self.formula(self.rubric, verdicts, marks, credit, likeness)

    def _described(self, scores: Array, profiles: Profiles) -> EssayFeatures:
        # Uses the square root, because teachers separate weak answers more finely than strong ones.
        return EssayFeatures((np.sqrt(scores) - self.centre) / self.spread, profiles.vectors)

    def taught(
        self, marking: Sequence[tuple[Essay, MarkedEssay]], read: Profiles | None = None
    ) -> "QuestionScorer":
        """A copy that has also learned these grades and corrections. Only new texts are read."""
        new = list({m.digest: e for e, m in marking if m.digest not in self.known.rows}.values())
        known = self.known + self.profiles(new, read) if new else self.known
        known_ids = (*self.known_ids, *(essay.essay_id for essay in new))
        marked = merged(self.marked, (essay for _, essay in marking))
        taken = {essay.digest for essay in marked}
        rest = [row for row, digest in enumerate(known.digests) if digest not in taken]
        profiles = known.of([*(e.digest for e in marked), *(known.digests[row] for row in rest)])
        ids = [*(essay.essay_id for essay in marked), *(known_ids[row] for row in rest)]
        scorer = replace(self, known=known, known_ids=known_ids, marked=marked)._learned(profiles)
        corrections = [*(essay.corrections for essay in marked), *[()] * len(rest)]
        scores = _for_grading(scorer._outcomes(profiles, corrections))
        roots = np.sqrt(scores) if len(scores) else np.zeros(1)
        scorer = replace(
            scorer, centre=float(roots.mean()), spread=max(float(roots.std()), LEAST_SPREAD)
        )
        grading = GradePredictor.fit(ids, marked, scores, scorer._described(scores, profiles))
        return replace(scorer, grading=grading)

    def _learned(self, profiles: Profiles) -> "QuestionScorer":
        """The first rows of `profiles` are those of the marked essays."""
        points = {p.point_id: p for p in self.rubric.points if p.kind is not Kind.BY_HAND}
        statuses: dict[str, dict[int, Status]] = defaultdict(dict)
        marks: dict[str, dict[int, Correction]] = defaultdict(dict)
        for row, essay in enumerate(self.marked):
            for c in (c for c in essay.corrections if c.point_id in points and essay.is_read):
                if status := status_of(c, points[c.point_id]):
                    statuses[c.point_id][row] = status
                    marks[c.point_id][row] = c
        judge, compared = self.judge.taught(profiles.findings, statuses)
        mark_models = MarkModels.fit(self.rubric, profiles, marks)
        agreement = {}
        for point_id, sides in compared.items():
            if len(sides) < FEWEST_COMPARED:
                continue
            teachers, ours = sides.T.astype(float)
            kappa = quadratic_kappa(ours, teachers) if np.ptp(teachers) else None
            kappa = mark_models.kappa(point_id, kappa)
            agreement[point_id] = PointAgreement(
                len(sides), float(np.mean(teachers == ours)), kappa
            )
        return replace(self, judge=judge, mark_models=mark_models, agreement=agreement)

    @cached_property
    def _corrections(self) -> dict[tuple[str, str], Sequence[Correction]]:
        return {(e.essay_id, e.digest): e.corrections for e in self.marked if e.corrections}

    def results(self, essays: Sequence[Essay]) -> list[EssayScore]:
        return [result for result, _ in self.judged(essays)]

    def judged(
        self, essays: Sequence[Essay], read: Profiles | None = None
    ) -> list[tuple[EssayScore, Sequence[Verdict]]]:
        """Each essay's result, and the verdicts behind it."""
        profiles = self.profiles(essays, read)
        keys = [(e.essay_id, digest) for e, digest in zip(essays, profiles.digests, strict=True)]
        outcomes = self._outcomes(profiles, [self._corrections.get(key, ()) for key in keys])
        scores = _for_grading(outcomes)
        grades = self.grading.grades(essays, scores, self._described(scores, profiles))
        corrected_ids = {essay_id for essay_id, _ in self._corrections}
        results = []
        for row, (essay, outcome) in enumerate(zip(essays, outcomes, strict=True)):
            if essay.unreadable:
                outcome = _only_the_teachers(outcome)
            result = essay_score(essay, self, outcome.verdicts, outcome.marks, grades[row])
            changed = essay.essay_id in corrected_ids and keys[row] not in self._corrections
            if not essay.unreadable or (outcome.marks and None not in outcome.marks):
                result = self._scored(result, outcome, profiles, row, changed=changed)
            results.append((result, outcome.verdicts))
        return results

    def _scored(
        self,
        result: EssayScore,
        outcome: EssayOutcome,
        profiles: Profiles,
        row: int,
        *,
        changed: bool,
    ) -> EssayScore:
        signs, (value, from_verdicts, _) = profiles.signs[row], rounded(np.array(outcome.score))
        own = signs.flags if result.words is not None else ()
        flags = flags_after(own, self.rubric.points, outcome.verdicts)
        if any(verdict.reason == HEDGED for verdict in outcome.verdicts):
            flags.append("hedging")
        if changed:
            flags.append("changed-since-graded")
        got, possible = total(self.rubric, outcome.marks)
        has_ontology = bool(self.relation_score)
        return replace(
            result,
            score=float(value),
            from_verdicts=float(from_verdicts),
            from_likeness=round(float(value - from_verdicts), 6),
            marks=round(got, 4) if possible else None,
            relation_score=float(profiles.figures[row, 2]) if has_ontology else None,
            flags=tuple(dict.fromkeys([*flags, *result.flags])),
            paragraph_relevance=signs.relevance,
            set_aside=tuple(zip(signs.set_aside, signs.why_set_aside, strict=True)),
        )


def _for_grading(outcomes: Sequence[EssayOutcome]) -> Array:
    return rounded(np.array([outcome.score.for_grading for outcome in outcomes], float))


def _only_the_teachers(outcome: EssayOutcome) -> EssayOutcome:
    """Keeps only the teacher's verdicts, for an essay that could not be read."""
    verdicts = [
        Verdict(v.point_id, Status.UNMARKED, 0, "", comment=v.comment) if v.is_open else v
        for v in outcome.verdicts
    ]
    marks = [mark if v.status else None for v, mark in zip(verdicts, outcome.marks, strict=True)]
    return EssayOutcome(verdicts, marks, outcome.score)
