from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

import mlcore
from mlcore import InputError, Measure, SetTo, Shift, what_if
from mlcore.comparison.quality import quality
from mlcore.comparison.quick_models import quick_models
from mlcore.scenarios import budgets, case_effects, cases, goal_seek
from mlcore.scenarios.case_effects import Edit
from mlcore.scenarios.effects import Question
from mlcore.scenarios.measures import PREDICTION
from mlcore.scenarios.prediction_intervals import held_out
from mlcore.teaching.simulate import SIMULATIONS, true_sales
from tests.scenarios.test_what_if import CHURN, FRAME, MODEL, shop, shop_model

IN_RANGE = mlcore.Action(in_range=True)
MEDIA = ["tv", "radio", "newspaper"]


def question(problem, levers, measure=PREDICTION):
    return Question(problem, dict.fromkeys(levers, Shift(0)), np.arange(len(problem)), measure)


def allocate(problem, columns, total, highest=True):
    return budgets.allocate(question(problem, columns), budgets.Budget(total, highest))


def sales(split):
    return true_sales(pd.DataFrame([split], columns=MEDIA))[0]


@pytest.fixture(scope="module")
def advertising():
    return mlcore.define(SIMULATIONS["advertising"].draw(2000), "sales")


def test_the_default_model_is_a_line_unless_the_truth_bends(advertising):
    assert next(iter(quick_models(advertising))) == "additive"
    x = np.random.default_rng(0).normal(size=(2000, 3))
    steps = pd.DataFrame(x).assign(y=5 * ((x[:, 0] > 0) & (x[:, 1] > 0.5)) + x[:, 2].round())
    assert next(iter(quick_models(mlcore.define(steps, "y")))) == "boosting"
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
def test_a_case_s_curve_and_its_edit_agree_with_a_scenario_for_that_row(name):
    start = cases.starting_case(MODEL.problem, 3)
    unedited = Edit(MODEL.problem, start, start, PREDICTION, 3)
    curve = case_effects.curve(unedited, name)
    assert curve.move[curve.present].tolist() == [0]
    value, move = curve[~curve.present].iloc[0][["x", "move"]]
    edited = case_effects.case_effect(replace(unedited, case=start | {name: value}))
    scenario = what_if(MODEL, {name: SetTo(value)}, FRAME.index == 2)
    assert move != 0
    assert (move, edited.difference) == pytest.approx((scenario.difference,) * 2)
    assert edited.interval == pytest.approx(scenario.interval)


def test_rows_are_numbered_as_in_the_table():
    problem = shop_model(FRAME.assign(units=FRAME.units.mask(FRAME.index == 1))).problem
    assert cases.starting_case(problem, 3)["price"] == FRAME.price[2]
    with pytest.raises(InputError, match="Row 2 is not among"):
        cases.starting_case(problem, 2)


def test_an_edited_case_past_the_range_is_flagged():
    start = cases.starting_case(MODEL.problem)

    def notes(**edits):
        return case_effects.case_effect(Edit(MODEL.problem, start, start | edits, PREDICTION)).notes

    assert not notes(price=30.0)
    assert "2024-01-01 to 2024-10-26" in str(notes(day="2030-01-01")[0])


@pytest.mark.parametrize("name", ["linear", "boosting"])
def test_case_intervals_hold_nine_new_rows_in_ten_where_noise_is_low_and_where_it_is_high(name):
    model, new = shop_model(shop(2000), name), shop(5000, seed=1)
    known = held_out(model.problem, name, model.settings)
    low, high = known.errors.around(model.predict(new))
    inside = (low <= new.units) & (new.units <= high)
    assert (inside.mean(), known.coverage) == pytest.approx((0.9, 0.9), abs=0.025)
    assert inside.groupby(new.price > 40).mean().tolist() == pytest.approx([0.9, 0.9], abs=0.06)


def test_a_probability_interval_holds_the_true_chance_nine_times_in_ten():
    hits = []
    for seed in range(25):
        frame = CHURN.draw(600, seed=seed)
        model = mlcore.fit(problem := mlcore.define(frame, "churned"), "linear")
        for row, truth in enumerate(CHURN.truth(frame.head(12))):
            case, chance = cases.starting_case(problem, row + 1), PREDICTION.of(model, problem.cells[row : row + 1])[0]
            low, high = case_effects.probability_interval(Edit(problem, case, case, PREDICTION), chance)
            hits.append(low <= truth <= high)
    assert 0.83 <= np.mean(hits) <= 0.97


def test_noise_is_no_better_than_the_baseline():
    noise = mlcore.define(FRAME, "unused", time="")
    assert quality(noise, "boosting", {}).outcome == "no_better"
    assert quality(MODEL.problem, "linear", {}).outcome == "better"


@pytest.mark.parametrize("way", ["set", "shift", "scale"])
def test_goal_seek_solves_the_true_equation_and_its_scenario_reaches_the_goal(way):
    asked, now = question(MODEL.problem, ["price"]), FRAME.units.mean()
    curve = goal_seek.response(asked, way)
    value, reached = goal_seek.seek(asked, curve, now + 10)
    assert reached
    assert value == pytest.approx(FRAME.price.mean() - 5, abs=0.6)
    assert what_if(MODEL, {"price": curve.change(value)}, action=IN_RANGE).after == pytest.approx(now + 10)
    assert goal_seek.seek(asked, curve, now + 1000) == (curve.values.min(), False)
    assert curve.means.min() >= FRAME.price.min() - 1e-9


def test_goal_seek_takes_any_class_and_its_curve_is_that_of_all_rows():
    problem = mlcore.define(CHURN.draw(3000), "churned")
    asked = question(problem, ["price"], Measure("no"))
    curve = goal_seek.response(asked, "scale")
    value, _ = goal_seek.seek(asked, curve, 0.85)
    assert what_if(problem, {"price": curve.change(value)}, action=IN_RANGE).after == pytest.approx(0.15, abs=1e-5)
    assert np.interp(value, curve.values, curve.outcomes) == pytest.approx(0.85, abs=0.002)


@pytest.mark.parametrize("total", [120, 270, 400])
def test_the_budget_split_is_near_the_true_optimum(advertising, total):
    fixed = {"type": "eq", "fun": lambda split: split.sum() - total}
    truth = minimize(
        lambda split: -sales(split), [total / 3] * 3, bounds=[(0, 300), (0, 120), (0, 120)], constraints=fixed
    )
    found = allocate(advertising, MEDIA, total)
    assert found.best.sum() == pytest.approx(total)
    assert sales(found.best) > 0.985 * sales(truth.x)
    assert found.best == pytest.approx(truth.x, abs=0.15 * total)


def test_the_gain_of_a_split_is_over_today_s_real_spending_and_its_range_holds_the_truth():
    held = []
    for seed in range(20):
        frame = SIMULATIONS["advertising"].draw(300, noise=2, seed=seed)
        split = allocate(problem := mlcore.define(frame, "sales"), MEDIA, 270)
        low, high = what_if(problem, split.changes).interval
        held.append(low <= sales(split.best) - true_sales(frame).mean() <= high)
    assert np.mean(held) >= 0.75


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
    found = allocate(MODEL.problem, ["price", "staff"], 45, highest)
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
        allocate(MODEL.problem, columns, total)
