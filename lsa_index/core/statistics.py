"""A few functions that SciPy has too. Its modules for them take most of a second to import."""

import math

import numpy as np

from lsa_index.core.store import Array


def expit(log_odds: Array) -> Array:
    """The probabilities."""
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))


def softmax(values: Array) -> Array:
    raised = np.exp(values - values.max())
    return np.asarray(raised / raised.sum())


def normal_below(values: Array) -> Array:
    """The share of a standard normal distribution that is under each value."""
    return np.array([math.erfc(-value / math.sqrt(2)) / 2 for value in values.tolist()])


def ranks(values: Array) -> Array:
    """From 1. Equal values share their mean rank."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - (counts - 1) / 2)[places])
