import numpy as np
import pytest
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import scale

from mlcore import make_folds
from mlcore.tuning import nested_scores
from mlui.frame import columns
from mlui.frame.samples import load
from mlui.lessons.regularization import numbers

PAIR = load("hitters").using(["CRBI", "HmRun"])


@pytest.mark.parametrize(("power", "estimator"), [(1, Lasso(30)), (1, Lasso(120)), (2, Ridge(200))])
def test_a_budget_gives_the_same_answer_as_a_penalty(power, estimator):
    x = scale(PAIR.cells.numbers)
    penalised, free = estimator.fit(x, PAIR.y).coef_, LinearRegression().fit(x, PAIR.y).coef_
    budget = numbers.within_budget(PAIR, np.linalg.norm(penalised, power) / np.linalg.norm(free, power), power)
    assert budget.answer == pytest.approx(penalised, abs=1)
    assert ((budget.answer == 0) == (penalised == 0)).all()
    errors = [np.mean((PAIR.y - PAIR.y.mean() - x @ point) ** 2) for point in (budget.answer, *budget.contours[0])]
    assert errors == pytest.approx([errors[0]] * len(errors))


def test_units_matter_only_without_standardising():
    other = columns.rescaled(PAIR, "HmRun", 0.001)
    assert np.allclose(numbers.coefficient_paths(PAIR, 1), numbers.coefficient_paths(other, 1))
    assert numbers.coefficient_paths(PAIR, 1, False).loc[10, "HmRun"] > 0
    assert numbers.coefficient_paths(other, 1, False).loc[10, "HmRun"] == 0


def test_the_contest_scores_least_squares_as_scikit_learn_does():
    table = numbers.compare_penalties(PAIR, "rmse", 5, 0)
    folds = [(split.train, split.test) for split in make_folds(PAIR, 5)]
    scores = cross_val_score(
        LinearRegression(), PAIR.cells.numbers, PAIR.y, cv=folds, scoring="neg_root_mean_squared_error"
    )
    assert table.loc["plain", "mean"] == pytest.approx(-scores.mean())
    assert table.loc["plain", "gain"] == pytest.approx(0, abs=1e-6)
    for method, mixture in ("ridge", 0), ("lasso", 1):
        grid = {"penalty": numbers.contest_penalties(PAIR)[method], "mixture": mixture}
        errors = nested_scores(PAIR, "linear", grid, make_folds(PAIR, 5), "rmse", numbers.INNER_FOLDS)["score"]
        falls = [(plain - penalised) / max(plain, penalised) for plain, penalised in zip(-scores, errors, strict=True)]
        assert table.loc[method, "gain"] == pytest.approx(100 * np.mean(falls), abs=1e-6)


def test_the_noise_columns_pass_through_one_coefficient_for_each_training_row():
    counts = numbers.noise_counts(load("hitters"), 5)
    assert counts[0] == 0
    assert counts[-2] == 210 - 19 - 1 < counts[-1]
