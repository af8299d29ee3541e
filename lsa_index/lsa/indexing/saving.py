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
from lsa_index.core.store import Reader, loading, saving
from lsa_index.core.workers import Workers
from lsa_index.formats.essays.batch import Batch
from lsa_index.lsa.indexing.relevance import ParagraphModel, paragraph_sample
from lsa_index.lsa.indexing.segments import Measurer, Segment, key_of, write_segment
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

    @classmethod
    def restore(cls, saved: Mapping[str, Any], reader: Reader) -> "Contents":
        model = None
        if entry := saved["model"]:
            model = ParagraphModel(
                Lsa.restore(entry["lsa"], reader), reader.sparse(entry["sample"])
            )
        segments = [Segment(own, reader) for own in saved["segments"]]
        space = SemanticSpace.restore(saved["space"], reader)
        return cls(space, model, saved["is_final"], saved["terms"], segments)


def write_index(path: Path, batch: Batch, earlier: Contents, workers: Workers) -> None:
    """Writes the segments of `earlier`, and then those of the batch."""
    space, model = earlier.space, earlier.model
    terms = {term: column for column, term in enumerate(earlier.terms)}
    workers = replace(workers, as_threads=True, shards_each=1)
    measurer = Measurer(space.analyser, space.lsa, model)
    with saving(path, KIND) as (content, writer):
        writer.written.update(name for segment in earlier.segments for name in segment.files)
        shards = (shard for _, shard in workers.run(measurer, batch.shards(), batch.shard_count))
        new = [write_segment(own, terms, writer) for own in batched(shards, SEGMENT_SHARDS)]
        content.update(
            space=space.dump(writer),
            model=model and {"lsa": model.lsa.dump(writer), "sample": writer.sparse(model.sample)},
            is_final=earlier.is_final,
            terms=list(terms),
            segments=[*(segment.saved for segment in earlier.segments), *new],
        )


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
    keys, whole = keys[np.argsort(keys[:, 0])], key_of("")
    ids, repeated = np.ascontiguousarray(keys[:, 0]), []
    for essay in batch:
        key = np.uint64(key_of(essay.essay_id))
        asked = keys[ids.searchsorted(key) : ids.searchsorted(key, "right"), 1].tolist()
        if asked and (not essay.question_id or {whole, key_of(essay.question_id)} & set(asked)):
            repeated.append(essay.essay_id)
    if repeated:
        raise InputError(f"{path}: it has {listing(repeated)} already; give new essays new ids")
