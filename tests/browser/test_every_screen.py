import pytest
from playwright.sync_api import Locator

from benchmarks.browser import CHART, MAIN_SLIDER
from mlui.frame import course
from tests.browser.hands import each_view
from tests.pages.driver import views_of

pytestmark = pytest.mark.browser
PICTURES = """chart => [...document.querySelectorAll(chart)]
  .map(each => each.querySelector("canvas")?.toDataURL() ?? each.querySelector("svg.marks")?.innerHTML).join()"""


def assert_a_chart_follows(tab, slider):
    before, address = tab.evaluate(PICTURES, CHART), tab.url
    slider.press("ArrowLeft" if slider.evaluate("input => +input.value >= +input.max") else "ArrowRight")
    tab.wait_for_function(f"([chart, before]) => ({PICTURES})(chart) != before", arg=[CHART, before], timeout=30_000)
    tab.wait_for_function("address => location.href != address", arg=address)


@pytest.mark.parametrize("name", [*course.LESSONS, "compare", "what_if"])
def test_every_chart_draws_and_one_follows_the_main_slider(visit, name):
    tab = visit(f"{name}?view={views_of(name)[-1]}")  # the phone's tests begin at the first
    for view in each_view(tab, name, Locator.click):
        tab.wait_for_selector(CHART)
        assert not tab.locator("[data-testid=stException], .katex-error").count(), view
        slider = tab.locator(MAIN_SLIDER).first
        if name in course.LESSONS and slider.count():
            assert_a_chart_follows(tab, slider)
