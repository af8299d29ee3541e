"""A judge examines the essays once. It decides again after each of the teacher's corrections."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from lsa_index.core.records import Record
from lsa_index.core.store import Array
from lsa_index.formats.rubric.model import KeyPoint, Kind
from lsa_index.language.analysis import AnalysedText, Span
from lsa_index.marking.judges.checking import REASONS
from lsa_index.marking.judges.findings import Findings
from lsa_index.marking.judges.learning import Lesson, Passages
from lsa_index.marking.judges.meaning import MeaningFinder
from lsa_index.marking.judges.relations import RelationFinder, RelationUse
from lsa_index.marking.judges.verdicts import JUDGE, Status, Verdict
from lsa_index.marking.judges.words import WordFinder

MOST_EXAMPLES = 1000  # for each point, because the kernel's cost is cubic


@dataclass(frozen=True)
class Thresholds:
    covered: float = 0.38  # a lower value accepts near misses; a higher one misses paraphrases
    misconception: float = 0.7  # higher, because a misconception shares words with the right answer
    full: float = 0.9  # earns a point's full credit, because nobody uses every word of it
    near: float = 0.2  # a weaker passage is not shown as the nearest one to a missing point
    steepness: float = 8  # of the probability, as the support passes its threshold
    surest: float = 0.95  # the highest confidence that a judge reports
    against: float = 0.8  # the probability that a contradiction is a real one
    doubted: float = 0.65  # the probability that a passage with a small difference is right


@dataclass(frozen=True)
class Judge(Record):
    """The finders search the essays, and corrections do not change them.

    `lessons` are by point id.
    """

    words: WordFinder
    meaning: MeaningFinder | None
    relations: RelationFinder
    thresholds: Thresholds = field(default_factory=Thresholds)
    lessons: Mapping[str, Lesson] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return "meaning" if self.meaning else "words"

    @cached_property
    def points(self) -> tuple[KeyPoint, ...]:
        return (*self.words.points, *self.relations.points)

    def examine(self, texts: Sequence[AnalysedText]) -> Findings:
        said = self.relations.read([text.paragraphs for text in texts])
        return self.with_relations(self.examine_key_points(texts), texts, said)

    def examine_key_points(self, texts: Sequence[AnalysedText]) -> Findings:
        if self.meaning:
            return self.meaning.examine(self.words, texts)
        return self.words.examine(texts)

    def with_relations(
        self,
        key_points: Findings,
        texts: Sequence[AnalysedText],
        said: Sequence[Sequence[RelationUse]],
    ) -> Findings:
        related = self.relations.findings(texts, said, key_points.vectors.shape[2])
        return Findings.joined([key_points, related], axis=1)

    def _priors(self, findings: Findings, place: int) -> tuple[Passages, Array]:
        """For each essay, the probabilities that it states the point and that it denies it."""
        limits, against = self.thresholds, findings.against[:, place]
        is_wrong = self.points[place].kind is Kind.MISCONCEPTION
        threshold = limits.misconception if is_wrong else limits.covered
        margins = np.where(against >= threshold, -against, findings.support[:, place]) - threshold
        stated = 1 / (1 + np.exp(-limits.steepness * margins))
        contradicted = limits.against * (against >= threshold)
        return Passages(margins, findings.vectors[:, place]), np.c_[stated, contradicted]

    def taught(
        self, findings: Findings, given: Mapping[str, Mapping[int, Status]]
    ) -> tuple["Judge", dict[str, Array]]:
        """Learns from the teacher's verdicts, which are given by point id and row of the findings.

        For each point, it also returns the teacher's and the judge's verdict on each of those
        essays. The judge's verdict is predicted without the teacher's verdict on that essay.
        """
        lessons, compared = {}, {}
        for place, point in enumerate(self.points):
            if not (own := dict(list(given.get(point.point_id, {}).items())[-MOST_EXAMPLES:])):
                continue
            rows, statuses = np.array(list(own)), list(own.values())
            passages, priors = self._priors(findings, place)
            wrong = np.array([status is Status.CONTRADICTED for status in statuses])
            stated = np.array([status is Status.COVERED for status in statuses])
            if point.kind is Kind.MISCONCEPTION:
                stated, wrong = stated | wrong, np.zeros_like(wrong)
            errors = np.c_[stated, wrong] - priors[rows]
            errors[:, 1] *= stated | wrong.any()  # a teacher may never use "contradicted"
            lessons[point.point_id], unseen = Lesson.fit(passages[rows], errors)
            compared[point.point_id] = np.c_[stated, priors[rows, 0] + unseen[:, 0] >= 0.5]
        return replace(self, lessons=lessons), compared

    def verdicts(self, findings: Findings) -> list[list[Verdict]]:
        """For each essay, one for each point."""
        columns = [self._verdicts(findings, place) for place in range(len(self.points))]
        return [[column[row] for column in columns] for row in range(len(findings.support))]

    def _verdicts(self, findings: Findings, place: int) -> list[Verdict]:
        point, limits = self.points[place], self.thresholds
        if point.kind is Kind.BY_HAND:
            return [Verdict(point.point_id, Status.UNMARKED, 0, "")] * len(findings.support)
        passages, priors = self._priors(findings, place)
        lesson = self.lessons.get(point.point_id)
        chances = (priors + (lesson(passages) if lesson else 0)).clip(0, 1).round(4)
        support = findings.support[:, place]
        # The teacher's corrections change the credit as much as the probability.
        some = (2 * support / limits.near - 1).clip(0, 1)  # a very low likeness earns nothing
        shift = chances[:, 0] - priors[:, 0].round(4)
        credits = some * support / limits.full + shift * np.maximum(some, chances[:, 0] >= 0.5)
        credits = credits.clip(0, 1)
        spans = findings.support_spans[:, place].tolist(), findings.refused_spans[:, place].tolist()
        verdicts = []
        for row, (stated, contradicted) in enumerate(chances.tolist()):
            best, refused = _span(spans[0][row]), _span(spans[1][row])
            reason, credit = REASONS[findings.reasons[row, place]], float(credits[row])
            evidence, nearest, is_taught = None, None, False
            if stated >= 0.5 and (best or refused):
                is_wrong = point.kind is Kind.MISCONCEPTION
                status, sure = Status.CONTRADICTED if is_wrong else Status.COVERED, stated
                evidence = best if support[row] >= limits.near else refused or best
                is_taught = bool(priors[row, 0] < 0.5)
                if refused == evidence and not is_taught:  # the rules had a doubt about it
                    sure = min(sure, limits.doubted + max(float(shift[row]), 0))
                else:
                    reason = ""
            elif contradicted >= 0.5 and (best or refused):
                status, evidence, sure, credit = (
                    Status.CONTRADICTED,
                    refused or best,
                    contradicted,
                    0,
                )
            else:
                doubted = findings.refused[row, place] >= limits.covered
                nearest = refused if doubted else best if support[row] >= limits.near else None
                sure = min(1 - stated, limits.against if doubted else 1)
                status, reason = Status.MISSING, reason * bool(doubted)
            confidence = round(0.5 + (2 * limits.surest - 1) * max(sure - 0.5, 0), 2)
            details = evidence, credit, reason, nearest
            verdicts.append(
                Verdict(point.point_id, status, confidence, JUDGE, *details, "", is_taught)
            )
        return verdicts


def _span(numbers: Sequence[int]) -> Span | None:
    return Span(*numbers) if numbers[0] else None
