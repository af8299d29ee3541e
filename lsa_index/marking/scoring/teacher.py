"""The teacher's grades and corrections, each with the essay that it is for."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real

from lsa_index.core.cells import LARGEST_NUMBER, plain_number
from lsa_index.core.errors import InputError, each_of, listing, quoted
from lsa_index.formats.essays.batch import Batch, fingerprint
from lsa_index.formats.essays.grades import GradeKey, Mark, as_marks
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.rubric.model import Kind, Rubric
from lsa_index.marking.judges.verdicts import Correction, Status
from lsa_index.marking.scoring.agreement import place_keys

Grades = Mapping[str, float] | Mapping[GradeKey, float] | Mapping[GradeKey, Mark]


def text_fingerprint(essay: Essay) -> int:
    """A checksum that shows whether a text has changed since it was marked. It is 0 for no text."""
    return fingerprint("\n".join(essay.paragraphs))


def text_digest(essay: Essay) -> str:
    """A hash that is long enough to be different for any two texts."""
    text = "\n".join(essay.paragraphs).encode(errors="replace")
    return hashlib.blake2b(text, digest_size=10).hexdigest()


@dataclass(frozen=True)
class MarkedEssay:
    """What the teacher said about one answer. It holds none of the answer's text."""

    essay_id: str
    fingerprint: int
    digest: str
    is_read: bool
    grade: float | None = None
    corrections: tuple[Correction, ...] = ()
    out_of: float | None = None  # of the grade, if the teacher said so

    @classmethod
    def of(cls, essay: Essay) -> "MarkedEssay":
        return cls(essay.essay_id, text_fingerprint(essay), text_digest(essay), not essay.problem)

    def updated(self, later: "MarkedEssay") -> "MarkedEssay":
        by_point = {c.point_id: c for c in self.corrections}
        for new in later.corrections:
            old = by_point.get(new.point_id, new)
            decides = (new.verdict or new.mark is not None) and new.confirmed >= old.confirmed
            by_point[new.point_id] = replace(
                new if decides else old, comment=new.comment or old.comment
            )
        graded = self if later.grade is None else later
        return replace(
            later, grade=graded.grade, out_of=graded.out_of, corrections=tuple(by_point.values())
        )


Marking = dict[str, list[tuple[Essay, MarkedEssay]]]  # by question id


def marking_of(
    batch: Batch | Sequence[Essay],
    rubrics: Mapping[str, Rubric],
    grades: Grades,
    verdicts: Iterable[Correction],
) -> Marking:
    """Finds the essay and the question for each grade and correction, and checks them."""
    keyed = as_marks(grades)
    if bad := [key[0] for key, mark in keyed.items() if not _is_number(mark.value)]:
        raise InputError(
            f"the grades of {listing(bad)} are not numbers, or are larger than "
            f"{LARGEST_NUMBER:,.0f}; correct or remove them"
        )
    corrections = list(each_of(verdicts, Correction, "Correction(essay_id, point_id, verdict)"))
    wanted = [(str(c.essay_id), c.question_id) for c in corrections]
    names = {name for name, _ in (*keyed, *wanted)}
    own_id = _ids_by_name(batch, names)
    ids = {own_id.get(name, name) for name in names}
    essays = {
        (essay.essay_id, question_id): essay
        for essay in (batch if ids else ())
        if essay.essay_id in ids
        for question_id in filter(essay.meets, rubrics)
    }
    # A question that a student did not answer can get a mark too.
    students = {essay_id: essay.name for (essay_id, _), essay in essays.items()}
    for name, question_id in (*keyed, *wanted):
        essay_id = own_id.get(name, name)
        if essay_id in students and question_id in rubrics:
            absent = Essay(essay_id, (), question_id, students[essay_id], problem="no answer")
            essays.setdefault((essay_id, question_id), absent)

    def placed(keys: Iterable[GradeKey], what: str) -> list[GradeKey]:
        return place_keys([(own_id.get(name, name), q) for name, q in keys], essays, what)

    given = dict(zip(placed(keyed, "grades"), keyed.values(), strict=True))
    said: dict[GradeKey, list[Correction]] = defaultdict(list)
    for key, correction in zip(placed(wanted, "verdicts"), corrections, strict=True):
        said[key] += filter(None, [_checked(correction, key, rubrics[key[1]])])
    marking: Marking = {question_id: [] for question_id in rubrics}
    for key in sorted({*given, *said}):
        blank = MarkedEssay.of(essays[key])
        marked = blank.updated(replace(blank, corrections=tuple(said[key])))
        if mark := given.get(key):
            marked = replace(marked, grade=float(mark.value), out_of=mark.out_of)
        marking[key[1]].append((essays[key], marked))
    return marking


def _ids_by_name(batch: Iterable[Essay], given: set[str]) -> dict[str, str]:
    """The essay ids for names that a teacher typed in their place.

    A student's name can be used if only one student has it. A spreadsheet may also have saved the
    id 007 as 7, or as 7.0.
    """
    ids = {(e.name, e.essay_id) for e in (batch if given else ())}
    unknown = given - {essay_id for _, essay_id in ids}
    by_number = defaultdict(list)
    for name in unknown:
        by_number[plain_number(name)].append(name)
    named = {
        (name, essay_id)
        for own, essay_id in ids
        for name in (*by_number[plain_number(essay_id)], own)
        if name in unknown
    }
    bearers = Counter(name for name, _ in named)
    return {name: essay_id for name, essay_id in named if bearers[name] == 1}


def _checked(correction: Correction, key: GradeKey, rubric: Rubric) -> Correction | None:
    """None for a suggestion on a point that is no longer in the rubric."""
    where = f"{key[0]}, point {correction.point_id}"
    wanted, mark = str(correction.point_id).casefold(), correction.mark
    by_id = {point.point_id.casefold(): point for point in rubric.points}
    point = by_id.get(wanted) or by_id.get(plain_number(wanted))
    if correction.point and not (point and point.text == correction.point):
        moved = next((p for p in rubric.points if p.text == correction.point), None)
        if not moved and point and correction.confirmed:
            raise InputError(
                f"{where}: the verdict is for {quoted(correction.point)}, but that point is now "
                f"{quoted(point.text)}; if it still applies, empty the table's column point"
            )
        if not moved and not correction.confirmed:
            return None
        point = moved
    if point is None:
        known = listing(point.point_id for point in rubric.points) or "none"
        raise InputError(f"{where}: the rubric has no such point; its point ids are {known}")
    if correction.verdict not in list(Status):
        raise InputError(f"{where}: a verdict is covered, missing or contradicted")
    if point.kind is Kind.MISCONCEPTION and mark:
        raise InputError(f"{where}: a misconception has no marks; give it a verdict")
    if mark is not None and not (_is_number(mark) and 0 <= mark <= round(point.weight, 4)):
        raise InputError(f"{where}: a mark must be from 0 to {point.weight:g}, not {mark}")
    verdict = correction.verdict
    if point.kind is Kind.MISCONCEPTION and verdict == Status.COVERED:
        verdict = Status.CONTRADICTED
    return replace(
        correction,
        essay_id=key[0],
        question_id=key[1],
        point_id=point.point_id,
        point="",
        verdict=str(verdict),
        mark=None if mark is None or point.kind is Kind.MISCONCEPTION else float(mark),
    )


def merged(earlier: Sequence[MarkedEssay], later: Iterable[MarkedEssay]) -> tuple[MarkedEssay, ...]:
    """An essay of another year may have the same id, so the text is part of the key."""
    by_key = {(essay.essay_id, essay.fingerprint): essay for essay in earlier}
    for essay in later:
        key = essay.essay_id, essay.fingerprint
        by_key[key] = by_key.pop(key, essay).updated(essay)
    return tuple(by_key.values())


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and value <= LARGEST_NUMBER and not value < -LARGEST_NUMBER
