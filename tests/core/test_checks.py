"""Each check finds what it should, and leaves honest columns alone."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlcore
from mlcore.checks.repeats import first_copies
from mlcore.columns import columns_of
from mlcore.proposals import propose_target

ROWS = 200
COUNTER = np.arange(1, ROWS + 1)


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def frame(random):
    a, b = random.normal(size=(2, ROWS))
    return pd.DataFrame({"a": a, "b": b, "y": 10 + 2 * a + b + random.normal(size=ROWS)})


def with_first(frame, name, values):
    return pd.concat([pd.DataFrame({name: values}), frame.reset_index(drop=True)], axis=1)


def notes(problem):
    return {note.id: note for note in problem.notes if note.text("en") != note.text("pt")}


def crosses_a_split(problem, keys):
    keys = np.asarray(keys)
    splits = [mlcore.holdout(problem), *mlcore.make_folds(problem, 5)]
    return any(set(keys[split.train]) & set(keys[split.test]) for split in splits)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Unnamed: 0", COUNTER - 1),
        ("#", COUNTER),
        ("X", COUNTER),
        ("anything", COUNTER),
        ("anything", COUNTER + 5000),
        ("Nº", COUNTER * 3),
        ("PassengerId", COUNTER * 7919 % 1009),
        ("userid", COUNTER * 7919 % 1009),
        ("Número do pedido", COUNTER * 7919 % 1009),
        ("cod_cliente", COUNTER * 7919.0 % 1009),
        ("anything", 10**10 + COUNTER**3 * 7919 % 100_003),
        ("anything", [f"K-{row}" for row in COUNTER]),
    ],
)
@pytest.mark.parametrize("is_sorted", [False, True])
def test_identifier_is_left_out(frame, name, values, is_sorted):
    table = with_first(frame.sort_values("y") if is_sorted else frame, name, values)
    problem = mlcore.define(table, "y")
    assert problem.predictors == ["a", "b"]
    assert name in str(problem.notes[0])
    kept = mlcore.define(table, "y", keep=[name])
    assert kept.predictors == [name, "a", "b"]
    assert kept.notes[0].id.startswith("kept_")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("x", COUNTER),
        ("dia", COUNTER),
        ("safra", COUNTER + 1820),
        ("length", COUNTER + 49),
        ("length", np.sqrt(COUNTER)),
        ("price", 10**7 + COUNTER**3),
        ("anything", COUNTER**2),
        ("number_of_orders", COUNTER**2),
        ("lines_of_code", COUNTER**2),
        ("paid", COUNTER**2),
    ],
)
@pytest.mark.parametrize("noise", [0.001, 1])
def test_measurement_is_kept(frame, name, values, noise):
    noise = noise if np.ptp(np.diff(values)) == 0 else 1  # only an even grid may fit almost perfectly
    table = with_first(frame.assign(y=noise * frame["y"] + 5 * values / values.std()), name, values)
    problem = mlcore.define(table, "y")
    assert problem.predictors == [name, "a", "b"]
    assert name in problem.schema.numbers


def test_the_only_predictor_is_neither_a_row_number_nor_left_out_as_a_leak():
    problem = mlcore.define(pd.DataFrame({"dosage": COUNTER, "y": 2.0 * COUNTER}), "y")
    assert (problem.predictors, list(notes(problem))) == (["dosage"], ["kept_leak"])


@pytest.mark.parametrize(
    "leak",
    [
        lambda y: (0.12 * y).round(2),
        lambda y: -np.exp(y),
        lambda y: y + 0.05 * y.std() * np.sin(COUNTER),
        lambda y: y.where(COUNTER % 3 > 0),
        lambda y: y.rank(),
        lambda y: pd.Series(np.sin(COUNTER)).where(y > 12),
    ],
)
def test_leak_of_a_number(frame, leak):
    table = frame.assign(extra=leak(frame["y"]))
    assert mlcore.define(table, "y").predictors == ["a", "b"]
    assert mlcore.define(table, "y", keep="extra").predictors == ["a", "b", "extra"]
    asked = mlcore.define(table, "y", predictors=["extra", "a"])
    assert asked.predictors == ["extra", "a"]
    assert "extra" in str(asked.notes[0])


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("leak", "reason"),
    [
        (lambda y, score: y.map({0: "c", 1: "a", 2: "b"}), "leak"),
        (lambda y, score: y.map({0: 5, 1: 9, 2: 7}), "leak"),
        (lambda y, score: y.where(COUNTER > 2, (y == 0) * 1), "leak"),
        (lambda y, score: y.astype(str) + (COUNTER % 3).astype(str), "leak"),
        (lambda y, score: score, "leak"),
        (lambda y, score: pd.Series(np.sin(COUNTER)).where(y == 1), "leak_by_blanks"),
        (lambda y, score: pd.Series(pd.date_range("2020", periods=ROWS)).where(y != 1), "leak_by_blanks"),
    ],
)
def test_leak_of_a_class(frame, classes, leak, reason):
    y = pd.qcut(frame["y"], classes, labels=False)
    problem = mlcore.define(frame.assign(extra=leak(y, frame["y"]), y=y), "y")
    assert problem.left_out == {"extra": reason}
    assert f"left_out_{reason}" in notes(problem)


def test_leak_of_a_rare_class_in_a_long_table(random):
    y = np.arange(50_000) % 2500 == 7
    table = pd.DataFrame({"a": random.normal(size=len(y)), "refund": y * random.random(len(y)), "y": y})
    table["alarm"] = y | (random.random(len(y)) < 0.01)  # catches every case, among many false alarms
    assert mlcore.define(table, "y").left_out == {"refund": "leak"}


def test_honest_strong_predictors_are_no_leaks(frame, random):
    line = frame.assign(y=3 * frame["a"] + 0.15 * random.normal(size=ROWS))
    one_giant = pd.concat([frame, pd.DataFrame({"a": [1e4], "b": [0], "y": [2e4]})])
    sorted_classes = frame.assign(y=COUNTER > 100, a=COUNTER > 170)
    penguins = pd.read_csv(Path(__file__).parents[2] / "sample_data" / "penguins.csv").rename(columns={"species": "y"})
    wide = pd.DataFrame(random.normal(size=(14, 2000))).assign(y=[1] * 3 + [0] * 11)
    for table in (line, one_giant, sorted_classes, penguins, penguins[penguins["y"] != "Chinstrap"], wide):
        assert mlcore.define(table, "y").left_out == {}


@pytest.mark.parametrize("label", [None, "id", "linha", "copied_name"])
def test_copies_stay_together(frame, label):
    originals = np.arange(3 * ROWS) % ROWS
    table = frame.iloc[originals]
    if label:
        table = with_first(table, label, originals.astype(str) if label == "copied_name" else np.arange(3 * ROWS))
    problem = mlcore.define(table, "y")
    assert (len(problem), problem.predictors) == (3 * ROWS, ["a", "b"])
    assert notes(problem)["repeated_rows"].values["rows"] == 2 * ROWS
    assert not crosses_a_split(problem, originals)


def test_chance_repeats_are_split_as_usual(random):
    table = pd.DataFrame(random.integers(0, 3, (5000, 3)), columns=["a", "b", "y"])
    for each in (table, table.assign(c=table["a"], d=table["a"] * 2, e=table["b"])):
        problem = mlcore.define(each, "y")
        assert problem.units is None
        assert notes(problem)["repeats_by_chance"].values["distinct"] == 27


def test_a_table_of_few_values_pasted_twice_is_not_chance(random):
    table = pd.DataFrame(random.integers(0, 6, (ROWS, 3)), columns=["a", "b", "y"])
    assert not crosses_a_split(mlcore.define(pd.concat([table, table]), "y"), np.tile(COUNTER, 2))


def test_copies_join_their_groups(frame):
    table = pd.concat([frame.assign(ward=COUNTER % 40), frame.head(1).assign(ward=2)])
    problem = mlcore.define(table, "y", group="ward")
    assert problem.predictors == ["a", "b"]
    assert len(set(problem.units)) == 39
    assert not crosses_a_split(problem, table["ward"].replace(2, 1))


def test_people_are_groups_and_shops_are_categories(frame):
    table = frame.assign(store_id=COUNTER % 6, id_paciente=COUNTER % 40)
    problem = mlcore.define(table, "y")
    assert (problem.group, list(problem.schema.levels)) == ("id_paciente", ["store_id"])
    assert not crosses_a_split(problem, table["id_paciente"])
    assert mlcore.define(table, "y", group="").units is None
    assert propose_target(frame.rename(columns={"y": "score"}).assign(patient=COUNTER % 40)) == "score"


def test_a_drifting_target_is_split_in_time_order(frame):
    table = frame.assign(data=pd.Timestamp("2020") + pd.to_timedelta(COUNTER**2, "h"))
    assert mlcore.define(table, "y").time is None
    table["y"] = (table["y"] - 10).cumsum()
    problem = mlcore.define(table, "y")
    assert problem.time == "data"
    assert all(split.train.max() < split.test.min() for split in mlcore.make_folds(problem, 5))
    assert mlcore.define(table, "y", time="").time is None
    assert mlcore.define(table.assign(y=COUNTER > 150), "y").time is None  # early folds would see one class


def test_notes_count_what_they_name(frame):
    table = frame.assign(town=(COUNTER % 50).astype(str), tick=np.where(COUNTER % 2, "x", None))
    table.loc[:2, "y"], table.loc[3:4, "y"], table.loc[9, "a"] = np.nan, np.inf, -np.inf
    problem = mlcore.define(table, "y")
    found = notes(problem)
    assert (found["missing_target"].values["rows"], found["infinite_target"].values["rows"]) == (3, 2)
    assert found["infinite_values"].values["columns"] == ["a"]
    assert found["left_out_one_value"].values["columns"] == ["tick"]
    assert found["pooled_levels"].values["kept"] == len(problem.terms) - 2
    assert problem.in_use.tolist() == [False] * 5 + [True] * (ROWS - 5)


def test_rare_and_lone_classes(frame):
    problem = mlcore.define(frame.assign(y=["a"] * 150 + ["b"] * 45 + ["c"] * 4 + ["d"]), "y")
    assert (problem.classes, len(problem)) == (("a", "b", "c"), ROWS - 1)
    assert [notes(problem)[id].values["labels"] for id in ("rare_classes", "class_of_one")] == [["c"], ["d"]]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(*[st.sampled_from([0.0, 1.0, None])] * 2, st.sampled_from(["a", "b", None])), min_size=1))
def test_first_copies_agree_with_a_plain_search(rows):
    frame = pd.DataFrame(rows).astype({0: float, 1: float, 2: "str"})
    assert first_copies(list(columns_of(frame).values())).tolist() == [rows.index(row) for row in rows]
