"""Sets up questions and rubrics, and keeps the marks that were already given."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from lsa_index.core.cells import DASH, parse_number
from lsa_index.core.errors import InputError, quoted
from lsa_index.core.limits import RUBRIC_CHARACTERS
from lsa_index.formats.questions.model import LONE_ID, Question
from lsa_index.formats.rubric.lines import marks_of_question
from lsa_index.formats.rubric.model import KeyPoint, Kind, Level, Rubric
from lsa_index.language.segments import tidy
from lsa_index.language.words import Language, words
from lsa_index.marking.llm.helping import MISCONCEPTION, POINT, WORDING, Proposal
from lsa_index.marking.markbook.entries import Key
from lsa_index.marking.markbook.plan import PlannedCriterion, PlannedPoint, PlannedQuestion, new_key
from lsa_index.marking.markbook.wording import is_same_wording

Item = TypeVar("Item")

MOST_QUESTIONS = 200
LONGEST_QUESTION = 10_000
KINDS = (Kind.CONTENT, Kind.QUANTITY, Kind.SKILL, Kind.BY_HAND, Kind.MISCONCEPTION)


def same_words(text: str) -> tuple[str, ...]:
    return tuple(words(text))


def with_rubric(question: PlannedQuestion, rubric: Rubric, language: Language) -> PlannedQuestion:
    """A point that has the same words as an earlier one keeps its marks."""
    criteria = PlannedQuestion.of(question.question_id, question.text, rubric, 0).criteria
    left_out = (f"left out ({part.reason}): {quoted(part.text)}" for part in rubric.left_out)
    new = replace(question, criteria=criteria, remarks=(*rubric.remarks, *left_out))
    return with_old_keys(question, new, language, lambda old, new: False)


def with_old_keys(
    old: PlannedQuestion,
    new: PlannedQuestion,
    language: Language,
    is_same_point: Callable[[PlannedPoint, PlannedPoint], bool],
) -> PlannedQuestion:
    """Verdicts follow a point's words, wherever they now stand.

    A point with new words keeps its verdicts only if `is_same_point`, which may ask the teacher.
    """
    free, found = {planned.key: planned for planned in old.points}, {}

    def fits(earlier: PlannedPoint, planned: PlannedPoint) -> bool:
        return _is_same_kind(earlier, planned) and is_same_wording(
            earlier.point.text, planned.point.text, language
        )

    for planned in new.points:
        if planned.key in free and fits(free[planned.key], planned):
            found[planned.key] = replace(free.pop(planned.key), point=planned.point)
    for planned in (p for p in new.points if p.key not in found):
        if earlier := next((p for p in free.values() if fits(p, planned)), None):
            found[planned.key] = replace(free.pop(earlier.key), point=planned.point)
    for planned in (p for p in new.points if p.key not in found):
        earlier = free.get(planned.key)
        if earlier and _is_same_kind(earlier, planned) and is_same_point(earlier, planned):
            texts = (*earlier.earlier_texts, earlier.point.text)
            found[planned.key] = PlannedPoint(earlier.key, planned.point, texts)
        else:
            found[planned.key] = PlannedPoint(new_key(), planned.point)
    criteria = (replace(c, points=tuple(found[p.key] for p in c.points)) for c in new.criteria)
    return replace(new, criteria=tuple(criteria))


def _is_same_kind(one: PlannedPoint, other: PlannedPoint) -> bool:
    """A point that becomes a misconception, or stops being one, is another point."""
    return one.point.earns_marks == other.point.earns_marks


def verdicts_lost(old: PlannedQuestion, new: PlannedQuestion, decisions: Iterable[Key]) -> int:
    gone = {planned.key for planned in old.points} - {planned.key for planned in new.points}
    return sum(question == old.key and point in gone for _, question, point in decisions)


def checked(question: PlannedQuestion, others: Sequence[PlannedQuestion]) -> PlannedQuestion:
    others = [other for other in others if other.key != question.key]
    if not words(question.text) or len(question.text) > LONGEST_QUESTION:
        raise InputError(f"type the question, in {LONGEST_QUESTION:,} characters at most")
    if not question.question_id or question.question_id in (q.question_id for q in others):
        raise InputError(f"give each question its own number, not {quoted(question.question_id)}")
    if len(others) >= MOST_QUESTIONS:
        raise InputError(f"an assignment may have {MOST_QUESTIONS} questions at most")
    if len(str(question.rubric)) > RUBRIC_CHARACTERS:
        raise InputError(f"a rubric may have {RUBRIC_CHARACTERS:,} characters at most")
    return question


def added(
    new: Sequence[Question],
    present: Sequence[PlannedQuestion],
    language: Language,
    *,
    replaces: bool = False,
) -> list[PlannedQuestion]:
    """With `replaces`, as for a corrected table, a question replaces one that has its text."""
    questions, old = list(present), list(present if replaces else ())
    for question in new:
        taken = {q.question_id for q in questions}
        number = next(str(n) for n in range(1, len(taken) + 2) if str(n) not in taken)
        own_id = question.question_id if question.question_id not in ("", LONE_ID) else ""
        position = max((q.position for q in questions), default=0) + 1
        planned = PlannedQuestion(new_key(), own_id or number, tidy(question.text), position)
        planned = replace(planned, maximum=marks_of_question(planned.text) or planned.maximum)
        same = [q for q in old if same_words(q.text) == same_words(question.text)]
        if earlier := min(same, key=lambda q: q.question_id != own_id, default=None):
            planned = replace(earlier, question_id=own_id or earlier.question_id)
            questions.remove(earlier)
            old.remove(earlier)
        if question.reference:
            rubric = replace(question, question_id=planned.question_id).rubric(language)
            planned = with_rubric(planned, rubric, language)
        questions.append(checked(planned, questions))
    return questions


def moved_up(question: PlannedQuestion, key: str) -> PlannedQuestion:
    """Moves a point up in its list, or else its criterion. The numbers stay in their order."""
    criteria = list(question.criteria)
    for place, criterion in enumerate(criteria):
        keys = [planned.key for planned in criterion.points]
        if key in keys[1:]:
            criteria[place] = replace(criterion, points=_swapped(criterion.points, keys.index(key)))
        elif key in keys and place:
            criteria = list(_swapped(criteria, place))
            break
    ids = {
        earns: iter([p.point.point_id for p in question.points if p.point.earns_marks == earns])
        for earns in (True, False)
    }

    def numbered(planned: PlannedPoint) -> PlannedPoint:
        point_id = next(ids[planned.point.earns_marks])
        return replace(planned, point=replace(planned.point, point_id=point_id))

    renumbered = (replace(c, points=tuple(map(numbered, c.points))) for c in criteria)
    return replace(question, criteria=tuple(renumbered))


def _swapped(items: Sequence[Item], place: int) -> tuple[Item, ...]:
    return *items[: place - 1], items[place], items[place - 1], *items[place + 1 :]


@dataclass(frozen=True)
class PointRow:
    """A row of the rubric's editor, as typed. A new point has no key."""

    key: str
    text: str
    weight: str
    kind: str
    wordings: str
    levels: str
    refused: str


def other_wordings(point: KeyPoint) -> tuple[str, ...]:
    return tuple(wording for wording in point.wordings if wording != point.text)


def levels_text(point: KeyPoint) -> str:
    rows = (f"{lv.band} | {lv.name} | {tidy(lv.description)}" for lv in point.levels)
    return "\n".join(row.rstrip(" |") for row in rows)


def typed_weight(text: str, what: str) -> float:
    if (weight := parse_number(text)) is None or weight <= 0:
        raise InputError(f"the marks for {what} must be a number above 0, not {quoted(text)}")
    return weight


def _levels(text: str, weight: float, what: str) -> tuple[Level, ...]:
    levels = []
    for row in filter(str.strip, text.splitlines()):
        typed, name, description = [*map(tidy, row.split("|", 2)), "", ""][:3]
        ends = [parse_number(end) for end in re.split(rf"(?<=\d)\s*{DASH}", typed, maxsplit=1)]
        marks = sorted({mark for mark in ends if mark is not None})
        if None in ends or not 0 <= marks[0] <= marks[-1] <= weight:
            raise InputError(
                f"a level of {what} is {quoted(row)}; write a mark from 0 to {weight:g}, a bar "
                'and a name, as in "1 | Fair"'
            )
        levels.append(Level(name, marks[-1], description, marks[0] if marks[1:] else None))
    return tuple(sorted(levels, key=lambda level: -level.mark))


def _point(row: PointRow, old: KeyPoint) -> KeyPoint:
    text, what = tidy(row.text), quoted(tidy(row.text), 30)
    if row.kind not in KINDS or not words(text):
        raise InputError(f"{what}: a key point needs some words, and a kind")
    kind, weight = Kind(row.kind), 0.0
    if kind is not Kind.MISCONCEPTION:
        is_same = (
            old.text
            and old.kind is not Kind.MISCONCEPTION
            and row.weight.strip() == f"{old.weight:g}"
        )
        weight = old.weight if is_same else typed_weight(row.weight.strip() or "1", what)
    others = tuple(map(tidy, filter(str.strip, row.wordings.splitlines())))
    # A grid's criterion has a title, which is not looked for.
    is_title = bool(old.wordings and others) and old.text not in old.wordings and text == old.text
    if text != old.text:  # the wording that came from the old text goes with it
        others = tuple(other for other in others if not old.text.endswith(f": {other}"))
    wordings = others if is_title or not others else (text, *others)
    if row.levels.split() == levels_text(old).split():
        levels = old.levels if weight == old.weight else old.weighing(weight).levels
    else:
        levels = _levels(row.levels, weight, what)
    refused = tuple(map(tidy, filter(words, row.refused.splitlines())))
    return KeyPoint(
        old.point_id, text, weight, kind, wordings, levels if weight else (), refused=refused
    )


def edited(
    question: PlannedQuestion, rows: Sequence[PointRow], list_weights: Sequence[str]
) -> PlannedQuestion:
    """A point with no text is removed. `list_weights` are those of lists such as "any two of"."""
    typed, weights = {row.key: row for row in rows if row.text.strip()}, iter(list_weights)
    criteria = []
    for criterion in question.criteria:
        own = (p for p in criterion.points if p.key in typed)
        points = tuple(replace(p, point=_point(typed[p.key], p.point)) for p in own)
        weight = sum(planned.point.weight for planned in points)
        if len(criterion.points) > 1:
            weight = min(round(weight, 4), typed_weight(next(weights, ""), quoted(criterion.title)))
        if points:
            criteria.append(PlannedCriterion(points, weight, criterion.title))
    taken = {planned.point.point_id for planned in question.points}
    for row in (row for row in rows if row.text.strip() and not row.key):
        start = "m" if row.kind == Kind.MISCONCEPTION else ""
        ids = (f"{start}{n}" for n in range(len(taken) + 1, 0, -1))
        free = [name for name in ids if not any(t.rstrip("abcdefghij") == name for t in taken)]
        taken.add(free[-1])
        point = _point(row, KeyPoint(free[-1], "", 0))
        criteria.append(PlannedCriterion((PlannedPoint(new_key(), point),), point.weight))
    return replace(question, criteria=tuple(criteria))


def with_proposals(question: PlannedQuestion, proposals: Sequence[Proposal]) -> PlannedQuestion:
    """As if the teacher had typed them into the editor."""
    rows = []
    for planned in question.points:
        point = planned.point
        more = (p.text for p in proposals if p.kind == WORDING and p.point_id == point.point_id)
        wordings, refused = "\n".join([*other_wordings(point), *more]), "\n".join(point.refused)
        rows.append(
            PointRow(
                planned.key,
                point.text,
                f"{point.weight:g}",
                point.kind,
                wordings,
                levels_text(point),
                refused,
            )
        )
    kinds = {POINT: Kind.CONTENT, MISCONCEPTION: Kind.MISCONCEPTION}
    rows += (
        PointRow("", p.text, "1", kinds[p.kind], "", "", "") for p in proposals if p.kind in kinds
    )
    return edited(question, rows, [f"{c.weight:g}" for c in question.criteria if len(c.points) > 1])
