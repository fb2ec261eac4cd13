"""A sweep equals a plain refit, tuning equals a plain loop, and held-out rows teach nothing."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import xgboost
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mlcore
from mlcore import tuning
from mlcore.fitting import prepare
from mlcore.models import MODELS
from mlcore.progress import watching
from mlui.frame.samples import load
from tests.core.tables import KINDS, mixed, question

TRAIN, TEST = np.arange(70), np.arange(70, 90)
VALUES = {  # out of order and with a repeat
    "penalty": [0.05, 0, 0.2, 0.05],
    "neighbors": [7, 1, 40, 7],
    "cost_complexity": [0.02, 0, 0.9, 0.005, 0.1, 0.02],
    "trees": [7, 1, 12, 7],
}
VARIANTS = [
    *((name, {}) for name in MODELS if MODELS[name].axis and name != "additive"),  # see test_additive.py
    ("linear", {"mixture": 0}),
    ("linear", {"mixture": 0.4}),
    ("knn", {"dist_power": 1, "standardize": False}),
    ("tree", {"min_n": 2, "impurity": "entropy", "mtry": 2}),
    ("tree", {"min_n": 4, "max_leaves": 6, "tree_depth": 4}),
    ("forest", {"mtry": 4, "min_n": 10}),
    ("boosting", {"mtry": 2, "sample_size": 0.6, "learn_rate": 0.1}),
]
every_kind = pytest.mark.parametrize("kind", KINDS)
every_model = pytest.mark.parametrize("name", MODELS)


def quick(name):
    return {"trees": 5} if MODELS[name].ensemble else {}


@every_kind
@pytest.mark.parametrize(("name", "given"), VARIANTS, ids=str)
def test_a_sweep_equals_the_librarys_refit(kind, name, given):
    problem, model = mixed(kind), MODELS[name]
    swept = mlcore.sweep(problem, name, VALUES[model.axis], rows=TRAIN, seed=3, **given).predict_rows(TEST)
    for value, ours in zip(VALUES[model.axis], swept, strict=True):
        settings = model.settings(problem, given | {model.axis: value})
        encoder, data, _ = prepare(problem, model, settings, TRAIN, 3)
        plain, x = model.estimator(data, settings).fit(data.x, data.y), encoder.transform(problem.cells[TEST])
        assert_allclose(ours, plain.predict_proba(x) if problem.classes else plain.predict(x), atol=2e-6)
        single = mlcore.fit(problem, name, rows=TRAIN, seed=3, **settings)
        assert_allclose(ours, single.outputs(problem.frame.iloc[TEST]), atol=2e-6)


@every_kind
def test_boosting_is_xgboost_called_directly(kind):
    problem = mixed(kind).using(["a", "b", "c"])
    given = {"tree_depth": 3, "learn_rate": 0.2, "min_n": 2, "mtry": 2, "loss_reduction": 0.1, "sample_size": 0.8}
    theirs = {
        "max_depth": 3,
        "eta": 0.2,
        "min_child_weight": 2,
        "colsample_bynode": 0.7,
        "gamma": 0.1,
        "subsample": 0.8,
    }
    theirs |= {
        "regression": {"objective": "reg:squarederror"},
        "binary": {"objective": "binary:logistic"},
        "multiclass": {"objective": "multi:softprob", "num_class": 3},
    }[kind]
    matrix = xgboost.DMatrix(problem.frame[problem.predictors], problem.y, nthread=1)
    expected = xgboost.train(theirs | {"seed": 4, "nthread": 1}, matrix, 15).predict(matrix)
    ours = mlcore.fit(problem, "boosting", trees=15, seed=4, **given).outputs(problem.frame)
    assert_allclose(ours[:, 1] if kind == "binary" else ours, expected, atol=1e-6)


def test_nearest_neighbours_of_a_number_by_hand():
    problem = question(pd.DataFrame({"x": [0, 1, 3, 7], "y": [10.0, 20, 60, 110]}))
    assert_allclose(mlcore.sweep(problem, "knn", [1, 2, 4]).predict(pd.DataFrame({"x": [2.9]})), [[60], [40], [50]])


@every_kind
def test_the_baseline_is_the_mean_or_the_shares(kind):
    problem = mixed(kind)
    y = problem.frame.y.iloc[TRAIN]
    expected = y.value_counts(normalize=True).sort_index() if problem.classes else y.mean()
    assert_allclose(mlcore.fit(problem, "baseline", rows=TRAIN).outputs(problem.frame)[0], expected)


def test_tuning_equals_cross_validation_of_a_pipeline():
    problem, folds = mixed().using(["a", "b", "c"]), np.arange(90) % 4
    pipeline = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), Ridge(alpha=0))
    x, metric = problem.frame[problem.predictors], "neg_root_mean_squared_error"
    expected = -cross_val_score(pipeline, x, problem.y, cv=PredefinedSplit(folds), scoring=metric)
    result = mlcore.tune(problem, "linear", {"penalty": [0, 1], "mixture": [0, 1]}, folds)
    assert_allclose(result.scores[0], expected)
    assert_allclose(result.results.loc[0, ["mean", "std_err"]], [expected.mean(), expected.std(ddof=1) / 2])


@every_kind
def test_each_candidate_of_a_grid_gets_its_own_score(kind):
    problem = mixed(kind)
    result = mlcore.tune(problem, "tree", {"min_n": [4, 30], "cost_complexity": [0.1, 0], "tree_depth": [2, 5]}, 3)
    for candidate, scores in zip(result.candidates, result.scores, strict=True):
        split = result.splits[1]
        predicted = mlcore.fit(problem, "tree", rows=split.train, **candidate).sweep.predict_rows(split.test)[0]
        assert scores[1] == pytest.approx(result.metric(problem.y[split.test], predicted))


def test_one_se_is_the_simplest_within_a_standard_error():
    result = mlcore.tune(mixed(), "knn", metric="r2", folds=5)
    table = result.results
    top = table.loc[table["mean"].idxmax()]
    assert result.best["neighbors"] == top.neighbors
    assert result.one_se["neighbors"] == table.neighbors[table["mean"] >= top["mean"] - top.std_err].max()


def test_the_default_grid_of_neighbours_fits_the_smallest_fold():
    result = mlcore.tune(mixed(), "knn", folds=8, scheme="time")
    assert result.results.neighbors.max() == 10


@every_model
def test_held_out_rows_teach_nothing(name):
    problem = mixed()
    altered = problem.frame.copy()
    altered.loc[TEST, ["a", "b", "c", "y"]] *= -1000
    altered.loc[TEST, "shade"] = "amber"
    outputs = [
        mlcore.fit(each, name, rows=TRAIN, **quick(name)).outputs(altered) for each in (problem, question(altered))
    ]
    assert_array_equal(*outputs)


@every_model
def test_a_seed_reproduces_on_one_thread_or_many(name, monkeypatch):
    first = mlcore.tune(mixed("binary"), name, quick(name) or None, 3, seed=5).scores
    monkeypatch.setattr(tuning, "ROWS_WORTH_THREADS", 1)
    assert_array_equal(mlcore.tune(mixed("binary"), name, quick(name) or None, 3, seed=5).scores, first)


@every_model
def test_a_class_absent_from_training_gets_no_probability(name):
    problem = mixed("multiclass")
    shares = mlcore.fit(problem, name, rows=problem.y != 1, **quick(name)).predict_proba(problem.frame)
    assert (shares["q"] == 0).all()
    assert_allclose(shares.sum(axis=1), 1, atol=1e-6)


@every_model
@every_kind
def test_without_a_usable_column_every_model_is_the_baseline(name, kind):
    problem = question(mixed(kind).frame[["y"]].assign(shade="red"))
    expected = mlcore.fit(problem, "baseline").outputs(problem.frame)
    assert_allclose(mlcore.fit(problem, name).outputs(problem.frame), expected)


@every_model
def test_a_constant_target_and_an_empty_column(name):
    problem = question(mixed().frame.assign(y=3.0, c=np.nan))
    model = mlcore.fit(problem, name, **quick(name))
    assert_allclose(model.predict(problem.frame), 3)
    assert model.predict(problem.frame.head(0)).shape == (0,)


def test_coefficients_are_the_log_odds_of_the_positive_class():
    problem = mixed("binary").using(["a", "c"])
    for positive in problem.classes:
        model = mlcore.fit(replace(problem, positive=positive), "linear", penalty=0.01)
        share = model.predict_proba(problem.frame)[positive]
        expected = model.coefficients.iloc[0] + problem.frame[["a", "c"]] @ model.coefficients[["a", "c"]]
        assert_allclose(np.log(share / (1 - share)), expected)


def test_undefined_folds_are_left_out_and_explained():
    problem = question(pd.DataFrame({"x": range(12), "y": list("ppppqpqpqpqp")}))
    result = mlcore.tune(problem, "linear", {"penalty": 0.1}, np.arange(12) // 4, "auc")
    assert [note.id for note in result.notes] == ["metric_undefined_one_class", "folds_left_out"]
    assert result.best.mean == result.scores[0, 1:].mean()


def test_progress_rises_to_one_and_can_stop_the_work():
    shares = []
    with watching(shares.append):
        mlcore.tune(mixed(), "forest", {"trees": 3}, 4)
    assert shares == sorted(shares)
    assert shares[-1] == 1

    def stop(share):
        raise TimeoutError

    with watching(stop), pytest.raises(TimeoutError):
        mlcore.tune(mixed(), "forest", {"trees": 3}, 10)


@pytest.mark.parametrize("model", MODELS)
def test_a_fitted_model_can_be_sent_to_another_process(model):
    problem = load("penguins")
    fitted = mlcore.fit(problem, model, **({"trees": 5} if MODELS[model].ensemble else {}))
    assert_array_equal(pickle.loads(pickle.dumps(fitted)).outputs(problem.frame), fitted.outputs(problem.frame))


def test_the_best_candidate_reads_like_its_row_and_unpacks_into_fit():
    problem = load("hitters")
    search = mlcore.tune(problem, "knn", {"neighbors": [1, 9]})
    assert {name: search.best[name] for name in search.results} == search.results.loc[
        search.results["mean"].idxmin()
    ].to_dict()
    assert mlcore.fit(problem, "knn", **search.best).settings["neighbors"] == 9
