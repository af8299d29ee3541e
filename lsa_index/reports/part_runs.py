"""Runs a job in parts: the workers read and write, and this process only plans and checks."""

import base64
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from lsa_index.core.errors import InputError, notes
from lsa_index.core.files import write_text
from lsa_index.core.progress import counted
from lsa_index.core.sources import Source
from lsa_index.core.workers import Workers
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.essays.reading_log import ReadingLog
from lsa_index.lsa.indexing.segments import key_of
from lsa_index.ontologies.search.queries import Query
from lsa_index.reports.part_files import PartFiles

Job = Callable[[list[Any]], list[Any]]  # from a shard to its results
PartReader = Callable[[Any], Iterable[list[Any]]]  # from a part to its shards

_EVERY_QUESTION = 0  # in place of a question's key


class Part(Protocol):
    @property
    def sources(self) -> Sequence[Source]: ...


@dataclass(frozen=True)
class PartWork:
    """What a worker does with one part: it writes the results, and then a receipt."""

    shards: PartReader
    job: Job
    files: PartFiles

    def __call__(self, numbered: tuple[int, Part]) -> None:
        number, part = numbered
        keys: list[tuple[int, int]] = []
        log = ReadingLog()

        def results() -> Iterator[list[Any]]:
            for shard in self.shards(part):
                for item in shard:
                    keys.append(_keys(item))
                    if isinstance(item, Essay):
                        log.add(item)
                yield self.job(shard)

        if not self.files.folder.is_dir():
            raise InputError(f"{self.files.folder}: a worker cannot see it; leave out --parts")
        self.files.write(number, results())
        packed = base64.b64encode(np.array(keys, "<u8").tobytes()).decode()
        receipt = {"keys": packed, "problems": log.problems, "ocr": log.by_ocr}
        write_text(self.files.receipt(number), json.dumps(receipt))


def _keys(item: Essay | Query) -> tuple[int, int]:
    """A number for the id, and one for the question."""
    if isinstance(item, Query):
        return key_of(item.query_id), _EVERY_QUESTION
    question = key_of(item.question_id) if item.question_id else _EVERY_QUESTION
    return key_of(item.essay_id), question


def write_parts(
    parts: Sequence[Part], work: PartWork, workers: Workers, *, digest: str, resume: bool
) -> ReadingLog:
    with work.files.writing(digest, resume=resume):
        waiting = [(n, part) for n, part in enumerate(parts) if not work.files.is_done(n)]
        done = len(parts) - len(waiting)
        if done:
            notes.info(f"resuming after {done:,} of {len(parts):,} parts")
        finished = replace(workers, shards_each=1).run(work, waiting, len(waiting))
        for _ in counted(finished, "working", len(parts), done):
            pass
        return _read_receipts(parts, work.files)


def _read_receipts(parts: Sequence[Part], files: PartFiles) -> ReadingLog:
    keys, log = [], ReadingLog()
    for number in range(len(parts)):
        receipt = json.loads(files.receipt(number).read_bytes())
        keys.append(np.frombuffer(base64.b64decode(receipt["keys"]), "<u8").reshape(-1, 2))
        log.problems += receipt["problems"]
        log.by_ocr += receipt["ocr"]
    _check_distinct(keys, parts)
    return log


def _check_distinct(keys: Sequence[Any], parts: Sequence[Part]) -> None:
    """One id may answer several questions, each once."""
    ids, asked = np.concatenate(keys).T
    order = np.lexsort((asked, ids))
    ids, asked = ids[order], asked[order]
    same_id = ids[1:] == ids[:-1]
    same_question = (asked[1:] == asked[:-1]) | (asked[:-1] == _EVERY_QUESTION)
    repeated = np.unique(ids[1:][same_id & same_question])
    if len(repeated):
        holders = zip(parts, keys, strict=True)
        names = [part.sources[0].shown for part, own in holders if repeated[0] in own[:, 0]]
        raise InputError(
            f"{len(repeated):,} ids are repeated, one of them in the parts that start with "
            f"{' and '.join(names[:2])}; give each row its own id"
        )
