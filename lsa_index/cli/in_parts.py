"""Runs a command with `--parts`: the workers read and write, and this process only plans."""

import base64
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from lsa_index.cli import inputs
from lsa_index.cli.options import CommonOptions
from lsa_index.cli.output import Destination
from lsa_index.cli.progress import progress
from lsa_index.core.errors import InputError, notes
from lsa_index.core.files import write_text
from lsa_index.core.sources import Source
from lsa_index.core.workers import Workers
from lsa_index.formats.documents.model import OCR
from lsa_index.formats.essays.batch import Sample
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.essays.parts import EssayPart, essay_parts
from lsa_index.formats.essays.read import asked_of
from lsa_index.formats.questions.asking import batch_for
from lsa_index.formats.questions.model import Question
from lsa_index.lsa.indexing.relevance import paragraph_sample
from lsa_index.lsa.indexing.segments import key_of
from lsa_index.ontologies.search.queries import Query
from lsa_index.reports.part_files import PartFiles

Job = Callable[[list[Any]], list[Any]]


class Part(Protocol):
    @property
    def sources(self) -> Sequence[Source]: ...


@dataclass(frozen=True)
class PartWork:
    """What a worker does with one part."""

    shards: Callable[[Any], Iterable[list[Any]]]  # reads the part
    job: Job
    files: PartFiles

    def __call__(self, numbered: tuple[int, Part]) -> None:
        number, part = numbered
        keys: list[tuple[int, int]] = []
        problems: list[str] = []
        by_ocr: list[str] = []

        def results() -> Iterator[list[Any]]:
            for shard in self.shards(part):
                keys.extend(map(_keys, shard))
                for essay in (item for item in shard if isinstance(item, Essay)):
                    problems.extend([f"{essay.essay_id}: {essay.problem}"] * bool(essay.problem))
                    by_ocr.extend([essay.essay_id] * (OCR in essay.flags))
                yield self.job(shard)

        if not self.files.folder.is_dir():
            raise InputError(f"{self.files.folder}: a worker cannot see it; leave out --parts")
        self.files.write(number, results())
        packed = base64.b64encode(np.array(keys, "<u8").tobytes()).decode()
        receipt = {"keys": packed, "problems": problems, "ocr": by_ocr}
        write_text(self.files.receipt(number), json.dumps(receipt))


def _keys(item: Essay | Query) -> tuple[int, int]:
    """For the id, and for the question. An essay that answers every question has 0 for that."""
    if not isinstance(item, Essay):
        return key_of(item.query_id), 0
    return key_of(item.essay_id), key_of(item.question_id) if item.question_id else 0


def run_in_parts(
    parts: Sequence[Part],
    shards: Callable[[Any], Iterable[list[Any]]],
    job: Job,
    kind: Any,
    destination: Destination,
    workers: Workers,
) -> None:
    files = destination.part_files(kind)
    with files.writing(destination.digest(by_content=False), resume=destination.resume) as is_done:
        waiting = [(number, part) for number, part in enumerate(parts) if not is_done(number)]
        if done := len(parts) - len(waiting):
            notes.info(f"resuming after {done:,} of {len(parts):,} parts")
        run = replace(workers, shards_each=1).run(
            PartWork(shards, job, files), waiting, len(waiting)
        )
        for _ in progress(run, "working", len(parts), done):
            pass
        keys, problems, by_ocr = [], [], []
        for number in range(len(parts)):
            receipt = json.loads(files.receipt(number).read_bytes())
            keys.append(np.frombuffer(base64.b64decode(receipt["keys"]), "<u8").reshape(-1, 2))
            problems += receipt["problems"]
            by_ocr += receipt["ocr"]
        _check_distinct(keys, parts)
    inputs.report_reading(problems, by_ocr)


def _check_distinct(keys: Sequence[Any], parts: Sequence[Part]) -> None:
    """One id may answer several questions, each once."""
    ids, asked = np.concatenate(keys).T
    order = np.lexsort((asked, ids))
    ids, asked = ids[order], asked[order]
    clashes = (ids[1:] == ids[:-1]) & ((asked[1:] == asked[:-1]) | (asked[:-1] == 0))
    if len(repeated := np.unique(ids[1:][clashes])):
        holders = zip(parts, keys, strict=True)
        names = [part.sources[0].shown for part, own in holders if repeated[0] in own[:, 0]]
        raise InputError(
            f"{len(repeated):,} ids are repeated, one of them in the parts that start with "
            f"{' and '.join(names[:2])}; give each row its own id"
        )


def _essay_shards(question_ids: Sequence[str], part: EssayPart) -> Iterator[list[Essay]]:
    return batch_for(part.essays(), question_ids, warn=False).shards()


def _sampled(asked: tuple[EssayPart, Sample]) -> list[str]:
    part, sample = asked
    sample.add_paragraphs(part.essays())
    return sample.texts()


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
        self._parts = essay_parts(paths, options, asked_of(questions), skip, split=split)
        self._question_ids = [question.question_id for question in questions]

    def sample(self, workers: Workers) -> Sample:
        """The same sample as one process would take. Workers skip texts that cannot enter it."""
        whole, workers = paragraph_sample(), replace(workers, shards_each=1)
        asked = ((part, whole.emptied()) for part in self._parts)
        for _, texts in progress(workers.run(_sampled, asked, len(self._parts)), "sampling"):
            for text in texts:
                whole.add(text)
        return whole

    def run(self, job: Job, kind: Any, destination: Destination, workers: Workers) -> None:
        shards = partial(_essay_shards, self._question_ids)
        run_in_parts(self._parts, shards, job, kind, destination, workers)
