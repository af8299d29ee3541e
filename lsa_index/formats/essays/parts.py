"""Essays in parts, each of which a worker can read by itself."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lsa_index.core import parts
from lsa_index.core.sources import Source, with_empty_folders
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.course_systems.model import Submission
from lsa_index.formats.essays.labels import AskedQuestions
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.essays.read import Plan, no_essay, planned_essays
from lsa_index.formats.questions.asking import batch_for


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

    def shards(self) -> Iterator[list[Essay]]:
        # Another part may answer the questions that this one does not.
        return batch_for(self.essays(), self.asked.ids, warn=False).shards()


def _file_size(source: Source) -> int:
    return source.size + parts.FILE_BYTES


def _submission_size(submission: Submission) -> int:
    return sum(map(_file_size, submission.sources))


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
    sources = (s for path in paths for s in with_empty_folders(Path(os.path.abspath(path)), skip))
    whole = Plan.of([piece for source in sources for piece in parts.pieces(source, room)])

    plans = [
        *(Plan(submitted=run) for run in parts.packed(whole.submitted, _submission_size, room)),
        *(Plan(loose=run) for run in parts.packed(whole.loose, _submission_size, room)),
        *(Plan(tables=run) for run in parts.packed(whole.tables, _file_size, room)),
    ]
    if not plans:
        raise no_essay(paths)
    return [EssayPart(plan, options, asked, split) for plan in plans]
