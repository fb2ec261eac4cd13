"""From an upload to a decision, on the what-if page."""

import io
import re

import numpy as np
import pandas as pd
import pytest

import mlcore
from mlcore import Action, Measure, Scale, SetTo
from mlcore.scenarios.saved import Saved
from mlui.frame import samples
from mlui.what_if import report, setups
from tests.pages.driver import assert_sound, control, dataset, open_page, text_of
from tests.pages.test_what_if import drop, reports  # noqa: F401
from tests.scenarios.test_decisions import MARKET, MEDIA, PROFIT, RETURNS, catalogue, market


def answer(app):
    assert not app.exception
    return app.info[0].value


def setting(app, **values):
    for key, value in values.items():
        control(app, key).set_value(value).run()
    return app


@pytest.fixture
def files(monkeypatch):
    """What each download button would give, by its key."""
    made = {}
    monkeypatch.setattr(setups.st, "download_button", lambda _, make, *args, key, **kwargs: made.update({key: make}))
    return made


def test_an_upload_opens_on_its_drivers_and_a_click_gives_the_same_answer_as_a_scenario():
    frame = market().assign(age=np.random.default_rng(1).integers(18, 80, 2000))
    app = open_page("what_if", mlcore.define(frame.assign(units=frame.units + 4 * frame.age), "units"))
    assert re.match(r"The largest effect is that of \*\*` age `.*usually sets, \*\*` price `", answer(app))
    line = app.dataframe[0].value.iloc[1]
    app.button(key="try").click().run()
    assert app.query_params == {"view": "scenario", "data": "upload"}
    assert f"({line['Difference']})" in answer(app)
    assert app.dataframe[0].value["90% range"][0] == line["90% range"]


def test_a_link_to_a_sample_s_scenario_opens_it_even_beside_an_upload():
    assert "falls 25%" in answer(open_page("what_if", MARKET, data="churn", **{"scale.price": -25}))


def test_a_column_that_the_table_cannot_tell_is_named():
    frame = catalogue().drop(columns="cost")
    frame["shelf"] = frame["product"].str[1:].astype(int) % 3 * 1.5
    assert "No effect is given for ` shelf `" in text_of(open_page("what_if", mlcore.define(frame, "units")))


def test_from_the_drivers_to_the_best_price_and_its_report(reports):  # noqa: F811
    app = open_page("what_if", MARKET)
    app.button(key="to_profit").click().run()
    assert "No cost is counted yet" in text_of(app)
    setting(app, unit_cost="8", by="display")
    best, low, high = map(float, re.search(r"of ([\d.]+) earns.*?: ([\d.]+) to ([\d.]+)\)", answer(app)).groups())
    assert low <= 24 <= high < low + 2
    effect = mlcore.what_if(MARKET, {"price": SetTo(best)}, measure=PROFIT)
    assert dataset(app, "marks").y[0] == pytest.approx(effect.total_after)
    assert f"a gain of about {effect.total_difference:,.0f}" in answer(app)
    assert dataset(app, "estimates").x.sum() == pytest.approx(effect.total_difference)
    html = report.html(reports[-1])
    assert report.inline(answer(app)) in html
    assert html.count("<svg") == 2
    assert "edge of the range" in answer(setting(app, unit_cost="30"))


def test_keeping_customers_reads_as_a_gain_whichever_class_is_counted():
    problem = samples.load("churn", 2000)
    app = setting(open_page("what_if", problem, view="scenario"), change=["plan"], money=True)
    setting(app, **{"set.plan": "two_year"}, times="", worth="100", take_up="30", cost="5", offer_cost="1")
    kept = mlcore.what_if(problem, {"plan": SetTo("two_year")}, measure=Measure("no", 100), action=Action(0.3, 5, 1))
    assert f"a gain of about {kept.total_difference:,.0f}" in answer(app)
    assert f"a gain of about {kept.total_difference:,.0f}" in answer(setting(app, earns="yes"))


def test_a_goal_in_money_is_reached():
    app = setting(open_page("what_if", MARKET, view="goal"), money=True, unit_cost="8", way="set", earn="2400000")
    price = float(re.search(r"set to ([\d.]+)", answer(app))[1])
    assert (price - 8) * (200 - 5 * price) * 2000 == pytest.approx(2_400_000, rel=0.01)


def test_segments_download_as_lines_and_as_rows(files):
    setting(open_page("what_if", MARKET, view="scenario"), by="display")
    table = mlcore.what_if(MARKET, {"price": Scale(0.9)}).by("display")
    lines, rows = (pd.read_csv(io.BytesIO(files[key]())) for key in ("segments", "segments.rows"))
    assert lines.set_index("display").difference.to_dict() == pytest.approx(table.difference.to_dict())
    assert rows.groupby("display")["expected difference"].mean().tolist() == pytest.approx(table.difference.tolist())


def test_three_classes_show_at_once_in_their_natural_order():
    frame = market()
    frame["demand"] = pd.qcut(frame.pop("units"), 3, ["low", "medium", "high"]).astype(str)
    app = open_page("what_if", mlcore.define(frame, "demand"), view="scenario")
    moves = dataset(app, "estimates")
    assert moves.name.tolist() == ["low", "medium", "high"]
    assert moves.x.sum() == pytest.approx(0, abs=1e-6)
    assert moves.x[0] < 0 < moves.x[2]
    assert_sound(setting(app, by="display", money=True))


def test_a_set_up_keeps_the_budget_the_price_and_the_costs(files):
    def budget():
        return setting(open_page("what_if", MEDIA, view="budget"), among=list(RETURNS))

    app = setting(budget(), view="profit", price="radio", unit_cost="0.5")
    price = answer(app)
    setting(app, view="budget", money=True, **{"total.mail,radio,tv": "112", "cap.tv": "42"})
    assert "42 to ` tv `" in answer(app)
    assert "stops at the cap for ` tv `" in answer(app)
    content = files["save"]()
    assert Saved.from_json(content).plans["budget"]["caps"] == {"tv": 42}

    other = open_page("what_if", MEDIA)
    drop(other, "setup", "mine.json", content.encode())
    assert answer(other) == answer(app)
    assert answer(setting(other, view="profit")) == price
