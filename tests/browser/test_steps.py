"""Guided steps in a real browser: the drag, the phone's dock, and progress after a reload."""

import pytest
from playwright.sync_api import expect

from benchmarks.browser import settle
from tests.browser.hands import PHONE, dragging, pixel, track

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("device", [{}, PHONE], ids=["laptop", "phone"])
def test_a_step_follows_the_drag_and_its_goal_outlasts_a_reload(visit, device):
    tab = visit("overfitting?step=4", **device)
    validation = tab.get_by_test_id("stMetricValue").last
    slider = track(tab, "degree")
    expect(slider).to_be_in_viewport()
    with dragging(tab, device, pixel(slider, 0.9, 0.5), pixel(slider, 3 / 14, 0.5)):
        expect(validation).to_have_text("1.098")
        assert "degree=" not in tab.url
    expect(tab.get_by_text("Degree 4 is best")).to_be_attached()
    settle(tab)
    tab.reload()
    expect(tab.get_by_text("Degree 4 is best")).to_be_attached(timeout=30_000)


def test_the_sidebar_leaves_with_its_controls_when_the_steps_begin(visit):
    tab = visit("overfitting")
    tab.locator(".st-key-way_in button").first.click()
    tab.locator(".st-key-step_next").wait_for()
    expect(tab.get_by_test_id("stSidebar")).to_be_hidden(timeout=10_000)
    tab.locator(".st-key-explore button").click()
    expect(track(tab, "degree")).to_be_visible()


SMALL_PHONE = PHONE | {"viewport": {"width": 390, "height": 720}}


def is_clear_of_the_dock(tab, selector):
    """Waits until all of the element lies between the top bar and the docked control."""
    clear = """(selector) => {
      const {top, bottom} = document.querySelector(selector).getBoundingClientRect();
      return top >= 44 && bottom <= document.querySelector(".st-key-step_control").getBoundingClientRect().top + 1;
    }"""
    return tab.wait_for_function(clear, arg=selector, timeout=10_000)


def test_a_phone_leads_from_a_met_goal_to_its_reason(visit):
    tab = visit("introduction?step=2", **SMALL_PHONE)  # the reason begins on the screen, and ends behind the dock
    tab.touchscreen.tap(**pixel(track(tab, "slope"), 2 / 3, 0.5))
    cue = tab.get_by_role("button", name="Goal met! See why")
    cue.tap()
    assert is_clear_of_the_dock(tab, "[data-testid=stAlert]")
    assert is_clear_of_the_dock(tab, ".st-key-step_next")
    expect(cue).to_be_hidden()


def test_a_phone_leads_from_an_answer_back_to_what_the_slider_moves(visit):
    tab = visit("decision_trees?step=5&lang=pt", **SMALL_PHONE)
    expect(tab.locator(".st-key-step_task")).to_be_in_viewport()
    tab.get_by_text("A acurácia cai nas duas bases").tap()
    settle(tab)
    tab.locator(".st-key-step_next").evaluate("button => button.scrollIntoView()")
    expect(tab.get_by_test_id("stMetric").first).not_to_be_in_viewport()
    tab.touchscreen.tap(**pixel(track(tab, "tree_depth"), 0.9, 0.5))
    assert is_clear_of_the_dock(tab, "[data-testid=stMetric]")
    assert is_clear_of_the_dock(tab, "[data-testid=stVegaLiteChart]")


def test_a_cue_leads_to_a_hint_that_is_out_of_sight_and_then_leaves(visit):
    tab = visit("subset_selection?step=4&lang=pt", **SMALL_PHONE)
    cue = tab.get_by_role("button", name="Dica ↓")
    cue.tap()
    assert is_clear_of_the_dock(tab, ".st-key-step_next")
    expect(cue).to_be_hidden()


def test_no_cue_covers_a_question_that_is_in_sight(visit):
    tab = visit("linear_regression?step=7&lang=pt", **SMALL_PHONE)
    expect(tab.get_by_text("Por que o coeficiente do peso mudou?").first).to_be_in_viewport()
    expect(tab.locator(".st-key-step_next")).not_to_be_in_viewport()
    expect(tab.locator(".step-cue")).to_be_hidden()
