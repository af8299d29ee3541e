"""The parts of a saved index: for a run of essays, their texts and their paragraphs' vectors.

A vector is kept as its counts of terms, with its length in each space. A cosine with a question
is then one sparse product, which needs a tenth of the disk and the time that dense vectors do.
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property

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


def key_of(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(ascii(text).encode(), digest_size=8).digest())


@dataclass(frozen=True)
class Measured:
    """One shard, ready to be saved."""

    counts: Counts
    lengths: Array  # paragraphs x (in the model's words, in the model's LSA, in the space)
    keys: Array  # essays x (the id's key, the question id's key, the number of paragraphs)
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
        lengths[:, 2] = self.lsa.lengths(self.lsa.weigh(counts))
        if model := self.model:
            lengths[:, 0] = row_norms(log_entropy(counts.matrix, model.weights(counts)))
            lengths[:, 1] = model.lsa.lengths(model.lsa.weigh(counts))
        keys = [(key_of(e.essay_id), key_of(e.question_id), len(e.paragraphs)) for e in essays]
        texts = json.dumps([astuple(essay) for essay in essays]).encode()
        return Measured(counts, lengths, np.array(keys, np.uint64), texts)


def write_segment(shards: Sequence[Measured], terms: dict[str, int], writer: Writer) -> Json:
    """New terms are added to `terms`, which has each one's column."""
    columns = [
        np.array([terms.setdefault(term, len(terms)) for term in shard.counts.features], np.int32)
        for shard in shards
    ]
    parts = zip(shards, columns, strict=True)
    matrix = vstack([moved(shard.counts.matrix, own, len(terms)) for shard, own in parts], "csr")
    return {
        "counts": writer.array(matrix.data.clip(0, MOST_COUNT).astype(np.uint8)),
        "columns": writer.array(matrix.indices.astype(np.min_scalar_type(len(terms)))),
        "starts": writer.array(matrix.indptr),
        "lengths": writer.array(np.concatenate([shard.lengths for shard in shards])),
        "keys": writer.array(np.concatenate([shard.keys for shard in shards])),
        "texts": [writer.array(np.frombuffer(shard.texts, np.uint8)) for shard in shards],
        "sizes": [len(shard.counts) for shard in shards],
    }


class Segment:
    """One saved part of an index. It reads only the files that are needed."""

    def __init__(self, saved: Json, reader: Reader) -> None:
        self.saved, self._reader = saved, reader
        self.size: int = sum(saved["sizes"])

    @property
    def files(self) -> list[str]:
        return [*(own for own in self.saved.values() if isinstance(own, str)), *self.saved["texts"]]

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
        return [
            Essay(essay_id, tuple(texts), asked, name, problem, tuple(flags))
            for essay_id, texts, asked, name, problem, flags in rows
        ]

    def essays(self) -> Iterator[Essay]:
        return (essay for n in range(len(self.saved["texts"])) for essay in self.shard(n))
