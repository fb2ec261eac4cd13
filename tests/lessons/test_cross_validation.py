import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mlcore
from mlui.frame import samples
from mlui.lessons.cross_validation import numbers
from tests.reference import course

CARS, AUTO = samples.load("cars"), samples.load("auto").using(["weight"])
RESULTS = course()["results"]


def test_the_courses_folds_of_cars():
    given_folds, means = RESULTS["cars_cv_folds"]["computed"], RESULTS["cars_cv_mean"]["computed"]
    results = numbers.fold_by_fold(CARS, "linear", mlcore.make_folds(CARS, given_folds["fold"]), "rmse")
    assert_allclose(results.scores, given_folds["fold_rmse"], rtol=1e-9)
    assert_allclose([results.mean, results.pooled], [means["mean_rmse"], means["pooled_rmse"]], rtol=1e-9)
    assert results.std_err == pytest.approx(np.std(given_folds["fold_rmse"], ddof=1) / np.sqrt(5))


def test_shuffles_vary_as_they_do_in_r_and_one_split_varies_far_more():
    theirs = RESULTS["cars_cv_mean"]["computed"]["over_1000_random_fold_draws"]
    ours = numbers.reshuffled(CARS, "linear", numbers.draw_folds(CARS, "random", 5, 100, None, 0), 5, "rmse")
    assert ours.cv.mean() == pytest.approx(theirs["mean"], abs=4 * theirs["sd"] / 10)
    assert ours.cv.std() == pytest.approx(theirs["sd"], rel=0.3)
    assert ours.single.std() > 5 * ours.cv.std()


def test_leave_one_out_equals_the_leverage_formula():
    problem = samples.load("mtcars").using(["wt"])
    x = np.column_stack([np.ones(32), problem.frame.wt])
    hat = x @ np.linalg.pinv(x)
    results = numbers.fold_by_fold(problem, "linear", numbers.draw_folds(problem, "one_out", 0, 1, None, 0), "mse")
    assert_allclose(results.scores, ((problem.y - hat @ problem.y) / (1 - np.diag(hat))) ** 2)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.sampled_from(["random", "stratified", "grouped", "time"]), st.integers(2, 12), st.integers(1, 3))
def test_each_way_keeps_its_promise(way, count, repeats):
    splits, year = numbers.draw_folds(AUTO, way, count, repeats, "year", 0), AUTO.frame.year.to_numpy()
    times_held = (numbers.roles(AUTO, splits) == numbers.HELD_OUT).sum(axis=0)
    if way == "time":
        assert all(year[split.train].max() < year[split.test].min() for split in splits)
        assert times_held.max() == 1
    else:
        assert (times_held == repeats).all()
    if way == "grouped":
        assert not any(set(year[split.train]) & set(year[split.test]) for split in splits)


def test_columns_for_groups_repeat_and_columns_for_time_have_an_order():
    problem = samples.load("king_county").sample(100)
    assert "date" in numbers.columns_for(problem, "time")
    assert "id" not in numbers.columns_for(problem, "grouped")
    assert "island" not in numbers.columns_for(samples.load("penguins"), "time")


def test_tuning_and_the_test_score_equal_scikit_learns():
    problem = samples.load("advertising", 120)
    tested, test = numbers.tune_then_test(problem, "knn", 4, 1), mlcore.holdout(problem, 0.25, seed=1).test
    search = GridSearchCV(
        make_pipeline(StandardScaler(), KNeighborsRegressor()),
        {"kneighborsregressor__n_neighbors": tested.tuning.results.neighbors.tolist()},
        scoring="neg_root_mean_squared_error",
        cv=[(split.train, split.test) for split in tested.tuning.splits],
    ).fit(tested.training.frame[problem.predictors], tested.training.y)
    expected = [-search.best_score_, -search.score(problem.frame[problem.predictors].iloc[test], problem.y[test])]
    assert_allclose(tested.estimates["mean"][["winner", "test"]], expected)


def test_the_test_rows_have_no_say_in_any_choice():
    problem = samples.load("advertising", 120)
    frame = problem.frame.copy()
    frame.loc[mlcore.holdout(problem, 0.25).test, "sales"] *= -1
    before, after = (numbers.tune_then_test(each, "knn", 4, 0) for each in (problem, mlcore.define(frame, "sales")))
    pd.testing.assert_frame_equal(before.estimates[:2], after.estimates[:2])
    assert after.estimates["mean"]["test"] > 10 * before.estimates["mean"]["test"]
