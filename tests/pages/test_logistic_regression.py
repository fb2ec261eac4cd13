from functools import partial

import pytest

from tests.pages.driver import charts, dataset, goals_met, open_page, text_of

lesson = partial(open_page, "logistic_regression")


def test_late_payments_have_a_curve_for_each_contract():
    curves = dataset(lesson(view="categories"), "lines").pivot(index="x", columns="label", values="y")
    assert list(curves.columns) == ["fixed", "revolving"]
    assert (curves["revolving"] > curves["fixed"]).all()


def test_glms_figures_are_on_screen():
    assert "**0.5858**" in text_of(lesson(view="odds", data="default", at=2000))
    table = lesson(view="categories", data="default", others=["income"]).dataframe[0].value.set_index("Term")
    assert table.loc["Student: yes"].tolist()[:4] == ["-0.6468", "0.2363", "-2.738", "0.006189"]


@pytest.mark.parametrize("query", [{"view": "categories"}, {"view": "boundary", "rows": 20, "seed": 1}])
def test_separated_classes_are_drawn_and_named(query):
    app = lesson(noise=0, **query)
    assert "perfectly separated by" in app.warning[0].value
    assert charts(app)


def test_goals_can_be_met():
    assert goals_met(lesson(view="odds", at=2250)) == {"four"}
    assert goals_met(lesson(view="categories", noise=0)) == {"separate"}
    assert goals_met(lesson(handle_1=0.365, handle_2=0.71)) == {"by_hand"}


def test_no_unrelated_control_meets_a_goal():
    assert not goals_met(lesson(view="boundary", noise=0, rows=20, seed=1))
    noisier = lesson(view="odds", at=2300, noise=1.1)
    assert not goals_met(noisier)
    assert "other controls are as they started" in text_of(noisier)


def test_the_steps_quote_the_fitted_curves():
    curve = dataset(lesson(view="odds"), "curve").set_index("x")["y"]
    assert curve[[1750, 2000, 2250]].tolist() == pytest.approx([1 / 2, 2 / 3, 4 / 5], abs=0.005)
    curves = dataset(lesson(view="categories"), "lines").pivot(index="x", columns="label", values="y")
    assert curves.loc[1900].tolist() == pytest.approx([0.21, 0.90], abs=0.005)
    assert curves.loc[3000].min() > 0.9
