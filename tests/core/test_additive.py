"""The additive model, against SciPy's splines, scikit-learn's fits and planted curves."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.interpolate import CubicSpline

import mlcore
from mlcore.comparison.grids import grid_for
from mlcore.comparison.validation import make_plan
from mlcore.fitting import prepare
from mlcore.models import MODELS
from mlcore.solvers import additive
from tests.core.tables import KINDS, mixed, question

PENALTIES = [0.05, 0.001, 2, 0.05]


def uniform(rows=400, columns="ab", seed=0):
    return pd.DataFrame(np.random.default_rng(seed).uniform(1, 5, (rows, len(columns))), columns=list(columns))


def noise(rows=400):
    return np.random.default_rng(99).normal(size=rows)


@pytest.mark.parametrize(("kind", "link"), [*((kind, "identity") for kind in KINDS), ("regression", "log")])
@pytest.mark.parametrize("rows", [20, 70], ids=["wide", "tall"])
def test_a_sweep_equals_the_librarys_refit_on_the_same_features(kind, link, rows):
    problem, model = mixed(kind), MODELS["additive"]
    if link == "log":
        problem = question(problem.frame.assign(y=np.maximum(problem.y, 0)))
    train, test, given = np.arange(rows), np.arange(70, 90), {"pairs": 3, "link": link}
    swept = mlcore.sweep(problem, "additive", PENALTIES, rows=train, **given)
    for penalty, ours in zip(PENALTIES, swept.predict_rows(test), strict=True):
        chosen = model.settings(problem, given | {"penalty": penalty})
        encoder, data, _ = prepare(problem, model, chosen, train, 0)
        plain = model.estimator(data, chosen).fit(swept.path.features(data.x), data.y)
        x = swept.path.features(encoder.transform(problem.cells[test]))
        assert_allclose(ours, plain.predict_proba(x) if problem.classes else plain.predict(x), atol=2e-6, rtol=1e-5)


def test_with_a_knot_at_each_value_it_is_the_natural_spline_through_them_and_straight_beyond():
    x, y = np.array([0.0, 1, 3, 4, 7, 8]), np.array([2.0, 5, 1, 0, 6, 7])
    problem = question(pd.DataFrame({"x": np.tile(x, 5), "y": np.tile(y, 5)}))
    fitted, curve = mlcore.fit(problem, "additive", penalty=1e-6), CubicSpline(x, y, bc_type="natural")
    between, beyond = np.linspace(0, 8, 30), np.array([9.0, 20, 100])
    assert_allclose(fitted.predict(pd.DataFrame({"x": between})), curve(between), atol=1e-3)
    assert_allclose(fitted.predict(pd.DataFrame({"x": beyond})), 7 + curve(8, 1) * (beyond - 8), atol=0.01)


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.floats(-6, 9), st.floats(-6, 6), st.sampled_from(["identity", "log"]))
def test_units_make_no_difference(target_power, column_power, link):
    frame = uniform(60).eval("y = a * b + sin(3 * a)")
    scaled = frame.assign(y=frame.y * 10**target_power, a=frame.a * 10**column_power)
    plain, other = (mlcore.fit(question(each), "additive", pairs=1, link=link) for each in (frame, scaled))
    assert_allclose(other.predict(scaled) / 10**target_power, plain.predict(frame), rtol=1e-6)


def test_it_finds_the_one_pair_that_matters_though_neither_column_does_alone():
    frame = uniform(columns="abcdefgh").eval("y = (c - 3) * (g - 3)")
    fitted = mlcore.fit(question(frame), "additive", pairs=1, penalty=1e-4)
    assert_allclose(fitted.predict(frame), frame.y, atol=0.01)


@pytest.mark.parametrize(
    ("formula", "link", "pairs"),
    [("5 * sin(a) + (b - 3) ** 2 + 9", "identity", None), ("exp(a + sin(b))", "log", None), ("a * b - 9", None, 1)],
)
def test_a_comparison_chooses_the_link_and_the_pairs(formula, link, pairs):
    frame = uniform()
    best = mlcore.compare(
        question(frame.assign(y=frame.eval(formula) + noise() / 5)), models=["linear", "additive"]
    ).best
    assert (best.name, best.settings["link"]) == ("additive", link or "identity")
    assert pairs in (None, best.settings["pairs"])


def test_it_carries_a_trend_into_the_next_month():
    frame = pd.DataFrame({"date": pd.date_range("2022-01-01", periods=1125), "y": 200 + np.arange(1125) + noise(1125)})
    problem = mlcore.define(frame[:-30], "y", ["date"], time="date")
    best = mlcore.compare(problem, models=["additive"]).best
    assert best.predict(frame[-30:]).sum() == pytest.approx(frame.y[-30:].sum(), rel=0.01)


def test_one_year_s_growth_is_not_mistaken_for_the_season():
    frame = pd.DataFrame({"date": pd.date_range("2022-01-01", periods=400), "y": 100.0 + np.arange(400)})
    fitted = mlcore.fit(mlcore.define(frame[:-30], "y", ["date"], time="date"), "additive", penalty=1)
    assert fitted.predict(frame[-30:]).sum() == pytest.approx(frame.y[-30:].sum(), rel=0.01)


def test_the_log_link_takes_zeros_and_refuses_negative_values():
    frame = uniform().assign(y=np.maximum(noise(), 0))
    assert mlcore.fit(question(frame), "additive", link="log").predict(frame).mean() == pytest.approx(frame.y.mean())
    with pytest.raises(mlcore.InputError, match="never negative"):
        mlcore.fit(question(frame.assign(y=noise())), "additive", link="log")


def test_a_wide_table_gets_lines_alone_and_too_many_features_are_refused(monkeypatch):
    problem = question(
        pd.DataFrame(np.random.default_rng(0).normal(size=(40, 400))).add_prefix("x").assign(y=noise(40))
    )
    assert MODELS["additive"].settings(problem, {})["bends"] == 0
    assert grid_for(make_plan(problem), "additive")["pairs"] == [0]
    monkeypatch.setattr(additive, "MOST_CELLS", 1000)
    with pytest.raises(mlcore.InputError, match="fewer bends"):
        mlcore.fit(problem, "additive", bends=2)
