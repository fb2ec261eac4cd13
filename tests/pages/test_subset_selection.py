import re

import pytest
from sklearn.linear_model import LinearRegression

import mlcore
from mlui.frame import columns, samples
from mlui.frame.scripts import Script
from mlui.lessons.subset_selection import numbers
from tests.pages.driver import assert_sound, charts, dataset, goals_met, labelled, open_page, text_of, views_of
from tests.pages.test_scripts import assert_scripts_print_the_screen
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
        ({"noise_columns": 2, "view": "methods"}, "Best subset is not run"),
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


def test_noise_lowers_the_rss_of_the_full_model_on_screen():
    problem = columns.with_noise(samples.load("hitters"), 1)
    _, x = problem.encode()
    rss = (1 - LinearRegression().fit(x, problem.y).score(x, problem.y)) * len(x) * problem.y.var()
    text = text_of(open_page("subset_selection", noise_columns=1))
    shown = re.search(r"RSS of 24,200,700. Adding 1 predictor of pure noise to it gives ([\d,]+)", text)[1]
    assert float(shown.replace(",", "")) == pytest.approx(rss)
    assert rss < 24_200_699


def test_the_small_case_has_eight_models_and_a_winner_of_each_size():
    bars = dataset(open_page("subset_selection", view="every"), "bars")
    *best, with_noise = bars.x[~bars.marked]
    assert len(bars) == 9
    assert best == pytest.approx(numbers.select(samples.load("advertising"), "best").rss)
    assert 0.95 * best[-1] < with_noise < best[-1]


def test_the_figures_that_the_steps_quote():
    best, forward = (numbers.select(samples.load("hitters"), method) for method in ("best", "forward"))
    assert (best.tried, forward.tried, best.best_size("cp")) == (524_288, 191, 10)
    assert not (best.chosen[7] & forward.chosen[1]).any()
    assert round(100 * (forward.rss[7] / best.rss[7] - 1), 1) == 0.2
    assert round(100 * (1 - 263 ** (-1 / 263)), 1) == 2.1
    assert round(100 * 2 * best.rss[-1] / (263 - 20) / best.rss[6], 1) == 0.8


@pytest.mark.parametrize("suffix", [".py", pytest.param(".R", marks=pytest.mark.r)])
@pytest.mark.parametrize("method", ["forward", "backward", "hybrid"])
def test_the_script_searches_as_the_page_does(method, suffix, tmp_path):
    app = open_page("subset_selection", view="size", method=method, size=7, folds=3)
    assert_scripts_print_the_screen(app, Script, tmp_path, suffix)
