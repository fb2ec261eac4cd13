from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures

from mlcore.teaching.polynomial import polynomial_fits, polynomial_probabilities
from mlui.frame.samples import load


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
