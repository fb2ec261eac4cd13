"""`define` on the sample files, its proposals, and its answers to bad calls."""

import datetime
import json
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlcore
from mlcore.models import MODELS
from mlcore.proposals import propose_target
from mlcore.tables import read_table

ROOT = Path(__file__).parents[2]
FILES = ROOT / "tests" / "tables" / "files"
EXPECTED = json.loads((FILES / "expected.json").read_text(encoding="utf-8"))
QUICK = {"forest": {"trees": 5}, "boosting": {"trees": 5}}


def sample(name):
    return pd.read_csv(ROOT / "sample_data" / f"{name}.csv")


def from_file(name):
    table = read_table(FILES / name)
    return mlcore.define(table, propose_target(table))


def ids(problem):
    return [note.id for note in problem.notes]


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, 60))
    return pd.DataFrame({"a": a, "b": b, "kind": random.choice(["p", "q"], 60), "y": a + b + random.normal(size=60)})


@pytest.mark.parametrize("expected", EXPECTED, ids=lambda expected: expected["file"])
def test_sample_file_is_modelled_as_expected(expected):
    table = read_table(FILES / expected["file"])
    assert propose_target(table) == expected["target"]
    problem = mlcore.define(table, expected["target"])
    assert (problem.task, len(problem)) == (expected["task"], expected.get("model_rows", expected["rows"]))
    left_out = {*expected.get("leave_out", []), *(["imposto"] if expected["file"] == "leaked_target.csv" else [])}
    assert set(problem.left_out) == left_out
    assert set(problem.predictors) == set(table.frame.columns) - left_out - {problem.target}
    assert problem.group is None
    assert problem.time == ("data" if expected["file"] == "day_first_dates.csv" else None)
    for language in ("en", "pt"):
        said = " ".join(note.text(language) for note in (*table.notes, *problem.notes))
        assert all(word in said for word in expected.get("mention", []))
    for model in MODELS:
        predicted = mlcore.fit(problem, model, **QUICK.get(model, {})).predict(table.frame)
        if problem.classes:
            assert set(map(str, predicted)) <= set(expected["levels"][problem.target])
        else:
            assert np.isfinite(predicted).all()


def test_copies_do_not_flatter_a_model_that_memorises():
    problem = from_file("repeated_rows.csv")
    assert len(set(problem.units)) == 50
    assert mlcore.tune(problem, "knn", {"neighbors": 1}, metric="r2").best.mean < 0.75
    assert mlcore.tune(problem, "forest", {"trees": 20, "min_n": 2}, metric="r2", folds=5).best.mean < 0.75


def test_a_sorted_file_gets_an_honest_score():
    problem = from_file("sorted_with_row_number.csv")
    assert 0.75 < mlcore.tune(problem, "linear", {"penalty": 0}, metric="r2").best.mean < 0.94


def test_labels_stay_the_users_own():
    assert [(label, type(label)) for label in from_file("labels_2_4_7.csv").classes] == [(2, int), (4, int), (7, int)]


@pytest.mark.parametrize(
    ("name", "target", "positive", "left_out"),
    [
        ("Auto", "mpg", None, ["name"]),
        ("Default", "default", "Yes", []),
        ("Hitters", "Salary", None, []),
        ("cars", "dist", None, []),
        ("credit_data", "Status", "bad", []),
        ("grades_salaries", "Salary", None, []),
        ("kc_house_data", "price", None, ["id"]),
        ("mtcars", "mpg", None, []),
        ("penguins", "species", None, []),
    ],
)
def test_proposals_for_the_apps_own_tables(name, target, positive, left_out):
    frame = sample(name)
    problem = mlcore.define(frame, propose_target(frame))
    assert (problem.target, problem.positive, problem.group, problem.time) == (target, positive, None, None)
    assert problem.predictors == [column for column in frame if column not in (target, *left_out)]


def test_a_postcode_is_a_category_unless_it_is_asked_for_as_it_is():
    frame = sample("kc_house_data").head(2000)
    problem = mlcore.define(frame, "price")
    assert (list(problem.schema.levels), problem.schema.dates) == (["zipcode"], ("date",))
    model = mlcore.fit(problem, "linear")
    assert model.predict(frame) == pytest.approx(model.predict(problem.frame))
    for asked in ({"predictors": ["zipcode"]}, {"keep": ["zipcode"]}):
        problem = mlcore.define(frame, "price", **asked)
        assert "zipcode" in problem.schema.numbers
        assert "code_as_number" in ids(problem)


@pytest.mark.parametrize(
    ("names", "target"),
    [
        (["Survived", "class", "fare"], "Survived"),
        (["preço", "área", "vagas"], "preço"),
        (["price", "x", "y", "z"], "price"),
        (["y", "x1", "x2"], "y"),
        (["default", "age", "y"], "y"),
        (["marital_status", "age", "score"], "score"),
        (["age", "score", "customer_id"], "score"),
    ],
)
def test_proposed_target(names, target):
    assert propose_target(pd.DataFrame({name: [0, 1] * 10 for name in names})) == target


@pytest.mark.parametrize(
    ("name", "values", "task"),
    [
        ("y", [0.5, 1.5], "classification"),
        ("y", [1, 2, 3], "classification"),
        ("y", [1.5, 2.5, 4.0], "regression"),
        ("y", range(12), "regression"),
        ("digit", range(10), "classification"),
        ("qtd_filhos", range(4), "regression"),
    ],
)
def test_proposed_task(name, values, task):
    frame = pd.DataFrame({name: list(values) * 10}).assign(a=lambda frame: np.sin(frame.index))
    assert mlcore.define(frame, name).task == task


@pytest.mark.parametrize(
    ("common", "rare", "positive"),
    [(1, 0, 1), (1, -1, 1), (True, False, True), ("Sim", "Não", "Sim"), ("spam", "not spam", "spam"), ("B", "A", "A")],
)
def test_proposed_positive_class(frame, common, rare, positive):
    frame["y"] = [common] * 40 + [rare] * 20
    assert mlcore.define(frame, "y").positive == positive
    assert mlcore.define(frame, "y", positive=str(rare)).positive == rare


@pytest.mark.parametrize(
    ("change", "call", "error"),
    [
        ({"y": 1.5}, {}, "constant_target"),
        ({"y": np.nan}, {}, "empty_target"),
        ({"y": " "}, {}, "empty_target"),
        ({"y": [1.5, 2.5] + [np.nan] * 58}, {}, "too_few_rows"),
        ({"y": ["p", "q"] * 30}, {"task": "regression"}, "not_a_number"),
        ({"y": [f"name {row}" for row in range(60)]}, {}, "too_many_classes"),
        ({}, {"task": "classification"}, "too_many_classes"),
        ({"y": ["p"] * 59 + ["q"]}, {}, "too_few_classes"),
        ({"y": pd.date_range("2020", periods=60)}, {}, "date_target"),
        ({"y": pd.to_timedelta(range(60), "D")}, {}, "unusable_target"),
        ({"y": np.arange(60) * 1e40}, {}, "too_large"),
        ({"a": np.arange(60) * 1e40}, {"predictors": ["a"]}, "too_large"),
        ({"a": np.arange(60) * 1j}, {"predictors": ["a"]}, "odd_type"),
        ({"a": 1, "b": np.nan, "kind": "p"}, {}, "no_usable_predictor"),
        ({}, {"predictors": []}, "no_predictor"),
        ({}, {"predictors": ["a", "y"]}, "target_as_predictor"),
        ({}, {"predictors": ["c"]}, "missing_columns"),
        ({}, {"keep": ["c"]}, "missing_columns"),
        ({}, {"group": "y"}, "target_as_splitter"),
        ({"kind": "p"}, {"group": "kind"}, "one_group"),
        ({}, {"time": "kind"}, "time_is_text"),
        ({}, {"task": "ranking"}, "unknown_choice"),
        ({}, {"positive": 1}, "positive_needs_two_classes"),
        ({"y": ["p", "q"] * 30}, {"positive": "r"}, "unknown_positive"),
        ({"y": ["p", "q"] * 30}, {"positive": ["p"]}, "unknown_positive"),
    ],
)
def test_bad_call_is_refused_in_both_languages(frame, change, call, error):
    with pytest.raises(mlcore.InputError) as raised:
        mlcore.define(frame.assign(**change), "y", **call)
    assert raised.value.id == error
    assert raised.value.note.text("pt") != raised.value.note.text("en")


def test_bad_tables_are_refused(frame):
    twice_named = frame.set_axis([1, "1", "kind", "y"], axis=1)
    for data, error in ((twice_named, "duplicate_names"), (frame.head(0), "empty_target"), ([1], "not_a_frame")):
        with pytest.raises(mlcore.InputError) as raised:
            mlcore.define(data, "y")
        assert raised.value.id == error


def test_odd_names_and_a_repeated_index_change_nothing(frame):
    frame.loc[3, "y"] = np.nan
    odd = frame.set_axis([0, 1.5, ("k", 2), 3], axis=1).set_axis([7] * 60)
    wanted = mlcore.fit(mlcore.define(frame, "y"), "linear").predict(frame)
    assert mlcore.fit(mlcore.define(odd, 3), "linear").predict(odd) == pytest.approx(wanted)
    assert mlcore.define(frame, "y", predictors="kind").predictors == ["kind"]


@pytest.mark.parametrize("dtype", ["Float64", "float64[pyarrow]", object, "str", Decimal])
def test_numbers_of_any_type_give_the_same_model(frame, dtype):
    frame.loc[3, "a"] = frame.loc[4, "y"] = np.nan
    numbers = frame[["a", "y"]]
    other = frame.assign(**(numbers.map(Decimal, na_action="ignore") if dtype is Decimal else numbers.astype(dtype)))
    before = other.copy()
    wanted = mlcore.fit(mlcore.define(frame, "y"), "linear").predict(frame)
    assert mlcore.fit(mlcore.define(other, "y"), "linear").predict(other) == pytest.approx(wanted)
    pd.testing.assert_frame_equal(other, before)


@pytest.mark.parametrize(
    ("labels", "dtype"),
    [
        *(((False, True), dtype) for dtype in ("boolean", object, "category")),
        *(((2, 10), dtype) for dtype in ("Int64", float, object, "category", "int64[pyarrow]")),
        *((("a", "b"), dtype) for dtype in ("string", object, pd.CategoricalDtype(["unused", "b", "a"]))),
    ],
)
def test_labels_of_any_type_are_sorted_and_plain(frame, labels, dtype):
    frame["y"] = pd.Series([None, *labels[::-1] * 29, None], dtype=object).astype(dtype)
    frame["kind"] = (frame["kind"] == "p").astype("category")
    problem = mlcore.define(frame, "y")
    assert [(label, type(label)) for label in problem.classes] == [(label, type(label)) for label in labels]
    assert problem.y.tolist() == [1, 0] * 29
    assert set(mlcore.fit(problem, "tree").predict(frame)) <= set(labels)


def test_the_largest_values_allowed_fit_every_model(frame):
    problem = mlcore.define(frame.assign(a=frame["a"] * 3e29, y=frame["y"] * 1e14, b=frame["b"] * 1e300), "y")
    assert problem.left_out == {"b": "too_large"}
    for model in MODELS:
        assert np.isfinite(mlcore.fit(problem, model, **QUICK.get(model, {})).predict(problem.frame)).all()


CELLS = [
    st.integers(-3, 3),
    st.integers(0, 2**63 - 1),
    st.floats(),
    st.booleans(),
    st.sampled_from(["a", "b", "", "1.5", "2020-01-01"]),
    st.dates(datetime.date(1900, 1, 1), datetime.date(2100, 1, 1)),
    st.sampled_from([1, "1", 2.5, (1, 2), [3]]),
]


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.data(), st.sampled_from([1, 4, 24]), st.sampled_from([None, "regression", "classification"]))
def test_any_frame_gives_a_problem_that_fits_or_a_clear_refusal(data, rows, task):
    def column():
        cells = data.draw(st.sampled_from(CELLS)) | data.draw(st.sampled_from([st.nothing(), st.none()]))
        return data.draw(st.lists(cells, min_size=rows, max_size=rows))

    frame = pd.DataFrame({name: column() for name in ("id", "n", "a", "y")})
    before = frame.copy()
    try:
        problem = mlcore.define(frame, "y", task=task)
    except mlcore.InputError as error:
        notes = [error.note]
    else:
        notes = problem.notes
        assert np.isfinite(mlcore.fit(problem, "tree").outputs(problem.frame)).all()
        assert problem.digest == mlcore.define(frame, "y", task=task).digest
    assert all(note.text("en") and note.text("pt") for note in notes)
    pd.testing.assert_frame_equal(frame, before)


def test_a_sample_is_fair_to_a_table_simulated_from_the_same_seed():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.random(5000), "y": random.normal(size=5000)})
    assert mlcore.define(frame, "y").sample(500).frame["x"].mean() == pytest.approx(0.5, abs=0.05)
