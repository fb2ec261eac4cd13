import pytest

from benchmarks.browser import CHART, MAIN_SLIDER
from mlui.frame import course
from tests.pages.driver import screens

pytestmark = pytest.mark.browser
PICTURES = """chart => [...document.querySelectorAll(chart)]
  .map(each => each.querySelector("canvas")?.toDataURL() ?? each.querySelector("svg.marks")?.innerHTML).join()"""


@pytest.mark.parametrize(("name", "view"), screens([*course.LESSONS, "compare", "what_if"]))
def test_every_chart_draws_and_one_follows_the_main_slider(visit, name, view):
    tab = visit(f"{name}?view={view}")
    tab.wait_for_selector(CHART)
    assert not tab.locator("[data-testid=stException], .katex-error").count()
    slider = tab.locator(MAIN_SLIDER).first
    if name in course.LESSONS and slider.count():
        before, address = tab.evaluate(PICTURES, CHART), tab.url
        slider.press("ArrowLeft" if slider.evaluate("input => +input.value >= +input.max") else "ArrowRight")
        tab.wait_for_function(
            f"([chart, before]) => ({PICTURES})(chart) != before", arg=[CHART, before], timeout=30_000
        )
        tab.wait_for_function("address => location.href != address", arg=address)
