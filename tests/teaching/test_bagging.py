import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from mlcore.teaching import bagging


@settings(derandomize=True, deadline=None)
@given(arrays(float, (5, 4), elements=st.floats(-9, 9)), arrays(bool, (5, 4)))
def test_a_running_mean_counts_only_the_chosen_trees(answers, counted):
    for (tree, row), mean in np.ndenumerate(bagging.running_mean(answers, counted)):
        votes = answers[: tree + 1, row][counted[: tree + 1, row]]
        assert mean == pytest.approx(votes.mean() if len(votes) else np.nan, nan_ok=True)
