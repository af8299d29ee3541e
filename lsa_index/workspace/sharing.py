"""An assignment as one file: to open elsewhere, to merge from, or to start next year's."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from lsa_index.base.errors import InputError
from lsa_index.judges.verdicts import Status
from lsa_index.scoring.marks import total as sum_of_marks
from lsa_index.workspace.answers import Answer, Line
from lsa_index.workspace.board import Board
from lsa_index.workspace.model import (
    ONLY,
    Comment,
    Concepts,
    Decision,
    Key,
    Phrases,
    PlannedQuestion,
    Rival,
    Settings,
    Total,
    Upload,
)
from lsa_index.workspace.planning import same_words
from lsa_index.workspace.store import Edit, Store
from lsa_index.workspace.uploads import copy_uploads, load_readings


def opened_file(path: Path, name: str) -> Store:
    """Opens a file from elsewhere, and checks that nothing in it can break a page later."""
    store = Store(path, name)
    try:
        load_readings(path)
        is_sound = (
            all(q.out_of > 0 and key == (q.key,) for key, q in store.all(PlannedQuestion).items())
            and all(len(k) == 3 and Status(d.verdict) for k, d in store.all(Decision).items())
            and all(len(key) == 2 and total.out_of > 0 for key, total in store.all(Total).items())
            and all(len(key) == 1 for key in store.all(Upload))
        )
    except (sqlite3.Error, ValueError, LookupError, TypeError, AttributeError):
        is_sound = False
    if not is_sound:
        raise InputError(f"{name}: it is damaged; ask for it again")
    return store


def copy_to(source: Store, path: Path) -> Store:
    """Copies a store, without its history and without the files that were removed."""
    with source.lock:
        copy = Store.create(path)
        copy.change("", source.edits())
        copy_uploads(source.path, path, (key for (key,) in source.all(Upload)))
    return copy


def next_years(source: Store, title: str) -> list[Edit]:
    """The questions, rubrics, concepts, settings and reused comments, with no student's data."""
    counts = Counter(comment.text for comment in source.all(Comment).values())
    earlier = source.get(Phrases, ONLY) or Phrases(())
    # A comment that was given once may be about one student.
    phrases = dict.fromkeys([*(text for text, n in counts.most_common() if n > 1), *earlier.texts])
    return [
        *(edit for edit in source.edits() if edit.kind in (PlannedQuestion, Concepts)),
        Edit(Settings, ONLY, replace(source.get(Settings, ONLY) or Settings(), title=title)),
        Edit(Phrases, ONLY, Phrases(tuple(phrases))),
    ]


def _counterparts(ours: Mapping[str, str], theirs: Mapping[str, str]) -> dict[str, str]:
    """Maps our keys to theirs, for texts with the same words. Both arguments are texts by key."""
    counts = Counter(map(same_words, theirs.values()))
    by_words = {same_words(text): key for key, text in theirs.items()}
    pairs = {}
    for key, text in ours.items():
        if key in theirs and same_words(theirs[key]) == same_words(text):
            pairs[key] = key
        elif counts[same_words(text)] == 1:
            pairs[key] = by_words[same_words(text)]
        elif key in theirs:  # one marker has reworded it
            pairs[key] = key
    return pairs


class Merge:
    """Takes a colleague's marks where we have none. Where they differ, ours are kept for now."""

    def __init__(self, board: Board, theirs: Store, name: str) -> None:
        self._board, self._theirs, self._name = board, theirs, name
        self.taken = self.agreed = self.differing = self._other_sums = 0
        self.settled = self.joined_comments = 0
        self.is_rescaled = False  # their rubric gives some point another weight
        self.edits = list(self._edits())
        marks = len(theirs.all(Decision)) + len(theirs.all(Total))
        self.left_out = marks - self.taken - self.agreed - self.differing
        self.differing += self._other_sums - self.settled

    def _edits(self) -> Iterator[Edit]:
        questions = {q.key: q for q in self._theirs.all(PlannedQuestion).values()}
        texts = {key: question.text for key, question in questions.items()}
        pairs = _counterparts({q.key: q.text for q in self._board.questions}, texts)
        for ours in (question for question in self._board.questions if question.key in pairs):
            theirs = questions[pairs[ours.key]]
            points = _counterparts(
                *({p.key: p.point.text for p in q.points} for q in (ours, theirs))
            )
            weights = {planned.key: planned.point.weight for planned in theirs.points}
            self.is_rescaled |= any(
                weights[points[p.key]] != p.point.weight for p in ours.points if p.key in points
            )
            for answer in self._board.answers(ours).values():
                yield from self._decisions(answer, theirs.key, points)
                yield from self._total(answer, theirs.key)
                yield from self._sum(answer, theirs.key, points)
                yield from self._comments(answer, theirs.key, {"": "", **points})

    def _decisions(
        self, answer: Answer, question: str, points: Mapping[str, str]
    ) -> Iterator[Edit]:
        for line in answer.lines:
            key = answer.essay.essay_id, question, points.get(line.key[2], "")
            given = self._theirs.get(Decision, key)
            if not given or given.digest != answer.handed.digest:
                continue
            given = replace(given, suggested="")
            if not line.is_confirmed:
                self.taken += 1
                yield Edit(Decision, line.key, given)
            elif (given.verdict, given.mark_for(line.point)) == (line.verdict.status, line.mark):
                self.agreed += 1
            else:
                self.differing += 1
                yield from self._rival(line.key, Rival(self._name, decision=given))

    def _total(self, answer: Answer, question: str) -> Iterator[Edit]:
        given = self._theirs.get(Total, (answer.essay.essay_id, question))
        if not given or given.digest != answer.handed.digest:
            return
        if not (answer.is_confirmed or answer.own_total):
            self.taken += 1
            yield Edit(Total, answer.key, given)
        elif replace(answer, stored_total=given).total == answer.total:
            self.agreed += 1
        else:
            self.differing += 1
            yield from self._rival(answer.key, Rival(self._name, total=given))

    def _sum(self, answer: Answer, question: str, points: Mapping[str, str]) -> Iterator[Edit]:
        """Compares our typed total with the sum of the colleague's marks for the points."""
        key, digest = (answer.essay.essay_id, question), answer.handed.digest
        if not (answer.is_typed and answer.lines) or key in self._theirs.all(Total):
            return
        marks = []
        for line in answer.lines:
            given = self._theirs.get(Decision, (*key, points.get(line.key[2], "")))
            if line.has_marks and not (given and given.digest == digest):
                return
            marks.append(given.mark_for(line.point) if given else 0)
        if (value := round(sum_of_marks(answer.question.rubric, marks)[0], 4)) != answer.total:
            self._other_sums += 1
            theirs = Total(value, answer.question.out_of, digest)
            yield from self._rival(answer.key, Rival(self._name, total=theirs))

    def _rival(self, key: Key, rival: Rival) -> Iterator[Edit]:
        earlier = self._board.rivals.get(key)
        if earlier and earlier == replace(rival, source=earlier.source, is_settled=True):
            self.settled += 1
        else:
            yield Edit(Rival, key, rival)

    def _comments(self, answer: Answer, question: str, points: Mapping[str, str]) -> Iterator[Edit]:
        for ours, theirs in points.items():
            given = self._theirs.get(Comment, (answer.essay.essay_id, question, theirs))
            own = self._board.comments.get(key := (*answer.key, ours))
            if given and not (own and given.text in own.text):
                is_more = own is None or own.text in given.text
                self.joined_comments += not is_more
                yield Edit(
                    Comment,
                    key,
                    Comment(f"{own.text}\n{given.text}") if own and not is_more else given,
                )


@dataclass(frozen=True)
class Disagreement:
    answer: Answer
    line: Line | None  # None if it is about the total
    rival: Rival
    mark: float | None  # the colleague's


def disagreements(board: Board) -> list[Disagreement]:
    """The disagreements that remain. The teacher may have changed a mark since the merge."""
    remaining = []
    rivals = {key: rival for key, rival in board.rivals.items() if not rival.is_settled}
    for answer in (a for own in board.by_student().values() for a in own if rivals):
        for line in answer.lines:
            if (rival := rivals.get(line.key)) and (given := rival.decision):
                mark = given.mark_for(line.point)
                if (given.verdict, mark) != (line.verdict.status, line.mark):
                    remaining.append(Disagreement(answer, line, rival, mark))
        if rival := rivals.get(answer.key):
            total = replace(answer, stored_total=rival.total).total
            if total != answer.total:
                remaining.append(Disagreement(answer, None, rival, total))
    return remaining
