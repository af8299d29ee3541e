import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from lsa_index.core.statistics import expit, normal_below, ranks, softmax


@given(st.lists(st.floats(-800, 800) | st.sampled_from([0.0, 1.0]), min_size=1).map(np.array))
def test_they_agree_with_scipy(values):
    assert np.allclose(expit(values), special.expit(values))
    assert np.allclose(softmax(values), special.softmax(values))
    assert np.allclose(normal_below(values), special.ndtr(values))
    assert np.array_equal(ranks(values), stats.rankdata(values))
