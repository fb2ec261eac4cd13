import re
from itertools import product

import pytest

from mlcore.setup import Setup
from mlui.frame.scripts import Script
from tests.pages.driver import assert_sound, charts, dataset, goals_met, open_page, text_of
from tests.pages.test_scripts import assert_scripts_print_the_screen, either_language


def test_the_matrix_opens_on_the_courses_figures():
    bars = dataset(open_page("metrics", view="matrix"), "bars").set_index("name").text
    assert bars[["Accuracy", "Precision", "Baseline accuracy"]].tolist() == ["0.900", "0.571", "0.875"]


@pytest.mark.parametrize("counts", list(product((0, 3), repeat=4)))
def test_every_pattern_of_zeros_is_explained(counts):
    app = open_page("metrics", view="matrix", **dict(zip(("tp", "fn", "fp", "tn"), counts, strict=True)))
    assert_sound(app, refusal=None if any(counts) else "undefined.all")
    if any(counts):
        for name in dataset(app, "bars").query("text == '–'").name:
            assert re.search(f"{name} (is undefined|needs)", text_of(app))
    else:
        assert "All four counts are zero" in text_of(app)


def test_mape_at_zero_names_the_cause():
    text = text_of(open_page("metrics", zero=True))
    assert "MAPE (%) –" in text
    assert "it divides by the observed value" in text


def test_the_threshold_moves_the_counts_and_nothing_else():
    low, high = (open_page("metrics", view="threshold", threshold=value) for value in (0.2, 1.0))
    assert [spec for spec, _ in charts(low)] == [spec for spec, _ in charts(high)]
    assert dataset(low, "cells")["count"].iloc[-1] > dataset(high, "cells")["count"].iloc[-1] == 0
    assert "Precision is undefined" in text_of(high)
    assert re.search(r"AUC \(.*is chosen", text_of(low))[0] in text_of(high)


def test_goals_can_be_met():
    assert goals_met(open_page("metrics", bias=1.2)) == {"blind"}
    assert goals_met(open_page("metrics", view="costs", threshold=0.2)) == {"thrifty"}


def test_no_unrelated_control_meets_a_goal():
    assert not goals_met(open_page("metrics", bias=1.2, seed=1))
    assert not goals_met(open_page("metrics", view="costs", threshold=0.2, seed=1))


@either_language
@pytest.mark.parametrize(
    "query",
    [
        {"bias": -0.7, "jitter": 0.4, "outlier": 3, "zero": True},
        {"view": "threshold", "threshold": 0.2, "model": "knn"},
        {"view": "threshold", "threshold": 1},
        {"view": "costs", "threshold": 0.13, "miss": 20, "alarm": 3},
        {"view": "classes", "weight": 5, "class": "46"},
    ],
)
def test_the_script_follows_the_controls(query, suffix, tmp_path):
    app = open_page("metrics", **query)
    assert any(isinstance(item, Script) for item in app.session_state["run"].code)
    assert_scripts_print_the_screen(app, Script, tmp_path, suffix)


@pytest.mark.parametrize(("outlier", "quoted"), [(0, [17, 14]), (6, [46, 19])])
def test_the_step_on_an_outlier_quotes_the_screen(outlier, quoted):
    figures = {figure.label: figure.value for figure in open_page("metrics", bias=0, outlier=outlier).metric}
    assert [round(float(figures[name])) for name in ("RMSE", "MAE")] == quoted


def test_the_wildest_prediction_is_on_the_chart_and_below_the_diagonal():
    app = open_page("metrics", bias=1.5, outlier=6)
    rows = dataset(app, "rows")
    wildest = rows.loc[rows.x.idxmax()]
    assert wildest.y + 300 < wildest.x < dataset(app, "perfect").x.max()


def test_separated_classes_are_named_and_get_a_log_loss_that_the_script_repeats(tmp_path):
    app = open_page("metrics", view="classes", data="penguins", model="linear")
    assert "perfectly separated" in text_of(app)
    assert_scripts_print_the_screen(app, Setup, tmp_path)
