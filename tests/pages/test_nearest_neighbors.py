import re

import pytest

import mlcore
from mlui.charts.canvas import Canvas
from mlui.charts.fit import model_data
from mlui.frame.samples import load
from tests.pages.driver import dataset, goals_met, open_page, text_of

TROUSERS = load("trousers", 150)


def test_ties_are_reported_only_where_they_can_happen():
    assert "tied" in open_page("nearest_neighbors", data="moons", neighbors=2).info[0].value
    assert "tied" not in open_page("nearest_neighbors", data="moons", neighbors=3).info[0].value


@pytest.mark.parametrize("k", [1, 10, 11, 50])
def test_the_one_map_in_sight_is_that_of_k(k):
    maps, canvas = dataset(open_page("nearest_neighbors", neighbors=k), "model"), Canvas.of(TROUSERS, pixels=72)
    outputs = mlcore.fit(TROUSERS, "knn", neighbors=k).outputs(canvas.grid).astype("float32")
    assert maps.url.tolist() == model_data(canvas, outputs)["url"]


def test_goals_can_be_met():
    best = re.search(r"at k = (\d+)", text_of(open_page("nearest_neighbors", view="average")))[1]
    assert goals_met(open_page("nearest_neighbors", view="average", neighbors=best)) == {"best_k"}
    assert goals_met(open_page("nearest_neighbors", view="units", factor=100)) == {"blind"}


@pytest.mark.parametrize("unrelated", [{"noise": 3}, {"neighbors": 1}, {"noise": 3, "factor": 0.03}])
def test_only_a_change_of_units_meets_the_goal_about_units(unrelated):
    assert not goals_met(open_page("nearest_neighbors", view="units", **unrelated))


@pytest.mark.parametrize(("k", "size", "is_tied"), [(1, "42", False), (3, "38", False), (5, "38", True)])
def test_the_six_people_give_the_distances_and_votes_worked_by_hand(k, size, is_tied):
    app = open_page("nearest_neighbors", view="hand", neighbors=k)
    assert dataset(app, "links")["text"].tolist() == ["5", "6", "10", "13", "15"][:k]
    assert app.metric[0].value == size
    assert ("tied" in app.info[0].value) == is_tied
