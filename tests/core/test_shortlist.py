"""The 32-bit shortlist changes no vote: on any table, the voters are those that all distances would give."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from mlcore.models.knn import TIED, NeighborsPath
from mlcore.solvers.shortlist import Shortlist
from mlcore.training import Training

TABLES = {
    "plain": lambda x: x,
    "ties and copies": lambda x: (x > 0.3).astype(float),
    "huge": lambda x: x * 1e30,
    "tiny": lambda x: x * 1e-30,
    "finer than 32 bits": lambda x: 300 * np.sign(x[:, :1]) + x,
    "one far row": lambda x: np.vstack([x[:-1], 1e4 * x[-1]]),
}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.sampled_from(list(TABLES)), st.integers(0, 1000), st.sampled_from([[1], [5, 2], [1, 7, 40]]))
def test_the_voters_are_the_nearest(table, seed, counts):
    random = np.random.default_rng(seed)
    x = TABLES[table](random.normal(size=(250 + seed, 11)))
    y = random.normal(size=len(x) - 50)
    path = NeighborsPath(Training(x[50:], y, 0), {"dist_power": 2}, counts)
    assert isinstance(path.search, Shortlist)
    distances = cdist(x[:50], x[50:])
    for count, sums, voters in zip(counts, *path.votes(x[:50]), strict=True):
        votes = distances <= np.sort(distances)[:, [count - 1]] * (1 + TIED)
        assert_array_equal(voters, votes.sum(axis=1))
        assert_allclose(sums[:, 0], votes @ y, atol=1e-10)


def test_a_row_too_far_for_32_bits_is_searched_in_full():
    x = np.random.default_rng(0).normal(size=(600, 8))
    path = NeighborsPath(Training(x, np.ones(600), 0), {"dist_power": 2}, [3])
    assert_allclose(path.predict(np.full((1, 8), 1e40)), 1)
