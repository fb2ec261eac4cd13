import numpy as np
import pandas as pd
import pytest
import xgboost
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingRegressor

import mlcore
from mlcore.problem import Problem
from mlcore.splits import holdout
from mlcore.teaching import boosting
from mlui.charts.canvas import Canvas
from mlui.frame import samples
from mlui.frame.columns import complete_on
from mlui.lessons.boosting import numbers

quick = settings(derandomize=True, max_examples=15, deadline=None)


@quick
@given(st.integers(0, 99), st.sampled_from([0.1, 0.5, 1.0]), st.integers(1, 4))
def test_stagewise_boosting_is_scikit_learns(seed, rate, depth):
    problem = samples.load("curve", 60, seed=seed)
    x, y, grid = problem.cells.numbers, problem.y, Canvas.of(problem).grid.to_numpy()
    ours = numbers.stages(problem, 15, [rate], depth)[rate]
    theirs = GradientBoostingRegressor(n_estimators=15, learning_rate=rate, max_depth=depth).fit(x, y)
    np.testing.assert_allclose(ours.sums[1:], list(theirs.staged_predict(grid)), atol=1e-9)
    np.testing.assert_allclose(ours.errors[1:] ** 2, theirs.train_score_, atol=1e-9)
    np.testing.assert_allclose(np.diff(ours.sums, axis=0), rate * ours.next_trees[:-1], atol=1e-9)


@pytest.mark.parametrize("name", ["moons", "circles", "trousers"])
def test_adaboost_is_scikit_learns(name):
    problem = samples.load(name)
    x, y, ours = problem.cells.numbers, problem.y, numbers.ensemble(problem, 40)
    theirs = AdaBoostClassifier(n_estimators=40, random_state=0).fit(x, y)
    assert [each.say for each in ours.rounds] == pytest.approx(theirs.estimator_weights_)
    assert [each.error for each in ours.rounds] == pytest.approx(theirs.estimator_errors_)
    assert ours.wrong.tolist() == [(labels != y).sum() for labels in theirs.staged_predict(x)]
    assert (ours.on_grid[-1].argmax(axis=1) == theirs.predict(ours.canvas.grid.to_numpy())).all()


def test_adaboost_ends_at_a_perfect_stump_and_cannot_start_from_a_useless_one():
    frame = pd.DataFrame({"a": [0.0, 0, 1, 1] * 5, "b": [0.0, 1, 0, 1] * 5, "y": list("pqqp") * 5})
    assert len(boosting.adaboost(frame[["a", "b"]].to_numpy(), frame["a"].to_numpy(), 9)) == 1
    with pytest.raises(mlcore.InputError, match="better than a guess"):
        numbers.ensemble(mlcore.define(frame, "y", predictors=["a", "b"]), 9)


@pytest.mark.parametrize("name", ["advertising", "trousers", "moons"])
@pytest.mark.parametrize("patience", [1, 10])
def test_losses_and_the_early_stop_are_xgboosts(name, patience):
    problem = samples.load(name)
    split, x, y = holdout(problem), problem.cells.numbers, problem.y
    ours = numbers.losses(problem, {"tree_depth": 3, "sample_size": 0.8}, 200, split)["validation"]
    kind = xgboost.XGBClassifier if problem.classes else xgboost.XGBRegressor
    theirs = kind(
        n_estimators=200, max_depth=3, subsample=0.8, random_state=0, early_stopping_rounds=patience, n_jobs=1
    )
    theirs.fit(x[split.train], y[split.train], eval_set=[(x[split.test], y[split.test])], verbose=False)
    (curve,) = theirs.evals_result()["validation_0"].values()
    assert boosting.early_stop(ours, patience) == (theirs.best_iteration + 1, len(curve))
    assert ours[: len(curve)] == pytest.approx(curve, rel=1e-4)


@pytest.mark.parametrize("mechanism", numbers.MECHANISMS)
def test_a_gap_is_predicted_like_the_rows_that_have_one(mechanism):
    problem = complete_on(samples.load("auto"), ["horsepower"])
    (gaps,) = numbers.with_gaps(problem, [0.25], mechanism, holdout(problem))
    assert gaps.problem.frame["horsepower"].isna().sum() == 98
    assert gaps.for_a_gap == pytest.approx(gaps.observed, abs=1)
    assert (abs(gaps.for_a_gap - problem.y.mean()) < 2) == (mechanism == "random")


def test_the_minimum_gain_is_about_twice_the_fall_in_the_summed_log_loss():
    x = np.repeat([0.0, 1.0], 500)
    y = np.repeat(["a", "b", "a", "b"], [300, 200, 200, 300])
    problem = Problem(pd.DataFrame({"x": x, "y": y}), "y", "classification", ["x"], ("a", "b"), "b")
    fall = 1000 * (np.log(2) + 0.6 * np.log(0.6) + 0.4 * np.log(0.4))

    def splits(least):
        model = mlcore.fit(problem, "boosting", trees=1, tree_depth=1, loss_reduction=least)
        return np.ptp(model.outputs(problem.frame)[:, 0]) > 0

    assert splits(1.9 * fall)
    assert not splits(2.1 * fall)
