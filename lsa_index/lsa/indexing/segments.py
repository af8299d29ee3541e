"""The parts of a saved index: for a run of essays, their texts and their paragraphs' vectors.

A vector is kept as its counts of terms, with its length in each space. A cosine with a question
is then one sparse product, which needs a tenth of the disk and the time that dense vectors do.
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from lsa_index.core.store import Array, Json, Reader, Writer
from lsa_index.formats.essays.model import Essay
from lsa_index.language.words import Language
from lsa_index.lsa.indexing.relevance import ParagraphModel
from lsa_index.lsa.space.bulk import bulk_texts
from lsa_index.lsa.space.counts import Counts, moved
from lsa_index.lsa.space.lsa import Lsa
from lsa_index.lsa.space.weighting import log_entropy, row_norms

MOST_COUNT = 255  # of one term in a paragraph, so that it fits a byte
_LOGS = np.log2(1 + np.arange(MOST_COUNT + 1, dtype=np.float32))

# The columns of a segment's `lengths`, which has a row for each paragraph: its length in the
# model's words, in the model's LSA, and in the space.
IN_WORDS, IN_MODEL, IN_SPACE = 0, 1, 2
# The columns of its `keys`, which has a row for each essay.
ESSAY_KEY, QUESTION_KEY, PARAGRAPH_COUNT = 0, 1, 2


def key_of(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(ascii(text).encode(), digest_size=8).digest())


def _dump_essay(essay: Essay) -> list[Any]:
    return [
        essay.essay_id,
        essay.paragraphs,
        essay.question_id,
        essay.name,
        essay.problem,
        essay.flags,
    ]


def _restore_essay(saved: list[Any]) -> Essay:
    essay_id, paragraphs, question_id, name, problem, flags = saved
    return Essay(
        essay_id=essay_id,
        paragraphs=tuple(paragraphs),
        question_id=question_id,
        name=name,
        problem=problem,
        flags=tuple(flags),
    )


@dataclass(frozen=True)
class Measured:
    """One shard, ready to be saved."""

    counts: Counts
    lengths: Array
    keys: Array
    texts: bytes


@dataclass(frozen=True)
class Measurer:
    """The work on one shard. There is no model with the paper's method."""

    language: Language
    lsa: Lsa
    model: ParagraphModel | None

    def __call__(self, essays: list[Essay]) -> Measured:
        counts = bulk_texts([p for essay in essays for p in essay.paragraphs], self.language).terms
        lengths = np.zeros((len(counts), 3), np.float32)
        lengths[:, IN_SPACE] = self.lsa.lengths(self.lsa.weigh(counts))
        if model := self.model:
            lengths[:, IN_WORDS] = row_norms(log_entropy(counts.matrix, model.weights(counts)))
            lengths[:, IN_MODEL] = model.lsa.lengths(model.lsa.weigh(counts))
        keys = [(key_of(e.essay_id), key_of(e.question_id), len(e.paragraphs)) for e in essays]
        texts = json.dumps(list(map(_dump_essay, essays))).encode()
        return Measured(counts, lengths, np.array(keys, np.uint64), texts)


def write_segment(shards: Sequence[Measured], terms: dict[str, int], writer: Writer) -> Json:
    """New terms are added to `terms`, which has each one's column."""
    columns = [
        np.array([terms.setdefault(term, len(terms)) for term in shard.counts.features], np.int32)
        for shard in shards
    ]
    parts = zip(shards, columns, strict=True)
    matrix = vstack([moved(shard.counts.matrix, own, len(terms)) for shard, own in parts], "csr")
    fitted = {
        "counts": writer.array(matrix.data.clip(0, MOST_COUNT).astype(np.uint8)),
        "columns": writer.array(matrix.indices.astype(np.min_scalar_type(len(terms)))),
        "starts": writer.array(matrix.indptr),
        "lengths": writer.array(np.concatenate([shard.lengths for shard in shards])),
        "keys": writer.array(np.concatenate([shard.keys for shard in shards])),
        "sizes": [len(shard.counts) for shard in shards],
    }
    given = {"texts": [writer.array(np.frombuffer(shard.texts, np.uint8)) for shard in shards]}
    return given | fitted


class Segment:
    """One saved part of an index. It reads only the files that are needed."""

    def __init__(self, saved: Json, reader: Reader) -> None:
        self.saved, self._reader = saved, reader
        self.shard_sizes: list[int] = saved["sizes"]  # in paragraphs
        self.size = sum(self.shard_sizes)

    @property
    def files(self) -> list[str]:
        arrays = ("counts", "columns", "starts", "lengths", "keys")
        return [*(self.saved[name] for name in arrays), *self.saved["texts"]]

    def products(self, weights: Array) -> Array:
        """Paragraphs x the columns of `weights`, which has a row for each term."""
        counts, columns, starts = map(self._array, ("counts", "columns", "starts"))
        matrix = csr_array((_LOGS[counts], columns, starts), shape=(self.size, len(weights)))
        if len(columns) and columns.max() >= len(weights):
            raise ValueError("its counts and its terms differ in number")
        return np.asarray(matrix @ weights)

    def _array(self, name: str) -> Array:
        return self._reader.array(self.saved[name])

    @cached_property
    def lengths(self) -> Array:
        return self._array("lengths")

    @cached_property
    def keys(self) -> Array:
        return self._array("keys")

    def shard(self, number: int) -> list[Essay]:
        rows = json.loads(self._reader.array(self.saved["texts"][number]).tobytes())
        return list(map(_restore_essay, rows))

    def essays(self) -> Iterator[Essay]:
        return (essay for n in range(len(self.saved["texts"])) for essay in self.shard(n))
