from functools import partial

import numpy as np
import pandas as pd
import pytest

import mlcore
from mlui.frame import samples
from tests.pages.driver import done, goals_met, open_page, text_of

lesson = partial(open_page, "linear_regression")


@pytest.mark.parametrize(
    ("query", "figures"),
    [
        ({}, ["-17.58", "3.932"]),
        ({"data": "grades"}, ["72,400", "26,501,600,000", "6,958,885,882", "1,516", "-5,732"]),
        ({"view": "predict"}, ["is 15 mph", "41.41", "37.02", "45.79", "10.17", "72.64"]),
        ({"view": "plane"}, ["34.96", "-3.351", "-0.01772"]),
        ({"view": "many"}, ["6,484", "0.66087", "216,282", "Basement area is exactly collinear"]),
    ],
)
def test_the_courses_figures_are_on_screen(query, figures):
    text = text_of(lesson(**query))
    assert [figure for figure in figures if figure not in text] == []


def test_the_slider_turns_the_line():
    assert "leaves 16,650" in text_of(lesson(turn=0.5))  # a quarter of the way from 11,354 to 32,539


def test_extrapolation_is_named():
    assert "extrapolation" in text_of(lesson(view="predict", at=30))
    assert "extrapolation" not in text_of(lesson(view="predict", at=25))


def test_what_has_no_answer_is_named():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 10))).add_prefix("c")
    wide = mlcore.define(frame, "c0", list(frame.columns[1:]))
    assert "10 coefficients to estimate from 5 rows" in text_of(lesson(wide, view="many", data="upload"))
    twins = mlcore.define(frame.assign(c2=2 * frame["c1"]), "c0", ["c1", "c2"])
    assert "carry the same information" in text_of(lesson(twins, view="plane", data="upload"))
    assert "Every predictor is left out" in text_of(lesson(view="many", data="cars", without=["speed"]))


def test_goals_can_be_met():
    assert goals_met(lesson(view="correlation", curved=True, correlation=0)) == {"blind"}
    assert goals_met(lesson(view="plane", x="gear", y="wt")) == {"flip"}


def test_no_link_or_other_table_meets_a_goal():
    assert not done(lesson(view="plane", x="gear", y="wt"), "goal")
    assert not goals_met(lesson(view="correlation", correlation=0))
    assert not goals_met(lesson(data="advertising", noise=3))


def test_the_steps_figures_are_those_of_the_cars():
    distances = samples.load("cars").frame["dist"]
    assert {40, 42, 46} <= set(distances)
    assert round(distances.mean()) == 43
    assert round(((distances - distances.mean()) ** 2).sum()) == 32_539
    assert "leaves **11,354** (R² = 0.651)" in text_of(lesson())
