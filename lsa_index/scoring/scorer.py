"""Fits every question of an assignment, and scores a batch in shards."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from lsa_index.base.errors import InputError, listing, notes
from lsa_index.base.runs import Run
from lsa_index.base.workers import Workers
from lsa_index.essays.batch import Batch
from lsa_index.essays.model import Essay
from lsa_index.measures.relations import RelationRanker
from lsa_index.questions.model import Question
from lsa_index.scoring.classes import Grades, classes
from lsa_index.scoring.duplicates import Signatures
from lsa_index.scoring.fit import fit_marker
from lsa_index.scoring.lexicon import Synonyms
from lsa_index.scoring.marker import Marked
from lsa_index.scoring.points import relation_points
from lsa_index.scoring.task import EssayScore, Task
from lsa_index.space.semantic import SemanticSpace
from lsa_index.text.language import Language


@dataclass(frozen=True)
class Scorer:
    tasks: list[Task]
    signatures: Signatures  # of the class, so that a late essay is compared with it
    # The sample's marks, which fitting has already worked out. Workers are not sent them.
    _marked: dict[tuple[str, tuple[str, ...]], Marked] = field(default_factory=dict)
    _fitted_to: Batch | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Scorer, (self.tasks, Signatures.joined([]))

    @classmethod
    def fit(
        cls,
        batch: Batch,
        questions: Sequence[Question],
        space: SemanticSpace | None,
        language: Language,
        grades: Grades | None,
        encoder: str | None,
        workers: Workers,
    ) -> "Scorer":
        if not questions:
            raise InputError("scoring needs a question; give at least one")
        found = classes(
            batch,
            [question.question_id for question in questions],
            {} if grades is None else grades,
        )
        batch.check_language(language)
        ranker = RelationRanker(space) if space else None
        if ranker:
            ranker.note_unknown_words(questions)
        synonyms = Synonyms(space.documents.classes if space else (), language)
        scorer = cls([], _signatures(batch, questions, workers), _fitted_to=batch)
        for question, group in zip(questions, found, strict=True):
            relations = relation_points(question, ranker) if ranker else []
            texts = [essay.paragraphs for essay in group.sample]
            marker, marks = fit_marker(question, texts, relations, synonyms, language, encoder)
            scorer._marked.update(
                ((question.question_id, text), mark)
                for text, mark in zip(texts, marks, strict=True)
            )
            top = ranker.vectors[ranker.top_ranked(question)] if ranker else np.zeros((0, 0))
            task = Task(
                marker, space.lsa if space else None, top, bool(space and space.method == "paper")
            )
            task, known = task.standardised(group.sample, marks), group.known
            scorer.tasks.append(task.calibrated(known, scorer._marks(task, known), group.grades))
        if grades is not None:
            scorer._check_grades()
        return scorer

    @property
    def question_ids(self) -> list[str]:
        return [task.question_id for task in self.tasks]

    def _check_grades(self) -> None:
        if not any(task.grading.calibration for task in self.tasks):
            graded = [task for task in self.tasks if task.grading.given] or self.tasks
            raise InputError(listing((t.grading.problem(t.question_id) for t in graded), 3))
        for task in self.tasks:
            task.grading.note_agreement(task.question_id)

    def _marks(self, task: Task, essays: Sequence[Essay]) -> list[Marked]:
        name = task.question_id
        new = [essay.paragraphs for essay in essays if (name, essay.paragraphs) not in self._marked]
        found = dict(zip(new, task.marker.mark(new), strict=True))
        return [found.get(e.paragraphs) or self._marked[name, e.paragraphs] for e in essays]

    def __call__(self, essays: list[Essay]) -> list[EssayScore]:
        """The work on one shard."""
        rows: list[tuple[int, EssayScore]] = []
        for task in self.tasks:
            if places := [n for n, essay in enumerate(essays) if essay.meets(task.question_id)]:
                own = [essays[n] for n in places]
                rows += zip(places, task.results(own, self._marks(task, own)), strict=True)
        return [result for _, result in sorted(rows, key=lambda row: row[0])]

    def run(self, batch: Batch, workers: Workers) -> Run[EssayScore]:
        for sources, count in Counter(task.sources for task in self.tasks).items():
            notes.info(f"scored {f'{count} questions ' * (count > 1)}against {sources}")
        if len(self.tasks) == 1 and (
            points := [p for p in self.tasks[0].marker.points if not p.ends]
        ):
            notes.info(
                f"key points in the reference: {len(points)}, of total weight "
                f"{sum(p.weight for p in points):g}"
            )
        signatures = self.signatures
        if batch is not self._fitted_to:
            new = _signatures(batch, [task.marker.question for task in self.tasks], workers)
            signatures = Signatures.joined([signatures.without(new), new])
        twins = signatures.twins()

        def flagged(result: EssayScore) -> EssayScore:
            twin = twins.get((result.essay_id, result.question_id)) or twins.get(
                (result.essay_id, "")
            )
            return (
                replace(result, flags=(*result.flags, f"near-duplicate:{twin}")) if twin else result
            )

        def shards(start: int) -> Iterator[list[EssayScore]]:
            for _, results in workers.run(self, batch.shards(start), batch.shard_count - start):
                yield list(map(flagged, results))

        return Run(batch.shard_count, shards)

    def note_suggestions(self) -> None:
        tasks = [task for task in self.tasks if task.grading.suggested]
        if len(tasks) == 1:
            notes.info(f"best to mark next, for --grades: {listing(tasks[0].grading.suggested)}")
        elif tasks:
            notes.info(
                "the column mark_next shows which essays are best to mark next, for --grades"
            )


def _signatures(batch: Batch, questions: Sequence[Question], workers: Workers) -> Signatures:
    sign = partial(Signatures.of, [question.text for question in questions])
    return Signatures.joined(
        [found for _, found in workers.run(sign, batch.shards(), batch.shard_count)]
    )
