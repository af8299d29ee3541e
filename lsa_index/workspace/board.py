"""The whole class at one moment. Every page and every export is made from this."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from operator import is_

from lsa_index.base.errors import InputError
from lsa_index.judges.verdicts import TEACHER, Status, Verdict
from lsa_index.workspace.answers import Answer, Line
from lsa_index.workspace.model import (
    ONLY,
    Anonymity,
    Comment,
    Decision,
    Key,
    Phrases,
    PlannedPoint,
    PlannedQuestion,
    Rival,
    Total,
)
from lsa_index.workspace.roster import Roster, SubmittedAnswer
from lsa_index.workspace.store import Store
from lsa_index.workspace.suggesting import Suggestions

MOST_PHRASES = 200

Made = dict[Key, tuple[list[object], Answer]]  # each answer, with what it was made from


def _in_natural_order(text: str) -> list[str | int]:
    parts = re.split(r"(\d{1,20})", text.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


class Board:
    def __init__(
        self,
        store: Store,
        questions: Sequence[PlannedQuestion],
        roster: Roster,
        suggestions: Mapping[str, Suggestions],
        made: Made,
    ) -> None:
        """`made` is passed from each board to the next, because a change affects few answers."""
        self._made = made
        self.questions, self.roster, self._suggestions = questions, roster, suggestions
        self.decisions, self.totals = store.all(Decision), store.all(Total)
        self.comments, self.rivals = store.all(Comment), store.all(Rival)
        self._anonymity, self._phrases = store.get(Anonymity, ONLY), store.get(Phrases, ONLY)
        self._answers: dict[str, dict[str, Answer]] = {}

    @property
    def hides_names(self) -> bool:
        return self._anonymity is not None

    @cached_property
    def labels(self) -> dict[str, str]:
        """What each student is called, by essay id, in the order of the class list."""
        names = self.roster.names
        if self._anonymity:
            salt = self._anonymity.salt
            ids = sorted(names, key=lambda i: hashlib.sha256(ascii((salt, i)).encode()).digest())
            return {essay_id: f"Student {number}" for number, essay_id in enumerate(ids, 1)}
        counts = Counter(names.values())
        labels = {
            i: (name if counts[name] == 1 else f"{name} ({i})") if name else i
            for i, name in names.items()
        }
        return dict(sorted(labels.items(), key=lambda item: _in_natural_order(item[1])))

    def answers(self, question: PlannedQuestion) -> dict[str, Answer]:
        """By essay id, in the order of the class list."""
        if question.key not in self._answers:
            handed, places = self.roster.answers[question.key], self._places(question)
            own = {i: self._kept(handed[i], question, places) for i in self.labels if i in handed}
            self._answers.setdefault(question.key, own)  # two threads must get the same ones
        return self._answers[question.key]

    def answer(self, question_key: str, ref: str) -> Answer:
        own = (a for q in self.questions if q.key == question_key for a in self.answers(q).values())
        if not (wanted := next((answer for answer in own if answer.handed.ref == ref), None)):
            raise InputError("that essay or its question has been removed")
        return wanted

    def by_student(self) -> dict[str, list[Answer]]:
        each = [self.answers(question) for question in self.questions]
        return {i: [answers[i] for answers in each if i in answers] for i in self.labels}

    def _places(self, question: PlannedQuestion) -> dict[str, int]:
        """The judge's index for each point that has not been edited since fitting."""
        if not (known := self._suggestions.get(question.key)):
            return {}
        now = {p.key: (p.point.looked_for, p.point.kind) for p in question.points}
        return {
            p.key: place
            for place, p in enumerate(known.basis.question.points)
            if now.get(p.key) == (p.point.looked_for, p.point.kind)
        }

    def _kept(
        self, handed: SubmittedAnswer, question: PlannedQuestion, places: dict[str, int]
    ) -> Answer:
        key = handed.essay.essay_id, question.key
        keys = [(*key, ""), *((*key, planned.key) for planned in question.points)]
        parts: list[object] = [handed, question, self._suggestions.get(question.key)]
        parts += [
            self.totals.get(key),
            *map(self.decisions.get, keys),
            *map(self.comments.get, keys),
        ]
        earlier, answer = self._made.get(key, ([], None))
        if not (answer and answer.label == self.labels[key[0]] and all(map(is_, earlier, parts))):
            answer = self._answer(handed, question, places)
            self._made[key] = parts, answer
        return answer

    def _answer(
        self, handed: SubmittedAnswer, question: PlannedQuestion, places: dict[str, int]
    ) -> Answer:
        essay_id, known = handed.essay.essay_id, self._suggestions.get(question.key)
        if known and known.digests.get(essay_id) != handed.digest:
            known = None
        judged, predicted = known.taught[essay_id][0] if known else None, None
        if known and judged and judged.graded_by == "model" and judged.grade is not None:
            is_usable = known.grading.calibration and not known.grading.is_weak
            if is_usable and known.basis.question.out_of == question.out_of:
                predicted = None if "below-graded" in judged.flags else judged.grade
        twin = known.fitted.twins.get(essay_id, "") if known else ""
        comment = self.comments.get((essay_id, question.key, ""))
        return Answer(
            handed,
            question,
            self.labels[essay_id],
            [self._line(handed, question, p, known, places.get(p.key)) for p in question.points],
            self.totals.get((essay_id, question.key)),
            comment.text if comment else "",
            judged,
            predicted,
            twin if twin in self.roster.answers[question.key] else "",
        )

    def _line(
        self,
        handed: SubmittedAnswer,
        question: PlannedQuestion,
        planned: PlannedPoint,
        known: Suggestions | None,
        place: int | None,
    ) -> Line:
        essay_id, point = handed.essay.essay_id, planned.point
        key = essay_id, question.key, planned.key
        verdict, mark = Verdict(point.point_id, Status.UNMARKED, 0, ""), None
        if known and place is not None:
            # Just after an undo, the taught scorer still has the teacher's old verdict.
            is_hers = known.taught[essay_id][1][place].source == TEACHER
            result, verdicts = (known.untaught if is_hers else known.taught)[essay_id]
            verdict, row = verdicts[place], result.points[place]
            mark = row.mark and round(row.mark * round(point.weight, 4) / row.weight, 4)
        if (decision := self.decisions.get(key)) and decision.digest == handed.digest:
            nearest = None if decision.evidence else verdict.evidence or verdict.nearest
            status, mark = Status(decision.verdict), decision.mark_for(point)
            verdict = Verdict(
                point.point_id, status, 1, TEACHER, decision.evidence, nearest=nearest
            )
        if comment := self.comments.get(key):
            verdict = replace(verdict, comment=comment.text)
        return Line(key, point, verdict, mark, decision)

    def agreement(self, question: PlannedQuestion, point_key: str = "") -> tuple[int, int]:
        """How many suggested verdicts the teacher kept, and how many the teacher has decided."""
        shown = [
            line.decision.suggested == line.decision.verdict
            for answer in self.answers(question).values()
            for line in answer.lines
            if line.decision and line.decision.suggested and point_key in ("", line.key[2])
        ]
        return sum(shown), len(shown)

    @cached_property
    def phrases(self) -> list[str]:
        """Comments to reuse, the most used first."""
        counts = Counter(comment.text for comment in reversed(list(self.comments.values())))
        earlier = self._phrases.texts if self._phrases else ()
        return list(dict.fromkeys([*(t for t, _ in counts.most_common()), *earlier]))[:MOST_PHRASES]
