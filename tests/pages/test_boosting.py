import re

import pytest

from tests.pages.driver import awkward_problem, charts, control, dataset, done, goals_met, open_page, text_of


def curves(app):
    lines = dataset(app, "lines")
    return {name.partition(":")[0]: part["y"].tolist() for name, part in lines.groupby("series")}


def test_a_pinned_setting_stays_put_and_travels_in_the_link():
    app = open_page("boosting", view="compare", data="hitters", tree_depth=2, mtry=3, loss_reduction=1e6)
    app.button("pin_present").click().run()
    before = curves(app)
    assert before["Pinned"] == before["Present"]
    control(app, "tree_depth").set_value(1).run()
    assert curves(app)["Pinned"] == before["Pinned"] != curves(app)["Present"]
    assert text_of(open_page("boosting", **app.query_params)) == text_of(app)


@pytest.mark.parametrize("data", ["credit", "hitters"])
@pytest.mark.parametrize("name", ["tree_depth", "learn_rate", "sample_size", "loss_reduction"])
def test_a_ready_made_pair_differs_in_one_thing(data, name):
    app = open_page("boosting", view="compare", data=data, min_n=9)
    app.button(f"pair_{name}").click().run()
    table = app.dataframe[0].value
    assert table.columns[table.nunique() > 1].tolist() == ["Setting", name]
    assert curves(app)["Pinned"] != curves(app)["Present"]


@pytest.mark.parametrize("pin", ["200_4", "9999_4_0.1_1_auto_0_1", "auto_4_0.1_1_auto_0_1", "200_4_0.1_1_99_0_1"])
def test_a_bad_pin_falls_back(pin):
    query = {"view": "compare", "data": "cars"}
    assert text_of(open_page("boosting", pin=pin, **query)) == text_of(open_page("boosting", **query))


def test_a_pin_on_an_upload_works_and_stays_out_of_the_link():
    app = open_page("boosting", awkward_problem(), view="compare", data="upload")
    app.button("pin_present").click().run()
    assert curves(app)["Pinned"] == curves(app)["Present"]
    assert app.query_params.keys() == {"view", "data"}


def test_goals_can_be_met():
    assert goals_met(open_page("boosting", view="stop", trees=10, learn_rate=0.3)) == {"stop"}
    stumps = open_page("boosting", view="compare")
    stumps.button("pin_present").click().run()
    assert done(control(stumps, "tree_depth").set_value(1).run(), "goal") == {"stumps"}


def test_neither_a_link_nor_another_control_meets_a_goal():
    assert not done(open_page("boosting", view="stop", trees=10, learn_rate=0.3), "goal")
    assert not goals_met(open_page("boosting", view="stop", trees=10, learn_rate=0.3, patience=5))


@pytest.mark.parametrize(("view", "trees"), [("compare", 100), ("stop", 20)])
def test_no_round_beyond_the_models_own_is_called_its_best(view, trees):
    app = open_page("boosting", view=view, trees=trees, tree_depth=1, learn_rate=0.2)
    assert int(re.search(r"round (\d+)", app.info[0].value)[1]) <= trees


def test_the_four_deliveries_give_the_numbers_worked_in_the_text():
    start, after = (
        [datasets for _, datasets in charts(open_page("boosting", view="deliveries", round=count))] for count in (0, 1)
    )
    assert start[1]["points"]["text"].tolist() == ["-10", "-6", "+4", "+12"]
    assert start[1]["line"]["y"][::2].tolist() == [-8, -8, 8, 8]
    assert after[0]["line"]["y"][::2].tolist() == [16, 16, 24, 24]
    assert after[1]["line"]["y"][::2].tolist() == pytest.approx([-8 / 3, -8 / 3, -8 / 3, 8])


def test_a_rate_of_one_is_best_earlier_and_not_as_low_as_the_step_says():
    slow, fast = (curves(open_page("boosting", view="stop", learn_rate=rate))["Validation"] for rate in (0.1, 1))
    assert 5 * fast.index(min(fast)) < slow.index(min(slow))
    assert min(slow) < min(fast)
    assert max(slow[39:60]) <= 1.01 * min(slow) < slow[-1]
