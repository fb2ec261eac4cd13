import re

import numpy as np
import pandas as pd
import pytest

import mlcore
from mlcore.metrics import rsq
from mlcore.setup import Setup
from mlcore.teaching import leakage
from mlui.frame import samples
from mlui.lessons.cross_validation import numbers
from tests.export.running import run_python
from tests.pages.driver import assert_sound, charts, dataset, goals_met, open_page, text_of
from tests.pages.labels import assert_labelled
from tests.pages.refusals import refusal_of


def test_it_opens_on_five_folds_that_hold_out_each_car_once():
    app = open_page("cross_validation")
    held, cars = dataset(app, "held"), samples.load("cars").frame
    assert set(held.fold) == {1, 2, 3, 4, 5}
    assert sorted(zip(held.x, held.y, strict=True)) == sorted(zip(cars.speed, cars.dist, strict=True))


def test_the_count_of_folds_changes_only_the_data():
    assert charts(open_page("cross_validation"))[0][0] == charts(open_page("cross_validation", folds=9))[0][0]


@pytest.mark.parametrize(
    ("query", "sentence"),
    [
        ({"data": "grades", "folds": 20}, "more folds (20) than rows (15)"),
        ({"data": "penguins", "scheme": "grouped", "group": "island"}, "at most 3 folds"),
        ({"data": "default", "folds": 20}, "hold out only one class"),
        ({"data": "default", "folds": 20, "metric": "auc"}, "which the mean leaves out"),
        ({"data": "moons", "scheme": "one_out", "metric": "auc"}, "only one class"),
        ({"scheme": "one_out"}, "49 folds for 50 rows"),
    ],
)
def test_awkward_folds_get_a_sentence(query, sentence):
    assert sentence in text_of(open_page("cross_validation", **query))


@pytest.mark.parametrize("way", numbers.WAYS)
@pytest.mark.parametrize("data", ["credit", "penguins"])
def test_every_way_works_for_classes(data, way):
    app = open_page("cross_validation", data=data, scheme=way, folds=2, model="knn")
    assert_sound(app)
    assert charts(app)


@pytest.mark.parametrize("way", ["grouped", "time"])
@pytest.mark.parametrize("data", samples.SAMPLES)
def test_groups_and_time_open_on_a_setting_that_works(data, way):
    assert refusal_of(open_page("cross_validation", data=data, scheme=way)) is None


def test_a_kind_of_fold_is_offered_only_where_a_column_allows_it():
    assert "grouped" not in open_page("cross_validation", data="curve").session_state["run"].controls["scheme"]
    frame = pd.DataFrame({"rising": range(60), "mixed": np.arange(60) * 7 % 60, "y": ["a"] * 30 + ["b"] * 30})
    problem = mlcore.define(frame, "y", ["rising", "mixed"])
    assert numbers.columns_for(problem, "time") == ["mixed"]


def test_time_offers_no_count_at_which_the_first_fold_learns_from_one_class():
    frame = pd.DataFrame({"day": range(60), "y": ["a"] * 12 + ["b", "a"] * 24})
    # Four folds start from a fifth of the 60 rows, which are the twelve of one class.
    assert numbers.most_folds(mlcore.define(frame, "y", ["day"]), "time", "day") == 3


def test_the_tuning_script_prints_the_nested_score_on_screen(tmp_path):
    app = open_page("cross_validation", view="tuning", data="grades", folds=2)
    run_python(next(item for item in app.session_state["run"].code if isinstance(item, Setup)), tmp_path)
    nested = re.search(r"nested_rmse: (\S+)", (tmp_path / "stdout.txt").read_text("utf-8"))
    assert_labelled(app, "Nested CV gives {}", float(nested[1]))


def test_grouped_penguins_open_with_a_fold_for_each_year():
    assert len(dataset(open_page("cross_validation", data="penguins", scheme="grouped"), "folds")) == 3


def test_the_luckiest_correlation_is_as_the_text_says():
    tables = (leakage.example_table(50, 1000, seed) for seed in range(20))
    luckiest = np.mean([np.sqrt(rsq(each["y"].to_numpy(), each.to_numpy()[:, 2:].T).max()) for each in tables])
    assert luckiest == pytest.approx(0.47, abs=0.02)
    assert luckiest < np.sqrt(2 * np.log(2 * 1000) / 50)


def test_goals_can_be_met():
    simplest = numbers.tune_then_test(samples.load("hitters"), "tree", 5, 0).tuning.one_se
    assert goals_met(open_page("cross_validation", view="tuning", model="tree", **simplest)) == {"simplest"}
    assert goals_met(open_page("cross_validation", view="leakage", noise_columns=5000, rows=20)) == {"mirage"}
