import pytest
from sklearn.metrics import root_mean_squared_error
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

import mlcore
from mlui.frame.samples import load
from mlui.lessons.overfitting import numbers


@pytest.mark.parametrize(
    ("model", "plain"), [("tree", DecisionTreeRegressor(max_depth=4)), ("knn", KNeighborsRegressor(4))]
)
def test_errors_equal_scikit_learns(model, plain):
    problem = load("curve", 60)  # few enough for no two neighbours to tie
    split, x, y = mlcore.holdout(problem), problem.cells.numbers, problem.y
    fits = numbers.over_complexity(problem, model, range(1, 9), split)
    plain.fit(x[split.train], y[split.train])
    expected = [root_mean_squared_error(y[rows], plain.predict(x[rows])) for rows in (split.train, split.test)]
    assert [fits.train[3], fits.validation[3]] == pytest.approx(expected)


def test_a_split_in_time_order_holds_out_the_last_rows():
    problem = load("curve")
    split, x = numbers.in_time_order(problem, 0.7), problem.cells.numbers
    assert x[split.train].max() < x[split.test].min()
    assert len(split.train) == pytest.approx(140, abs=2)


def test_the_learning_curves_meet_at_the_noise():
    problem = load("curve", 2000)
    curve = numbers.over_rows(problem, "polynomial", 7, numbers.shuffled_holdout(problem, 0.75, 0), [12, 1500], 0)
    assert curve.train[0] < 0.8 < 1.3 < curve.validation[0]
    assert [curve.train[1], curve.validation[1]] == pytest.approx([1, 1], abs=0.06)


def test_only_a_choice_flatters_the_validation_error():
    luck = numbers.winners_luck(numbers.contests(load("curve", 40), "knn", 0))
    assert luck.loc[1, "validation"] == luck.loc[1, "test"]
    assert luck.loc[20, "validation"] < 0.95 * luck.loc[20, "test"]
