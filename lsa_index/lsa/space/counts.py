"""Texts as sparse counts. Each distinct token is analysed once, however often it occurs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

import numpy as np
from scipy.sparse import csr_array, vstack

from lsa_index.core.store import Array


@dataclass(frozen=True)
class Counts:
    """A row for each text, and a column for each of its `features`."""

    features: Sequence[str]
    matrix: csr_array

    @classmethod
    def of(cls, rows: Iterable[Sequence[str]]) -> "Counts":
        """Repeated entries are not summed here, because the next product does that for free."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        lengths = [0]

        def numbered(row: Sequence[str]) -> Iterable[int]:
            lengths.append(len(row))
            return map(numbers.__getitem__, row)

        columns = np.fromiter(chain.from_iterable(map(numbered, rows)), np.int32)
        parts = np.ones(len(columns), np.float32), columns, np.cumsum(lengths, dtype=np.int32)
        return cls(list(numbers), csr_array(parts, shape=(len(lengths) - 1, len(numbers))))

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    @cached_property
    def index(self) -> dict[str, int]:
        return {feature: column for column, feature in enumerate(self.features)}

    def map(self, analyse: Callable[[str], Sequence[str]]) -> "Counts":
        """Each feature replaced by what `analyse` makes of it, in alphabetical columns."""
        analysed = list(map(analyse, self.features))
        flat = list(chain.from_iterable(analysed))
        features = sorted(set(flat))
        column = dict(zip(features, count()))
        columns = np.fromiter(map(column.__getitem__, flat), np.int32, len(flat))
        starts = np.cumsum([0, *map(len, analysed)], dtype=np.int32)
        parts = np.ones(len(flat), np.float32), columns, starts
        matrix = self.matrix @ csr_array(parts, shape=(len(analysed), len(features)))
        matrix.sort_indices()  # sums then have one order, whatever else is in the batch
        return Counts(features, matrix)

    def columns_in(self, index: Mapping[str, int]) -> Array:
        """Each feature's column in another vocabulary, or -1."""
        return np.array([index.get(feature, -1) for feature in self.features], np.int32)

    def over(self, index: Mapping[str, int]) -> csr_array:
        """The counts in another vocabulary's columns. Features that it lacks are dropped."""
        return moved(self.matrix, self.columns_in(index), len(index))

    def summed(self) -> "Counts":
        self.matrix.sum_duplicates()
        return self

    def used(self) -> "Counts":
        """Without the features that no text has."""
        kept = np.flatnonzero(document_frequency(self.matrix))
        return Counts([self.features[column] for column in kept.tolist()], self.matrix[:, kept])


def moved(matrix: csr_array, columns: Array, width: int) -> csr_array:
    """Column j goes to `columns[j]`, or is dropped where that is -1."""
    target = columns[matrix.indices]
    kept = target >= 0
    starts = np.concatenate([[0], np.cumsum(kept)])[matrix.indptr].astype(np.int32)
    return csr_array((matrix.data[kept], target[kept], starts), shape=(matrix.shape[0], width))


def stacked(*parts: Counts) -> Counts:
    features = sorted({feature for part in parts for feature in part.features})
    index = {feature: column for column, feature in enumerate(features)}
    return Counts(features, vstack([part.over(index) for part in parts], format="csr"))


def dense(matrix: csr_array) -> Array:
    return np.asarray(matrix.toarray())


def document_frequency(matrix: csr_array) -> Array:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def with_data(matrix: csr_array, data: Array) -> csr_array:
    return csr_array((data.astype(np.float32), matrix.indices, matrix.indptr), shape=matrix.shape)


def binary(matrix: csr_array) -> csr_array:
    return with_data(matrix, np.ones(matrix.nnz))


def incidence(rows: Iterable[Iterable[int]], width: int) -> csr_array:
    """Row i counts the numbers in `rows[i]`."""
    listed = [list(row) for row in rows]
    columns = np.fromiter(chain.from_iterable(listed), np.int32)
    starts = np.cumsum([0, *map(len, listed)], dtype=np.int32)
    matrix = csr_array(
        (np.ones(len(columns), np.float32), columns, starts), shape=(len(listed), width)
    )
    matrix.sum_duplicates()
    return matrix
