"""Near-duplicate essays, found by MinHash without comparing all pairs."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lsa_index.core.store import Array
from lsa_index.formats.essays.batch import fingerprint
from lsa_index.formats.essays.model import Essay
from lsa_index.language.apparatus import apparatus
from lsa_index.language.characters import as_latin
from lsa_index.language.words import Language

FEWEST_WORDS = 20  # honest short answers are often the same
ALIKE = 0.6  # the Jaccard similarity of two essays' runs of three words
HASHES = 64  # of 16 bits; two essays are compared if they agree on a band of four

# Saved assignments hold signatures, so these numbers come from a fixed formula.
_ODD = np.array([pow(0x9E3779B97F4A7C15, n + 1, 2**64) for n in range(HASHES + 3)], np.uint64)
_WORD = re.compile(r"\w+")


def _shingles(text: str) -> Array:
    encoded = map(str.encode, _WORD.findall(as_latin(text).lower()))
    words = np.fromiter(map(zlib.crc32, encoded), np.uint64)
    mixed = words[:-2] * _ODD[-1] + words[1:-1] * _ODD[-2] + words[2:] * _ODD[-3]
    return np.unique(mixed ^ (mixed >> np.uint64(29)))


@dataclass(frozen=True)
class Signatures:
    keys: Sequence[tuple[str, str]]  # essay id and question id
    values: Array

    @classmethod
    def of(cls, given: Sequence[str], language: Language, essays: list[Essay]) -> "Signatures":
        """A bibliography, a title page and the texts that the class was `given` do not count."""
        asked = _shingles(" ".join(given))
        keys, rows = [], []
        for essay in essays:
            left_out = apparatus(essay.paragraphs, language)
            own = (text for n, text in enumerate(essay.paragraphs, 1) if n not in left_out)
            shingles = np.setdiff1d(_shingles(" ".join(own)), asked, assume_unique=True)
            if len(shingles) >= FEWEST_WORDS - 2:
                keys.append((essay.essay_id, essay.question_id))
                rows.append(np.outer(_ODD[:HASHES], shingles).min(axis=1))
        values = np.array(rows, np.uint64).reshape(-1, HASHES) >> np.uint64(24)
        return cls(keys, values.astype(np.uint16))

    @classmethod
    def joined(cls, parts: Sequence["Signatures"]) -> "Signatures":
        values = [np.zeros((0, HASHES), np.uint16), *(part.values for part in parts)]
        return cls([key for part in parts for key in part.keys], np.concatenate(values))

    def without(self, other: "Signatures") -> "Signatures":
        taken = set(other.keys) if self.keys else set()
        rows = [row for row, key in enumerate(self.keys) if key not in taken]
        return Signatures([self.keys[row] for row in rows], self.values[rows])

    def twins(self) -> dict[tuple[str, str], str]:
        """For each essay that has one, the id of its closest near-duplicate."""
        order = np.array(sorted(range(len(self.keys)), key=self.keys.__getitem__), int)
        question = np.array([fingerprint(key[1]) for key in self.keys], np.uint32)
        closest, likeness = np.zeros(len(order), int), np.zeros(len(order))
        for band in np.ascontiguousarray(self.values).view(np.uint64).T:
            ranked = order[np.lexsort((band[order], question[order]))]
            # Each essay is compared only with its neighbours in a bucket, so the cost is linear.
            for gap in (1, 2):
                one, other = ranked[:-gap], ranked[gap:]
                same = (band[one] == band[other]) & (question[one] == question[other])
                one, other = one[same], other[same]
                alike = (self.values[one] == self.values[other]).mean(axis=1)
                for ours, theirs in ((one, other), (other, one)):
                    better = (alike >= ALIKE) & (alike > likeness[ours])
                    closest[ours[better]], likeness[ours[better]] = theirs[better], alike[better]
        return {
            self.keys[row]: self.keys[closest[row]][0] for row in np.flatnonzero(likeness).tolist()
        }
