"""Turns the options of a command with `--parts` into a run in parts."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from lsa_index.cli import inputs
from lsa_index.cli.options import CommonOptions
from lsa_index.cli.output import Destination
from lsa_index.core.workers import Workers
from lsa_index.formats.essays.parts import EssayPart, essay_parts
from lsa_index.formats.essays.read import asked_of
from lsa_index.formats.questions.model import Question
from lsa_index.reports.part_runs import Job, Part, PartReader, PartWork, write_parts


def run_in_parts(
    parts: Sequence[Part],
    shards: PartReader,
    job: Job,
    kind: Any,
    destination: Destination,
    workers: Workers,
) -> None:
    work = PartWork(shards, job, destination.part_files(kind))
    digest = destination.digest(by_content=False)  # this process never reads the input
    log = write_parts(parts, work, workers, digest=digest, resume=destination.resume)
    inputs.report_reading(log)


class EssaysInParts:
    def __init__(
        self,
        paths: list[Path],
        common: CommonOptions,
        others: Iterable[Path],
        questions: Sequence[Question] = (),
        *,
        split: bool = False,
    ) -> None:
        options, skip = inputs.read_options(common), inputs.skipped(others)
        self.parts = essay_parts(paths, options, asked_of(questions), skip, split=split)

    def run(self, job: Job, kind: Any, destination: Destination, workers: Workers) -> None:
        run_in_parts(self.parts, EssayPart.shards, job, kind, destination, workers)
