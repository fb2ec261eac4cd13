import itertools

import numpy as np
import pytest

from mlcore.teaching.bagging import majority_is_right
from mlui.frame import samples
from tests.pages.driver import charts, dataset, done, goals_met, open_page, text_of


def test_the_crosses_are_the_rows_that_were_never_drawn():
    app = open_page("random_forest", view="bag", tree=7)
    drawn = dataset(app, "points")["drawn"]
    assert drawn.sum() == len(drawn) == 75
    assert f"missed **{(drawn == 0).sum()} (" in text_of(app)


def test_one_column_leaves_nothing_for_mtry():
    assert "cars" not in open_page("random_forest", view="mtry").session_state["run"].controls["data"]
    own = open_page("random_forest", samples.load("cars"), view="mtry", data="upload")
    assert "nothing for mtry to choose" in text_of(own)


def test_added_columns_are_outlined_and_copies_follow_their_original():
    bars = dataset(open_page("random_forest", view="importance", data="auto", copied="origin", copies=1), "bars")
    names = bars["name"].tolist()
    assert set(bars["name"][bars["marked"]]) == {"Noise 1", "Origin #2"}
    assert names[names.index("Origin") + 1] == "Origin #2"


def test_goals_can_be_met():
    assert goals_met(open_page("random_forest", view="mtry", mtry=4)) == {"variety"}
    assert goals_met(open_page("random_forest", view="importance", copies=1)) == {"bury"}


def test_neither_a_link_nor_another_control_meets_a_goal():
    assert not done(open_page("random_forest", view="mtry", mtry=4), "goal")
    assert not goals_met(open_page("random_forest", view="importance", copies=1, min_n=2))


def test_the_importances_are_as_the_goal_and_the_step_say():
    app = open_page("random_forest", view="importance")
    impurity, permutation = (data["bars"].sort_values("x", ascending=False)["name"].tolist() for _, data in charts(app))
    assert impurity[1] == "Time in the job"
    assert impurity.index("Noise 1") < impurity.index("Credit record")
    assert permutation[0] == "Credit record"
    assert f"below **{impurity.index('Noise 1')}** of the other 13 columns by impurity" in text_of(app)
    assert f"below **{permutation.index('Noise 1')}** by permutation" in text_of(app)


def test_noise_has_no_rank_where_no_tree_splits():
    text = text_of(open_page("random_forest", view="importance", data="mtcars", min_n=50))
    assert "every importance is zero" in text
    assert "Pure noise ranks" not in text


def test_the_first_view_stays_above_the_noise_floor():
    lines = dataset(open_page("random_forest"), "lines").groupby("series")["y"]
    assert lines.min()["Validation"] > lines.max()["Noise floor"] == 1


def test_three_judges_with_seven_right_get_eight_together():
    app = open_page("random_forest", view="vote")
    assert dataset(app, "judges").groupby("name")["right"].sum().tolist() == [7, 7, 7]
    assert dataset(app, "majority").query("not right")["case"].tolist() == [4, 7]


@pytest.mark.parametrize("skill", [0.3, 0.7])
def test_the_majoritys_chance_is_the_sum_over_every_ballot(skill):
    ballots = np.array(list(itertools.product([False, True], repeat=7)))
    chances = np.where(ballots, skill, 1 - skill).prod(axis=1)
    independent = chances[ballots.sum(axis=1) >= 4].sum()
    assert majority_is_right(np.array(7), skill, alike=0) == pytest.approx(independent)
    assert majority_is_right(np.array(7), skill, alike=1) == pytest.approx(skill)
