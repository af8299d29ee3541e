"""Judging by meaning: an encoder finds passages, and a small model checks the doubtful verdicts.

Alone, that model is often worse than the words. So it gives only a second opinion.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lsa_index.core.models.batches import windows
from lsa_index.core.models.encoder import get_encoder
from lsa_index.core.models.entailment import MOST_TOKENS, get_entailment
from lsa_index.core.store import Array
from lsa_index.formats.rubric.model import Kind
from lsa_index.marking.judges.contract import Opinion, SecondOpinion
from lsa_index.marking.judges.feedback import Feedback, by_chance
from lsa_index.marking.judges.likeness import Likeness
from lsa_index.marking.judges.reading import AnswerText
from lsa_index.marking.judges.signs import INTERCEPT, WEIGHTS
from lsa_index.marking.judges.words import WordJudge

# The encoder, if there is one.
ENCODER_SHARE = 0.45  # of the likeness; the words have the rest
FEEDBACK_SHARE = 0.3  # of feedback in the encoder's space, in a large class
UNRELATED, PARAPHRASE = 0.2, 0.85  # the cosines for a likeness of 0 (at least) and of 1
LEAST_RANGE = 0.2  # between those two
EXACT_POWER = 8  # of the overlap, as a lowest likeness; only nearly exact words reach it

# The model that is asked.
# It is asked between these log-odds by words. An essay has many points, so its range is narrower.
ANSWER_DOUBT, ESSAY_DOUBT = (-1.9, 2.4), (-1.0, 0.8)
LENIENCE = 0.4  # is taken from its log-odds, as it says yes too easily to a passage of an essay
PASSAGES = 3  # sentences of an essay that it reads
SHORT_ANSWER = 4  # sentences. If a question has one point, such an answer is judged as a whole.
ASKED_WORDS = 50  # from the end of a long question, or from the start of a long point
# The probability of "no" that is a contradiction: for a whole answer that has a word of the point,
# and for any other passage. The model gives nearly the first to a text on another subject.
DENYING_ANSWER, DENYING_PASSAGE = 0.12, 0.5
_YES_OR_NO = "\n\nOPTIONS:\n- Yes\n- No"


class _Case(NamedTuple):
    essay: int
    place: int  # of the point
    point: str
    passage: str
    question: str  # only for an answer that is judged as a whole
    shares_a_word: bool  # with the point

    @property
    def denying(self) -> float:
        return DENYING_ANSWER if self.question and self.shares_a_word else DENYING_PASSAGE

    @property
    def is_it_stated(self) -> str:
        if self.question:
            return (
                f"Question: {self.question}\nReference answer: {self.point}\n"
                f"Student answer: {self.passage}\nIs the student answer correct?{_YES_OR_NO}"
            )
        return (
            f"Student's text: {self.passage}\nKey point: {self.point}\n"
            f"Does the student's text make the key point?{_YES_OR_NO}"
        )

    @property
    def does_it_follow(self) -> str:
        return (
            f'{self.passage}\nBased on the paragraph above can we conclude that "{self.point}"?'
            "\n\nOPTIONS:\n- Yes\n- It's impossible to say\n- No"
        )


def _by_words(opinion: Opinion) -> float:
    return float(INTERCEPT + np.dot(opinion.signs, WEIGHTS))


@dataclass(frozen=True)
class MeaningJudge:
    words: WordJudge
    encoder: str  # one of these two may be empty
    entailment: str
    revisions: tuple[str, ...] = ()
    chance: Array | None = None  # the cosine of a sentence that is only on the topic, by wording
    feedback: Feedback | None = None

    @classmethod
    def fit(
        cls, words: WordJudge, texts: Sequence[AnswerText], encoder: str, entailment: str
    ) -> "MeaningJudge":
        judge = cls(words, encoder, entailment)
        judge = replace(judge, revisions=judge._revisions())
        if not encoder:
            return judge
        likeness = words.likeness(texts)
        vectors, cosines = judge._encoded(likeness)
        chance = by_chance(cosines, likeness.starts).clip(UNRELATED)
        seeds = words.chooser.supports(likeness, _blend(likeness, cosines, chance).clip(0, 1))
        return replace(judge, chance=chance, feedback=Feedback.fit(vectors, seeds, likeness.starts))

    def _revisions(self) -> tuple[str, str]:
        return (
            get_encoder(self.encoder).revision if self.encoder else "",
            get_entailment(self.entailment).revision if self.entailment else "",
        )

    def changed_models(self) -> list[str]:
        """One line for each model that has changed since fitting."""
        cases = zip((self.encoder, self.entailment), self.revisions, self._revisions(), strict=True)
        return [f"{name} was {old[:8]} and is {new[:8]}" for name, old, new in cases if old != new]

    def _encoded(self, likeness: Likeness) -> tuple[Array, Array]:
        encode = get_encoder(self.encoder).vectors
        vectors = encode([sentence.text for sentence in likeness.sentences])
        points = encode([wording.text for wording in self.words.wordings], as_query=True)
        return vectors, vectors @ points.T

    def _likeness(self, texts: Sequence[AnswerText]) -> Likeness:
        words, likeness = self.words, self.words.likeness(texts)
        if self.chance is None or not self.feedback:
            return likeness
        vectors, cosines = self._encoded(likeness)
        values = _blend(likeness, cosines, self.chance)
        values += FEEDBACK_SHARE * words.trust * ~words.is_wrong * (self.feedback(vectors) - values)
        values = np.maximum(values, likeness.overlap**EXACT_POWER)
        both = np.hstack([likeness.vectors, vectors]) / np.float32(2**0.5)
        return replace(likeness, values=values, vectors=both)

    def opinions(self, texts: Sequence[AnswerText]) -> Iterator[list[Opinion]]:
        words, likeness = self.words, self._likeness(texts)
        opinions = list(words.opinions_on(likeness, words.chooser.candidates(likeness)))
        if self.entailment:
            self._ask(list(self._cases(likeness, opinions)), opinions)
        return iter(opinions)

    def _cases(self, likeness: Likeness, opinions: Sequence[Sequence[Opinion]]) -> Iterator[_Case]:
        """A passage that is too long for the model gives a case for each of its parts."""
        words, count = self.words, get_entailment(self.entailment).count
        question = " ".join(words.reader.task.question.split()[-ASKED_WORDS:])
        has_one_point = sum(point.is_claim for point in words.points) == 1
        for place, point in enumerate(words.points):
            if point.kind not in (Kind.CONTENT, Kind.MISCONCEPTION):
                continue
            own = np.flatnonzero((words.owners == place) & ~(words.is_wrong & point.is_claim))
            for essay, row in enumerate(opinions):
                odds = (
                    _by_words(row[place]) - WEIGHTS.misconception * row[place].signs.misconception
                )
                is_short = np.diff(likeness.starts[essay : essay + 2])[0] <= SHORT_ANSWER
                low, high = ANSWER_DOUBT if is_short else ESSAY_DOUBT
                if not (row[place].quote and low < odds < high):
                    continue
                is_whole = has_one_point and point.is_claim and is_short
                rows = words.nearest_rows(
                    likeness, essay, place, SHORT_ANSWER if is_whole else PASSAGES
                )
                wording = words.wordings[
                    own[likeness.values[rows][:, own].max(axis=0).round(4).argmax()]
                ]
                said = " ".join(wording.text.split()[: 2 * ASKED_WORDS])
                shares_a_word = bool(likeness.overlap[rows][:, own].any())
                case = _Case(essay, place, said, "", question if is_whole else "", shares_a_word)
                room = max(MOST_TOKENS - count(case.is_it_stated), ASKED_WORDS)
                passage = " ".join(likeness.sentences[n].text for n in rows)
                yield from (case._replace(passage=part) for part in windows(passage, room, count))

    def _ask(self, cases: Sequence[_Case], opinions: list[list[Opinion]]) -> None:
        model = get_entailment(self.entailment)
        answers = model([case.is_it_stated for case in cases])
        best: dict[tuple[int, int], tuple[float, _Case]] = {}
        for case, (yes, no, _) in zip(cases, answers.tolist(), strict=True):
            answer = round(yes - no - (0 if case.question else LENIENCE), 2), case
            best[case[:2]] = max(answer, best.get(case[:2], answer))
        # It may contradict if the model rejects it, and it is an answer or has the point's words.
        rejected = [
            case
            for (essay, place), (odds, case) in best.items()
            if odds < 0
            and self.words.points[place].is_claim
            and not opinions[essay][place].contradicts
            if case.question or _by_words(opinions[essay][place]) > 0
        ]
        denials = np.exp(model([case.does_it_follow for case in rejected])[:, 1])
        denied = {
            case for case, chance in zip(rejected, denials, strict=True) if chance >= case.denying
        }
        for (essay, place), (odds, case) in best.items():
            second = SecondOpinion(odds, contradicts=case in denied)
            opinions[essay][place] = opinions[essay][place].beside(second)


def _blend(likeness: Likeness, cosines: Array, chance: Array) -> Array:
    meaning = (cosines - chance) / (PARAPHRASE - chance).clip(LEAST_RANGE)
    return np.asarray(likeness.values + ENCODER_SHARE * (meaning - likeness.values))
