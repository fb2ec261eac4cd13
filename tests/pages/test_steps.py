"""What must hold of every guided step. A new step is covered by being declared."""

import re

import pytest

from mlcore.wording import LANGUAGES, fill
from mlui import PACKAGE
from mlui.frame import course, steps
from mlui.frame.controls import encode
from mlui.glossary.search import terms
from mlui.text import with_shared
from tests.app.test_text import placeholders
from tests.pages.driver import assert_sound, charts, control, dataset, done, open_page, text_of

GUIDED = [lesson for lesson in course.LESSONS if steps.of_lesson(lesson)]
every_step = pytest.mark.parametrize(
    ("lesson", "number", "step"),
    [
        pytest.param(lesson, number, step, id=f"{lesson}-{step.name}")
        for lesson in GUIDED
        for number, step in enumerate(steps.of_lesson(lesson), 1)
    ],
)


def on_screen(app):
    """All but the step's own words."""
    data = [{name: frame.to_json() for name, frame in datasets.items()} for _, datasets in charts(app)]
    run = app.session_state["run"]
    return data, [metric.label for metric in app.metric], len(app.info), len(app.dataframe), run.only_controls


@pytest.mark.parametrize("lesson", GUIDED)
def test_a_lesson_has_five_to_eight_steps_and_ends_in_a_recap(lesson):
    *others, last = steps.of_lesson(lesson)
    assert 4 <= len(others) <= 7
    assert last.mistakes
    assert last.book
    assert not last.charts


@every_step
def test_a_step_is_whole_in_both_languages(lesson, number, step):
    sentences = [step.title, step.text, step.question, step.task, step.hint, step.why, step.mistakes, step.book]
    sentences += [part for answer in step.answers.values() for part in (answer.text, answer.why)]
    for sentence in filter(None, sentences):
        assert set(sentence) == set(LANGUAGES)
        assert placeholders(sentence["en"]) == placeholders(sentence["pt"])
    assert not (step.goal and step.answers)
    assert {bool(part) for part in (step.goal, step.task, step.hint, step.why, step.solution)} in ({True}, {False})
    assert bool(step.question) == ("right" in step.answers) == (len(step.answers) > 1)
    assert len({answer.why["en"] for answer in step.answers.values()}) == len(step.answers)
    assert step.goal or step.answers or not step.hidden


@every_step
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_step_asks_before_it_shows(lesson, number, step, language):
    app = open_page(lesson, step=number, lang=language)
    run = app.session_state["run"]
    assert app.query_params == {"step": str(number), "lang": language}
    if step.charts:
        assert_sound(app)
        assert len(charts(app)) == len(set(step.charts) - set(step.hidden))
        assert run.view == step.view
        assert set(step.control) <= set(run.controls)
        for name, value in step.settings.items():
            found = run.signals[name]["value"] if name in run.signals else run.values[name]
            assert encode(found) == encode(value), f"{name} has no such notch"
    before = on_screen(app)
    assert (step.name in done(app, "step")) != bool(step.answers or step.goal)
    for answer in step.answers:
        app.radio(key=f"answer.{lesson}.{step.name}.{language}").set_value(answer).run()
        assert not app.exception
        assert app.success if answer == "right" else app.warning
    if step.goal:
        assert set(step.solution) <= set(step.control)
        marks = [label for _, datasets in charts(app) for label in datasets.get("marks", {}).get("label", ())]
        assert with_shared(lesson)["mark.best"][language] not in marks, "a mark gives the goal away"
        why = fill(step.why[language], language, run.values | run.facts, str)
        app.session_state["settings"].moved.update(step.control)
        assert step.name not in done(app.run(), "step"), "the step's own settings meet its goal"
        app = open_page(lesson, step=number, lang=language, **step.solution)
        assert step.name not in done(app, "step"), "a link meets the goal"
        before = on_screen(app)
        app.session_state["settings"].moved.update(step.solution)
        assert not app.run().exception
        run = app.session_state["run"]
        assert fill(step.why[language], language, run.values | run.facts, str) == why, "`why` follows the control"
    assert step.name in done(app, "step")
    is_asked_by_the_page = run.parts.intersection(step.hidden)
    assert not step.hidden or is_asked_by_the_page or on_screen(app) != before, "`hidden` hides nothing"


def test_every_link_to_the_glossary_names_a_term():
    linked = {
        name for path in PACKAGE.rglob("*.toml") for name in re.findall(r"\(term:(.*?)\)", path.read_text("utf-8"))
    }
    assert linked
    assert {f"term.{name}" for name in linked} <= set(terms())


def test_a_term_leads_to_its_meaning():
    assert '](glossary?term=training&lang=pt "' in text_of(open_page("overfitting", step=2, lang="pt"))
    assert open_page("glossary", term="overfitting").info[0].value.startswith("**Overfitting")


def test_what_is_hidden_is_not_sent_until_the_answer():
    app = open_page("overfitting", step=3)
    assert (len(dataset(app, "points")), len(app.metric), len(app.info)) == (30, 1, 0)
    app.radio[0].set_value("same").run()
    assert (len(dataset(app, "points")), len(app.metric), len(dataset(app, "truth"))) == (60, 2, 0)


def test_a_goal_that_is_lost_again_was_met_earlier_and_still_leads_on():
    app = open_page("metrics", step=3)
    assert control(app, "bias").set_value(1.2).run().success
    assert not control(app, "bias").set_value(0.5).run().success
    assert "You met this goal earlier" in text_of(app)
    assert app.button(key="step_next").label == "Next step"


def test_a_link_changes_only_the_steps_own_control():
    app = open_page("overfitting", step=2, degree=5, noise=3, view="time")
    assert app.query_params == {"step": "2", "degree": "5"}
    assert app.session_state["run"].values["noise"] == 1
    assert "step" not in open_page("overfitting", step=99).query_params


def test_home_and_the_lesson_go_on_from_the_first_step_not_done():
    app = open_page("overfitting")
    app.button(key="guide").click().run()
    app.radio[0].set_value("right").run()
    app.button(key="step_next").click().run()
    control(app, "degree").set_value(15).run()
    app.button(key="explore").click().run()
    assert app.query_params == {"degree": "15"}
    assert app.button(key="guide").label == "Go on from step 3"
    app.switch_page(course.script("home")).run()
    assert "2 of 7 steps" in [bar.proto.text for bar in app.get("progress")]


def test_next_leads_through_every_view():
    app = open_page("overfitting", view="rows", degree=3)
    assert app.button(key="next_view").click().run().query_params == {"view": "time"}


def test_neither_a_link_nor_an_unrelated_control_meets_a_goal():
    assert not done(open_page("overfitting", degree=4), "goal")
    noisy = open_page("overfitting", noise=1.1)
    assert not done(control(noisy, "degree").set_value(4).run(), "goal")
    assert "other controls are as they started" in text_of(noisy)
    assert done(control(open_page("overfitting"), "degree").set_value(4).run(), "goal") == {"sweet_spot"}
