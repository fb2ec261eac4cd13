import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.teaching import boosting
from mlui.frame import samples

quick = settings(derandomize=True, max_examples=15, deadline=None)


@quick
@given(st.integers(0, 99))
def test_reweighting_gives_the_missed_rows_half_of_the_weight(seed):
    problem = samples.load("moons", 60, 2.0, seed)
    first, second = boosting.adaboost(problem.cells.numbers, problem.y, 2)
    assert second.weights[first.missed].sum() == pytest.approx(0.5)
