import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

import mlcore
from mlcore import InputError, Measure, what_if
from mlcore.comparison.quality import quality
from mlcore.comparison.quick_models import quick_models
from mlcore.scenarios import bootstrap, budgets, cases, goal_seek
from mlcore.scenarios.extrapolation import Support
from mlcore.scenarios.measures import PREDICTION
from mlcore.scenarios.prediction_intervals import held_out
from mlcore.teaching.simulate import SIMULATIONS, true_sales
from tests.scenarios.test_what_if import CHURN, FRAME, MODEL, shop, shop_model

MEDIA = ["tv", "radio", "newspaper"]


def allocate(model, *arguments, **options):
    return budgets.allocate(model, bootstrap.halves(model.problem, model.name, model.settings), *arguments, **options)


def sales(split):
    return true_sales(pd.DataFrame([split], columns=MEDIA))[0]


@pytest.fixture(scope="module")
def advertising():
    problem = mlcore.define(SIMULATIONS["advertising"].draw(2000), "sales")
    name, settings = next(iter(quick_models(problem).items()))
    return mlcore.fit(problem, name, **settings)


def test_the_default_model_is_a_line_unless_the_truth_bends(advertising):
    assert advertising.name == "boosting"
    name, settings = next(iter(quick_models(mlcore.define(CHURN.draw(2000), "churned")).items()))
    assert (name, settings["penalty"]) == ("linear", 0)


@pytest.mark.parametrize("name", ["linear", "knn", "tree", "boosting"])
@pytest.mark.parametrize("target", ["units", "region"])
def test_contributions_add_up_to_the_prediction(name, target):
    problem = mlcore.define(FRAME.assign(staff=FRAME.staff.mask(FRAME.index == 4)), target, time="")
    model, case = mlcore.fit(problem, name), cases.starting_case(problem, 5)
    base, credits = cases.contributions(model, cases.cells_of(problem, case), PREDICTION)
    outputs = model.outputs(problem.frame).reshape(len(problem), -1)[:, problem.positive_index]
    assert case["staff"] is None
    assert sorted(credits.index) == sorted(problem.predictors)
    assert (base, base + credits.sum()) == pytest.approx((outputs.mean(), outputs[4]))


def test_a_linear_contribution_is_the_slope_times_the_distance_from_the_mean():
    case = cases.starting_case(MODEL.problem) | {"price": 25.0, "region": "south"}
    _, credits = cases.contributions(MODEL, cases.cells_of(MODEL.problem, case), PREDICTION)
    assert credits["price"] == pytest.approx(MODEL.coefficients["price"] * (25 - FRAME.price.mean()))
    assert credits["region"] == pytest.approx(MODEL.coefficients["region_south"] * (FRAME.region != "south").mean())


@pytest.mark.parametrize("name", ["price", "staff", "region", "day"])
def test_each_curve_passes_through_the_case(name):
    curve = cases.curve(MODEL, cases.starting_case(MODEL.problem, 3), name, PREDICTION)
    assert curve.y[curve.present].tolist() == pytest.approx(MODEL.predict(FRAME.iloc[[2]]))
    assert curve.y.nunique() > 1


def test_rows_are_numbered_as_in_the_table():
    problem = shop_model(FRAME.assign(units=FRAME.units.mask(FRAME.index == 1))).problem
    assert cases.starting_case(problem, 3)["price"] == FRAME.price[2]
    with pytest.raises(InputError, match="Row 2 is not among"):
        cases.starting_case(problem, 2)


def test_an_edited_case_past_the_range_is_flagged():
    support, start = Support.learn(MODEL.problem), cases.starting_case(MODEL.problem)
    assert not cases.case_notes(support, "linear", start, start | {"price": 30.0})
    assert "2024-01-01 to 2024-10-26" in str(
        cases.case_notes(support, "linear", start, start | {"day": "2030-01-01"})[0]
    )


@pytest.mark.parametrize("name", ["linear", "boosting"])
def test_case_intervals_hold_nine_new_rows_in_ten_where_noise_is_low_and_where_it_is_high(name):
    model, new = shop_model(shop(2000), name), shop(5000, seed=1)
    known = held_out(model.problem, name, model.settings)
    low, high = known.errors.around(model.predict(new))
    inside = (low <= new.units) & (new.units <= high)
    assert (inside.mean(), known.coverage) == pytest.approx((0.9, 0.9), abs=0.025)
    assert inside.groupby(new.price > 40).mean().tolist() == pytest.approx([0.9, 0.9], abs=0.06)


def test_a_probability_interval_holds_the_true_chance_nine_times_in_ten(monkeypatch):
    monkeypatch.setattr(bootstrap, "MOST_REFITS", 20)
    hits = []
    for seed in range(25):
        frame = CHURN.draw(600, seed=seed)
        model = mlcore.fit(problem := mlcore.define(frame, "churned"), "linear")
        others = bootstrap.refit(problem, "linear", model.settings)
        for row, truth in enumerate(CHURN.truth(frame.head(12))):
            cells = problem.cells[row : row + 1]
            low, high = cases.probability_interval(others, cells, PREDICTION, PREDICTION.of(model, cells)[0])
            hits.append(low <= truth <= high)
    assert 0.83 <= np.mean(hits) <= 0.97


def test_noise_is_no_better_than_the_baseline():
    noise = mlcore.define(FRAME, "unused", time="")
    assert quality(noise, "boosting", {}).outcome == "no_better"
    assert quality(MODEL.problem, "linear", {}).outcome == "better"


@pytest.mark.parametrize("way", ["set", "shift", "scale"])
def test_goal_seek_solves_the_linear_equation(way):
    rows, now = np.arange(len(FRAME)), MODEL.predict(FRAME).mean()
    curve = goal_seek.response(MODEL, "price", way, rows)
    value, reached = goal_seek.seek(MODEL, curve, now + 10, rows)
    assert reached
    assert value == pytest.approx(FRAME.price.mean() + 10 / MODEL.coefficients["price"], abs=1e-4)
    assert goal_seek.seek(MODEL, curve, now + 1000, rows) == (FRAME.price.min(), False)


def test_goal_seek_with_trees_passes_the_goal(advertising):
    rows = np.arange(len(advertising.problem))
    curve = goal_seek.response(advertising, "tv", "set", rows)
    value, reached = goal_seek.seek(advertising, curve, 215, rows)
    assert reached
    assert 215 <= what_if(advertising, {"tv": curve.change(value)}).after < 219


def test_goal_seek_takes_any_class():
    model = mlcore.fit(mlcore.define(CHURN.draw(3000), "churned"), "linear")
    rows, stays = np.arange(3000), Measure("no")
    curve = goal_seek.response(model, "price", "scale", rows, stays)
    value, _ = goal_seek.seek(model, curve, 0.85, rows, stays)
    assert what_if(model, {"price": curve.change(value)}).after == pytest.approx(0.15, abs=1e-5)


@pytest.mark.parametrize("total", [120, 270, 400])
def test_the_budget_split_is_near_the_true_optimum(advertising, total):
    fixed = {"type": "eq", "fun": lambda split: split.sum() - total}
    truth = minimize(
        lambda split: -sales(split), [total / 3] * 3, bounds=[(0, 300), (0, 120), (0, 120)], constraints=fixed
    )
    found = allocate(advertising, MEDIA, total, np.arange(2000))
    assert found.best.sum() == pytest.approx(total)
    assert sales(found.best) > 0.985 * sales(truth.x) > 0.985 * sales(found.usual)
    assert found.best == pytest.approx(truth.x, abs=0.15 * total)


def test_the_gain_of_a_split_is_not_flattered_by_its_choosing():
    gains = []
    for seed in range(20):
        problem = mlcore.define(SIMULATIONS["advertising"].draw(300, noise=3, seed=seed), "sales")
        model = mlcore.fit(problem, "boosting", trees=30, tree_depth=3, learn_rate=0.3)
        found = allocate(model, MEDIA, 270, np.arange(300))
        gains.append([sales(found.best) - sales(found.usual), found.outcome.difference, found.claimed.difference])
    truth, judged, claimed = np.mean(gains, axis=0)
    assert abs(judged - truth) < 2.5 * np.std(gains, axis=0)[1] / np.sqrt(len(gains)) < claimed - truth


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.floats(-50, 50), min_size=3, max_size=3), st.floats(0, 1))
def test_any_split_is_brought_to_the_budget_by_moving_its_free_columns_alike(shares, fullness):
    low, high = np.array([0.0, 2, -5]), np.array([10.0, 2, 30])
    total = low.sum() + fullness * (high - low).sum()
    split = budgets.within(np.array([shares]), total, low, high)[0]
    moves = (split - shares)[(low + 1e-9 < split) & (split < high - 1e-9)]
    assert split.sum() == pytest.approx(total, abs=1e-9)
    assert ((low <= split) & (split <= high)).all()
    assert moves == pytest.approx(moves[::-1])


@pytest.mark.parametrize(("highest", "expected"), [(True, "max"), (False, "min")])
def test_a_linear_split_stops_at_the_edge_of_what_was_seen(highest, expected):
    found = allocate(MODEL, ["price", "staff"], 45, np.arange(400), highest=highest)
    assert found.best[1] == pytest.approx(FRAME.staff.agg(expected))
    assert found.at_edge == ["staff"]


@pytest.mark.parametrize(
    ("columns", "total", "words"),
    [
        (["price"], 30, "from 2 to 6"),
        (["price", "staff"], 500, "add up to between"),
        (["price", "region"], 9, "region"),
    ],
)
def test_an_impossible_budget_names_its_cause(columns, total, words):
    with pytest.raises(InputError, match=words):
        allocate(MODEL, columns, total, np.arange(400))
