"""What the HTML pages share. Each is one file that loads nothing."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from lsa_index.core.errors import InputError
from lsa_index.core.files import atomic_file
from lsa_index.formats.essays.batch import Batch
from lsa_index.formats.essays.model import Essay
from lsa_index.marking.judges.verdicts import Status
from lsa_index.marking.scoring.results import EssayScore, PointResult

MOST_ESSAYS = 20_000  # counted once for each question: a browser would not open a larger page
SHADES = 4


Essays = Mapping[tuple[str, str], Essay]  # by essay id and question id


@cache
def environment(*packages: str) -> Any:
    """The pages' templates, with those of any other packages."""
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    return Environment(
        loader=ChoiceLoader([PackageLoader(name) for name in (*packages, "lsa_index.reports")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(template: str, **values: Any) -> bytes:
    return str(environment().get_template(template).render(values)).encode(errors="replace")


def write_page(path: Path, template: str, **values: Any) -> None:
    with atomic_file(path) as file:
        file.write(render(template, **values))


def page_essays(essays: Batch, questions: int) -> dict[tuple[str, str], Essay]:
    """The essays by id and question id, if they are few enough for a page."""
    if sum(essay.answer_count(questions) for essay in essays) > MOST_ESSAYS:
        raise InputError(
            f"a page holds {MOST_ESSAYS:,} essays at most; write .csv, or split the class"
        )
    return {(essay.essay_id, essay.question_id): essay for essay in essays}


def essay_of(result: EssayScore, essays: Essays) -> Essay:
    return essays.get((result.essay_id, result.question_id)) or essays[result.essay_id, ""]


@dataclass(frozen=True)
class Passage:
    """A run of text, and the ids of the key points that it covers or seems to deny."""

    text: str
    covers: Sequence[str] = ()
    denies: Sequence[str] = ()


@dataclass(frozen=True)
class Paragraph:
    number: int
    passages: Sequence[Passage]
    relevance: float = 0
    shade: int = 0
    relations: Sequence[str] = ()


def shade(relevance: float, highest: float) -> int:
    if highest <= 0:
        return 0
    return max(0, min(SHADES, round(SHADES * relevance / highest)))


def passages(text: str, marks: Iterable[tuple[int, int, str, bool]]) -> list[Passage]:
    """`marks` are (start, end, the key point's id, whether it denies it). They may overlap."""
    marks = list(marks)
    cuts = sorted({0, len(text), *(offset for mark in marks for offset in mark[:2])})
    parts = []
    for start, end in pairwise(cuts):
        over = [
            (name, is_denial) for first, last, name, is_denial in marks if first <= start < last
        ]
        covers = [name for name, is_denial in over if not is_denial]
        denies = [name for name, is_denial in over if is_denial]
        parts.append(Passage(text[start:end], covers, denies))
    return parts


def with_evidence(texts: Sequence[str], points: Iterable[PointResult]) -> list[Paragraph]:
    marks = defaultdict(list)
    for p in points:
        wrong = p.verdict == Status.CONTRADICTED
        marks[p.paragraph].append((p.start or 0, p.end or 0, p.point_id, wrong))
    return [Paragraph(n, passages(text, marks[n])) for n, text in enumerate(texts, 1)]
