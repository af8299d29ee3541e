"""Essays in parts, each of which a worker can read by itself."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lsa_index.core import parts
from lsa_index.core.sources import Source, find_sources
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.essays.labels import AskedQuestions
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.essays.read import Plan, no_essay, planned_essays


@dataclass(frozen=True)
class EssayPart:
    plan: Plan
    options: ReadOptions
    asked: AskedQuestions
    split: bool

    @property
    def sources(self) -> list[Source]:
        return self.plan.sources

    def essays(self) -> Iterator[Essay]:
        read = planned_essays(self.plan, self.options, self.asked, split=self.split)
        return (each.essay for each in read)


def essay_parts(
    paths: Sequence[Path],
    options: ReadOptions,
    asked: AskedQuestions,
    skip: Collection[Path],
    *,
    split: bool,
) -> list[EssayPart]:
    """The ids are decided here, because they depend on the names of all the files."""
    room = parts.PART_BYTES
    sources = (s for path in paths for s in find_sources(Path(os.path.abspath(path)), skip))
    whole = Plan.of([piece for source in sources for piece in parts.pieces(source, room)])

    def size(entry: object) -> int:
        return sum(source.size + parts.FILE_BYTES for source in getattr(entry, "sources", [entry]))

    plans = [
        *(Plan(submitted=run) for run in parts.packed(whole.submitted, size, room)),
        *(Plan(loose=run) for run in parts.packed(whole.loose, size, room)),
        *(Plan(tables=run) for run in parts.packed(whole.tables, size, room)),
    ]
    if not plans:
        raise no_essay(paths)
    return [EssayPart(plan, options, asked, split) for plan in plans]
