import json
import re

import numpy as np
import pytest

import mlcore
from benchmarks import planted
from mlcore.comparison.quick_models import quick_models
from mlcore.effects import shape
from mlcore.scenarios.saved import Saved
from mlcore.scenarios.segments import Between, OneOf, Scenario
from mlcore.solvers.elastic_net import LinearPath
from mlui.frame import samples
from mlui.server import cache
from mlui.what_if import report
from tests.pages.driver import AWKWARD, awkward_problem, control, dataset, open_page, text_of
from tests.pages.test_data import pick, with_file
from tests.scenarios.test_take_away import FILES, FREIGHT
from tests.scenarios.test_what_if import CHURN, FRAME, MODEL, shop


@pytest.fixture
def reports(monkeypatch):
    made, build = [], report.Report
    monkeypatch.setattr(report, "Report", lambda *parts: made.append(build(*parts)) or made[-1])
    return made


def drop(app, purpose, name, content):
    next(zone for zone in app.file_uploader if zone.key.startswith(purpose)).set_value(
        (name, content, "text/plain")
    ).run()
    assert not app.exception


def keep(app, name):
    app.text_input(key="scenario_name").set_value(name)
    app.button(key="keep").click().run()


def test_the_worked_example_is_the_api_s_answer_and_near_the_truth():
    problem = samples.load("churn", 5000)
    rows = problem.frame[monthly := problem.frame.plan == "monthly"]
    effect = mlcore.what_if(problem, {"price": mlcore.Scale(0.9)}, monthly)
    app = open_page("what_if")
    assert f"fall from {effect.before:.1%} to {effect.after:.1%}" in app.info[0].value
    low, high = dataset(app, "estimates").loc[0, ["low", "high"]] / 100
    assert (low, high) == pytest.approx(effect.interval)
    assert low < (CHURN.truth(rows.assign(price=rows.price * 0.9)) - CHURN.truth(rows)).mean() < high
    assert text_of(app).count("not proof of cause") == 1


def test_a_link_restores_the_scenario():
    app = open_page("what_if")
    control(app, "filter").set_value([]).run()
    control(app, "change").set_value(["price", "plan"]).run()
    control(app, "set.plan").set_value("annual").run()
    assert "plan is set to annual in all 5,000 rows" in app.info[0].value
    assert open_page("what_if", **app.query_params).info[0].value == app.info[0].value


@pytest.mark.parametrize(("view", "key"), [("scenario", "scale.price"), ("case", "case.price"), ("goal", "goal.units")])
def test_an_edit_fits_nothing_and_stays_out_of_the_link(monkeypatch, view, key):
    app = open_page("what_if", MODEL.problem, view=view, model="linear")
    before = app.info[0].value
    monkeypatch.setattr(LinearPath, "__init__", lambda *args: pytest.fail("refitted"))
    monkeypatch.setattr(shape, "fit", lambda *args, **kwargs: pytest.fail("refitted"))
    control(app, key).set_value("33").run()
    assert not app.exception
    assert app.info[0].value != before
    assert app.query_params.keys() <= {"view", "data"}


def test_a_far_change_warns_that_no_data_support_it():
    app = open_page("what_if", rows=600, **{"scale.price": 900})
    assert re.search("100.0% of the changed rows lie outside.*carries the trend on", app.warning[0].value)


def test_a_model_of_noise_says_so():
    assert (
        "Do not rely"
        in open_page("what_if", mlcore.define(shop(seed=2), "unused", time=""), view="case").warning[-1].value
    )


def test_named_scenarios_outlast_a_page_and_a_language_and_can_be_reopened():
    app = open_page("what_if", MODEL.problem, view="scenario")
    first = app.info[0].value
    keep(app, "Cut")
    control(app, "scale.price").set_value("20").run()
    keep(app, "Cut")
    app.switch_page("pages/data.py").run()
    app.query_params["view"] = "scenario"
    app.switch_page("pages/what_if.py").run()
    app.button(key="open").click().run()
    assert app.info[0].value == first
    app.segmented_control(key="language@en").set_value("pt").run()
    table = app.dataframe[1].value
    assert table["Nome do cenário"].tolist() == ["Cut", "Cut 2"]
    assert "` price ` subir 20%, em todas as 400 observações" in text_of(app)
    app.button(key="drop").click().run()
    assert app.dataframe[1].value["Nome do cenário"].tolist() == ["Cut 2"]


def test_the_case_starts_from_a_row_and_its_steps_end_at_its_prediction():
    app = open_page("what_if", MODEL.problem, view="case")
    control(app, "model").set_value("boosting").run()
    control(app, "start").set_value("row").run()
    control(app, "row").set_value("7").run()
    assert float(control(app, "7.price").value) == pytest.approx(FRAME.price[6], rel=1e-11)
    assert control(app, "7.day").value == FRAME.day[6].date()
    predicted = mlcore.fit(MODEL.problem, "boosting", **quick_models(MODEL.problem)["boosting"]).predict(FRAME)[6]
    assert dataset(app, "steps").x.iloc[-1] == pytest.approx(predicted)


def test_an_edit_moves_the_case_by_the_scenario_s_answer_for_its_row():
    app = open_page("what_if", MODEL.problem, view="case")
    control(app, "model").set_value("tree").run()
    control(app, "start").set_value("row").run()
    before = dataset(app, "steps").x.iloc[-1]
    control(app, "1.price").set_value("33").run()
    effect = mlcore.what_if(MODEL, {"price": mlcore.SetTo(33)}, FRAME.index == 0)
    assert dataset(app, "steps").x.iloc[-1] - before == pytest.approx(effect.difference)


@pytest.mark.parametrize("view", ["goal", "budget"])
def test_a_kept_goal_or_budget_gives_the_same_answer_as_a_scenario(view):
    app = open_page("what_if", view=view, data="advertising", rows=600)
    promised = re.search(r"\(([+−][\d.,]+)\)", app.info[0].value)[1]
    keep(app, "Plan")
    control(app, "view").set_value("scenario").run()
    control(app, "data").set_value("advertising").run()
    app.button(key="open").click().run()
    assert f"({promised})" in app.info[0].value


def test_the_answer_names_what_followed_and_the_visitor_can_hold_it():
    case = planted.formulas(np.random.default_rng(0))
    app = open_page("what_if", mlcore.define(case.frame, "units"), view="scenario")
    control(app, "change").set_value(["rebate"]).run()
    assert "**Held fixed:** ` price `. **Free to follow:** ` net `, ` revenue `." in text_of(app)
    control(app, "fixed").set_value(["revenue"]).run()
    control(app, "follows").set_value(["price"]).run()
    assert "**Held fixed:** ` revenue `." in text_of(app)


def test_the_model_chosen_on_compare_replaces_an_earlier_pick_here():
    app = open_page("what_if", MODEL.problem, view="case")
    control(app, "model").set_value("knn").run()
    app.switch_page("pages/compare.py").run()
    app.button(key="start").click().run()
    control(app, "model").set_value("tree").run()
    app.query_params["view"] = "case"
    app.switch_page("pages/what_if.py").run()
    assert control(app, "model").value == "tree"


def test_a_goal_out_of_reach_is_said_to_be():
    assert "does not reach" in open_page("what_if", view="goal", **{"goal.churned": 0.1}).info[0].value


def test_a_second_file_is_scored_and_a_bad_one_names_its_column():
    app = open_page("what_if", FREIGHT.problem, view="score")
    drop(app, "score", "new.csv", (FILES / "score_reordered.new_rows.csv").read_bytes())
    assert "**40**" in app.info[0].value
    assert "` viva `" in app.warning[0].value
    assert app.dataframe[0].value["ref"].is_monotonic_increasing
    drop(app, "score", "bad.csv", b"carga,peso_t\nseca,3\n")
    assert "no column named ` distancia_km `" in app.error[0].value


def test_a_second_file_keeps_its_own_reading_through_a_change_of_view():
    app = open_page("what_if", view="score", data="cars")
    drop(app, "score", "new.csv", b"speed,who\n12.000,Ana\n")
    before = app.dataframe[0].value.iloc[0, 0]
    next(box for box in app.selectbox if box.key.startswith("decimal")).set_value(",").run()
    switched = app.dataframe[0].value.iloc[0, 0]
    control(app, "view").set_value("case").run()
    control(app, "view").set_value("score")
    assert app.run().dataframe[0].value.iloc[0, 0] == switched != before


def test_a_second_file_beside_a_sample_adds_nothing_of_its_own_to_the_shared_cache():
    app = open_page("what_if", view="score", data="cars")
    drop(app, "score", "first.csv", b"speed,who\n10,Ana\n12,Bia\n")
    keys = set(cache.SHARED.entries)
    drop(app, "score", "second.csv", b"speed,who\n99,Caio\n7,Davi\n8,Eva\n")
    assert "**3**" in app.info[0].value
    assert set(cache.SHARED.entries) <= keys


def test_a_set_up_is_applied_to_next_month_s_upload():
    south = Scenario({"staff": mlcore.Shift(2)}, {"region": OneOf(("south", "gone")), "price": Between(None, 40)})
    model = mlcore.fit(MODEL.problem.using(["price", "staff", "region"]), "tree", tree_depth=4)
    saved = Saved.of(model.problem, "tree", model.settings, south, {"Hire": south}).to_json().encode()
    frame = shop(300, seed=9).round({"price": 2})
    app = pick(with_file(frame.to_csv(index=False).encode()), "target", "unused")
    app.switch_page("pages/what_if.py").run()
    drop(app, "setup", "bad.json", saved.replace(b"staff", b"crew"))
    assert "no column named ` crew `" in app.error[0].value
    assert app.session_state["upload"].problem.target == "unused"
    drop(app, "setup", "mine.json", saved)
    problem = app.session_state["upload"].problem
    assert (problem.target, problem.predictors) == ("units", ["price", "staff", "region"])
    where = (frame.region == "south") & (frame.price <= 40)
    effect = mlcore.what_if(mlcore.fit(problem, "tree", tree_depth=4), south.changes, where)
    assert dataset(app, "pairs").x.tolist() == pytest.approx([effect.before, effect.after])
    assert app.dataframe[1].value["Scenario name"].tolist() == ["Hire"]
    assert app.query_params == {"view": "scenario", "data": "upload"}


@pytest.mark.parametrize(("view", "question"), [("goal", "What change in"), ("budget", "How should")])
def test_a_goal_and_a_budget_have_reports_that_lead_with_the_answer(reports, view, question):
    app = open_page("what_if", view=view, rows=600)
    html = report.html(reports[-1])
    assert question in html
    assert f'<p class="lead">{report.inline(app.info[0].value)}' in html
    assert "<svg" in html


@pytest.mark.parametrize("language", ["en", "pt"])
def test_the_report_is_offline_and_keeps_user_text_as_text(reports, language):
    app = open_page("what_if", awkward_problem(classes=2), lang=language, view="scenario")
    control(app, "change").set_value(list(AWKWARD[:3])).run()
    keep(app, "</td><script>x</script>")
    html = report.html(reports[-1])
    assert html.count("<svg") == 2
    assert not re.search(r"<(script|img|link|a|b|i)\b|\s(href|src)=|url\((?!#)", html)
    assert "&lt;b&gt;now&lt;/b&gt;" in html
    assert "`$x$` &#42;&#42;y&#42;&#42; :red[z]" in html
    assert f"lang={json.dumps(language)}" in html
