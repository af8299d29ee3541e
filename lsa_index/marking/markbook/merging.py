"""Merges a colleague's copy of a markbook into ours.

An entry keeps its id in every copy, and each copy records the entries that it has withdrawn. So
the two copies show what they had in common, and what each marker has changed since.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from lsa_index.core.errors import InputError
from lsa_index.formats.rubric.model import Kind
from lsa_index.language.words import Language
from lsa_index.marking.markbook.answers import Answer
from lsa_index.marking.markbook.book import Markbook
from lsa_index.marking.markbook.disagreements import differing_points, edits_to
from lsa_index.marking.markbook.entries import (
    Comment,
    Edit,
    Markers,
    Marks,
    OwnMarks,
    Signature,
    TotalKind,
    Withdrawal,
)
from lsa_index.marking.markbook.plan import PlannedPoint, PlannedQuestion
from lsa_index.marking.markbook.signing import ids_of
from lsa_index.marking.markbook.wording import is_same_wording


@dataclass
class Tally:
    """What a merge did, in answers."""

    taken: int = 0
    agreed: int = 0
    differing: int = 0
    still_differing: int = 0  # both markers have seen it, and each has kept their own
    joined_comments: int = 0
    left_out: int = 0  # marks, because the essay or the key point is not the same here
    is_rescaled: bool = False  # their rubric gives some point another weight

    def count(self, *, agrees: bool, is_blind: bool) -> None:
        if not agrees:
            self.differing += 1
        elif is_blind:
            self.agreed += 1
        else:
            self.taken += 1


class Merge:
    """`edits` make the merge. A mark of ours changes only if the marker who gave it changed it."""

    def __init__(self, ours: Markbook, theirs: Markbook, marker: str, language: Language) -> None:
        """`marker` is the name of the one who merges."""
        self._ours, self._theirs, self._marker, self._language = ours, theirs, marker, language
        self.tally = Tally()
        self.edits = list(self._of_answers())
        self.edits += self._withdrawals()

    def _of_answers(self) -> Iterator[Edit]:
        is_same = self._same_students()
        for their_question in self._theirs.questions:
            question = self._counterpart(their_question)
            points = self._points(question, their_question) if question else {}
            for essay_id in self._theirs.names:
                theirs = self._theirs.answer(essay_id, their_question)
                ours = question and essay_id in is_same and self._ours.answer(essay_id, question)
                if not ours or ours.handed.digest != theirs.handed.digest:
                    self.tally.left_out += len(theirs.marks.signatures)
                    continue
                self.tally.left_out += len(theirs.marks.decisions.keys() - points.keys())
                yield from self._of_marks(ours, theirs, points)
                yield from self._of_comments(ours, theirs, {"": "", **points})

    def _same_students(self) -> set[str]:
        """Another class may have the same ids, and even some of the same short answers."""

        def texts(book: Markbook) -> dict[str, set[tuple[str, str]]]:
            found: dict[str, set[tuple[str, str]]] = {essay_id: set() for essay_id in book.names}
            for question in book.questions:
                for essay_id, answer in book.answers(question).items():
                    found[essay_id].add((answer.essay.name, answer.handed.digest))
            return found

        ours, theirs = texts(self._ours), texts(self._theirs)
        common = ours.keys() & theirs.keys()
        same = {essay_id for essay_id in common if ours[essay_id] & theirs[essay_id]}
        if 2 * len(same) < max(len(common), 1):
            raise InputError("its essays are those of another class; nothing was merged")
        return same

    def _counterpart(self, theirs: PlannedQuestion) -> PlannedQuestion | None:
        ours = self._ours.questions
        fitting = [q for q in ours if q.key == theirs.key] or [
            q for q in ours if is_same_wording(q.text, theirs.text, self._language)
        ]
        return fitting[0] if len(fitting) == 1 else None

    def _points(self, ours: PlannedQuestion, theirs: PlannedQuestion) -> dict[str, str]:
        """Our key for each of their points that means the same."""
        pairs = {}
        for their in theirs.points:
            fitting = [our for our in ours.points if self._is_same_point(our, their)]
            fitting = [our for our in fitting if our.key == their.key] or fitting
            if len(fitting) == 1:
                pairs[their.key] = fitting[0].key
                self.tally.is_rescaled |= fitting[0].point.weight != their.point.weight
        uses = Counter(pairs.values())
        return {their: our for their, our in pairs.items() if uses[our] == 1 or their == our}

    def _is_same_point(self, one: PlannedPoint, other: PlannedPoint) -> bool:
        if (one.point.kind is Kind.MISCONCEPTION) != (other.point.kind is Kind.MISCONCEPTION):
            return False
        return any(
            is_same_wording(text, other_text, self._language)
            for text in (one.point.text, *one.earlier_texts)
            for other_text in (other.point.text, *other.earlier_texts)
        )

    def _we_withdrew(self, signature: Signature) -> bool:
        return (signature.id,) in self._ours.entries.withdrawals

    def _who_withdrew(self, signature: Signature) -> str | None:
        """The marker who withdrew it in their copy."""
        withdrawal = self._theirs.entries.withdrawals.get((signature.id,))
        return withdrawal.marker if withdrawal else None

    def _of_marks(self, ours: Answer, theirs: Answer, points: Mapping[str, str]) -> Iterator[Edit]:
        question, own = ours.question, ours.marks
        given = _translated(theirs.marks, theirs.question, question, points)
        kept = _only(own, lambda signature: self._who_withdrew(signature) != signature.marker)
        offered = _only(given, lambda signature: not self._we_withdrew(signature))
        markers = dict(ours.markers.by_name if ours.markers else {})
        known = _ids(own).union(*(_ids(each.latest) for each in markers.values()))
        new = _only(offered, lambda signature: signature.id not in known)
        for name, marks in theirs.markers.by_name.items() if theirs.markers else ():
            markers.setdefault(name, self._recorded(name, marks, theirs.question, question, points))
        if new or kept != own:
            merged = Marks({**offered.decisions, **kept.decisions}, kept.total or offered.total)
            agrees = _can_be_joined(kept, offered, merged, question)
            is_blind = self._is_blind(own, given, question)
            if agrees:
                yield from edits_to(ours, merged)
            if not agrees or is_blind or _ids(new) - _ids(merged):
                our_name, name = _last_marker(own) or self._marker, _last_marker(new or given)
                if name in ("", our_name):
                    name = f"{our_name} (other copy)"
                markers[our_name] = _noted(markers.get(our_name), own, question, is_blind=is_blind)
                noted = _noted(markers.get(name), given, question, is_blind=is_blind)
                markers[name] = replace(noted, is_settled=agrees)
            self.tally.count(agrees=agrees, is_blind=is_blind)
        elif (
            (their_mark := given.mark(question))
            and offered == given
            and own.mark(question) not in (None, their_mark)
        ):
            self.tally.still_differing += 1
        if markers:
            yield Edit(Markers, ours.key, Markers(markers))

    def _recorded(
        self,
        name: str,
        own: OwnMarks,
        source: PlannedQuestion,
        target: PlannedQuestion,
        points: Mapping[str, str],
    ) -> OwnMarks:
        """A marker's own marks from an earlier merge in their copy."""
        blind = own.blind and _translated(own.blind, source, target, points)
        latest = _translated(own.latest, source, target, points)
        return OwnMarks(latest, blind, own.is_settled or name == self._marker)

    def _is_blind(self, own: Marks, given: Marks, question: PlannedQuestion) -> bool:
        """Whether both marked the same thing, and neither had seen the other's marks."""
        overlaps = own.decisions.keys() & given.decisions.keys() or (
            own.mark(question) and given.mark(question)
        )
        has_seen = (
            _ids(own) & _ids(given)
            or any(self._who_withdrew(signature) is not None for signature in own.signatures)
            or any(map(self._we_withdrew, given.signatures))
        )
        return bool(overlaps) and not has_seen

    def _of_comments(
        self, ours: Answer, theirs: Answer, points: Mapping[str, str]
    ) -> Iterator[Edit]:
        for their_key, key in points.items():
            own, given = ours.comments.get(key), theirs.comments.get(their_key)
            own_parts = own.parts if own else ()
            kept = [part for part in own_parts if self._who_withdrew(part.signature) is None]
            known = {part.signature.id for part in own_parts}
            new = [
                part
                for part in (given.parts if given else ())
                if part.signature.id not in known and not self._we_withdrew(part.signature)
            ]
            if new or len(kept) < len(own_parts):
                if kept and {part.text for part in new} - {part.text for part in kept}:
                    self.tally.joined_comments += 1
                parts = sorted([*kept, *new], key=lambda part: (part.signature.time, part.text))
                yield Edit(Comment, (*ours.key, key), self._joined(parts))

    def _joined(self, parts: Sequence[Comment]) -> Comment | None:
        if len(parts) < 2:
            return parts[0] if parts else None
        text = "\n".join(dict.fromkeys(part.text for part in parts))
        return Comment(text, Signature.new(self._marker), tuple(parts))

    def _withdrawals(self) -> Iterator[Edit]:
        """Their withdrawals become ours, except for the entries that we still have."""
        entries = self._ours.entries
        edited = {(edit.kind, edit.key) for edit in self.edits}
        standing = {
            entry_id
            for kind in (entries.decisions, entries.totals, entries.comments)
            for key, entry in kind.items()
            if (type(entry), key) not in edited
            for entry_id in ids_of(entry)
        }
        for key, withdrawal in self._theirs.entries.withdrawals.items():
            if key[0] not in standing and key not in entries.withdrawals:
                yield Edit(Withdrawal, key, withdrawal)


def _ids(marks: Marks) -> set[str]:
    return {signature.id for signature in marks.signatures}


def _last_marker(marks: Marks) -> str:
    signatures: Sequence[Signature] = marks.signatures or [Signature()]
    return max(signatures, key=lambda signature: signature.time).marker


def _only(marks: Marks, is_kept: Callable[[Signature], bool]) -> Marks:
    decisions = {key: d for key, d in marks.decisions.items() if is_kept(d.signature)}
    return Marks(decisions, marks.total if marks.total and is_kept(marks.total.signature) else None)


def _translated(
    marks: Marks, source: PlannedQuestion, target: PlannedQuestion, points: Mapping[str, str]
) -> Marks:
    """Their marks under our keys. An adjustment is never added to other points than its own."""
    decisions = {
        points[key]: replace(decision, suggested="")
        for key, decision in marks.decisions.items()
        if key in points
    }
    total, mark = marks.total, marks.mark(source)
    if total and total.kind is TotalKind.ADJUSTMENT:
        if not mark:
            total = None
        elif Marks(decisions, total).mark(target) != mark:
            total = replace(total, value=mark.value, out_of=mark.out_of, kind=TotalKind.TYPED)
    return Marks(decisions, total)


def _can_be_joined(ours: Marks, theirs: Marks, merged: Marks, question: PlannedQuestion) -> bool:
    """Whether no point has two marks, and each marker's total stays what it was."""

    def keeps_total(side: Marks) -> bool:
        mark = side.mark(question)
        return mark == merged.mark(question) if mark else side.total is None

    if _ids(ours) <= _ids(theirs) and len({s.marker for s in theirs.signatures}) <= 1:
        return True  # one marker has added to their own marks
    return (
        not differing_points(merged, theirs, question) and keeps_total(ours) and keeps_total(theirs)
    )


def _noted(
    earlier: OwnMarks | None, marks: Marks, question: PlannedQuestion, *, is_blind: bool
) -> OwnMarks:
    """The first complete marks that were given blind are kept, for the agreement report."""
    blind = earlier.blind if earlier else None
    if is_blind and not (blind and blind.mark(question)):
        blind = marks
    return OwnMarks(marks, blind, is_settled=True)
