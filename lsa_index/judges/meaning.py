"""Judging by meaning: an encoder finds the passages, and an entailment model checks them.

Either model alone is worse than the words. Likeness credits every error, and students seldom
entail a rubric's wording. So both only add to what the words find, or refuse it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lsa_index.base.store import Array
from lsa_index.judges.checking import MODEL, Check
from lsa_index.judges.feedback import Feedback, by_chance
from lsa_index.judges.findings import Candidate, Findings
from lsa_index.judges.words import Candidates, Likeness, WordFinder
from lsa_index.models.encoder import get_encoder
from lsa_index.models.entailment import get_entailment
from lsa_index.text.analysis import AnalysedText


@dataclass(frozen=True)
class MeaningSettings:
    encoder: float = 0.45  # the encoder's share of the likeness; the words have the rest
    feedback: float = 0.3  # the share of feedback in the encoder's space, in a large class
    unrelated: float = 0.2  # the cosines that stand for no likeness, at least, and for all
    paraphrase: float = 0.85
    not_entailed: float = 0.9  # of its likeness is left to a passage that entails nothing, and
    entailed: float = 0.3  # this is added for one that surely does
    refusing: float = 0.8  # from this probability of contradiction, a passage is no evidence
    # It contradicts the point from these probabilities: in a short answer, and in a longer one.
    # There it must also be about the point, as the model takes any other subject for a denial.
    denying: tuple[float, ...] = (0.7, 0.95)
    on_point: float = 0.5
    # Passages are checked from the best down, while one could still change the verdict.
    rounds: int = 3
    hopeless: float = 0.15  # likeness
    settled: float = 0.5  # support


@dataclass(frozen=True)
class MeaningFinder:
    encoder: str
    entailment: str  # none, for a language that the model does not know
    revisions: tuple[str, ...]
    settings: MeaningSettings
    chance: Array  # the cosine of a sentence that is only on the topic, for each wording
    feedback: Feedback | None = None

    @classmethod
    def fit(
        cls, words: WordFinder, texts: Sequence[AnalysedText], encoder: str, entailment: str
    ) -> "MeaningFinder":
        finder = cls(encoder, entailment, (), MeaningSettings(), np.zeros(0))
        likeness = words.likeness(texts)
        vectors, cosines = finder._encoded(words, likeness)
        chance = by_chance(cosines, likeness.starts).clip(finder.settings.unrelated)
        finder = replace(finder, revisions=finder._revisions(), chance=chance)
        seeds = words.supports(likeness, finder._blend(likeness, cosines).clip(0, 1))
        return replace(finder, feedback=Feedback.fit(vectors, seeds, likeness.starts))

    def _revisions(self) -> tuple[str, ...]:
        second = [get_entailment(self.entailment).revision] if self.entailment else []
        return get_encoder(self.encoder).revision, *second

    def changed_models(self) -> list[str]:
        """A line for each model that is not the one with which this was fitted."""
        cases = zip(
            (self.encoder, self.entailment), self.revisions, self._revisions(), strict=False
        )
        return [f"{name} was {old[:8]} and is {new[:8]}" for name, old, new in cases if old != new]

    def _encoded(self, words: WordFinder, likeness: Likeness) -> tuple[Array, Array]:
        encode = get_encoder(self.encoder).vectors
        vectors = encode([sentence.text for sentence in likeness.sentences])
        points = encode([wording.text for wording in words.wordings], as_query=True)
        return vectors, vectors @ points.T

    def _blend(self, likeness: Likeness, cosines: Array) -> Array:
        settings = self.settings
        meaning = (cosines - self.chance) / (settings.paraphrase - self.chance).clip(0.2)
        return np.asarray(likeness.values + settings.encoder * (meaning - likeness.values))

    def examine(self, words: WordFinder, texts: Sequence[AnalysedText]) -> Findings:
        likeness = words.likeness(texts)
        vectors, cosines = self._encoded(words, likeness)
        values = self._blend(likeness, cosines)
        if self.feedback:
            share = self.settings.feedback * words.trust * ~words.is_wrong
            values = values + share * (self.feedback(vectors) - values)
        values = np.maximum(values, likeness.overlap**8)  # the teacher's own words always do
        both = np.hstack([likeness.vectors, vectors]) / np.float32(2**0.5)
        likeness = replace(likeness, values=values, vectors=both)
        candidates = words.candidates(likeness, self.settings.rounds if self.entailment else 1)
        if self.entailment:
            self._check(words, texts, likeness, candidates)
        return words.findings(likeness, candidates)

    def _check(
        self,
        words: WordFinder,
        texts: Sequence[AnalysedText],
        likeness: Likeness,
        candidates: Candidates,
    ) -> None:
        """Changes the candidates in place. One that the rules have refused stays refused."""
        settings = self.settings
        waiting = []
        for text, essay in zip(texts, candidates, strict=True):
            is_short = len(text.sentences) <= words.settings.short_answer
            for own in essay:
                left = [
                    c for c in own if c.check.kept and (is_short or c.likeness >= settings.hopeless)
                ]
                waiting.append((text, is_short, sorted(left, key=lambda c: c.support)))
        for _ in range(settings.rounds):
            cases = []
            for text, is_short, left in (case for case in waiting if case[2]):
                c = left.pop()
                if likeness.sentences[c.sentence].tokens == words.wordings[c.wording].tokens:
                    left.clear()
                else:
                    cases.append((c.span.text(text.paragraphs), c, is_short, left))
            pairs = [(passage, words.wordings[c.wording].text) for passage, c, *_ in cases]
            answers = get_entailment(self.entailment)(pairs).tolist()
            for (_, c, is_short, left), chances in zip(cases, answers, strict=True):
                self._apply(c, *chances, is_short=is_short, is_wrong=words.is_wrong[c.wording])
                if c.support >= settings.settled and not words.is_wrong[c.wording]:
                    for other in left:
                        other.likeness = min(other.likeness, c.support) * settings.not_entailed
                    left.clear()

    def _apply(
        self, c: Candidate, entails: float, denies: float, *, is_short: bool, is_wrong: bool
    ) -> None:
        settings = self.settings
        sure = settings.denying[0] if is_short else settings.denying[1]
        contradicts = denies >= sure and (is_short or c.likeness >= settings.on_point)
        if is_wrong:
            c.likeness = max(c.likeness * settings.not_entailed, entails) * (1 - denies)
        elif contradicts or denies >= settings.refusing:
            c.check = Check(0, contradicts, MODEL)
            c.likeness = max(c.likeness, settings.on_point * contradicts)
        else:
            c.likeness = c.likeness * settings.not_entailed + settings.entailed * entails
