import pytest

import mlcore
from tests.pages.driver import assert_sound, charts, dataset, goals_met, labelled, open_page, text_of, views_of
from tests.reference import cases


@pytest.mark.parametrize("case", cases("subset"), ids=lambda case: case["method"])
def test_the_page_shows_what_leaps_chooses(case):
    method = case["method"].replace("exhaustive", "best")
    app = open_page("subset_selection", method=method, size=7)
    assert set(dataset(app, "now").name) == labelled(app, case["selected"][6])
    assert f"**{case['rss'][6]:,.0f}**" in text_of(app)
    picks = "BIC picks size **{bic}**, Cp **{cp}** and adjusted R² **{adj_r2}**".format(**case["best_size"])
    assert picks in text_of(open_page("subset_selection", view="size", method=method))


@pytest.mark.parametrize(
    ("query", "sentence"),
    [
        ({"noise_columns": 2, "method": "best"}, "stops at 20 columns"),
        ({"noise_columns": 2}, "At size **7**"),
        ({"noise_columns": 2, "view": "methods"}, "Best subset sits out"),
        ({"data": "king_county"}, "all that is in basement area"),
        ({"data": "mtcars", "noise_columns": 40, "method": "forward"}, "50 columns and only 32 rows"),
        ({"data": "mtcars", "noise_columns": 40, "method": "backward"}, "32 training rows are too few"),
        ({"data": "grades", "view": "size", "folds": 20}, "more folds (20) than"),
    ],
)
def test_limits_get_a_sentence(query, sentence):
    assert sentence in text_of(open_page("subset_selection", **query))


@pytest.mark.parametrize("view", views_of("subset_selection"))
def test_more_columns_than_rows_still_draws(view):
    app = open_page("subset_selection", view=view, data="mtcars", noise_columns=60, method="hybrid", size=30)
    assert_sound(app)
    assert charts(app)


def test_the_script_fits_the_chosen_columns_alone():
    case = next(case for case in cases("subset") if case["method"] == "exhaustive")
    problem = open_page("subset_selection", size=7).session_state["run"].code[-1].problem
    assert set(problem.predictors) == set(case["selected"][6])
    residuals = problem.y - mlcore.fit(problem, "linear").predict(problem.frame)
    assert residuals @ residuals == pytest.approx(case["rss"][6])


def test_goals_can_be_met():
    assert goals_met(open_page("subset_selection", view="size", size=8)) == {"lean"}
    assert goals_met(open_page("subset_selection", view="methods", size=7)) == {"greedy"}
