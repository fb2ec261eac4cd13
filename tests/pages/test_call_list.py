"""The call list on the page: its threshold's way from Compare, to the link and the saved set-up, and its report."""

import json

import numpy as np
import pytest

import mlcore
from mlcore.scenarios.saved import Saved
from mlui.frame import course, samples
from mlui.server import cache, memory
from mlui.what_if import report
from tests.pages.driver import assert_sound, awkward_problem, control, dataset, open_page, text_of
from tests.pages.test_what_if import drop, reports  # noqa: F401
from tests.scenarios.test_call_list import CHURN, NEW

FILE = NEW.to_csv(index=False).encode()


@pytest.fixture
def saves(monkeypatch):
    """What the button would save in the latest run."""
    made = []
    write = Saved.to_json
    monkeypatch.setattr(Saved, "to_json", property(lambda saved: made.append(write(saved)) or (lambda: made[-1])))
    return made


def go(app, page, **query):
    app.switch_page(course.script(page))
    app.query_params = query
    assert not app.run().exception


def test_the_threshold_of_compare_flags_the_file_and_outlasts_a_saved_set_up(saves):
    app = open_page("compare", CHURN.problem, view="errors")
    app.button(key="start").click().run()
    control(app, "model").set_value("linear").run()
    control(app, "miss").set_value("4").run()
    threshold = float(app.info[0].value.split("**")[1])
    assert 0.1 < threshold < 0.3
    go(app, "what_if", view="scenario")
    saved = saves[-1]
    assert json.loads(saved)["plans"]["score"] == {"threshold": threshold}
    risk = mlcore.fit(CHURN.problem, "linear", **json.loads(saved)["settings"]).predict_proba(NEW)["yes"]
    go(app, "what_if", view="score")
    drop(app, "score", "new.csv", FILE)
    assert f"**{(risk >= threshold).sum()}** are flagged" in app.info[0].value
    assert "a miss costs 4" in text_of(app)

    control(app, "sort").set_value("value").run()
    control(app, "at_risk").set_value("worth").run()
    saved, other = saves[-1], open_page("what_if", CHURN.problem)
    drop(other, "setup", "mine.json", saved.encode())
    drop(other, "score", "new.csv", FILE)
    assert other.info[0].value == app.info[0].value
    assert other.dataframe[0].value["row in the file"][0] == (risk * NEW.worth).idxmax() + 1


def test_a_download_with_no_room_is_refused_before_the_click(monkeypatch):
    app = open_page("what_if", CHURN.problem, view="score")
    drop(app, "score", "new.csv", FILE)

    def disabled():
        return {button.proto.label for button in app.get("download_button") if button.proto.disabled}

    assert not disabled()
    monkeypatch.setattr("mlui.what_if.calls.writing_bytes", lambda _: 2 * memory.limit())
    assert "rows like these would fit" in next(each.value for each in app.run().warning if "downloaded" in each.value)
    assert disabled() == {"CSV", "Excel"}


def test_a_sample_s_link_holds_the_chosen_threshold_and_nothing_of_the_file():
    app = open_page("compare", view="errors", data="churn", rows=600, miss=4)
    threshold = app.info[0].value.split("**")[1]
    go(app, "what_if", view="score", data="churn", rows="600")
    assert app.query_params["threshold"] == threshold
    rows = samples.load("churn", 600).frame
    drop(app, "score", "first.csv", rows[:50].to_csv(index=False).encode())
    keys = set(cache.SHARED.entries)
    drop(app, "score", "second.csv", rows[50:].assign(secret=7.5).to_csv(index=False).encode())
    assert set(cache.SHARED.entries) <= keys
    control(app, "sort").set_value("value").run()
    assert "secret" not in control(app, "at_risk").options


def test_without_a_choice_the_threshold_is_said_to_be_recommended_and_is_not_saved(saves):
    app = open_page("what_if", CHURN.problem, view="score")
    drop(app, "score", "new.csv", FILE)
    assert "recommended threshold" in text_of(app)
    assert json.loads(saves[-1])["plans"]["score"]["threshold"] is None
    assert dataset(app, "gains").groupby("series").y.last().to_dict() == {"Chance": 1, "Observed": 1, "Predicted": 1}


@pytest.mark.parametrize("language", ["en", "pt"])
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_the_report_has_what_the_page_says_and_keeps_text_as_text(reports, classes, language):  # noqa: F811
    problem = awkward_problem(classes)
    app = open_page("what_if", problem, view="score", lang=language)
    for rows in (1, 90):
        drop(app, "score", "new.csv", problem.frame[:rows].to_csv(index=False).encode())
        assert_sound(app)
        assert not app.error
    written = report.html(reports[-1])
    assert report.inline(app.info[0].value) in written
    assert ("How the model did" if language == "en" else "Como o modelo se saiu") in written
    assert written.count("<svg") == (2 if classes else 1)
    assert "<b>now" not in written
    assert np.isfinite(dataset(app, "timeline").y).all()


def test_one_case_gets_no_negative_prediction_or_bound():
    app = open_page("what_if", view="case", data="cars", model="linear", start="row", row=1)
    assert "**0**" in app.info[0].value
    assert "between **0** and" in text_of(app)
