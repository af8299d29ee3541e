"""Splits a large batch of texts in Arrow, which is several times as fast as Python."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from lsa_index.core.store import Array
from lsa_index.language.words import Language
from lsa_index.lsa.space.counts import Counts
from lsa_index.lsa.space.texts import Texts


def _numbers(array: Any) -> Array:
    # Arrow's own conversions, in both directions, import pandas where it is installed.
    return np.frombuffer(array.buffers()[1], np.int32, len(array), 4 * array.offset)


def bulk_texts(strings: Sequence[str], language: Language) -> Texts:
    """The same as `Texts(strings, language)`, with its tokens counted already."""
    texts = Texts(strings, language)
    if not strings:
        return texts
    encoded = [text.encode(errors="replace") for text in strings]
    starts = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = [None, pa.py_buffer(starts), pa.py_buffer(b"".join(encoded))]
    # Other spaces stay inside a token, where the analysis of that token finds them.
    split = pc.ascii_split_whitespace(pa.Array.from_buffers(pa.string(), len(strings), buffers))
    tokens = pc.dictionary_encode(split.values)
    parts = np.ones(len(tokens), np.float32), _numbers(tokens.indices), _numbers(split.offsets)
    matrix = csr_array(parts, shape=(len(strings), len(tokens.dictionary)))
    texts.tokens = Counts(tokens.dictionary.to_pylist(), matrix)
    return texts
