"""Formulas that were planted in a table are found, each with its derived column, and no others are."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.checks.formulas import find_formulas
from mlcore.problem import Problem
from mlui import SITE


def shop(seed=0, rows=400):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({name: random.gamma(4, 20, rows).round(2) for name in "abcdef"})
    return frame.assign(
        price=random.uniform(8, 14, rows).round(2),
        cost=random.uniform(4, 7.5, rows).round(2),
        units=random.poisson(random.uniform(1, 40, rows)).astype(float),
        discount=random.choice([0, 0, 0.05, 0.1, 0.25], rows),
        off=random.choice([0, 5, 10, 30], rows).astype(float),
        kg=random.choice([0.8, 1, 1.25], rows),
        celsius=random.normal(10, 9, rows).round(1),
        y=random.normal(size=rows),
    )


def formulas_of(frame):
    return find_formulas(Problem(frame, frame.columns[-1], "regression", list(frame.columns[:-1])))


def written(frame):
    return [str(formula).replace("“", "").replace("”", "") for formula in formulas_of(frame)]


PLANTED = [
    ("a + b", 2, "a + b"),
    ("a - b", 2, "a − b"),
    ("a + b + c + d + e - f", 2, "a + b + c + d + e − f"),
    ("(a + b + c) / 3", 2, "0.3333333 × (a + b + c)"),
    ("price * units", 2, "price × units"),
    ("price / kg", 2, "price / kg"),
    ("a / price ** 2", 3, "a / price²"),
    ("100 * cost / price", 1, "100 × cost / price"),
    ("1.2 * price", 2, "1.2 × price"),
    ("1.8 * celsius + 32", 0, "32 + 1.8 × celsius"),
    ("log(a)", 3, "ln(a)"),
    ("log(1 + units)", 3, "ln(1 + units)"),
    ("celsius ** 2", 2, "celsius²"),
    ("sqrt(a)", 2, "√a"),
    ("price * units * (1 - discount)", 2, "price × units × (1 − discount)"),
    ("price * (1 - off / 100)", 2, "price × (1 − off / 100)"),
    ("units * (price - cost)", 2, "units × (price − cost)"),
    ("(price - cost) / price", 2, "(price − cost) / price"),
]


@pytest.mark.parametrize(("expression", "decimals", "text"), PLANTED)
def test_a_planted_formula_is_found_and_written_out(expression, decimals, text):
    frame = shop()
    assert written(frame.assign(z=frame.eval(expression).round(decimals))) == [f"z = {text}"]


def spoiled(frame, seed):
    """With 5% of all cells blank, and a slipped decimal point in 1% of the rows of two columns."""
    random = np.random.default_rng(seed)
    frame = frame.mask(random.random(frame.shape) < 0.05)
    for name in ("z", "price"):
        frame.loc[random.choice(len(frame), len(frame) // 100), name] *= 10
    return frame


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sampled_from(PLANTED), st.integers(0, 1000))
def test_blanks_and_mistyped_rows_hide_no_formula(planted, seed):
    expression, decimals, _ = planted
    frame = shop(seed)
    frame["z"] = frame.eval(expression).round(decimals)
    (formula,) = formulas_of(spoiled(frame, seed))
    values = {name: column.to_numpy() for name, column in frame.items()}
    assert "z" in formula.members
    assert np.nanmedian(np.abs(formula(values) - values[formula.column])) < 0.05 * frame[formula.column].std()


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 1000), st.sampled_from([3, 8, 15, 40, 300]))
def test_unrelated_correlated_and_near_constant_columns_have_no_formula(seed, rows):
    random = np.random.default_rng(seed)
    shared = random.normal(100, 20, rows)
    columns = [(shared + random.normal(0, 1, rows)).round(2) for _ in range(4)]
    columns += [random.integers(1, 6, rows) for _ in range(4)]
    columns += [1.0 * (random.random(rows) < share) for share in (0.01, 0.02, 0.02, 0.5, 0.98)]
    columns += [random.normal(1000, 0.4, rows).round() for _ in range(3)]
    columns += [columns[0] * columns[4] * random.normal(1, 0.02, rows), np.full(rows, np.nan), np.ones(rows)]
    assert written(pd.DataFrame(np.transpose(columns)).add_prefix("x")) == []


def test_a_weighted_sum_is_a_model_and_no_formula():
    frame = shop()
    assert written(frame.assign(y=3 * frame.a + 2 * frame.b)) == []


def test_a_part_that_is_nearly_always_zero_is_still_a_part():
    frame = shop(rows=600)
    frame["fee"] = np.where(np.arange(600) % 40, 0, frame.c)
    assert written(frame.assign(z=frame.a + frame.b + frame.fee)) == ["z = a + b + fee"]


def test_a_ledger_has_one_formula_for_each_derived_column_inputs_first():
    frame = shop().eval("revenue = price * units").eval("spent = cost * units").eval("profit = revenue - spent")
    frame = frame.eval("margin = profit / revenue").round(3)
    known = set(shop())
    for formula in formulas_of(frame[frame.columns[::-1]]):
        assert known.issuperset(formula.inputs)
        known.add(formula.column)
    assert known == set(frame)


def test_king_county_has_one_formula():
    assert written(pd.read_csv(SITE / "sample_data/kc_house_data.csv")) == ["sqft_living = sqft_above + sqft_basement"]


def test_a_formula_is_found_among_hundreds_of_columns():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 400)).round(2)).add_prefix("x")
    assert written(frame.assign(z=frame.x7 + frame.x390)) == ["z = x7 + x390"]


def test_a_formula_is_written_in_the_language_and_quotes_of_its_sentence():
    frame = shop()
    (formula,) = formulas_of(frame.assign(**{"{z}": 1.2 * frame.price}))
    assert formula.text("pt", "<{}>".format) == "<{z}> = 1,2 × <price>"
