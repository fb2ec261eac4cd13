import re

import pytest

from mlcore import export
from mlui.lessons.regularization import pair
from tests.pages.driver import charts, control, dataset, goals_met, labelled, open_page, text_of
from tests.pages.test_scripts import output_of
from tests.reference import cases

LASSO = next(case for case in cases("glmnet") if case["kind"] == "fit" and case["mixture"] == 1)


@pytest.mark.parametrize("index", range(len(LASSO["lambda"])))
def test_coefficients_reach_zero_where_glmnet_says(index):
    app = open_page("regularization")
    control(app, "penalty").set_value(float(LASSO["lambda"][index])).run()
    bars = dataset(app, "bars")
    kept = {term for term, value in zip(LASSO["terms"], LASSO["coef"][index][1:], strict=True) if value}
    assert set(bars.name[bars.x != 0]) == labelled(app, kept)
    assert f"**{LASSO['nonzero'][index]} of 19**" in text_of(app)


def test_more_folds_than_rows_names_the_cause():
    assert "more folds (20) than" in text_of(open_page("regularization", data="grades", folds=20))


def test_more_columns_than_rows_names_the_cause():
    assert "110 coefficients and 32 observations" in text_of(
        open_page("regularization", data="mtcars", noise_columns=100)
    )


def test_noise_columns_move_only_the_data_of_the_contest():
    before, after = (charts(open_page("regularization", view="contest", noise_columns=count)) for count in (0, 190))
    assert [spec for spec, _ in before] == [spec for spec, _ in after]
    assert after[1][1]["estimates"].x.min() > 80 > before[1][1]["estimates"].x.max()


def test_the_point_with_no_penalty_lies_on_its_curve_and_the_peak_has_its_height():
    app = open_page("regularization", view="contest", noise_columns=190)
    data = charts(app)[0][1]
    curve = data["lines"].set_index("x")["y"]
    assert data["methods"]["y"][0] == curve[190] == curve.max()
    assert data["peak"].to_dict("list") == {"x": [190], "text": [f"↑ {curve.max():,.0f}"]}


def test_a_gain_that_goes_against_the_means_is_explained():
    assert "point the other way" in text_of(
        open_page("regularization", view="contest", data="penguins", noise_columns=48)
    )
    assert "point the other way" not in text_of(open_page("regularization", view="contest", noise_columns=190))


def test_goals_can_be_met():
    assert goals_met(open_page("regularization", penalty=25)) == {"sparse"}
    assert goals_met(open_page("regularization", view="contest", noise_columns=190)) == {"crowd"}


def test_no_bar_is_spent_on_a_zero_while_a_coefficient_is_hidden():
    app = open_page("regularization", noise_columns=100, penalty=30)
    kept = int(re.search(r"\*\*(\d+) of 119", text_of(app))[1])
    assert (dataset(app, "bars").x != 0).sum() == min(kept, 24)


@pytest.mark.parametrize("suffix", [".py", pytest.param(".R", marks=pytest.mark.r)])
@pytest.mark.parametrize("query", [{}, {"view": "scaling", "factor": 10}, {"data": "default", "penalty": 0.001}])
def test_the_script_prints_the_bars(query, suffix, tmp_path):
    app = open_page("regularization", **query)
    setup = app.session_state["run"].code[-1]
    (tmp_path / export.DATA_NAME).write_bytes(export.data_file(setup))
    script = export.python_script(setup) if suffix == ".py" else export.r_script(setup)
    lines = output_of(script, suffix, tmp_path).partition("per_sd")[2].strip().splitlines()
    printed = [float(line.split()[-1]) for line in lines if "Intercept" not in line]
    assert sorted(printed) == pytest.approx(sorted(charts(app)[-1][1]["bars"].x), rel=1e-3, abs=1e-4)


def test_the_small_case_is_as_worked_by_hand():
    assert pair.ridge(0) == {"reading": 3, "exercises": -1, "rss": 0, "penalty": 0, "cost": 0}
    assert (pair.STUDENTS["reading"] + pair.STUDENTS["exercises"]).tolist() == [-5, -5, 5, 5]
    assert (pair.STUDENTS["mark"] - [-5, -5, 5, 5]).abs().tolist() == [2] * 4
    assert pair.ridge(3)["exercises"] == pytest.approx(50 / 53 - 4 / 5)


def test_without_standardising_a_change_of_units_drops_hits():
    before, after = (open_page("regularization", view="scaling", factor=factor) for factor in (1, 0.001))
    assert before.session_state["run"].facts["raw"] > 100
    assert after.session_state["run"].facts["raw"] == 0


def test_one_wild_fold_does_not_hide_that_the_lasso_wins_every_fold():
    assert "leaves out zero" in text_of(open_page("regularization", view="contest", noise_columns=190))
