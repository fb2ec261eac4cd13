import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import calibration_curve
from sklearn.inspection import partial_dependence as reference_dependence
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.tree import DecisionTreeRegressor

import mlcore
from mlcore.comparison import diagnostics
from mlcore.comparison.assessment import assess
from mlcore.comparison.dependence import partial_dependence, typical_values
from mlcore.comparison.thresholds import Thresholds
from mlcore.comparison.validation import make_plan


def logistic_problem(rows=8000, positive="yes"):
    random = np.random.default_rng(0)
    x = random.normal(size=rows)
    y = np.where(random.random(rows) < 1 / (1 + np.exp(1 - 2 * x)), "yes", "no")
    return mlcore.define(pd.DataFrame({"x": x, "y": y}), "y", positive=positive)


def test_the_gains_interval_holds_the_truth_about_19_times_in_20():
    held = 0
    for seed in range(60):
        x, noise = np.random.default_rng(seed).normal(size=(2, 400))
        problem = mlcore.define(pd.DataFrame({"x": x, "y": x + noise}), "y", predictors=["x"])
        test = assess(make_plan(problem, "mse"), "linear", {})
        (intercept, slope), mean = test.fitted.coefficients, problem.y[test.plan.holdout.train].mean()
        held += abs(test.gain - (2 + mean**2 - (1 + intercept**2 + (1 - slope) ** 2))) <= test.gain_margin
    assert 53 <= held < 60


@pytest.mark.parametrize("positive", ["yes", "no"])
def test_the_threshold_from_costs_is_near_the_bayes_rule(positive):
    problem = logistic_problem(positive=positive)
    test = assess(make_plan(problem), "linear", {})
    on_folds = diagnostics.thresholds_on_folds(test.plan, "linear", {})
    decision = diagnostics.decide(on_folds, diagnostics.thresholds_on_test(test, problem.positive_index), 1, 4)
    assert decision.threshold == pytest.approx(1 / 5, abs=0.07)
    rows = problem.frame.iloc[test.plan.holdout.test]
    flagged, actual = test.fitted.predict_proba(rows)[positive] >= decision.threshold, rows.y == positive
    assert decision.cost == pytest.approx((flagged & ~actual).mean() + 4 * (~flagged & actual).mean())
    assert decision.cost_without_model == pytest.approx((~actual).mean())
    assert decision.cost < decision.cost_at_half


def test_the_threshold_rests_on_out_of_fold_scores_of_the_training_rows():
    problem = logistic_problem(400)
    plan = make_plan(problem)
    train = plan.holdout.train
    folds = [(np.searchsorted(train, fold.train), np.searchsorted(train, fold.test)) for fold in plan.folds]
    model, x = LogisticRegression(C=np.inf, tol=1e-10), problem.frame[["x"]].iloc[train]
    scores = cross_val_predict(model, x, problem.y[train], cv=folds, method="predict_proba")[:, 1]
    on_folds = diagnostics.thresholds_on_folds(plan, "linear", {})
    assert on_folds.values[:-1] == pytest.approx(np.sort(scores), abs=1e-5)


@pytest.mark.parametrize(("costs", "threshold"), [((1, 0), np.inf), ((0, 1), 0), ((1, 2), 0)])
def test_one_answer_for_all_can_be_the_cheapest(costs, threshold):
    table = Thresholds.of(np.array([True, False]), np.array([0.2, 0.8]))
    assert diagnostics.decide(table, table, *costs).threshold == threshold


def test_calibration_is_scikit_learns_and_exposes_a_timid_model():
    plan = make_plan(logistic_problem(3998))
    test = assess(plan, "linear", {})
    bins = diagnostics.calibration(test, 1)
    observed, predicted = calibration_curve(test.y, test.outputs[:, 1], n_bins=10, strategy="quantile")
    assert bins.observed.tolist() == pytest.approx(observed, abs=0.011)
    assert bins.predicted.tolist() == pytest.approx(predicted, abs=0.002)
    assert bins.off.sum() <= 1
    assert diagnostics.calibration(assess(plan, "linear", {"penalty": 0.15}), 1).off.sum() >= 7


def test_partial_dependence_is_scikit_learns():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 2)), columns=["a", "b"])
    problem = mlcore.define(frame.assign(y=frame.a * frame.b + frame.a), "y")
    model = mlcore.fit(problem, "tree", cost_complexity=0, tree_depth=3)
    ours = partial_dependence(model, np.arange(50), "a")
    tree = DecisionTreeRegressor(max_depth=3, min_samples_split=20, min_samples_leaf=7).fit(frame, problem.y)
    theirs = reference_dependence(tree, frame[:50], ["a"], kind="both", custom_values={"a": ours.values.to_numpy()})
    assert ours.curves == pytest.approx(theirs["individual"][0])
    assert ours.mean == pytest.approx(theirs["average"][0])


def test_categories_and_dates_move_under_their_own_names():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"plan": random.choice(["b", "a", "c"], 200), "days": random.integers(0, 300, 200)})
    frame["when"] = pd.Timestamp("2024") + pd.to_timedelta(frame.days, "D")
    frame["y"] = frame.plan.map({"a": 0, "b": 5, "c": 7}) + frame.days / 10
    model = mlcore.fit(mlcore.define(frame, "y", predictors=["plan", "when"], time=""), "linear")
    by_plan, by_date = (partial_dependence(model, np.arange(20), name) for name in ("plan", "when"))
    assert dict(zip(by_plan.values, by_plan.mean - by_plan.mean[0], strict=True)) == pytest.approx(
        {"a": 0, "b": 5, "c": 7}
    )
    assert np.diff(by_date.mean) == pytest.approx(np.diff(by_date.values) / np.timedelta64(10, "D"))


def test_a_column_that_is_nearly_always_zero_still_moves():
    values = typical_values(pd.Series([0.0] * 5000 + list(range(1, 61)) + [np.nan, np.inf]))
    assert values.min() == 0
    assert 50 < values.max() <= 60
