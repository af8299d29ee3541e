"""For each question, the essays to learn from: a bounded sample, and the graded ones."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import isfinite
from numbers import Real

from lsa_index.base.errors import InputError, listing
from lsa_index.essays.batch import Batch, Sample
from lsa_index.essays.grades import GradeKey
from lsa_index.essays.model import Essay
from lsa_index.scoring.agreement import place_grades

SAMPLE_ESSAYS = 1000  # of each question, so that memory stays bounded
SAMPLE_CHARACTERS = 6_000_000  # for one question; more than five share five times this

Grades = Mapping[str, float] | Mapping[GradeKey, float]


@dataclass(frozen=True)
class Class:
    """In an order that does not depend on the input's."""

    sample: list[Essay]  # each text once
    graded: list[Essay] = field(default_factory=list)
    grades: dict[str, float] = field(default_factory=dict)

    @property
    def known(self) -> list[Essay]:
        texts = {essay.paragraphs for essay in self.graded}
        return [*self.graded, *(essay for essay in self.sample if essay.paragraphs not in texts)]


def classes(batch: Batch, ids: Sequence[str], grades: Grades) -> list[Class]:
    placed = _placed(grades, batch, ids) if len(grades) else {}
    characters = SAMPLE_CHARACTERS * min(len(ids), 5) // len(ids)
    samples = {name: Sample(SAMPLE_ESSAYS, characters) for name in ids}
    for essay in (essay for essay in batch if essay.paragraphs):
        for name in [essay.question_id] if essay.question_id else ids:
            samples[name].add("\n".join(essay.paragraphs))

    chosen: dict[str, dict[str, Essay | None]] = {
        name: dict.fromkeys(sample.texts()) for name, sample in samples.items()
    }
    graded: dict[str, list[Essay]] = {name: [] for name in ids}
    for essay in (essay for essay in batch if not essay.unreadable):
        text = "\n".join(essay.paragraphs)
        for name in [essay.question_id] if essay.question_id else ids:
            if text in chosen[name] and essay.essay_id <= (chosen[name][text] or essay).essay_id:
                chosen[name][text] = essay
            if (essay.essay_id, name) in placed:
                graded[name].append(essay)
    return [
        Class(
            list(filter(None, chosen[name].values())),
            sorted(graded[name], key=lambda essay: essay.essay_id),
            {
                essay_id: grade
                for (essay_id, question), grade in sorted(placed.items())
                if question == name
            },
        )
        for name in ids
    ]


def _placed(grades: Grades, batch: Batch, ids: Sequence[str]) -> dict[GradeKey, float]:
    keyed = {
        (key if isinstance(key, tuple) else (str(key), "")): grade for key, grade in grades.items()
    }
    if bad := [key[0] for key, grade in keyed.items() if not _is_number(grade)]:
        raise InputError(f"the grades of {listing(bad)} are not numbers; correct or remove them")
    # A teacher may go by the names that the report shows, where only one student has each.
    given = {name for name, _ in keyed}
    named = {(e.name, e.essay_id) for e in batch if e.name in given and e.essay_id not in given}
    bearers = Counter(name for name, _ in named)
    own_id = {name: essay_id for name, essay_id in named if bearers[name] == 1}
    keyed = {(own_id.get(name, name), question): grade for (name, question), grade in keyed.items()}
    answered = ((essay.essay_id, name) for essay in batch for name in ids if essay.meets(name))
    return place_grades({key: float(grade) for key, grade in keyed.items()}, answered)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and isfinite(value)
