"""The defaults on tables of familiar shapes, and on a second file in other units."""

import io

import numpy as np
import pandas as pd
import pytest

import mlcore
from mlcore.proposals import propose_target
from mlcore.scenarios.scoring import score
from mlcore.scenarios.second_file import read_like

ROWS = 300
ROW = np.arange(ROWS)
RANDOM = np.random.default_rng(0)
A, B, NOISE = RANDOM.normal(size=(3, ROWS))
FLAG = RANDOM.integers(0, 2, ROWS)
WORDS = RANDOM.choice(["p", "q", "r"], ROWS)
SCATTERED = RANDOM.permutation(ROWS) * 17 + 10
DAYS = pd.date_range("2022", periods=ROWS)


def define(y=A + NOISE, **columns):
    return mlcore.define(pd.DataFrame({"a": A, **columns, "y": y}), "y")


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"vendas": A, "preco": B, "preco_concorrente": NOISE}, "vendas"),
        ({"preço": A, "preço_m2": B, "custo": NOISE}, "preço"),
        ({"age": A, "median_house_value": B, "ocean_proximity": WORDS}, "median_house_value"),
        ({"credit_score": A, "renewed": np.where(FLAG, "yes", "no")}, "renewed"),
        ({"left": FLAG, "sales": WORDS, "salary": WORDS}, "left"),
        ({"length": A, "mass": B, "year": 2007 + ROW % 3, "split": WORDS}, "mass"),
    ],
)
def test_target(columns, target):
    assert propose_target(pd.DataFrame(columns)) == target


@pytest.mark.parametrize(("event", "other"), [("spam", "ham"), ("Churned", "Active"), ("inadimplente", "adimplente")])
def test_the_event_is_the_positive_class_even_where_it_is_commoner(event, other):
    assert define(np.where(ROW % 3, event, other)).positive == event


@pytest.mark.parametrize(
    ("name", "values", "is_used"),
    [
        ("CD4", SCATTERED, True),
        ("ticket", SCATTERED, True),
        ("volume", SCATTERED * 999 + 10**7, True),
        ("cd_venda", SCATTERED, False),
        ("Sample code number", SCATTERED, False),
        ("ref", np.sort(SCATTERED) + 10_000, False),
    ],
)
def test_amounts_and_identifiers(name, values, is_used):
    assert (name in define(**{name: values}).schema.numbers) == is_used


def test_the_parts_of_a_total_leak():
    casual, registered = (200 + 30 * A + 20 * B).round(), (200 + 30 * A + 20 * NOISE).round()
    problem = define(casual + registered, casual=casual, registered=registered)
    assert problem.left_out == {"casual": "leak", "registered": "leak"}


def test_the_factors_of_a_product_stay_with_a_note():
    problem = define(np.exp(B) * np.exp(NOISE), area=np.exp(B), rate=np.exp(NOISE))
    assert [(note.id, note.values["columns"]) for note in problem.notes] == [("kept_strong", ["area", "rate"])]


def test_leaks_of_a_class_by_a_middle_code_and_by_a_partly_filled_column():
    state, left_on = np.where(FLAG, 5, np.where(ROW % 2, 1, 9)), pd.Series(DAYS).where((FLAG == 1) & (ROW % 5 > 0))
    assert define(FLAG, state=state, left_on=left_on).left_out == {"state": "leak", "left_on": "leak_by_blanks"}


def test_no_unasked_split_by_birth_date_or_by_a_few_customers():
    assert define(ROW + NOISE * 20, data_nascimento=DAYS).time is None
    assert define(cliente=(ROW % 20).astype(str)).predictors == ["a", "cliente"]


@pytest.mark.parametrize(
    "labels",
    [
        ["jan", "fev", "mar", "abr"],
        ["wave 1", "wave 2", "wave 10", "wave 11"],
        ["W51 2023", "W52 2023", "W1 2024", "W2 2024"],
    ],
)
def test_labels_give_an_order_in_time(labels):
    moment = (ROW + 2) % 4
    frame = pd.DataFrame({"a": A, "when": np.array(labels)[moment], "y": A + NOISE})
    problem = mlcore.define(frame, "y", time="when")
    assert [set(moment[split.test]) for split in mlcore.make_folds(problem, 3)] == [{1}, {2}, {3}]
    model = mlcore.fit(problem, "linear")
    assert model.predict(frame) == pytest.approx(model.predict(problem.frame))


def test_percentages_are_scored_as_the_fractions_that_were_fitted():
    model = mlcore.fit(define(rate=0.1 + ROW % 20 / 100), "linear")
    scored = score(model, read_like(model.problem, io.StringIO("a;rate\n1;12,5%\n")).frame)
    assert scored.outputs == pytest.approx(model.predict(pd.DataFrame({"a": [1], "rate": [0.125]})))
    assert not scored.notes


def test_a_column_on_another_scale_is_reported_even_inside_the_range():
    model = mlcore.fit(define(rate=ROW % 30), "linear")
    scored = score(model, pd.DataFrame({"a": [0, 1], "rate": [0.1, 0.2]}))
    assert [(note.id, note.values["times"]) for note in scored.notes] == [("scale_smaller", 100)]
    assert scored.doubts.tolist() == ["rate", "rate"]


def test_rows_that_look_alike_do_not_tie_all_subjects_together():
    setting = (ROW + 1) // 2  # each subject's last row matches the next one's first
    problem = mlcore.define(pd.DataFrame({"subject": ROW // 10, "a": A[setting], "y": B[setting]}), "y")
    assert len(set(problem.units)) == 30
