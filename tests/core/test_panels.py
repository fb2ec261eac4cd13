"""A panel or a series is found from the data, and nothing else is taken for one."""

import numpy as np
import pandas as pd
import pytest

import mlcore
from mlcore.notes import InputError
from mlcore.splits import moments
from tests.export.cases import SAMPLES

WEEKS = pd.date_range("2023-01-02", periods=8, freq="7D")


def panel(units, periods, unit="k", time="when"):
    """Busy units charge more, and a unit of price costs 10 of sales."""
    random = np.random.default_rng(0)
    frame = pd.MultiIndex.from_product([periods, units], names=[time, unit]).to_frame(index=False)
    size = np.tile(random.normal(size=len(units)), len(periods))
    frame["price"] = (20 + 2 * size + random.normal(size=len(frame))).round()
    frame["sales"] = 500 + 80 * size - 10 * frame["price"] + random.normal(0, 3, len(frame))
    return frame


@pytest.mark.parametrize("share", [1, 0.7])
@pytest.mark.parametrize(
    ("unit", "units", "time", "periods"),
    [
        ("store_id", range(101, 181), "date", WEEKS),
        ("Store", range(1, 21), "week", range(1, 41)),
        ("k", range(1, 21), "ano", range(2015, 2024)),
        ("v1", range(1, 21), "v2", range(2015, 2024)),
        ("v1", [f"S{number}" for number in range(30)], "v2", [f"2024-W{week:02}" for week in range(1, 9)]),
        ("customer", range(3000), "mês", ["jan", "fev", "mar", "abr", "mai"]),
    ],
)
def test_a_panel_is_found_and_split_in_time(unit, units, time, periods, share):
    frame = panel(units, periods, unit, time).sample(frac=share, random_state=0)
    problem = mlcore.define(frame, "sales")
    assert (problem.unit, problem.time, problem.group) == (unit, time, None)
    assert len(problem.schema.levels[unit]) == frame[unit].nunique()
    assert "panel" in [note.id for note in problem.notes]
    rank = pd.Index(periods).get_indexer(frame[time])
    folds = mlcore.make_folds(problem)
    assert len(folds) == 10
    assert all(rank[fold.train].max() < rank[fold.test].min() for fold in folds)


def test_of_store_and_product_the_larger_is_the_unit():
    frame = panel(range(60), WEEKS)
    problem = mlcore.define(frame.assign(Store=frame.k // 4, kind=(frame.k % 4).astype(str)).drop(columns="k"), "sales")
    assert (problem.unit, list(problem.schema.levels)) == ("Store", ["Store", "kind"])


def test_a_year_and_a_month_make_one_timeline():
    frame = panel(range(1, 11), range(24))
    problem = mlcore.define(frame.assign(year=2022 + frame.when // 12, month=frame.pop("when") % 12 + 1), "sales")
    assert (problem.unit, problem.time) == ("k", "year")
    assert moments(problem).tolist() == np.repeat(range(24), 10).tolist()


@pytest.mark.parametrize(("name", "values"), [("cost", range(8, 20)), ("k", range(0, 60, 5)), ("hour", range(24))])
def test_an_amount_is_no_unit(name, values):
    assert mlcore.define(panel(values, WEEKS, name), "sales").unit is None


def test_a_cross_section_is_no_panel():
    frame = panel(range(80), WEEKS)
    assert mlcore.define(frame.assign(k=np.random.default_rng(0).permutation(frame.k)), "sales").unit is None
    for path in SAMPLES.glob("*.csv"):
        table = mlcore.read_table(path)
        problem = mlcore.define(table, mlcore.proposals.propose_target(table))
        assert (problem.unit, problem.time) == (None, None)


def test_a_unit_that_fixes_the_target_is_a_group():
    frame = panel(range(80), WEEKS, "patient")
    problem = mlcore.define(frame.assign(sales=frame.patient % 3 == 0), "sales")
    assert (problem.unit, problem.group) == (None, "patient")


def test_the_user_overrules():
    frame = panel(range(80), WEEKS)
    assert mlcore.define(frame, "sales", unit="").schema.numbers == ("k", "price")
    grouped = mlcore.define(frame, "sales", group="k")
    assert (grouped.group, grouped.unit, grouped.time, grouped.predictors) == ("k", None, None, ["when", "price"])
    named = mlcore.define(frame.rename(columns={"k": "size"}), "sales", unit="size")
    assert (named.unit, named.time) == ("size", "when")
    with pytest.raises(InputError, match="unit column"):
        mlcore.define(frame, "sales", unit="k", group="k")


@pytest.mark.parametrize(
    ("time", "periods"),
    [
        ("v", pd.date_range("2020", periods=40, freq="MS")),
        ("semana", range(1, 41)),
        ("v", [f"2024-W{week:02}" for week in range(1, 41)]),
    ],
)
def test_a_single_series_has_a_time(time, periods):
    problem = mlcore.define(panel([1], periods, time=time).drop(columns="k"), "sales")
    assert (problem.unit, problem.time) == (None, time)


def test_three_periods_are_enough_to_compare():
    assert mlcore.compare(mlcore.define(panel(range(25), WEEKS[:3]), "sales"), models=["linear"]).best.name == "linear"


@pytest.mark.parametrize(
    ("units", "periods", "share"),
    [(3000, WEEKS[:5], 1), (400, WEEKS[:3], 1), (400, ["before", "after"], 1), (40, WEEKS[:2], 1), (400, WEEKS, 0.4)],
)
def test_a_short_panel_is_scored_near_its_noise(units, periods, share):
    frame = panel(range(units), periods, "customer").groupby("when").sample(frac=share, random_state=0)
    known = frame[frame.when.isin(periods[:2])].customer
    problem = mlcore.define(frame[frame.customer.isin(known)], "sales")
    comparison = mlcore.compare(problem, models=["linear"])
    # The noise is 3, and a level read from one row adds as much again: 3 x the root of 2.
    assert 2.5 < comparison.ranking["mean"][0] < 5.5
    assert 2.5 < comparison.test.score < 5.5


@pytest.mark.parametrize("periods", [["antes", "depois"], WEEKS[:2], [2023, 2024]])
def test_two_periods_are_a_panel_only_with_a_plain_unit_and_an_amount(periods):
    frame = panel(range(200), periods, "customer")
    problem = mlcore.define(frame, "sales")
    assert (problem.unit, problem.time) == ("customer", "when")
    assert mlcore.what_if(problem, {"price": mlcore.Shift(1)}).difference == pytest.approx(-10, abs=0.6)
    tested = np.concatenate([fold.test for fold in mlcore.make_folds(problem, 5)])
    assert sorted(tested) == list(range(200, 400))
    assert mlcore.define(frame.rename(columns={"customer": "k"}), "sales").unit is None
    assert mlcore.define(frame.assign(sales=frame.sales > 300), "sales").unit is None


@pytest.mark.parametrize("share", [1, 0.5])
def test_a_large_panel_of_store_and_product_is_found_among_other_codes(share):
    frame = panel(range(3000), WEEKS).sample(frac=share, random_state=0)
    codes = {f"v{count}": np.random.default_rng(count).integers(count, size=len(frame)) for count in (7, 30, 90)}
    keys = {"Store": frame.k // 20, "kind": (frame.k % 20).astype(str)}
    assert mlcore.define(frame.drop(columns="k").assign(**codes, **keys), "sales").unit == "Store"
    assert mlcore.define(frame.drop(columns="k").assign(**codes), "sales").unit is None
