import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlcore
from mlcore.teaching import inference
from mlui.frame import samples
from mlui.lessons.logistic_regression import numbers
from mlui.lessons.shared import lines
from tests.reference import cases, problem_of

BALANCE, THREE = cases("linear", dataset="Default.csv")
MOONS = samples.load("moons")


def test_losses_add_up_to_glms_deviances():
    problem = problem_of(BALANCE)
    found = [*(line.loss for line in lines.flat_and_best(problem)), numbers.row_losses(problem)["loss"].mean()]
    wanted = [BALANCE["null_deviance"], BALANCE["deviance"], BALANCE["deviance"]]
    assert 2 * len(problem) * np.array(found) == pytest.approx(wanted, 1e-8)
    assert numbers.training_loss(problem) == pytest.approx(BALANCE["train_log_loss"])


def test_the_three_scales_equal_glm():
    table, p = numbers.three_scales(problem_of(BALANCE), [1000, 2000]), np.array(BALANCE["predictions"]["probability"])
    np.testing.assert_allclose(table.T, [p, p / (1 - p), np.log(p / (1 - p))], 1e-6)


def test_odds_ratios_are_for_round_steps():
    ratios = numbers.odds_ratios(inference.estimate(problem_of(THREE)))
    assert ratios["step"].tolist() == [1, 100, 10_000]
    np.testing.assert_allclose(ratios["estimate"], np.exp(THREE["coef"][1:] * ratios["step"]), 1e-6)


def test_the_curves_of_two_levels_keep_one_odds_ratio():
    problem = problem_of(THREE)
    curves = numbers.curves_by_level(problem, "balance", "student", [500.0, 1500.0, 2500.0])
    chances, wanted = curves / (1 - curves), np.exp(THREE["coef"][1])
    np.testing.assert_allclose(chances["Yes"] / chances["No"], wanted, 1e-5)
    contrast = numbers.contrast(inference.estimate(problem), "student")
    assert contrast == {"level": "Yes", "reference": "No", "ratio": pytest.approx(wanted)}


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.floats(0.05, 0.95))
def test_the_boundary_is_where_the_probability_is_the_threshold(threshold):
    line, model = numbers.boundary(MOONS, inference.estimate(MOONS), threshold), mlcore.fit(MOONS, "linear")
    ends = model.predict_proba(pd.DataFrame(line.ends, columns=MOONS.predictors))["B"]
    assert ends.tolist() == pytest.approx([threshold] * 2, 1e-5)
    called = np.where(model.predict_proba(MOONS.frame)["B"] > threshold, "B", "A")
    assert (line.flagged, line.accuracy) == ((called == "B").sum(), (called == MOONS.frame["class"]).mean())
