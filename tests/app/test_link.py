import re

import pytest

from mlui import SITE
from mlui.frame import challenge, course
from tests.pages import links
from tests.pages.driver import control, goals_met, open_page, text_of

PAGE = "regularization"


def test_only_what_differs_from_the_defaults_is_in_the_link():
    app = open_page(PAGE)
    assert not app.query_params
    control(app, "folds").set_value(4).run()
    control(app, "penalty").set_value(30.0).run()
    assert app.query_params == {"penalty": "30", "folds": "4"}
    linked = open_page(PAGE, **app.query_params)
    assert goals_met(linked) == goals_met(app)
    assert text_of(linked) == text_of(app)
    control(app, "penalty").set_value(10.0).run()
    assert app.query_params == {"folds": "4"}


def test_switching_language_keeps_the_settings_and_the_numbers():
    app = open_page(PAGE, data="auto", penalty=0.5, view="choice")
    assert "λ = 0.5 " in text_of(app)
    app.button_group(key="language@en").set_value("pt").run()
    assert app.query_params == {"data": "auto", "penalty": "0.5", "view": "choice", "lang": "pt"}
    assert "λ = 0,5," in text_of(app)
    assert text_of(open_page(PAGE, **app.query_params)) == text_of(app)


def test_reset_restores_the_defaults_and_keeps_the_view_and_the_language():
    app = open_page(PAGE, view="choice", data="auto", penalty=0.5, lang="pt")
    app.button(key="reset").click().run()
    assert app.query_params == {"view": "choice", "lang": "pt"}
    assert text_of(app) == text_of(open_page(PAGE, view="choice", lang="pt"))


def test_one_bad_value_leaves_the_others_in_force():
    assert open_page(PAGE, penalty=1e9, mixture="0,5", folds=1, unknown=1).query_params == {"mixture": "0.5"}


def test_a_slider_whose_range_narrows_stops_at_its_end_and_stays_there():
    app = open_page(PAGE, view="contest", noise_columns=253)
    control(app, "folds").set_value(2).run()
    most = str(round(1.3 * (263 // 2)) - 20)  # for half of the players, beside their own 20 coefficients
    assert app.query_params == {"view": "contest", "folds": "2", "noise_columns": most}
    app.button_group(key="language@en").set_value("pt").run()
    assert app.query_params["noise_columns"] == most
    assert "noise_columns" not in open_page(PAGE, view="contest", folds=2, noise_columns=253).query_params


def test_a_value_that_only_suits_another_table_gives_way_to_the_default_until_that_table_is_back():
    app = open_page(PAGE, penalty=1000)
    control(app, "folds").set_value(5).run()
    control(app, "data").set_value("mtcars").run()
    control(app, "folds").set_value(4).run()
    assert app.query_params == {"data": "mtcars", "folds": "4"}
    control(app, "data").set_value("hitters").run()
    assert app.query_params == {"penalty": "1000", "folds": "4"}


def test_the_home_page_counts_the_goals_met():
    app = open_page(PAGE, penalty=25)
    assert goals_met(app)
    app.switch_page(course.script("home")).run()
    total = sum(len(challenge.goals(lesson)) for lesson in course.LESSONS)
    assert app.get("progress")[0].proto.text == f"Goals met: 1 of {total}"


def test_a_prediction_is_explained_only_after_it_is_made():
    app = open_page(PAGE)
    assert "almost free" not in text_of(app)
    app.radio(key=f"answer.{PAGE}.predict.en").set_value("wrong_1").run()
    assert app.warning[0].value.startswith("**Not quite.** Squaring makes a tiny coefficient almost free")


def test_the_glossary_finds_a_term_by_any_of_its_names():
    for wanted in ("ponto de corte", "FixedThreshold"):
        app = open_page("glossary")
        app.text_input[0].set_value(wanted).run()
        assert app.markdown[-1].value.count("\n") == 2
        assert "**Threshold** | Ponto de corte" in app.markdown[-1].value


@pytest.mark.exhaustive
@pytest.mark.parametrize("page", course.PAGES)
def test_the_list_of_links_in_the_docs_is_up_to_date(page):
    introduction, *sections = re.split(r"\n(?=## )", (SITE / "docs" / "links.md").read_text("utf-8"))
    written = dict(zip(course.PAGES, sections, strict=True))
    assert (introduction, written[page]) == (links.INTRODUCTION, links.section(page)), "Run `make generated`."
