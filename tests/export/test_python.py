"""The Python script prints mlcore's numbers."""

import ast
import io
import json
import warnings
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import UndefinedMetricWarning

import mlcore
from mlcore import export
from mlcore.models import MODELS
from mlcore.setup import Setup
from mlcore.splits import Split
from mlcore.tuning import nested_scores
from tests.export.cases import QUICK, problem, sample, setup_of
from tests.export.running import app_scores, printed_scores, run_python

TASKS = ["number", "two", "three"]
PENALISED = {"penalty": 0.05, "mixture": 0.5}


def close_to_app(setup):
    # XGBoost answers in 32 bits, and the penalised solvers stop at a tolerance.
    tolerance = 1e-6 if setup.model in ("boosting", "linear", "additive") else 1e-9
    return pytest.approx(app_scores(setup), rel=tolerance, abs=1e-12, nan_ok=True)


@pytest.fixture
def execute(tmp_path, monkeypatch, capsys):
    """Run a script in this interpreter, require the app's scores of it, and give its variables."""
    monkeypatch.chdir(tmp_path)

    def run(setup, code=None):
        (tmp_path / export.DATA_NAME).write_bytes(export.data_file(setup))
        variables = {}
        with warnings.catch_warnings():
            # These report on the table, as the app's notes do. Any other warning fails the test.
            warnings.simplefilter("ignore", UndefinedMetricWarning)
            warnings.filterwarnings("ignore", "Found unknown categories|Mean of empty slice|invalid value")
            exec(code or export.python_script(setup), variables)
        assert printed_scores(capsys.readouterr().out) == close_to_app(setup)
        return variables

    return run


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("table", ["number_crowded", "number_paired", "three_crowded", "number_units", "two_rare"])
def test_many_levels_unseen_levels_and_extreme_units(execute, table, model):
    settings = {"penalty": 0.05, "mixture": 0} if model == "linear" else QUICK.get(model)
    execute(setup_of(table, model, settings, metrics=["rmse" if "number" in table else "log_loss"]))


@pytest.mark.parametrize(
    ("table", "model", "settings", "scheme", "grid"),
    [
        ("number_awkward", "linear", PENALISED, "repeated", {"penalty": [0.05, 1]}),
        ("two_awkward", "boosting", {"trees": 8}, "one", {}),
        ("three_awkward", "knn", {}, "folds", {"neighbors": [3, 9]}),
        ("three", "tree", {}, "time", {}),
        ("number_pooled", "forest", {"trees": 8}, "none", {}),
        ("two", "baseline", {}, "folds", {}),
    ],
)
def test_a_fresh_interpreter_prints_the_apps_scores(tmp_path, table, model, settings, scheme, grid):
    setup = setup_of(table, model, settings, scheme, grid)
    assert run_python(setup, tmp_path) == close_to_app(setup)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("table", [*TASKS, "number_pooled"])
def test_every_model_task_and_metric(execute, model, table):
    execute(setup_of(table, model, QUICK.get(model)))


@pytest.mark.parametrize(("model", "name"), [(m.name, each.name) for m in MODELS.values() for each in m.parameters])
def test_every_hyperparameter_chosen_and_tuned(execute, model, name):
    question = problem("two" if name == "impurity" else "number_rare")
    notches = MODELS[model].parameter(name).notches(question)
    values = [notches[len(notches) // 20], notches[max(1, len(notches) // 3)]]
    settings = QUICK.get(model, {}) | ({"penalty": 0.5} if model == "linear" else {}) | {name: values[1]}
    metric = "log_loss" if question.classes else "rmse"
    check_tuning(execute, setup_of(question, model, settings, "folds", {name: values}, [metric]))


@pytest.mark.parametrize("table", ["number_awkward", "two", "three"])
def test_an_additive_model_with_pairs_and_a_log_link(execute, table):
    execute(setup_of(table, "additive", {"pairs": 5, "link": "log"}))


def check_tuning(execute, setup):
    variables = execute(setup)
    tuning = mlcore.tune(
        setup.problem, setup.model, setup.settings | setup.grid, setup.splits, setup.metrics[0], seed=setup.seed
    )
    assert np.sort(variables["candidates"]["mean"]) == pytest.approx(np.sort(tuning.results["mean"]), rel=1e-6)
    for choice in ("best", "one_se"):
        found, expected = variables[choice], getattr(tuning, choice)
        assert found["mean"] == pytest.approx(expected.mean, rel=1e-6)
        for name in setup.grid:
            value = found.get(name, found.get(f"model__{tuning.model.parameter(name).keyword}"))
            assert (None if pd.isna(value) else value) == expected[name]


@pytest.mark.parametrize(
    ("table", "model", "settings", "scheme", "grid", "metric"),
    [
        ("number", "linear", {}, "folds", {"penalty": [0, 0.5, 3], "mixture": [0, 0.5, 1]}, "rmse"),
        ("two_plain", "linear", {"mixture": 0}, "folds", {"penalty": [0, 0.01, 0.3]}, "log_loss"),
        ("three_plain", "knn", {}, "one", {"neighbors": [1, 5, 15]}, "kappa"),
        ("two_plain", "tree", {}, "folds", {"cost_complexity": [0, 0.02, 0.2], "min_n": [2, 20]}, "auc"),
        ("number_plain", "tree", {"cost_complexity": 0}, "folds", {"max_leaves": [None, 2, 5]}, "r2"),
        ("number", "boosting", {"trees": 5}, "folds", {"mtry": [None, 2]}, "mae"),
    ],
)
def test_grids(execute, table, model, settings, scheme, grid, metric):
    check_tuning(execute, setup_of(table, model, settings, scheme, grid, [metric]))


@pytest.mark.parametrize(
    ("table", "model", "scheme", "grid", "metric"),
    [
        ("two_plain", "knn", "folds", {"neighbors": [1, 9]}, "accuracy"),
        ("number", "linear", "time", {"penalty": [0.05, 3]}, "rmse"),
    ],
)
def test_nested_cross_validation(execute, table, model, scheme, grid, metric):
    setup = replace(setup_of(table, model, {}, scheme, grid, [metric]), inner_folds=2)
    expected = nested_scores(setup.problem, model, grid, setup.splits, metric, 2, setup.seed)["score"]
    assert execute(setup)["nested"] == pytest.approx(expected.tolist(), rel=1e-6)


@pytest.mark.parametrize("scheme", ["none", "one", "shuffled", "several", "inner", "repeated", "time"])
@pytest.mark.parametrize(("model", "settings"), [("forest", {"trees": 5}), ("linear", PENALISED)])
def test_every_way_to_split(execute, scheme, model, settings):
    execute(setup_of("number_plain", model, settings, scheme))


@pytest.mark.parametrize("task", TASKS)
def test_leave_one_out_leaves_undefined_metrics_undefined(execute, task):
    execute(setup_of(f"{task}_plain", "knn", {"neighbors": 3}, "each", rows=14))


@pytest.mark.parametrize("table", [*TASKS, "number_plain"])
@pytest.mark.parametrize("settings", [{}, {"penalty": 0.05}, {"penalty": 0.05, "mixture": 0, "standardize": False}])
@pytest.mark.parametrize("scheme", ["one", "folds"])
def test_coefficients_are_in_the_tables_units(execute, table, settings, scheme):
    setup = setup_of(table, "linear", settings, scheme, metrics=["rmse" if "number" in table else "log_loss"])
    found = execute(setup)["coefficients"]
    rows = setup.splits[0].train if scheme == "one" else None
    expected = mlcore.fit(setup.problem, "linear", rows=rows, **settings).coefficients
    assert sorted(found.index) == sorted(expected.index)
    assert found.loc[expected.index].to_numpy() == pytest.approx(expected.to_numpy(), rel=1e-4, abs=1e-6)


@pytest.mark.parametrize("positive", ["yes", "no"])
def test_either_class_can_be_the_positive_one(execute, positive):
    question = mlcore.define(problem("two_plain").frame, "y", positive=positive)
    slope = execute(setup_of(question, "linear"))["coefficients"]["size"]
    assert (slope > 0) == (positive == "yes")


@pytest.mark.parametrize(("name", "target"), [("cars", "dist"), ("penguins", "species"), ("Hitters", "Salary")])
@pytest.mark.parametrize("model", ["knn", "tree"])
def test_ties_in_the_sample_tables_fall_the_same_way(execute, name, target, model):
    execute(setup_of(mlcore.define(sample(name), target), model))


@pytest.mark.parametrize(("target", "task"), [("mpg", "regression"), ("origin", "classification")])
def test_tied_neighbours_vote_as_in_the_apps_tuning(execute, target, task):
    question = mlcore.define(sample("Auto"), target, ["horsepower"], task)
    # Unscaled, because the last bit of a standard deviation can decide between a row above and a row below.
    check_tuning(execute, setup_of(question, "knn", {"standardize": False}, grid={"neighbors": [1, 2, 5, 30]}))


@pytest.mark.parametrize("model", MODELS)
def test_a_class_that_the_training_rows_lack(execute, model):
    frame = problem("three_plain").frame.copy()
    frame.iloc[-6:, frame.columns.get_loc("y")] = 3
    setup = setup_of(mlcore.define(frame, "y", task="classification"), model, QUICK.get(model), "time")
    assert len(set(setup.problem.y[setup.splits[-1].train])) < len(setup.problem.classes)
    execute(setup)


def test_boosting_takes_names_that_xgboost_refuses(execute):
    frame = problem("number_plain").frame.rename(columns={"size": "a[0]<1"})
    execute(setup_of(mlcore.define(frame, "y"), "boosting", {"trees": 3}))


def test_a_split_may_overlap_only_wholly(execute):
    question, rows = problem("number_plain"), np.arange(40)
    execute(Setup(question, "linear", {}, [Split(rows, rows)]))
    with pytest.raises(mlcore.InputError, match="both training and test"):
        export.data_file(Setup(question, "linear", {}, [Split(rows, rows + 20)]))


def test_no_predictors_make_a_baseline(execute):
    execute(setup_of(problem("number").using([]), "linear"))


def test_a_plain_table_gets_a_plain_script():
    code = export.python_script(setup_of("number_plain", "knn", grid={"neighbors": [1, 3]}, metrics=["rmse"]))
    assert all(name in code for name in ("cross_validate", "GridSearchCV", "Pipeline"))
    assert not any(name in code for name in ("Imputer", "OneHot", "ColumnTransformer", "import numpy", "mlcore"))


def test_the_language_changes_the_comments_alone():
    setup = setup_of("two_awkward", "linear", PENALISED, grid={"penalty": [0.1, 1]})
    for write in (export.python_script, export.r_script):
        english, portuguese = (set(write(setup, language).splitlines()) for language in ("en", "pt"))
        assert {line for line in english | portuguese if line.lstrip().startswith("#")} == english ^ portuguese
    assert ast.parse(export.python_script(setup, "pt")).body


def test_the_bundle_holds_a_notebook_that_runs(execute):
    setup = setup_of("two", "tree")
    with zipfile.ZipFile(io.BytesIO(export.bundle(setup, "pt"))) as archive:
        assert archive.namelist() == ["model.py", "model.ipynb", "model.R", "data.csv"]
        assert archive.read("data.csv") == export.data_file(setup)
        cells = json.loads(archive.read("model.ipynb"))["cells"]
    execute(setup, "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code"))


@pytest.mark.parametrize(
    "fields", [{"settings": {"neighbors": "1); x("}}, {"metrics": ["auc"]}, {"grid": {"x = 1": [1]}}, {"seed": "0)"}]
)
def test_only_checked_values_reach_a_script(fields):
    with pytest.raises(mlcore.InputError):
        export.r_script(Setup(**{"problem": problem("number"), "model": "knn", "settings": {}} | fields))


def test_a_cp1252_console_gets_the_coefficients_of_any_alphabet(tmp_path, monkeypatch):
    frame = pd.DataFrame({"preço": np.arange(30.0), "city": ["Lisboa", "Łódź", "東京"] * 10, "y": np.arange(30) % 7})
    setup = Setup(mlcore.define(frame, "y", ["preço", "city"], task="regression"), "linear", {})
    monkeypatch.chdir(tmp_path)
    (tmp_path / export.DATA_NAME).write_bytes(export.data_file(setup))
    console = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr("sys.stdout", console)
    exec(export.python_script(setup), {})
    printed = console.buffer.getvalue().decode("cp1252")
    assert "preço" in printed
    assert r"city_\u6771\u4eac" in printed
