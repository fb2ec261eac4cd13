import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from mlcore.teaching.bias_variance import GRID, LEVELS, decompose, draw_samples, tree_fits


@pytest.mark.parametrize("model", LEVELS)
def test_the_three_parts_add_up_to_the_simulated_error(model):
    result = decompose(model, "wave", 40, 1.0, 0)
    parts = (result.bias_squared + result.variance + result.noise).mean(axis=1)
    assert parts == pytest.approx(result.simulated.mean(axis=1), rel=0.04)


def test_without_noise_they_add_up_exactly():
    result = decompose("knn", "steps", 30, 0.0, 1)
    assert result.bias_squared + result.variance == pytest.approx(result.simulated)


def test_a_line_fitted_to_a_line_has_no_bias_and_the_textbook_variance():
    result = decompose("polynomial", "line", 100, 2.0, 0)
    assert result.bias_squared[1].mean() < 0.005
    assert result.variance[1].mean() == pytest.approx(2.0**2 * 2 / 100, rel=0.3)


def test_each_depth_of_one_tree_is_the_tree_of_that_depth():
    x, y = np.random.default_rng(0).uniform(0, 10, (2, 60))
    for depth, fit in zip(LEVELS["tree"], tree_fits(x, y, np.random.RandomState(0)), strict=True):
        assert fit == pytest.approx(DecisionTreeRegressor(max_depth=depth).fit(x[:, None], y).predict(GRID[:, None]))


def test_x_is_drawn_at_random_and_not_evenly():
    on_the_left = (draw_samples("wave", 40, 1.0, 0).x < 5).sum(axis=1)
    assert on_the_left.var() == pytest.approx(40 * 0.5 * 0.5, rel=0.5)  # binomial


def test_wild_fits_do_not_pass_for_bias():
    result = decompose("polynomial", "wave", 40, 1.0, 0)
    assert result.bias_squared[15].mean() < 0.01
    assert result.variance[15].mean() > 10


def test_more_rows_lower_a_parabolas_variance_and_the_bias_of_neighbours():
    few, many = (decompose("polynomial", "wave", rows, 1.0, 0) for rows in (40, 400))
    assert many.variance[2].mean() < few.variance[2].mean() / 5
    assert many.bias_squared[2].mean() == pytest.approx(few.bias_squared[2].mean(), rel=0.05)
    few, many = (decompose("knn", "wave", rows, 1.0, 0) for rows in (40, 400))
    assert many.bias_squared[9].mean() < few.bias_squared[9].mean() / 10
    assert many.variance[9].mean() == pytest.approx(1 / 10, rel=0.15)
