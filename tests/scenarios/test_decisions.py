"""Drivers, profit, segments and budgets, on tables whose right answer is known."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlcore
from mlcore import Action, InputError, Measure, Scale, SetTo, Shift, what_if
from mlcore.effects import outcome
from mlcore.scenarios import budgets, drivers, goal_seek
from mlcore.scenarios.budgets import Budget
from mlcore.scenarios.curves import round_steps
from mlcore.scenarios.effects import Question, answer, has_own_effects
from mlcore.scenarios.profit import optimise, sensible_ways
from mlcore.scenarios.segments import passes

PROFIT = Measure(column="price", unit_cost=8)
RETURNS = {"tv": 6, "radio": 4, "mail": 2}  # sales are the sum of return × √amount, so shares go as 36 : 16 : 4


def market(rows=2000, seed=0):
    """Units are 200 - 5·price, so at a unit cost of 8 the price that earns most is (200 / 5 + 8) / 2 = 24."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"price": random.uniform(12, 32, rows).round(2), "idle": random.normal(size=rows)})
    frame["display"] = random.choice(["shelf", "window"], rows, p=[0.7, 0.3])
    noise = random.normal(0, 10, rows)
    return frame.assign(units=200 - 5 * frame.price + 12 * (frame.display == "window") - 3.6 + noise)


def catalogue(seed=0):
    """Products at very different prices. Each sells as price^-3 and costs 70% of its list price: best at 105% of it."""
    random = np.random.default_rng(seed)
    product = np.repeat(np.arange(20), 100)
    listed = np.geomspace(2, 200, 20)[product]
    price = listed * random.uniform(0.8, 1.25, len(product))
    units = 500 * (price / listed) ** -3 * random.lognormal(0, 0.05, len(product))
    week = pd.Timestamp("2023-01-02") + pd.to_timedelta(np.tile(np.arange(100) * 7, 20), "D")
    columns = {"week": week, "price": price, "cost": 0.7 * listed, "units": units}
    return pd.DataFrame({"product": [f"p{each}" for each in product], **columns})


def media(rows=3000):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({name: random.uniform(1, 100, rows).round(1) for name in RETURNS})
    return frame.assign(sales=np.sqrt(frame) @ pd.Series(RETURNS) + random.normal(0, 2, rows))


def asking(problem, levers, measure=Measure()):  # noqa: B008
    return Question(problem, dict.fromkeys(levers, Shift(0)), np.arange(len(problem)), measure)


MARKET = mlcore.define(market(), "units")
MEDIA = mlcore.define(media(), "sales")


def test_drivers_come_largest_first_in_their_own_units():
    table = mlcore.drivers(MARKET).set_index("column")
    assert table.index.tolist() == ["price", "display", "idle"]
    price, display, idle = (line for _, line in table.iterrows())
    moved = MARKET.frame.price[passes(MARKET.frame.price, price["where"])]
    assert price.low < -5 * moved.mean() * (price.change.value - 1) < price.high
    assert display.change == SetTo("window")
    assert display.low < 12 < display.high
    assert idle.low < 0 < idle.high


def test_each_driver_is_the_scenario_that_states_it_and_stays_within_the_range_seen():
    for line in mlcore.drivers(MARKET).itertuples():
        where = line.where and passes(MARKET.frame[line.column], line.where)
        effect = what_if(MARKET, {line.column: line.change}, where)
        assert (effect.rows, effect.difference, *effect.interval) == (line.rows, line.difference, line.low, line.high)
        assert effect.outside_share < 0.05


def test_a_driver_gives_the_planted_elasticity_and_says_what_the_table_cannot_tell():
    frame = catalogue().drop(columns="cost")
    frame["shelf"] = frame["product"].str[1:].astype(int) % 3 * 1.5
    table = mlcore.drivers(mlcore.define(frame, "units")).set_index("column")
    assert table.elasticity["price"] == pytest.approx(-3, abs=0.3)
    assert table.note["shelf"].id == "what_if.fixed_within_unit"
    assert table.note["week"].id == "what_if.driver.structure"
    assert np.isnan(table.difference["shelf"])


def test_a_column_that_is_computed_from_the_target_is_no_driver():
    frame = market().assign(revenue=lambda rows: rows.price * rows.units)
    table = mlcore.drivers(mlcore.define(frame, "units", ["price", "display", "revenue"])).set_index("column")
    assert table.index.tolist() == ["price", "display", "revenue"]
    assert table.note["revenue"].id == "what_if.driver.result"


def test_a_column_that_most_rows_lack_steps_from_none_to_its_usual_value():
    coupon = np.resize([0] * 17 + [20, 25, 40], 2000)
    frame = market().assign(coupon=coupon, units=lambda rows: rows.units + 0.4 * coupon)
    line = mlcore.drivers(mlcore.define(frame, "units"), ["coupon"]).iloc[0]
    assert (line.change, line.rows) == (SetTo(25), 1700)
    assert line.difference == pytest.approx(10, abs=1.5)


def test_drivers_of_a_wide_table_take_a_bounded_number_of_fits_and_name_every_column(monkeypatch):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(150, 120))).add_prefix("x")
    problem = mlcore.define(frame.assign(y=3 * frame.x77 + random.normal(size=150)), "y", list(frame))
    fits, choose = [], outcome.choose_shape
    monkeypatch.setattr(outcome, "choose_shape", lambda *given: fits.append(1) or choose(*given))
    monkeypatch.setattr(drivers, "CELLS_TO_REFIT", 0)
    table = mlcore.drivers(problem)
    assert len(fits) <= 3
    assert table.column[0] == "x77"
    assert sorted(table.column) == sorted(frame)
    assert table.note.iloc[-1].id == "what_if.driver.skipped"
    assert mlcore.drivers(problem, [table.column.iloc[-1]]).difference.notna().all()


def test_profit_counts_the_unit_cost_the_take_up_and_the_cost_of_the_action():
    frame, offer = MARKET.frame, Action(take_up=0.4, cost=10, offer_cost=3)
    effect = what_if(MARKET, {"display": SetTo("window")}, measure=PROFIT, action=offer)
    gains = (0.4 * (12 * (frame.price - 8) - 10) - 3) * (frame.display == "shelf")
    assert effect.before == pytest.approx((frame.units * (frame.price - 8)).mean())
    assert effect.interval[0] < gains.mean() < effect.interval[1]
    free = what_if(MARKET, {"display": SetTo("window")}, measure=PROFIT)
    assert effect.difference == pytest.approx(0.4 * free.difference - 7 * (frame.display == "shelf").mean())
    with pytest.raises(InputError, match="from 0 to 1"):
        what_if(MARKET, {"price": Shift(1)}, action=Action(take_up=40))


def test_less_of_a_loss_is_a_gain_and_spending_is_paid_for():
    more = {"tv": Shift(2)}
    sales = what_if(MEDIA, more).difference
    assert what_if(MEDIA, more, measure=Measure(amount=3, lost=True)).difference == pytest.approx(-3 * sales)
    assert what_if(MEDIA, more, measure=Measure(amount=3, spending=["tv"])).difference == pytest.approx(3 * sales - 2)


def test_the_rows_differences_add_up_to_the_answer():
    question = Question(MARKET, {"price": Scale(1.2)}, np.arange(2000), PROFIT, action=Action(0.5, 2, 1, True))
    by_row = question.estimator().by_row(question.changes, question.rows)
    assert by_row.mean() == pytest.approx(answer(question).difference)


def test_the_range_of_the_best_price_is_narrow_and_holds_the_true_one():
    found = [
        optimise(asking(mlcore.define(market(600, seed), "units"), ["price"], PROFIT), "set") for seed in range(12)
    ]
    assert np.mean([each.best for each in found]) == pytest.approx(24, abs=0.3)
    assert sum(each.interval[0] <= 24 <= each.interval[1] for each in found) >= 9
    assert np.median([np.ptp(each.interval) for each in found]) < 2.5
    assert not any(each.is_at_edge for each in found)


def test_the_best_price_of_a_large_table_is_not_shaken_by_the_sample_of_its_rows():
    random = np.random.default_rng(0)
    price = random.uniform(9, 20, 12_000).round(2)
    size, noise = random.lognormal(0, [[0.3], [0.01]], (2, len(price)))
    frame = pd.DataFrame({"price": price, "size": size, "units": 1e5 * size * price**-2.5 * noise})
    problem = mlcore.define(frame, "units")
    found = optimise(asking(problem, ["price"], PROFIT), "set")
    assert found.best == pytest.approx(8 * 2.5 / 1.5, abs=0.025)  # cost × elasticity / (elasticity - 1)
    held, beside = (what_if(problem, {"price": SetTo(each)}).difference for each in (13, 13 + 1e-9))
    assert held == pytest.approx(beside, rel=1e-7)  # some rows already have the first price, and none the second


def test_each_point_of_the_profit_curve_is_its_scenario():
    found = optimise(asking(MARKET, ["price"], PROFIT), "set")
    curve = found.curve
    assert (curve.values[0], curve.values[-1]) == (MARKET.frame.price.min(), MARKET.frame.price.max())
    for place in (0, 7, -1):
        effect = what_if(MARKET, {"price": SetTo(curve.values[place])}, measure=PROFIT)
        assert (curve.after[place], curve.low[place]) == pytest.approx(
            (effect.after, effect.before + effect.interval[0])
        )
    assert what_if(MARKET, {"price": SetTo(found.best)}, measure=PROFIT).after >= curve.after.max()


def test_a_best_price_past_the_range_seen_is_said_to_be_at_its_edge():
    found = optimise(asking(MARKET, ["price"], Measure(column="price", unit_cost=30)), "set")  # the true one is 35
    assert found.is_at_edge
    assert found.best == MARKET.frame.price.max()


def test_in_a_panel_each_row_s_own_price_moves_and_stays_within_its_product_s_range():
    frame = catalogue()
    problem = mlcore.define(frame, "units", ["product", "week", "price", "cost"])
    found = optimise(
        asking(problem, ["price"], Measure(column="price", cost_column="cost")), *sensible_ways(problem, "price")
    )
    own = frame.groupby("product").price

    def profit(factor):
        price = (frame.price * factor).clip(own.transform("min"), own.transform("max"))
        return ((price - frame.cost) * (price / frame.cost) ** -3).sum()

    assert found.way == "scale"
    assert found.stopped == pytest.approx((frame.price * found.best > own.transform("max")).mean())
    assert profit(found.best) > 0.997 * max(map(profit, np.linspace(0.7, 1.4, 141)))
    assert answer(found.question).outside_share == 0


def test_a_point_at_which_a_formula_has_no_value_is_skipped():
    frame = media(400).assign(mail=lambda rows: rows.mail.round())
    frame["log_mail"] = np.log(frame.mail)
    frame.loc[0, ["mail", "log_mail"]] = 0, np.nan
    problem = mlcore.define(frame, "sales", [*RETURNS, "log_mail"])
    with pytest.raises(InputError) as refused:
        what_if(problem, {"mail": SetTo(0)})
    assert refused.value.id == "roles.no_value"
    assert optimise(asking(problem, ["mail"], Measure(spending=["mail"])), "set").curve.values[0] > 0
    assert goal_seek.response(asking(problem, ["mail"]), "set").values[0] > 0
    split = budgets.allocate(asking(problem, RETURNS), Budget(30))
    assert budgets.returns(Question(problem, split.changes, np.arange(400)))["mail"].curve.values[0] > 0


def test_segments_find_their_own_effects_and_a_small_one_borrows():
    random = np.random.default_rng(0)
    tier = random.choice(["low", "medium", "high", "very high"], 3000, p=[0.4, 0.3, 0.295, 0.005])
    slope = pd.Series(tier).map({"low": -6, "medium": -4, "high": -2, "very high": -4})
    frame = pd.DataFrame({"tier": tier, "price": random.uniform(10, 20, 3000)})
    problem = mlcore.define(frame.assign(units=200 + slope * frame.price + random.normal(0, 8, 3000)), "units")
    effect = what_if(problem, {"price": Shift(1)})
    table = effect.by("tier")
    assert table.index.tolist() == ["low", "medium", "high", "very high"]
    assert table.difference.tolist()[:3] == pytest.approx([-6, -4, -2], abs=0.3)
    assert table.low["very high"] < -4 < table.high["very high"]
    assert table.small.tolist() == [False, False, False, True]
    assert table.difference["low"] == what_if(problem, {"price": Shift(1)}, tier == "low").difference
    assert has_own_effects(effect.question, "tier")
    assert not has_own_effects(effect.question, "units")


@pytest.mark.parametrize(
    ("limits", "expected", "stops"),
    [
        ({}, [72, 32, 8], ([], [])),
        ({"caps": {"tv": 42}}, [42, 56, 14], ([], ["tv"])),
        ({"floors": {"mail": 34}}, [54, 24, 34], (["mail"], [])),
    ],
)
def test_a_budget_finds_the_known_split_within_its_floors_and_caps(limits, expected, stops):
    split = budgets.allocate(asking(MEDIA, RETURNS), Budget(112, **limits))
    sales = np.sqrt([split.best, expected]) @ list(RETURNS.values())
    assert 0.996 * sales[1] < sales[0] <= sales[1]
    assert split.best.sum() == pytest.approx(112)
    assert (split.at_floor, split.at_cap) == stops


def test_the_return_on_one_more_unit_is_the_true_slope_and_the_curves_are_scenarios():
    amounts = {"tv": SetTo(42), "radio": SetTo(56), "mail": SetTo(14)}
    found = budgets.returns(Question(MEDIA, amounts, np.arange(len(MEDIA))))
    for name, each in found.items():
        truth = RETURNS[name] / (2 * np.sqrt(amounts[name].value))
        assert each.marginal == pytest.approx(truth, abs=max(np.ptp(each.interval), 0.05 * truth))
        assert 0 < np.ptp(each.interval) < 0.3 * truth
    curve = found["radio"].curve
    assert curve.after[2] == pytest.approx(what_if(MEDIA, amounts | {"radio": SetTo(curve.values[2])}).after)


@pytest.mark.parametrize(
    ("limits", "words"),
    [
        ({"floors": {"tv": 50}, "caps": {"tv": 40}}, "its floor and its cap"),
        ({"floors": {"tv": 90, "mail": 90}}, "181"),
    ],
)
def test_limits_that_leave_no_split_name_their_cause(limits, words):
    with pytest.raises(InputError, match=words):
        budgets.allocate(asking(MEDIA, RETURNS), Budget(112, **limits))


@settings(derandomize=True, max_examples=60)
@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e6))
def test_round_steps_rise_from_one_end_to_the_other(low, width):
    values = round_steps(low, low + width, 21)
    assert (values[0], values[-1], len(values)) == (low, low + width, 21)
    assert (np.diff(values) > 0).all()
