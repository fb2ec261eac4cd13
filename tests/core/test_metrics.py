from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics as theirs

from mlcore.metrics import METRICS, mean_and_error, metrics_for

REGRESSION = {
    "rmse": theirs.root_mean_squared_error,
    "mse": theirs.mean_squared_error,
    "mae": theirs.mean_absolute_error,
    "mape": lambda y, predicted: 100 * theirs.mean_absolute_percentage_error(y, predicted),
    "r2": theirs.r2_score,
    "rsq": lambda y, predicted: np.corrcoef(y, predicted)[0, 1] ** 2,
}


def classification_score(name, y, shares, positive):
    binary, labels = shares.shape[1] == 2, shares.argmax(axis=1)
    if name == "log_loss":
        return theirs.log_loss(y, shares)
    if name == "auc":
        return theirs.roc_auc_score(y, shares[:, 1] if binary else shares, multi_class="ovo")
    if name == "specificity":
        return np.mean([theirs.recall_score(y != k, labels != k) for k in ([positive] if binary else set(y))])
    average = {"pos_label": positive} if binary else {"average": "macro"}
    plain = {"accuracy": theirs.accuracy_score, "kappa": theirs.cohen_kappa_score}
    return (plain.get(name) or partial(getattr(theirs, f"{name}_score"), **average))(y, labels)


@pytest.mark.parametrize("name", metrics_for("regression"))
def test_regression_metrics_score_a_sweep_like_scikit_learn(name):
    y, *sweep = np.random.default_rng(0).normal(size=(4, 30))
    assert_allclose(METRICS[name](y, np.array(sweep)), [REGRESSION[name](y, predicted) for predicted in sweep])


@pytest.mark.parametrize("name", metrics_for("classification"))
@pytest.mark.parametrize(("classes", "positive"), [(2, 0), (2, 1), (4, 3)])
def test_classification_metrics_score_a_sweep_like_scikit_learn(name, classes, positive):
    random = np.random.default_rng(0)
    y, votes = random.integers(classes, size=80), random.integers(1, 4, size=(3, 80, classes))  # with many ties
    sweep = votes / votes.sum(axis=-1, keepdims=True)
    expected = [classification_score(name, y, shares, positive) for shares in sweep]
    assert_allclose(METRICS[name](y, sweep, positive), expected)


@pytest.mark.parametrize(
    ("name", "y", "predicted"),
    [
        ("mape", [0.0, 1], [1.0, 1]),
        ("r2", [0.1, 0.1, 0.1], [1.0, 2, 3]),
        ("rsq", [1.0, 2, 3], [0.1, 0.1, 0.1]),
        ("auc", [1, 1], [[0.2, 0.8], [0.6, 0.4]]),
        ("recall", [0, 0], [[0.2, 0.8], [0.6, 0.4]]),
        ("specificity", [1, 1], [[0.2, 0.8], [0.6, 0.4]]),
        ("precision", [0, 1], [[0.7, 0.3], [0.6, 0.4]]),
        ("f1", [0, 1], [[0.7, 0.3], [0.6, 0.4]]),
        ("kappa", [0, 0], [[0.7, 0.3], [0.6, 0.4]]),
    ],
)
def test_an_undefined_metric_is_nan(name, y, predicted):
    assert np.isnan(METRICS[name](np.array(y), np.array(predicted)))


def test_the_mean_over_folds_leaves_out_undefined_ones():
    assert_allclose(mean_and_error(np.array([[1, 3, np.nan], [5, np.nan, np.nan]])), [[2, 5], [1, np.nan]])
