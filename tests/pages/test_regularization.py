import pytest

from tests.pages.driver import charts, control, dataset, goals_met, labelled, open_page, text_of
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
    assert "110 columns and 32 rows" in text_of(open_page("regularization", data="mtcars", noise_columns=100))


def test_noise_columns_move_only_the_data_of_the_contest():
    before, after = (charts(open_page("regularization", view="contest", noise_columns=count)) for count in (0, 190))
    assert [spec for spec, _ in before] == [spec for spec, _ in after]
    assert after[1][1]["estimates"].x.min() > 80 > before[1][1]["estimates"].x.max()


def test_goals_can_be_met():
    assert goals_met(open_page("regularization", penalty=25)) == {"sparse"}
    assert goals_met(open_page("regularization", view="contest", noise_columns=190)) == {"crowd"}
