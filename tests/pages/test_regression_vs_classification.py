import pytest

from tests.pages.driver import charts, dataset, done, goals_met, open_page, text_of
from tests.reference import course

PAGE = "regression_vs_classification"


def test_both_tables_are_described_under_a_label_that_suits_both():
    assert "**Data.** How far 50 cars" in text_of(open_page("regression_vs_classification"))


def test_a_typed_speed_of_15_gives_the_courses_prediction():
    app = open_page(PAGE, view="predict", at=15)
    assert dataset(app, "marked").y[0] == pytest.approx(
        course()["results"]["cars_line"]["computed"]["prediction_at_15"]
    )
    assert "**41.41 feet**" in text_of(app)
    assert "extrapolation" in open_page(PAGE, view="predict", typed=True, at=60).info[0].value


def test_the_tables_hold_each_rows_residual_once_opened():
    app = open_page(PAGE)
    assert not app.dataframe
    app.session_state["tables"] = True
    assert app.run().dataframe[0].value.iloc[0].tolist() == ["4", "2", "-1.849", "3.849"]


def test_a_residual_is_observed_minus_predicted():
    assert "is 2 feet and the model predicts -1.849 feet, so the residual is **3.849 feet**" in text_of(
        open_page(PAGE, position=0)
    )


@pytest.mark.parametrize("kind", ["line", "logistic", "tree", "knn", "forest", "boosting"])
def test_only_the_line_gives_impossible_probabilities(kind):
    app = open_page(PAGE, class_model=kind)
    assert goals_met(app) == ({"impossible"} if kind == "line" else set())


def test_the_other_goal_can_be_met():
    assert goals_met(open_page(PAGE, model="tree", flexibility=6)) == {"bend"}


def test_no_link_or_other_table_meets_a_goal():
    assert not done(open_page(PAGE, class_model="line"), "goal")
    assert not goals_met(open_page(PAGE, data="mtcars"))
    assert not goals_met(open_page(PAGE, class_data="penguins", class_model="line"))


@pytest.mark.parametrize("kind", ["line", "logistic", "tree"])
def test_every_model_of_the_class_is_scored_by_accuracy(kind):
    app = open_page(PAGE, class_model=kind)
    rows = charts(app)[1][1]["residuals"]
    right = (rows["y"] - rows["y2"]).abs() < 0.5
    assert f"the accuracy for the class is {right.mean():.1%}" in text_of(app)


def test_the_first_step_quotes_the_marked_car():
    marked = dataset(open_page(PAGE, step=1), "marked").iloc[0]
    assert (marked["x"], marked["y2"], round(marked["y"])) == (20, 48, 61)
