"""The R script gives mlcore's numbers for linear models, and lands near them with the other engines."""

import re
from dataclasses import replace

import pandas as pd
import pytest

import mlcore
from mlcore.export.plan import Plan
from mlcore.export.r_data import r_names
from mlcore.models import MODELS
from mlcore.tuning import nested_scores
from tests.export.cases import sample, setup_of
from tests.export.running import app_scores, printed_scores, r_output, run_r

pytestmark = pytest.mark.r
ELASTIC = {"penalty": 0.05, "mixture": 0.5}


@pytest.mark.parametrize(
    ("table", "settings", "scheme"),
    [
        ("number", {}, "repeated"),
        ("two", {}, "folds"),
        ("three", {}, "one"),
        ("number_awkward", ELASTIC, "folds"),
        ("two_awkward", {"penalty": 0.02}, "one"),
        ("three_awkward", ELASTIC, "none"),
        ("number_pooled", {"penalty": 2, "mixture": 0}, "time"),
        ("number_rare", {"penalty": 0.5, "standardize": False}, "inner"),
        ("number_crowded", {}, "folds"),
        ("number_paired", {}, "one"),
        ("three_crowded", ELASTIC, "none"),
        ("two_plain", {"penalty": 0.1, "mixture": 0}, "several"),
    ],
)
def test_linear_models_give_the_same_scores(tmp_path, table, settings, scheme):
    setup = setup_of(table, "linear", settings, scheme)
    assert run_r(setup, tmp_path) == pytest.approx(app_scores(setup), rel=1e-6)


@pytest.mark.parametrize(
    ("table", "settings", "grid"),
    [
        ("number_awkward", {"pairs": 5, "link": "log"}, {}),
        ("number", {"pairs": 3, "bends": 2}, {"penalty": [0.01, 1]}),
        ("number_plain", {"pairs": 1, "bends": 0}, {}),
        ("three", {"pairs": 2}, {}),
    ],
)
def test_additive_models_give_the_same_scores(tmp_path, table, settings, grid):
    setup = setup_of(table, "additive", settings, grid=grid)
    assert run_r(setup, tmp_path) == pytest.approx(app_scores(setup), rel=1e-6)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("table", "metric"), [("number", "rmse"), ("two", "accuracy")])
def test_every_model_lands_near_at_its_defaults(tmp_path, model, table, metric):
    setup = setup_of(table, model, metrics=[metric])
    code = MODELS[model].r(Plan.of(setup).script(r_names(Plan.of(setup))))
    assert (code.function == "null_model") != MODELS[model].uses_predictors
    assert run_r(setup, tmp_path) == pytest.approx(app_scores(setup), rel=1e-6 if code.is_exact else 0.1)


def test_leave_one_out(tmp_path):
    setup = setup_of("number_plain", "linear", scheme="each", metrics=["mse", "mae"], rows=15)
    assert run_r(setup, tmp_path) == pytest.approx(app_scores(setup), rel=1e-8)


@pytest.mark.parametrize(("table", "metric"), [("number_awkward", "rmse"), ("two_plain", "accuracy")])
def test_nested_cross_validation(tmp_path, table, metric):
    grid = {"neighbors": [1, 5, 9]}
    setup = replace(setup_of(table, "knn", grid=grid, metrics=[metric]), inner_folds=2)
    expected = nested_scores(setup.problem, "knn", grid, setup.splits, metric, 2, setup.seed)["score"].mean()
    printed = re.search(rf"nested_{metric}: (\S+)", r_output(setup, tmp_path))
    assert float(printed[1]) == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize(("name", "target", "penalty"), [("Hitters", "Salary", 10), ("credit_data", "Status", 0.01)])
def test_tuning_and_coefficients_agree(tmp_path, name, target, penalty):
    problem, grid = mlcore.define(sample(name), target), {"penalty": [penalty * 2.0**power for power in range(-3, 5)]}
    setup = setup_of(problem, "linear", {"penalty": penalty}, grid=grid)
    output = r_output(setup, tmp_path, 'write.csv(tidy(final), "coefficients.csv")')
    assert printed_scores(output) == pytest.approx(app_scores(setup), rel=1e-6)
    tuning = mlcore.tune(problem, "linear", grid, setup.splits)
    chosen = [float(value) for value in re.findall(r"^(?:best|one_se): penalty = (\S+)", output, re.MULTILINE)]
    assert chosen == [tuning.best["penalty"], tuning.one_se["penalty"]]
    expected = mlcore.fit(problem, "linear", penalty=penalty).coefficients
    found = pd.read_csv(tmp_path / "coefficients.csv")["estimate"]
    assert sorted(found) == pytest.approx(sorted(expected), rel=1e-5, abs=1e-9)


@pytest.mark.parametrize(
    ("table", "model", "settings", "grid", "tolerance"),
    [
        ("number", "baseline", {}, {}, 1e-9),
        ("three", "baseline", {}, {}, 1e-9),
        ("number_awkward", "knn", {"dist_power": 1}, {"neighbors": [3, 9], "standardize": [True, False]}, 1e-9),
        ("two", "knn", {}, {}, 1e-9),
        ("number", "tree", {"max_leaves": 30}, {"cost_complexity": [0.01, 0.1], "min_n": [10, 20]}, 0.05),
        ("three_awkward", "tree", {"impurity": "entropy", "min_leaf": 12}, {}, 0.15),
        ("number_pooled", "forest", {"trees": 200}, {"mtry": [2, 6]}, 0.1),
        ("two_awkward", "forest", {"trees": 200}, {}, 0.1),
        ("number_awkward", "boosting", {"trees": 20, "mtry": 20, "sample_size": 0.9}, {}, 0.15),
        ("two", "boosting", {"trees": 20}, {"tree_depth": [1, 3]}, 0.1),
        ("number_units", "boosting", {"trees": 20, "loss_reduction": 1e-9}, {}, 0.1),
        ("number_units", "forest", {"trees": 200}, {}, 0.1),
        ("three", "boosting", {"trees": 20}, {}, 0.1),
    ],
)
def test_other_engines_land_near(tmp_path, table, model, settings, grid, tolerance):
    metrics = ["rmse", "mae"] if "number" in table else ["auc", "accuracy"]
    setup = setup_of(table, model, settings, grid=grid, metrics=metrics)
    output = r_output(setup, tmp_path)
    assert printed_scores(output) == pytest.approx(app_scores(setup), rel=tolerance)
    assert ("one_se:" in output) == bool(grid)
