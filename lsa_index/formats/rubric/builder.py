"""From a teacher's entries to a `Rubric`. The readers of all forms share this."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lsa_index.core.errors import InputError, quoted
from lsa_index.formats.documents.numerals import numeral
from lsa_index.formats.rubric.entries import Entry, choice
from lsa_index.formats.rubric.guidance import Advice, Guidance, in_place, without_short_forms
from lsa_index.formats.rubric.kinds import (
    DOUBTFUL,
    LEVELLED_SKILL,
    SKILL,
    is_quantity,
    skill_share,
    without_tag,
)
from lsa_index.formats.rubric.model import Criterion, KeyPoint, Kind, LeftOut, Rubric
from lsa_index.formats.rubric.wordings import content_of
from lsa_index.language.grammar import pattern_of
from lsa_index.language.segments import tidy
from lsa_index.language.words import Language, words

_MEANINGS = {Kind.CONTENT: "something to say", Kind.SKILL: "a skill"}
# These titles suit a criterion of any kind.
_NEUTRAL = re.compile(
    r"\W*((content|knowledge|understanding|and|answer|explanation|description|conclusion|question"
    r"|part|point|idea|example|task|item|\d+|\w)s?\b\W*)+",
    re.IGNORECASE,
)
_GENEROUS = re.compile(
    r"(any |other |the )*(converse|ecf|error carried|follow.through|reverse argument"
    r"|phonetic|(valid|correct|sensible|reasonable"
    r"|suitable|appropriate|equivalent|alternative|similar) (\w+ )?(answer|response|wording))",
    re.IGNORECASE,
)
_CONDITION = re.compile(
    r" (for (\d|one|two|both|full) marks?|only if|if qualified)\b.*", re.IGNORECASE
)


class RubricBuilder:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.entries: list[Entry] = []
        self.left_out: list[LeftOut] = []
        self.remarks: list[str] = []
        self.stated_total: float | None = None
        self._wrong: list[Entry] = []
        self._examples: dict[Advice, list[str]] = {Advice.RIGHT: [], Advice.WRONG: []}

    def leave_out(self, source: str, text: str, reason: str) -> None:
        self.left_out.append(LeftOut(source, text, reason))

    def add_misconception(self, entry: Entry) -> None:
        self._wrong.append(replace(entry, kind=Kind.MISCONCEPTION))

    def follow(self, source: str, note: Guidance, above: Sequence[Entry]) -> None:
        """`above` has the key points that it may be about, the nearest last."""
        if note.advice in self._examples:
            self._examples[note.advice].append(note.text)
        elif note.advice is Advice.IGNORE:
            self.leave_out(source, f"Ignore: {note.text}", "advice for the marker")
        elif note.advice is Advice.ACCEPT:
            for text in filter(words, note.text.split(";")):
                self._accept(source, text.strip(), above)
        else:
            self.add_misconception(Entry(source, note.text))
            if above and note.advice is Advice.REJECT:
                above[-1].refused += filter(words, note.text.split(";"))

    def _accept(self, source: str, text: str, above: Sequence[Entry]) -> None:
        typed, text = text, without_short_forms(text)
        for entry in reversed(above):
            if wording := in_place(entry.text, text):
                entry.alternatives.append(wording)
                return
        if not above or not words(text) or _GENEROUS.match(typed):
            self.leave_out(source, f"Accept: {typed}", "advice for the marker")
            return
        if _CONDITION.search(text):
            self.remarks.append(
                f"{source}: {text!r} has a condition that is not checked; "
                "write only the words to accept"
            )
        above[-1].alternatives.append(_CONDITION.sub("", text))

    def _guessed_kind(self, entry: Entry, title: str, text: str) -> Kind:
        language = self.language
        if is_quantity(text, language):
            return Kind.QUANTITY
        # It must have marks, because "Structure." may also be a model answer.
        if (entry.weight is None and not entry.levels) or entry.alternatives:
            return Kind.CONTENT
        # "It is strong" and "strong" are things to say. A skill of one mark is only a title.
        is_statement = text[:1].islower() or re.search(pattern_of(language.grammar.be), text)
        if not entry.levels and (_NEUTRAL.fullmatch(text) or (entry.weight == 1 and is_statement)):
            return Kind.CONTENT
        name = title or text.partition(":")[0]
        margin = skill_share(content_of(text, language), language)
        margin -= LEVELLED_SKILL if entry.levels else SKILL
        is_named = skill_share(name, language) == 1 and not _NEUTRAL.fullmatch(name)
        kind = Kind.SKILL if is_named or margin >= 0 else Kind.CONTENT
        is_one_word = len(language.terms(text)) < 2
        if abs(margin) < DOUBTFUL or (kind is Kind.SKILL and (margin < 0 or is_one_word)):
            other = Kind.CONTENT if kind is Kind.SKILL else Kind.SKILL
            self.remarks.append(
                f"{entry.source}: {quoted(title or text)} was read as {_MEANINGS[kind]}; "
                f"if it is {_MEANINGS[other]}, add [{other}] to it, or change its kind"
            )
        return kind

    def _point(self, entry: Entry, point_id: str, weight: float) -> KeyPoint:
        text, tagged = without_tag(without_short_forms(tidy(entry.text)))
        title, title_tagged = without_tag(tidy(entry.title))
        kind = tagged or title_tagged or entry.kind or self._guessed_kind(entry, title, text)
        either = text.split(" OR ") if text != text.upper() else [text]
        right, wrong = self._examples.values() if kind is not Kind.MISCONCEPTION else ((), ())
        wordings = tuple(tidy(w) for w in (*either, *entry.alternatives, *right) if words(w))
        shown = f"{title}: {text}" if title and text else title or text
        return KeyPoint(
            point_id,
            shown,
            weight,
            kind=kind,
            wordings=() if wordings == (shown,) else wordings,
            levels=entry.levels,
            refused=tuple(map(tidy, (*entry.refused, *wrong))),
        )

    def _list(self, entry: Entry, ids: list[str]) -> Criterion:
        if listed := choice(entry.text, self.language):
            needed, title = listed.needed, listed.title
        else:
            needed, title = entry.needed or len(ids), entry.text
        if len(ids) < needed:
            raise InputError(
                f"{entry.source}: {title!r} is followed by only {len(ids)}; "
                "write each choice on its own line, after a dash"
            )
        each = 1.0 if entry.weight is None else entry.weight / needed
        title, kind = without_tag(title)
        if not (kind or listed) and skill_share(entry.title or title, self.language) == 1:
            kind = None if _NEUTRAL.fullmatch(entry.title or title) else Kind.SKILL
        points = [
            self._point(
                replace(option, kind=option.kind or kind, refused=option.refused + entry.refused),
                name,
                each if option.weight is None else option.weight,
            )
            for option, name in zip(entry.options, ids, strict=True)
        ]
        best = sum(sorted((point.weight for point in points), reverse=True)[:needed])
        weight = best if entry.weight is None else entry.weight
        return Criterion(tuple(points), weight, tidy(f"{entry.title} {title}"), entry.source)

    def _within_total(self, criteria: list[Criterion]) -> list[Criterion]:
        """A scheme often lists more points than it has marks. Then any of them earn the marks."""
        most, total = self.stated_total, sum(criterion.weight for criterion in criteria)
        if not most or abs(most - total) < 1e-6:
            return criteria
        remark = f"the rubric gives a total of {most:g}, but its weights add up to {total:g}"
        if total < most:
            self.remarks.append(remark)
            return criteria
        points = [point for criterion in criteria for point in criterion.points]
        are_choices = all(p.is_claim and not p.levels and p.weight <= most for p in points)
        if are_choices and len(points) == len(criteria) and not self.entries[0].is_prose:
            self.remarks.append(f"{remark}, so they earn {most:g} at most")
            return [Criterion(tuple(points), most, "Any of these:", criteria[0].source)]
        self.remarks.append(f"{remark}, so they were scaled down")
        factor = most / total
        return [
            replace(
                c,
                points=tuple(p.weighing(p.weight * factor) for p in c.points),
                weight=c.weight * factor,
            )
            for c in criteria
        ]

    def rubric(self, *, by_row: bool) -> Rubric:
        """With `by_row`, the choices of a list share their row's number: 3a, 3b."""
        criteria, count = [], 0
        if not self.entries and (right := self._examples[Advice.RIGHT]):
            self.entries.append(Entry("the examples", right.pop(0)))
        for entry in self.entries:
            count += 1
            name = entry.point_id or str(count)
            if entry.options:
                places = range(len(entry.options))
                if by_row:
                    ids = [f"{name}{numeral(n + 1, 'a')}" for n in places]
                else:
                    ids = [str(count + n) for n in places]
                    count += len(ids) - 1
                criteria.append(self._list(entry, ids))
            else:
                point = self._point(entry, name, 1.0 if entry.weight is None else entry.weight)
                criteria.append(Criterion((point,), point.weight, source=entry.source))
        criteria = self._within_total(criteria)
        for number, entry in enumerate(self._wrong, 1):
            point = self._point(entry, entry.point_id or f"m{number}", 0)
            criteria.append(Criterion((point,), 0, source=entry.source))
            if entry.weight:
                self.remarks.append(f"{entry.source}: a misconception has no marks of its own")
        return Rubric(tuple(criteria), tuple(self.left_out), tuple(self.remarks))
