"""Vectors of unit length."""

import numpy as np

from lsa_index.core.store import Array

# Below this a weight or a length is rounding error, and must not be scaled up into a direction.
TINY = 1e-6


def reciprocal(values: Array) -> Array:
    """1 / x, and 0 where x is 0: a text with no known word is similar to nothing."""
    return np.asarray(np.divide(1, values, out=np.zeros(np.shape(values)), where=values > TINY))


def unit(vectors: Array) -> Array:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors * reciprocal(lengths).astype(vectors.dtype)[:, None])
