import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as some
from hypothesis.extra.numpy import arrays
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

import mlcore
from mlcore.splits import Split, holdout
from mlui.frame import columns, samples
from mlui.lessons.random_forest import numbers
from mlui.lessons.random_forest.importance import importance, with_copies
from tests.reference import cases, problem_of


@pytest.mark.parametrize("name", ["advertising", "trousers"])
def test_scores_after_some_trees_are_those_of_scikit_learns_forest_of_that_size(name):
    problem = samples.load(name)
    split, x, y = holdout(problem), problem.cells.numbers, problem.y
    growth = numbers.growth(problem, {"trees": 80, "mtry": 1, "min_n": 4}, split, seed=2)
    kind = RandomForestClassifier if problem.classes else RandomForestRegressor
    forest = kind(60, max_features=1, min_samples_split=5, oob_score=True, random_state=2)
    forest.fit(x[split.train], y[split.train])
    for rows, ours, theirs in (
        (split.train, growth.oob, forest.oob_score_),
        (split.train, growth.train, forest.score(x[split.train], y[split.train])),
        (split.test, growth.validation, forest.score(x[split.test], y[split.test])),
    ):
        assert ours[59] == pytest.approx(theirs if problem.classes else np.sqrt((1 - theirs) * y[rows].var()))


@pytest.mark.parametrize("case", cases("forest"), ids=lambda case: case["dataset"])
def test_out_of_bag_error_and_impurity_shares_are_near_rangers(case):
    problem = problem_of(case)
    split = Split(np.arange(len(problem)), np.arange(0, len(problem), 30))
    chosen = {"trees": case["trees"], "mtry": case["mtry"], "min_n": case["min_node_size"]}
    score = numbers.growth(problem, chosen, split).oob[-1]
    error, slack = (1 - score, 0.005) if problem.classes else (score**2, 0.03 * case["oob_mean"])
    assert error == pytest.approx(case["oob_mean"], abs=4 * case["oob_sd"] + slack)
    shares = importance(problem, chosen, split).table.loc[case["predictors"], "impurity"] / 100
    assert shares.tolist() == pytest.approx(case["impurity_importance_share"], abs=0.05)


def test_the_drawn_average_is_the_smaller_forest():
    problem = samples.load("moons", 60)
    split = holdout(problem)
    forest = numbers.drawn_forest(problem, {"trees": 20}, split, 0, problem)
    smaller = mlcore.fit(problem, "forest", rows=split.train, trees=7)
    np.testing.assert_allclose(forest.average(7), smaller.outputs(forest.canvas.grid), atol=1e-6)
    assert set(forest.drawn.sum(axis=1)) == {len(split.train)}


def test_the_forests_error_is_about_the_correlation_times_a_trees():
    problem = samples.load("auto")
    table = numbers.by_mtry(problem, [1, 8], {"trees": 100}, holdout(problem))
    assert table["correlation"].is_monotonic_increasing
    assert (table["forest"] ** 2).tolist() == pytest.approx((table["correlation"] * table["tree"] ** 2).tolist(), 0.1)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(arrays(float, (4, 9), elements=some.sampled_from([-3e4, 0, 0.1, 1 / 3, 1])), arrays(bool, (4, 9)))
@example(np.arange(8.0).reshape(2, 4) ** 2, np.eye(2, 4, dtype=bool))  # known in both at just two places
def test_pairwise_correlations_are_those_of_pandas(values, is_hidden):
    expected = pd.DataFrame(np.where(is_hidden, np.nan, values).T).corr(min_periods=3)
    np.testing.assert_allclose(numbers.pairwise_correlations(values, ~is_hidden), expected, atol=1e-9)


def test_noise_fools_impurity_alone_and_copies_fool_both():
    problem = columns.with_noise(samples.load("late_payments", 600), 1)
    alone, copied = (
        importance(with_copies(problem, "instalment", count), {"trees": 50}, holdout(problem)).table for count in (0, 2)
    )
    assert (alone.loc["noise_1"] > alone.loc["contract"]).tolist() == [True, False]
    assert (copied.loc["instalment"] < alone.loc["instalment"] / 2).all()


def test_repeated_rows_do_not_make_noise_look_predictable_out_of_bag():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 4)), columns=list("abcy"))
    problem = mlcore.define(pd.concat([noise] * 3, ignore_index=True), "y")
    split = holdout(problem)
    assert numbers.growth(problem, {"trees": 100}, split).oob[-1] > 0.95 * problem.y[split.train].std()


def test_groups_too_large_to_be_left_out_are_named():
    problem = mlcore.define(samples.load("advertising").frame.assign(shop=np.arange(200) % 5), "sales", group="shop")
    with pytest.raises(mlcore.InputError, match="no out-of-bag score"):
        numbers.by_mtry(problem, [1], {"trees": 5}, holdout(problem))
