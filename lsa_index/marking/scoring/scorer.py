"""Fits every question of an assignment, and scores a batch in shards."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from lsa_index.core.errors import InputError, notes
from lsa_index.core.progress import with_time_left
from lsa_index.core.runs import Run
from lsa_index.core.workers import Workers
from lsa_index.formats.essays.batch import Batch
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.questions.model import Question
from lsa_index.formats.rubric.model import Rubric
from lsa_index.marking.judges.trust import Trust
from lsa_index.marking.scoring import remarks
from lsa_index.marking.scoring.classes import class_samples
from lsa_index.marking.scoring.duplicates import Signatures
from lsa_index.marking.scoring.fitting import Course, fitted_again
from lsa_index.marking.scoring.question_scorer import QuestionScorer
from lsa_index.marking.scoring.results import EssayScore, PointResult
from lsa_index.marking.scoring.teacher import Marking, text_digest


@dataclass(frozen=True)
class AssignmentScorer:
    scales: Sequence[QuestionScorer]  # one for each question
    signatures: Signatures  # of the class, so that a late essay is compared with it
    # For an assignment that an older release saved: the ids of its class. What it learned from
    # their texts cannot be used, so it is fitted again when they are given.
    lost_class: frozenset[str] = frozenset()
    _signed: bytes = b""  # a digest of the essays whose signatures were added last

    def __reduce__(self) -> tuple[Any, ...]:
        """Workers do not look for near-duplicates."""
        return AssignmentScorer, (self.scales, Signatures.joined([]))

    @classmethod
    def fit(cls, batch: Batch, questions: Sequence[Question], course: Course) -> "AssignmentScorer":
        """Fitted to the class's texts. It must be `taught` before it scores, if only nothing."""
        if not questions:
            raise InputError("scoring needs a question; give at least one")
        rubrics = [question.rubric(course.language) for question in questions]
        ids = [question.question_id for question in questions]
        batch.check_language(course.language)
        remarks.note_course(course, questions, rubrics)
        cases = list(zip(questions, rubrics, class_samples(batch, ids), strict=True))
        sizes = [len(sample) + 1 for *_, sample in cases]
        scales = [course.fit(*case) for case in with_time_left(cases, "questions", sizes)]
        remarks.note_handouts(scales)
        return cls(scales, Signatures.joined([]))

    def ready_for(self, batch: Batch) -> "AssignmentScorer":
        """An older assignment is fitted again, if the batch has most of its class."""
        if not self.lost_class:
            return self
        present = self.lost_class.intersection(essay.essay_id for essay in batch)
        if len(present) <= len(self.lost_class) / 2:
            remarks.note_lost_class()
            return self
        notes.info("an older lsa-index saved this assignment, so it is fitted to its class again")
        samples = class_samples(batch, self.question_ids)
        scales = [
            fitted_again(scale.plan, scale.marked, sample, batch)
            for scale, sample in zip(self.scales, samples, strict=True)
        ]
        remarks.note_agreement(scales)
        return AssignmentScorer(scales, self.signatures)

    @property
    def rubrics(self) -> dict[str, Rubric]:
        return {scale.question_id: scale.rubric for scale in self.scales}

    def taught(self, batch: Batch, marking: Marking, workers: Workers) -> "AssignmentScorer":
        """With more grades and corrections, for essays of this batch."""
        scales = taught_together(self.scales, marking)
        if not self.lost_class:
            remarks.note_agreement(scales)
        return replace(self, scales=scales)._with_signatures(batch, workers)

    @property
    def question_ids(self) -> list[str]:
        return [scale.question_id for scale in self.scales]

    def __call__(self, essays: list[Essay]) -> list[EssayScore]:
        """The work on one shard."""
        rows: list[tuple[int, EssayScore]] = []
        answering = defaultdict(list)
        for place, essay in enumerate(essays):
            answering[essay.question_id].append(place)
        for scale in self.scales:
            if places := sorted({*answering[""], *answering[scale.question_id]}):
                rows += zip(places, scale.results([essays[n] for n in places]), strict=True)
        return [result for _, result in sorted(rows, key=lambda row: row[0])]

    def points(self, essays: list[Essay]) -> list[PointResult]:
        return [point for result in self(essays) for point in result.points]

    def fitting(self, workers: Workers) -> Workers:
        judge = self.scales[0].plan.judge
        return workers.for_models() if judge.encoder or judge.entailment else workers

    def _with_signatures(self, batch: Batch, workers: Workers) -> "AssignmentScorer":
        digest = hashlib.sha256()
        for essay in batch:
            digest.update(ascii((essay.essay_id, essay.question_id, text_digest(essay))).encode())
        if digest.digest() == self._signed:
            return self
        given = [text for scale in self.scales for text in (scale.question, *scale.handed_out)]
        given += [text for source in self.scales[0].plan.task.sources for text in source.paragraphs]
        sign = partial(Signatures.of, given, self.scales[0].language)
        new = Signatures.joined(
            [
                signatures_of
                for _, signatures_of in workers.run(sign, batch.shards(), batch.shard_count)
            ]
        )
        signatures = Signatures.joined([self.signatures.without(new), new])
        return replace(self, signatures=signatures, _signed=digest.digest())

    def run(self, batch: Batch, workers: Workers) -> Run[EssayScore]:
        remarks.note_sources(self.scales)
        twins = self._with_signatures(batch, workers).signatures.twins()

        workers = self.fitting(workers)

        def flagged(result: EssayScore) -> EssayScore:
            essay_id = result.essay_id
            twin = twins.get((essay_id, result.question_id)) or twins.get((essay_id, ""))
            return (
                replace(result, flags=(*result.flags, f"near-duplicate:{twin}")) if twin else result
            )

        def shards(start: int) -> Iterator[list[EssayScore]]:
            for _, results in workers.run(self, batch.shards(start), batch.shard_count - start):
                yield list(map(flagged, results))

        return Run(batch.shard_count, shards)


def taught_together(scales: Sequence[QuestionScorer], marking: Marking) -> list[QuestionScorer]:
    """What one question shows about the model counts for the others too."""
    taught = [scale.taught(marking.get(scale.question_id, ())) for scale in scales]
    trusts = [scale.trust for scale in taught]
    if len(taught) == 1 or set(trusts) == {Trust()}:
        return taught
    elsewhere = (sum(trusts[:n] + trusts[n + 1 :], Trust()) for n in range(len(trusts)))
    return [scale.taught((), elsewhere=own) for scale, own in zip(taught, elsewhere, strict=True)]
