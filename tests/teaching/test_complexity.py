from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import root_mean_squared_error
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import PolynomialFeatures
from sklearn.tree import DecisionTreeRegressor

import mlcore
from mlcore.teaching.polynomial import polynomial_fits, polynomial_probabilities
from mlui.frame.samples import load
from mlui.lessons.overfitting import numbers


def exact_least_squares(x, y, degree):
    """The fitted values in rational arithmetic, which has no rounding."""
    powers = np.array([[Fraction(int(value)) ** power for power in range(degree + 1)] for value in x])
    system = np.column_stack([powers.T @ powers, powers.T @ [Fraction(value) for value in y]])
    for pivot in range(degree + 1):
        row = system[pivot] / system[pivot, pivot]
        system -= np.outer(system[:, pivot], row)
        system[pivot] = row
    return (powers @ system[:, -1]).astype(float)


def test_degree_fifteen_on_large_skewed_numbers_is_exact():
    houses = load("king_county").frame[:60]
    x, y = houses["sqft_living"].to_numpy(float), houses["price"].to_numpy(float)
    assert polynomial_fits(x, y, x, 15)[15] == pytest.approx(exact_least_squares(x, y, 15), rel=1e-8)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.integers(-20, 20), st.integers(-99, 99)), min_size=2, max_size=30))
def test_training_error_never_rises_with_the_degree(points):
    x, y = np.array(points, dtype=float).T
    errors = ((polynomial_fits(x, y, x, 15) - y) ** 2).sum(axis=1)
    assert (np.diff(errors) <= 1e-6).all()


def test_a_polynomial_boundary_is_logistic_regression_on_the_products():
    problem = load("moons")
    x, products = problem.cells.numbers, PolynomialFeatures(2, include_bias=False).fit_transform(problem.cells.numbers)
    plain = LogisticRegression(C=np.inf, solver="newton-cholesky").fit(products, problem.y).predict_proba(products)
    assert polynomial_probabilities(x, problem.y, x, 2, 2) == pytest.approx(plain, abs=2e-3)


@pytest.mark.parametrize(
    ("model", "plain"), [("tree", DecisionTreeRegressor(max_depth=4)), ("knn", KNeighborsRegressor(4))]
)
def test_errors_equal_scikit_learns(model, plain):
    problem = load("curve")
    split, x, y = mlcore.holdout(problem), problem.cells.numbers, problem.y
    fits = numbers.over_complexity(problem, model, range(1, 9), split)
    plain.fit(x[split.train], y[split.train])
    expected = [root_mean_squared_error(y[rows], plain.predict(x[rows])) for rows in (split.train, split.test)]
    assert [fits.train[3], fits.validation[3]] == pytest.approx(expected)


def test_a_split_in_time_order_holds_out_the_last_rows():
    problem = load("curve")
    split, x = numbers.in_time_order(problem, 0.7), problem.cells.numbers
    assert x[split.train].max() < x[split.test].min()
    assert len(split.train) == pytest.approx(140, abs=2)


def test_the_learning_curves_meet_at_the_noise():
    problem = load("curve", 2000)
    curve = numbers.over_rows(problem, "polynomial", 7, numbers.shuffled_holdout(problem, 0.75, 0), [12, 1500], 0)
    assert curve.train[0] < 0.8 < 1.3 < curve.validation[0]
    assert [curve.train[1], curve.validation[1]] == pytest.approx([1, 1], abs=0.06)


def test_only_a_choice_flatters_the_validation_error():
    luck = numbers.winners_luck(load("curve", 40), "knn", 0)
    assert luck.loc[1, "validation"] == luck.loc[1, "test"]
    assert luck.loc[20, "validation"] < 0.95 * luck.loc[20, "test"]
