import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlcore
from mlui.frame import samples
from mlui.lessons.linear_regression import numbers
from mlui.lessons.shared import lines
from tests.reference import course


def figure(name):
    return course()["results"][name]["computed"]


def test_the_cars_line_and_its_prediction():
    problem, wanted = samples.load("cars"), figure("cars_line")
    best = lines.flat_and_best(problem)[1]
    found = best.intercept, best.slope, numbers.along(problem, [15.0], 0.95).loc[15.0, "score"]
    assert found == pytest.approx((wanted["intercept"], wanted["slope"], wanted["prediction_at_15"]), 1e-9)


def test_the_grades_from_the_mean_to_least_squares():
    flat, best = lines.flat_and_best(samples.load("grades"))
    assert {"mean": flat.intercept, "sse": flat.loss} == pytest.approx(figure("grades_mean_sse"), 1e-9)
    assert {"m": best.slope, "b": best.intercept, "sse": best.loss} == pytest.approx(figure("grades_ols"), 1e-9)


def test_the_mtcars_plane():
    wanted = figure("mtcars_plane")
    found = numbers.corners(samples.load("mtcars").using(["wt", "disp"])).sort_values(["x", "y"])
    np.testing.assert_allclose(found.T, [wanted[f"corner_{name}"] for name in ("wt", "disp", "heights")], 1e-9)


def test_king_county():
    fitted = numbers.evaluate(numbers.without(samples.load("king_county"), ["lat", "long"]), 0.3, 10)
    wanted = figure("king_county_r2")
    assert len(fitted.split.test) == wanted["n_test"]
    assert (fitted.r2, fitted.rmse) == pytest.approx((wanted["r2"], wanted["rmse"]), 1e-9)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.floats(-1000, 1000), st.integers(-8, 8))
def test_a_ruler_covers_the_data_with_notches_that_read_differently(offset, power):
    x = (offset + np.array([0, 1, 2.5, 7])) * 10.0**power
    ruler = lines.ruler(mlcore.define(pd.DataFrame({"x": x, "y": [1.5, 0, 4, 2]}), "y", ["x"], "regression"), 0.4)
    assert 25 <= len({format(notch, ruler.spec) for notch in ruler.notches}) == len(ruler.notches) <= 81
    assert ruler.notches[0] <= x[0] < x[-1] <= ruler.notches[-1]
