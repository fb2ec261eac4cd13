import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import metrics as theirs

from mlcore.parameters import evenly
from mlui.frame import samples
from mlui.lessons.metrics import numbers
from tests.reference import course

SALES = numbers.predict_held_out(samples.load("advertising"), "linear", 0)
CHURN = numbers.predict_held_out(
    samples.load("churn"), "knn", 0
)  # its scores are tied, and lie on the slider's notches
STEPS = evenly(0, 1, 0.025)
quickly = settings(derandomize=True, deadline=None, max_examples=30)


@quickly
@given(st.floats(-1.5, 1.5), st.floats(0, 1.5), st.floats(0, 6))
def test_spoilt_predictions_score_as_in_scikit_learn(bias, noise, outlier):
    y, predicted = SALES.y, numbers.spoil(SALES, bias, noise, outlier, 0)
    ours, (total, residual) = numbers.regression_scores(y, predicted), numbers.sums_of_squares(y, predicted)
    assert ours["rmse"] == pytest.approx(theirs.root_mean_squared_error(y, predicted))
    assert ours["mape"] == pytest.approx(100 * theirs.mean_absolute_percentage_error(y, predicted))
    assert_allclose([ours["r2"], 1 - residual / total], theirs.r2_score(y, predicted))


def test_bias_spares_the_correlation_and_an_outlier_hits_rmse_harder_than_mae():
    plain, biased, wild = (
        numbers.regression_scores(SALES.y, numbers.spoil(SALES, bias, 0, outlier, 0))
        for bias, outlier in ((0, 0), (1.5, 0), (0, 6))
    )
    assert biased["rsq"] == pytest.approx(plain["rsq"])
    assert biased["r2"] < 0
    assert wild["rmse"] / plain["rmse"] > 1.3 * wild["mae"] / plain["mae"]


def test_the_courses_sums_of_squares():
    grades, results = samples.load("grades"), course()["results"]
    line = results["grades_ols"]["computed"]
    ours = numbers.sums_of_squares(grades.y, line["b"] + line["m"] * grades.frame.Grade.to_numpy())
    assert_allclose(ours, [results["grades_mean_sse"]["computed"]["sse"], line["sse"]], rtol=1e-9)


@quickly
@given(st.integers(0, len(STEPS) - 1))
def test_the_bars_from_a_threshold_up_are_the_rows_called_positive(notch):
    shares, called = numbers.score_shares(numbers.thresholds(CHURN, 1), STEPS), CHURN.outputs[:, 1] >= STEPS[notch]
    assert_allclose(shares[:, notch:].sum(axis=1), [called[CHURN.y == label].mean() for label in (0, 1)], atol=1e-12)


@quickly
@given(st.integers(1, 50), st.integers(1, 50))
def test_the_bill_equals_counting_the_errors(alarm, miss):
    def cost(threshold):
        called = CHURN.outputs[:, 1] >= threshold
        return np.mean(alarm * (called & (CHURN.y == 0)) + miss * (~called & (CHURN.y == 1)))

    priced = numbers.error_costs(numbers.thresholds(CHURN, 1), STEPS, alarm, miss)
    assert_allclose(priced.costs, list(map(cost, STEPS)))
    assert_allclose([priced.least, cost(priced.cheapest)], min(map(cost, [*STEPS, 2])))
    assert priced.without_model == pytest.approx(min(cost(0), cost(2)))


def test_fewer_positives_keeps_every_negative():
    problem = samples.load("credit")
    assert np.bincount(numbers.with_fewer_positives(problem, 0.1, 0).y).tolist() == [125, 3200]


def test_three_classes_are_macro_averages_and_a_favoured_one_gains_recall():
    held = numbers.predict_held_out(samples.load("trousers"), "linear", 0)
    plain, predicted = numbers.favouring(held, 1, 1), held.outputs.argmax(axis=1)
    assert (plain == theirs.confusion_matrix(held.y, predicted)).all()
    assert numbers.count_scores(plain)["f1"] == pytest.approx(theirs.f1_score(held.y, predicted, average="macro"))
    assert numbers.favouring(held, 1, 10)[1, 1] > plain[1, 1]


def test_the_courses_confusion_matrix():
    counts = np.array([[800, 75], [25, 100]])
    expected = {"accuracy": 0.9, "precision": 4 / 7, "recall": 0.8, "specificity": 32 / 35, "f1": 2 / 3}
    assert numbers.count_scores(counts) == pytest.approx(expected | {"kappa": 0.609756097560976}, rel=1e-9)
    assert numbers.majority_accuracy(counts) == 0.875
