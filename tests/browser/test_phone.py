"""The first screen of a phone, in Portuguese, whose words are the longer."""

import pytest
from playwright.sync_api import Locator, expect

from benchmarks.browser import CHART
from mlui.frame import course
from tests.browser.hands import VIEWS, each_view
from tests.pages.driver import views_of

pytestmark = pytest.mark.browser
WIDTH, HEIGHT = 390, 720
# Streamlit closes its sidebar after a choice in the menu only for a phone's user agent.
PHONE = {"has_touch": True, "user_agent": "Android Mobile", "viewport": {"width": WIDTH, "height": HEIGHT}}
DOCK = ".st-key-main_control"
TOP_BAR = 44
FIRST_PANEL = 400  # of a taller chart, whose other panels are a short scroll away
MEASURE = """([chart, dock, views]) => {
  const box = (element) => element?.getBoundingClientRect().toJSON();
  const all = (selector) => [...document.querySelectorAll(selector)];
  const isOnTop = (element) => {
    const {x, y, width, height} = box(element);
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };
  const inCharts = ".vega-bind:not(.st-key-drag_hand *)"; // a handle's slider shows only to the keyboard
  const controls = all(`${dock} [data-testid=stElementContainer], ${inCharts}`);
  return {
    head: Math.max(...all(`h1, .st-key-tools, ${views}`).map((each) => box(each).bottom)),
    chart: all(`${chart} :is(svg.marks, canvas)`).map(box).sort((one, other) => one.top - other.top)[0],
    reading: box(all("[data-testid=stAlert]")[0]),
    floor: Math.min(innerHeight, ...all(`${dock}:has(input), ${inCharts}`).map((each) => box(each).top)),
    controls: controls.length,
    hidden: controls.filter((each) => !isOnTop(each)).map((each) => each.textContent),
    width: all("[data-testid=stMain]")[0].scrollWidth,
    undescribed: all("[class*=st-key-data-]").length > 0 && !all(".st-key-about_table")[0]?.offsetHeight,
  };
}"""


@pytest.mark.parametrize("name", [*course.LESSONS, "compare", "what_if"])
def test_each_view_shows_its_main_control_with_its_chart(visit, name):
    tab = visit(f"{name}?lang=pt&view={views_of(name)[0]}", **PHONE)
    for view in each_view(tab, name, Locator.tap):
        seen = tab.evaluate(MEASURE, [CHART, DOCK, VIEWS])
        assert seen["head"] <= HEIGHT / 4, view
        assert seen["width"] <= WIDTH, view
        assert not seen["hidden"], view
        assert not seen["undescribed"], view
        chart = seen["chart"]
        assert TOP_BAR + chart["height"] <= (HEIGHT if chart["height"] > FIRST_PANEL else seen["floor"]), view
        if name in course.LESSONS:
            assert chart["top"] + min(chart["height"], FIRST_PANEL) <= seen["floor"], view
            assert seen["controls"] or tab.locator("[class*=st-key-drag_]").count(), view
        else:  # an analyst's page may open on its answer in words
            assert min(chart["bottom"], (seen["reading"] or chart)["bottom"]) <= seen["floor"], view


def test_the_other_controls_are_behind_a_labelled_button_and_ahead_of_the_menu(visit):
    tab = visit("regularization?lang=pt", **PHONE)
    data = tab.locator("[class*=st-key-data-]")
    expect(data).to_be_hidden()
    tab.get_by_role("button", name="Controles e menu").tap()
    expect(data).to_be_in_viewport()
    assert tab.locator(CHART).first.bounding_box()["y"] + 250 < tab.get_by_test_id("stSidebar").bounding_box()["y"]
    last = tab.get_by_test_id("stSidebarNav").get_by_text("E se?")
    assert data.bounding_box()["y"] < last.bounding_box()["y"]
    tab.get_by_test_id("stSidebarNav").get_by_text("Glossário").tap()
    expect(tab.locator("h1")).to_have_text("Glossário")
    expect(tab.get_by_role("button", name="Menu", exact=True)).to_be_visible()


def test_a_view_that_needs_typing_shows_its_boxes(visit):
    tab = visit("metrics?view=matrix&lang=pt", **PHONE)
    boxes = tab.locator(f"{DOCK} input")
    expect(boxes).to_have_count(4)
    boxes.first.fill("7")
    boxes.first.press("Enter")
    tab.wait_for_url("**tp=7*")


def test_a_tap_on_a_picture_opens_its_lesson(visit):
    tab = visit("?lang=pt", **PHONE)
    picture = tab.locator(".st-key-card_linear_regression img")
    expect(picture).to_be_in_viewport(ratio=1)
    assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    box = picture.bounding_box()
    tab.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(tab.locator("h1")).to_have_text("Regressão linear", timeout=30_000)
