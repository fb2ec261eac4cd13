import pytest

from tests.pages.driver import awkward_problem, control, dataset, goals_met, open_page, text_of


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
    assert goals_met(open_page("boosting", view="stop", trees=10, learn_rate=0.2)) == {"stop"}
    stumps = open_page("boosting", view="compare", pin="200_4_0.1_1_auto_0_1", tree_depth=1, learn_rate=0.2)
    assert goals_met(stumps) == {"stumps"}
