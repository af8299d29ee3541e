"""Chooses each essay's best sentences for each key point, and has their claims checked."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lsa_index.core.store import Array
from lsa_index.language.tokens import Span
from lsa_index.marking.judges.candidates import Candidate
from lsa_index.marking.judges.checking import Check, Checker
from lsa_index.marking.judges.feedback import best_rows
from lsa_index.marking.judges.likeness import Likeness, WordSettings

Candidates = list[list[list[Candidate]]]  # for each essay, for each point
EXPLAINED = 0.8  # no error is reported if the sentence states another point that is this similar
# A sentence with this share of a misconception's words does not support a less similar point.
STATED = 0.7
MISCONCEPTION = "misconception"


@dataclass(frozen=True)
class Chooser:
    checker: Checker
    settings: WordSettings
    points: int
    owners: Array  # for each wording: the index of its point
    is_wrong: Array  # for each wording: is it a misconception's?
    context: Array  # for each wording: the weight of a term in the sentence before or after
    shares: Array  # terms x wordings

    def supports(self, likeness: Likeness, values: Array) -> Array:
        """A copy of `values`, with 0 for an essay's best sentence if it makes a wrong claim."""
        supported = values.copy()
        for rows in best_rows(values, likeness.starts).tolist():
            for wording, row in enumerate(rows):
                if values[row, wording] >= self.settings.weakest:
                    supported[row, wording] *= self.checker.check(
                        wording, likeness.sentences[row]
                    ).kept
        return supported

    def _span(self, likeness: Likeness, row: int, wording: int, rows: range) -> Span:
        """The sentence's span. For a long point, it includes neighbours that add to the point."""
        span = likeness.sentences[row].span
        if not self.context[wording]:
            return span
        for other in (row - 1, row + 1):
            if (
                other in rows
                and (beside := likeness.sentences[other].span).paragraph == span.paragraph
            ):
                added = (likeness.present[other] - likeness.present[row]).clip(0)
                if self.context[wording] * added @ self.shares[:, wording] > self.settings.weakest:
                    span = span._replace(
                        start=min(span.start, beside.start), end=max(span.end, beside.end)
                    )
        return span

    def candidates(self, likeness: Likeness, enough: int = 1) -> Candidates:
        """Checks sentences, best first, until the rules accept `enough` for each wording."""
        candidates, settings = [], self.settings
        for start, end in pairwise(likeness.starts.tolist()):
            values = likeness.values[start:end].round(4)
            essay: list[list[Candidate]] = [[] for _ in range(self.points)]
            ranked = np.argsort(-values, axis=0, kind="stable")[: self.settings.candidates]
            for wording, places in enumerate(ranked.T.tolist()):
                accepted = 0
                for place in places:
                    row, value = start + place, max(float(values[place, wording]), 0)
                    span = self._span(likeness, row, wording, range(start, end))
                    overlap = float(likeness.overlap[row, wording])
                    weak = max(value, overlap) < self.settings.weakest
                    check = (
                        Check() if weak else self.checker.check(wording, likeness.sentences[row])
                    )
                    if end - start > settings.short_answer and overlap < settings.plainly:
                        check = check._replace(contradicts=False)
                    if check.contradicts:
                        value = max(value, overlap, settings.contradiction)
                    essay[self.owners[wording]].append(
                        Candidate(span, value, check, sentence=row, wording=wording)
                    )
                    if check.kept == 1:
                        accepted += 1
                    if weak or (accepted >= enough and not self.is_wrong.any()):
                        break  # the weaker ones cannot change the verdict
            self._settle([candidate for own in essay for candidate in own], likeness)
            candidates.append(essay)
        return candidates

    def _settle(self, candidates: list[Candidate], likeness: Likeness) -> None:
        """A sentence that states one point is not an error about another, less similar point."""
        best: dict[tuple[int, bool], float] = {}
        for c in candidates:
            key = c.sentence, bool(self.is_wrong[c.wording])
            best[key] = max(
                best.get(key, 0), likeness.overlap[c.sentence, c.wording] * c.check.kept
            )
        for c in candidates:
            overlap = likeness.overlap[c.sentence, c.wording]
            right, wrong = (best.get((c.sentence, kind), 0) for kind in (False, True))
            if self.is_wrong[c.wording]:
                c.check = Check(0) if right >= max(overlap, STATED) or c.check.reason else c.check
            elif (
                c.check.reason and overlap > 0 and right >= EXPLAINED * overlap and not c.check.kept
            ):
                c.check = Check(0)
            elif wrong > max(overlap, STATED) and c.check.kept:
                c.check = Check(0, reason=MISCONCEPTION)
