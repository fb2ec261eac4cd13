"""Profit where the target is revenue, searches within the range seen, and what one view leaves to another."""

import io
import re

import numpy as np
import pandas as pd
import pytest

import mlcore
from mlcore import Measure, Scale
from mlcore.scenarios import name_hints
from mlui.server.upload import Upload
from mlui.what_if import report
from tests.pages.driver import charts, control, dataset, open_page, text_of
from tests.pages.test_decisions import answer, files, setting  # noqa: F401
from tests.pages.test_what_if import keep, reports  # noqa: F401
from tests.scenarios.test_decisions import MARKET, MEDIA


def shops():
    """Units go as price^-2, so at a unit cost of 6.8 one price of 13.6 earns most in every shop."""
    random = np.random.default_rng(0)
    shop = np.tile(np.arange(15), 40)
    price = random.uniform(9, 17, 600).round(2)
    units = (random.uniform(150, 600, 15)[shop] * (price / 12) ** -2 * random.lognormal(0, 0.05, 600)).round()
    week = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.repeat(np.arange(40) * 7, 15), "D")
    return pd.DataFrame({"week": week, "shop": (shop + 1).astype(str), "price": price, "units": units})


SHOPS = shops()
REVENUE = SHOPS.price * SHOPS.units
BY_UNITS = mlcore.define(SHOPS, "units")
BY_FORMULA = mlcore.define(SHOPS.assign(sales=REVENUE), "sales")
BY_NAME = mlcore.define(SHOPS.drop(columns="units").assign(receita=REVENUE), "receita")


def true_profit(price):
    return ((price - 6.8) * SHOPS.units * (price / SHOPS.price) ** -2).sum()


@pytest.mark.parametrize("problem", [BY_UNITS, BY_FORMULA, BY_NAME], ids=["units", "formula", "name"])
def test_the_best_price_and_its_profit_are_the_same_whether_the_target_is_units_or_revenue(problem):
    app = setting(open_page("what_if", problem, view="profit"), unit_cost="6.8")
    assert f"goes from {true_profit(SHOPS.price):,.0f} to" in answer(app)
    assert float(re.search(r"of ([\d.]+) earns", answer(app))[1]) == pytest.approx(13.6, abs=0.6)
    gain = dataset(app, "marks").y[0] - true_profit(SHOPS.price)
    assert gain == pytest.approx(true_profit(13.6) - true_profit(SHOPS.price), rel=0.15)
    assert "Times the column" not in text_of(app)
    assert "“Set” earns more" in answer(setting(app, move="scale"))


def test_a_discount_in_the_target_s_formula_does_not_hide_units():
    frame = SHOPS.assign(discount=np.random.default_rng(1).choice([0, 0.1, 0.2, 0.3], 600))
    frame["sales"] = REVENUE * (1 - frame.discount)
    problem = mlcore.define(frame, "sales")
    assert (name_hints.price_in_target(problem), name_hints.worth_of(problem)) == ("price", None)
    effect = mlcore.what_if(problem, {"price": Scale(1.05)}, measure=Measure(unit_cost=6.8, per="price"))
    assert effect.total_before == pytest.approx((frame.sales - 6.8 * frame.units).sum())


def test_money_settings_do_not_outlast_their_target():
    app = setting(open_page("what_if", BY_UNITS, view="profit"), unit_cost="6.8", times="price", worth="2")
    app.session_state["upload"] = Upload("mine.csv", BY_FORMULA)
    assert f"goes from {REVENUE.sum():,.0f} to" in answer(app.run())
    assert control(app, "unit_cost").value == "0"


@pytest.mark.parametrize("view", ["profit", "goal"])
def test_an_offer_s_terms_stay_with_its_scenario(view):
    app = setting(open_page("what_if", MARKET, view="scenario"), money=True)
    before = answer(setting(app, view=view))
    setting(app, view="scenario", take_up="30", cost="5", offer_cost="1")
    assert answer(setting(app, view=view)) == before
    assert "taken up by 30%" in text_of(setting(app, view="scenario"))


def test_a_best_price_at_the_edge_gets_no_range_of_one_value():
    reading = answer(setting(open_page("what_if", MARKET, view="profit"), unit_cost="38", move="set"))
    assert "edge of the range" in reading
    assert not re.search(r"range: (\S+) to \1\)", reading)


@pytest.mark.parametrize("way", ["scale", "shift"])
def test_a_goal_out_of_reach_takes_no_row_past_the_range_seen(way):
    app = setting(open_page("what_if", MEDIA, view="goal"), lever="tv", way=way, **{"goal.sales": "500"})
    size, tv = float(re.search(r"rises (?:by )?([\d.]+)", answer(app))[1]), MEDIA.frame.tv
    moved = (tv * (1 + size / 100) if way == "scale" else tv + size).clip(upper=tv.max())
    gain = float(re.search(r"\(\+([\d.]+)\)", answer(app))[1])
    assert gain == pytest.approx(6 * (np.sqrt(moved) - np.sqrt(tv)).mean(), rel=0.03)
    assert float(re.search(r"would go from [\d.]+ to (\d+\.?\d*)", answer(app))[1]) == pytest.approx(moved.mean(), 1e-3)
    assert not app.warning


def test_numbered_shops_are_all_shown_in_their_order_and_their_files_say_money(reports, files):  # noqa: F811
    app = setting(open_page("what_if", BY_UNITS, view="profit"), by="shop")
    assert dataset(app, "estimates").name.tolist() == [str(number) for number in range(1, 16)]
    assert "Each of the 15 segments has fewer than 100 rows" in text_of(app)
    assert report.html(reports[-1]).count("<tr") == 16
    assert pd.read_csv(io.BytesIO(files["segments.rows"]())).columns[-1] == "expected difference in money"
    assert "difference in money" in pd.read_csv(io.BytesIO(files["segments"]())).columns
    assert name_hints.natural_order(["Loja 10", "Loja 9", "Anexo"]) == ["Anexo", "Loja 9", "Loja 10"]


def test_scenarios_side_by_side_are_drawn_in_money_when_it_is_counted():
    app = setting(open_page("what_if", MARKET, view="scenario"), money=True, unit_cost="8")
    keep(app, "Cut")
    drawn = [data["estimates"] for _, data in charts(app) if "estimates" in data][-1]
    cut = mlcore.what_if(MARKET, {"price": Scale(0.9)}, measure=Measure(column="price", unit_cost=8))
    assert drawn.x.tolist() == pytest.approx([cut.total_difference])
    assert "` Cut `: ` price ` falls 10%" in text_of(app)
