import numpy as np
import pandas as pd
import pytest

import mlcore
from mlcore.comparison import ranking as comparison
from mlui.frame import course, samples
from tests.pages.driver import assert_sound, awkward_problem, control, dataset, open_page, text_of, views_of


def started(problem, **query):
    app = open_page("compare", problem, **query)
    app.button("start").click().run()
    assert not app.exception
    return app


def choice_of(app):
    own = app.session_state["upload"]
    return own.derived["chosen_models"][own.problem.digest]


@pytest.fixture
def fits(monkeypatch):
    """The models that have been tuned so far."""
    seen, tune = [], comparison.tune
    monkeypatch.setattr(comparison, "tune", lambda *given, **named: seen.append(given[1]) or tune(*given, **named))
    return seen


def test_the_page_gives_the_numbers_of_the_python_call():
    result, app = mlcore.compare(samples.load("auto")), open_page("compare")
    assert dataset(app, "estimates").x.tolist() == pytest.approx(result.ranking["mean"])
    assert f"is {result.test.score:.4g} against {result.test.baseline:.4g}" in text_of(app)


def test_an_upload_waits_for_one_click_and_is_never_refitted_by_looking_around(fits):
    app = open_page("compare", awkward_problem())
    assert "Nothing has been fitted yet" in text_of(app)
    assert not fits
    app.button("start").click().run()
    ranking = dataset(app, "estimates")
    control(app, "view").set_value("errors").run()
    control(app, "view").set_value("ranking").run()
    app.switch_page(course.script("home")).run()
    app.switch_page(course.script("compare")).run()
    app.query_params["lang"] = "pt"
    app.run()
    assert "supera a referência" in text_of(app)
    assert dataset(app, "estimates").x.equals(ranking.x)
    assert fits == list(comparison.QUICKEST_FIRST)
    assert "races" not in app.session_state


def test_a_stopped_run_keeps_its_results_and_can_go_on(fits):
    app = started(awkward_problem())
    own = app.session_state["upload"].derived
    (comparison,) = own["comparisons"].values()
    del comparison.entries["boosting"], comparison.entries["forest"], own["cache"], fits[:]
    comparison.stop()
    assert "was stopped with 5 of 7" in text_of(app.run())
    assert len(dataset(app, "estimates")) == 5
    assert "Only 5 of the 7" in text_of(app.button("settle").click().run())
    assert "beats the baseline" in text_of(app)
    assert not fits
    assert len(dataset(app.button("start").click().run(), "estimates")) == 7
    assert fits == ["boosting", "forest"]


def test_a_run_that_others_crowd_out_shows_what_has_finished_and_can_go_on(monkeypatch):
    tune = comparison.tune

    def crowded(problem, model, *given, **named):
        if model == "boosting":
            raise MemoryError(mlcore.Note("no_room_now.job", need=80, room=40, percent=50))
        return tune(problem, model, *given, **named)

    monkeypatch.setattr(comparison, "tune", crowded)
    app = started(awkward_problem())
    assert "other visitors leave 40 MB" in text_of(app)
    assert len(dataset(app, "estimates")) == 5
    assert app.button("settle")
    monkeypatch.undo()
    assert len(dataset(app.button("start").click().run(), "estimates")) == 7


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_every_view_of_an_awkward_upload(classes):
    app = started(awkward_problem(classes))
    for view in views_of("compare"):
        control(app, "view").set_value(view).run()
        for column in app.session_state["run"].controls.get("column", [None]):
            if column:
                control(app, "column").set_value(column).run()
            assert not app.exception
            assert app.info
            assert_sound(app, view)
            assert app.query_params.keys() <= {"view", "data"}


def test_noise_is_called_no_better_than_the_baseline():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 4)), columns=list("abcy"))
    assert "no better than the baseline" in text_of(started(mlcore.define(frame, "y")))


def test_a_tuned_value_can_be_adopted_and_is_handed_to_what_if():
    app = started(awkward_problem(), view="tuning")
    control(app, "model").set_value("knn").run()
    best = choice_of(app)
    control(app, "knn_neighbors").set_value(1).run()
    assert choice_of(app) == ("knn", best[1] | {"neighbors": 1})
    app.button("adopt").click().run()
    assert choice_of(app) == best
    assert "no value tried here does better" in text_of(app)


@pytest.mark.parametrize("model", ["linear", "knn", "tree"])
def test_any_hyperparameter_can_be_tuned(model):
    query = {"view": "tuning", "data": "penguins", "model": model}
    for name in open_page("compare", **query).session_state["run"].controls["tuned"]:
        assert "Your settings have" in text_of(open_page("compare", tuned=name, **query))


def test_a_costlier_miss_flags_more_rows():
    flagged = []
    for miss in (1, 10):
        cells = dataset(open_page("compare", view="errors", data="churn", miss=miss), "cells")
        flagged.append(cells["count"][cells.predicted == "cancelled"].sum())
    assert flagged[1] > 2 * flagged[0]


def test_a_handful_of_test_rows_is_not_charted():
    assert "only 2 test rows" in text_of(started(awkward_problem(rows=8), view="calibration"))
