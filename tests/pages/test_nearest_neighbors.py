import re

from tests.pages.driver import goals_met, open_page, text_of


def test_ties_are_reported_only_where_they_can_happen():
    assert "tied" in open_page("nearest_neighbors", data="moons", neighbors=2).info[0].value
    assert "tied" not in open_page("nearest_neighbors", data="moons", neighbors=3).info[0].value


def test_goals_can_be_met():
    best = re.search(r"at k = (\d+)", text_of(open_page("nearest_neighbors", view="average")))[1]
    assert goals_met(open_page("nearest_neighbors", view="average", neighbors=best)) == {"best_k"}
    assert goals_met(open_page("nearest_neighbors", view="units", factor=100)) == {"blind"}
