"""Samples of rows."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.sampling import sample_rows
from tests.core.tables import question


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(3, 120), st.integers(1, 40), st.integers(0, 99))
def test_a_sample_is_of_the_rows_given_and_keeps_every_class(most, rare, seed):
    rows = np.arange(0, 200, 2)
    labels = np.digitize(np.arange(200), [2 * rare, 198])
    drawn = sample_rows(rows, most, seed, labels)
    assert len(drawn) == min(most, 100)
    assert np.array_equal(drawn, np.intersect1d(drawn, rows))
    assert set(labels[drawn]) == {0, 1, 2}


def test_a_rare_class_is_drawn_in_its_share():
    labels = np.arange(2000) < 60
    counts = [labels[sample_rows(np.arange(2000), 200, seed, labels)].sum() for seed in range(200)]
    assert np.mean(counts) == pytest.approx(6, abs=0.5)


def test_a_link_to_a_lesson_always_shows_the_same_rows():
    problem = question(pd.DataFrame({"x": range(100), "y": ["a"] * 97 + ["b"] * 3}))
    assert problem.sample(8).frame["x"].tolist() == [23, 46, 67, 75, 89, 97, 98, 99]
