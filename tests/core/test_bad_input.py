"""Every bad call ends in an InputError whose sentence exists in both languages."""

import numpy as np
import pandas as pd
import pytest

from mlcore import InputError, fit, holdout, make_folds, sweep, tune
from mlcore.models import MODELS
from mlcore.splits import Split
from tests.core.tables import mixed, question

NUMBERS, CLASSES = mixed(), mixed("binary")
FRAME = NUMBERS.frame
DATED = question(pd.DataFrame({"day": pd.date_range("2020-01-01", periods=9), "y": np.arange(9.0)}))
ONE_GROUP = question(FRAME, units=np.zeros(90, int))
MANY_BY_MANY = pd.DataFrame(np.eye(200)).add_prefix("x").assign(y=list("abcdefghijklmnopqrst") * 10)
BAD_CALLS = [
    ("not_a_problem", lambda: fit(FRAME, "linear")),
    ("not_a_problem", lambda: sweep(FRAME, "linear", [1])),
    ("not_a_problem", lambda: tune(FRAME, "linear")),
    ("not_a_problem", lambda: holdout(FRAME)),
    ("not_a_problem", lambda: make_folds(FRAME)),
    ("unknown_choice", lambda: fit(NUMBERS, "svm")),
    ("unknown_choice", lambda: fit(NUMBERS, None)),
    ("unknown_choice", lambda: tune(NUMBERS, "linear", metric="auc")),
    ("unknown_choice", lambda: holdout(NUMBERS, scheme="fair")),
    ("unknown_parameter", lambda: fit(NUMBERS, "linear", alpha=1)),
    ("unknown_parameter", lambda: tune(NUMBERS, "knn", {"k": [1]})),
    ("no_parameters", lambda: fit(NUMBERS, "baseline", trees=1)),
    ("bad_whole_number", lambda: fit(NUMBERS, "knn", neighbors=2.5)),
    ("bad_whole_number", lambda: fit(NUMBERS, "tree", seed=None)),
    ("bad_whole_number", lambda: make_folds(NUMBERS, repeats=0)),
    ("bad_real_number", lambda: fit(NUMBERS, "linear", mixture=1.1)),
    ("bad_real_number", lambda: fit(NUMBERS, "boosting", learn_rate=0)),
    ("mtry_above_columns", lambda: fit(NUMBERS, "forest", mtry=6)),
    ("more_neighbors_than_rows", lambda: tune(NUMBERS, "knn", {"neighbors": 85})),
    ("bad_grid", lambda: tune(NUMBERS, "linear", [1, 2])),
    ("bad_grid", lambda: tune(NUMBERS, "linear", {"penalty": []})),
    ("bad_values", lambda: sweep(NUMBERS, "linear", [])),
    ("bad_values", lambda: sweep(NUMBERS, "linear", 1)),
    ("bad_rows", lambda: fit(NUMBERS, "linear", rows=[0, 90])),
    ("bad_rows", lambda: fit(NUMBERS, "linear", rows=[0.5, 1])),
    ("bad_rows", lambda: fit(NUMBERS, "linear", rows=[True, False])),
    ("bad_rows", lambda: make_folds(NUMBERS, [Split(np.arange(9), np.array([-1]))])),
    ("bad_share", lambda: holdout(NUMBERS, 25)),
    ("bad_share", lambda: holdout(NUMBERS, "a quarter")),
    ("bad_folds", lambda: make_folds(NUMBERS, 2.5)),
    ("bad_folds", lambda: make_folds(NUMBERS, [0, 1])),
    ("bad_folds", lambda: make_folds(NUMBERS, [[0, 1], [2]])),
    ("bad_folds", lambda: make_folds(NUMBERS, [0, 1, None] * 30)),
    ("too_few_folds", lambda: make_folds(NUMBERS, 1)),
    ("too_few_folds", lambda: make_folds(NUMBERS, [0] * 90)),
    ("more_folds_than_rows", lambda: make_folds(NUMBERS, 91)),
    ("more_folds_than_groups", lambda: make_folds(ONE_GROUP, 2)),
    ("more_folds_than_times", lambda: make_folds(NUMBERS, 90, "time")),
    ("too_few_to_split", lambda: holdout(ONE_GROUP)),
    ("too_few_to_split", lambda: holdout(ONE_GROUP, scheme="time")),
    ("too_few_to_split", lambda: fit(NUMBERS, "linear", rows=[])),
    ("too_few_to_split", lambda: make_folds(NUMBERS, [Split(np.arange(9), np.arange(0))])),
    ("one_class_to_train", lambda: tune(CLASSES, "tree", folds=CLASSES.y)),
    ("metric_undefined_zero", lambda: tune(DATED, "linear", folds=3, metric="mape")),
    ("metric_undefined_constant_target", lambda: tune(DATED, "linear", folds=9, metric="r2")),
    ("too_many_coefficients", lambda: fit(question(MANY_BY_MANY), "linear")),
    ("no_coefficients", lambda: fit(NUMBERS, "tree").coefficients),
    ("no_probabilities", lambda: fit(NUMBERS, "tree").predict_proba(FRAME)),
    ("not_a_frame", lambda: fit(NUMBERS, "tree").predict([[1, 2, 3]])),
    ("missing_columns", lambda: fit(NUMBERS, "tree").predict(FRAME[["a"]])),
    ("ambiguous_columns", lambda: fit(NUMBERS, "tree").predict(pd.concat([FRAME, FRAME.a], axis=1))),
    ("not_a_number", lambda: fit(NUMBERS, "tree").predict(FRAME.assign(a="many"))),
    ("not_a_date", lambda: fit(DATED, "tree").predict(pd.DataFrame({"day": ["soon"]}))),
    ("number_too_large", lambda: fit(question(FRAME.assign(a=1e200)), "tree")),
    ("number_too_large", lambda: fit(question(FRAME.assign(y=1e200)), "boosting")),
]


@pytest.mark.parametrize(("expected", "call"), BAD_CALLS, ids=[name for name, _ in BAD_CALLS])
def test_a_bad_call_names_its_cause(expected, call):
    with pytest.raises(InputError) as caught:
        call()
    assert caught.value.id == expected
    assert str(caught.value) != str(caught.value.note.text("pt"))


@pytest.mark.parametrize("value", [-1, np.nan, np.inf, 10**400, "many", [1, 2]], ids=lambda value: str(value)[:6])
def test_no_hyperparameter_takes_nonsense(value):
    for model in MODELS.values():
        for parameter in model.parameters:
            with pytest.raises(InputError, match=parameter.name):
                fit(NUMBERS, model.name, **{parameter.name: value})


@pytest.mark.parametrize("problem", [NUMBERS, CLASSES], ids=["numbers", "classes"])
def test_the_ends_of_every_valid_range_give_finite_answers(problem):
    for model in MODELS.values():
        for parameter in (each for each in model.parameters if each.kind != "choice"):
            top = parameter.notches(problem)[-1] if parameter.kind == "whole" else 1e308
            high = top if parameter.high == np.inf or parameter.name == "trees" else parameter.high
            for value in 1e-300 if parameter.above_low else parameter.low, high:
                settings = ({"trees": 2} if model.ensemble else {}) | {parameter.name: value}
                assert np.isfinite(fit(problem, model.name, **settings).outputs(problem.frame)).all(), settings
