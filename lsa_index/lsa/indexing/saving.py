"""Writes a saved index, and adds essays to one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from lsa_index.core.errors import InputError, listing
from lsa_index.core.locks import sole_writer
from lsa_index.core.runs import batched
from lsa_index.core.store import Json, Reader, Writer, loading, saving
from lsa_index.core.workers import Workers
from lsa_index.formats.essays.batch import Batch
from lsa_index.lsa.indexing.relevance import ParagraphModel, paragraph_sample
from lsa_index.lsa.indexing.segments import (
    ESSAY_KEY,
    QUESTION_KEY,
    Measurer,
    Segment,
    key_of,
    write_segment,
)
from lsa_index.lsa.space.lsa import Lsa
from lsa_index.lsa.space.semantic import SemanticSpace

KIND = "paragraph-index"
SEGMENT_SHARDS = 8  # more make fewer files, and need more memory to write and to ask


@dataclass(frozen=True)
class Contents:
    space: SemanticSpace
    model: ParagraphModel | None  # None for the paper's method
    is_final: bool  # False while the model's sample is not full, so new essays change the fit
    terms: Sequence[str] = ()
    segments: Sequence[Segment] = ()

    @classmethod
    def fit(cls, batch: Batch, space: SemanticSpace) -> "Contents":
        if space.method == "paper":
            return cls(space, None, is_final=True)
        sample = paragraph_sample(batch)
        return cls(space, ParagraphModel.fit(sample.texts(), space), sample.is_full)

    def dump(self, writer: Writer) -> Json:
        """What the user gave is in the space, and in each segment's texts."""
        model = None
        if self.model:
            model = {"lsa": self.model.lsa.dump(writer), "sample": writer.sparse(self.model.sample)}
        return {
            "space": self.space.dump(writer),
            "model": model,
            "is_final": self.is_final,
            "terms": list(self.terms),
            "segments": [segment.saved for segment in self.segments],
        }

    @classmethod
    def restore(cls, saved: Mapping[str, Any], reader: Reader) -> "Contents":
        model = None
        if entry := saved["model"]:
            lsa = Lsa.restore(entry["lsa"], reader)
            model = ParagraphModel(lsa=lsa, sample=reader.sparse(entry["sample"]))
        return cls(
            space=SemanticSpace.restore(saved["space"], reader),
            model=model,
            is_final=saved["is_final"],
            terms=saved["terms"],
            segments=[Segment(own, reader) for own in saved["segments"]],
        )


def write_index(path: Path, batch: Batch, earlier: Contents, workers: Workers) -> None:
    """Writes the segments of `earlier`, and then those of the batch."""
    space, model = earlier.space, earlier.model
    terms = {term: column for column, term in enumerate(earlier.terms)}
    workers = replace(workers, as_threads=True, shards_each=1)
    measurer = Measurer(space.analyser, space.lsa, model)
    with saving(path, KIND) as (content, writer):
        writer.written.update(name for segment in earlier.segments for name in segment.files)
        shards = (shard for _, shard in workers.run(measurer, batch.shards(), batch.shard_count))
        segments = list(earlier.segments)
        for run in batched(shards, SEGMENT_SHARDS):
            segments.append(Segment(write_segment(run, terms, writer), Reader(writer.folder)))
        content.update(replace(earlier, terms=list(terms), segments=segments).dump(writer))


def add_to_index(path: Path, batch: Batch, workers: Workers) -> None:
    with sole_writer(path):
        with loading(path, KIND) as (saved, reader):
            contents = Contents.restore(saved, reader)
            batch.check_language(contents.space.analyser)
            _check_new(path, batch, contents.segments)
            if not contents.is_final:
                batch = Batch(chain(*(segment.essays() for segment in contents.segments), batch))
                contents = Contents.fit(batch, contents.space)
        write_index(path, batch, contents, workers)


def _check_new(path: Path, batch: Batch, segments: Sequence[Segment]) -> None:
    """One id may answer several questions, each once."""
    keys = np.concatenate([np.zeros((0, 3), np.uint64), *(segment.keys for segment in segments)])
    keys = keys[np.argsort(keys[:, ESSAY_KEY])]
    ids, no_question = np.ascontiguousarray(keys[:, ESSAY_KEY]), key_of("")
    repeated = []
    for essay in batch:
        key = np.uint64(key_of(essay.essay_id))
        rows = slice(ids.searchsorted(key), ids.searchsorted(key, "right"))
        answered = keys[rows, QUESTION_KEY].tolist()
        if not answered:
            continue
        # An essay that names no question answers them all.
        if (
            not essay.question_id
            or no_question in answered
            or key_of(essay.question_id) in answered
        ):
            repeated.append(essay.essay_id)
    if repeated:
        raise InputError(f"{path}: it has {listing(repeated)} already; give new essays new ids")
