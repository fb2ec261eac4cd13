import pytest

from benchmarks.browser import CHART, MAIN_SLIDER
from mlui.frame import samples
from mlui.lessons.gradient_descent import numbers as lesson
from tests.browser.hands import PHONE, dragging, numbers, pixel, with_mouse_and_finger

pytestmark = pytest.mark.browser
STEP_SLIDER = f"{CHART} input[type=range]"


@with_mouse_and_finger
def test_the_step_slider_shows_that_steps_chain_rule(visit, device):
    tab = visit("gradient_descent", **device)
    run, slider = (
        lesson.run(lesson.cost_surface(samples.load("cars"), True), (0, 0), 0.03, 30),
        tab.locator(STEP_SLIDER),
    )
    with dragging(tab, device, pixel(slider, 0.08, 0.5), pixel(slider, 0.6, 0.5)):
        step = int(slider.input_value())
        assert 10 < step < 25
        assert numbers(tab, "cost L") == pytest.approx([step, run.costs[step]], 1e-4)
        for column, name in enumerate("ab"):
            wanted = [run.walk.mean_products[step, column], -2 * run.walk.mean_products[step, column]]
            assert numbers(tab, f"∂L/∂{name}")[-2:] == pytest.approx(wanted, 1e-4)
            assert numbers(tab, f"{name} ←")[-1] == pytest.approx(run.walk.points[step + 1, column], 1e-4)


def test_the_chain_rule_follows_a_new_rate(visit):
    tab = visit("gradient_descent?learn_rate=0.1")
    tab.locator(MAIN_SLIDER).first.press("End")
    tab.locator(CHART).get_by_text(" − 2 × ").first.wait_for()
    run = lesson.run(lesson.cost_surface(samples.load("cars"), True), (0, 0), 2, 30)
    assert numbers(tab, "a ←")[-1] == pytest.approx(run.walk.points[2, 0], 1e-4)


def test_a_phone_gets_a_taller_chart_which_keeps_its_height(visit):
    tab = visit("gradient_descent", **PHONE)
    chart = tab.locator(f"{CHART} svg.marks")
    height = chart.bounding_box()["height"]
    tab.locator(STEP_SLIDER).press("End")
    tab.locator(CHART).get_by_text("Step 30:").wait_for()
    assert chart.bounding_box()["height"] == height > 550


def test_a_key_steps_through_annealing(visit):
    tab, runs = visit("gradient_descent?view=bumps&temperature=3"), lesson.descend_and_anneal(4.75, 3)
    for key in ("Home", *["ArrowRight"] * 7):
        tab.locator(STEP_SLIDER).press(key)
    tab.locator(CHART).get_by_text(f"Temperature: {runs.temperatures[7]:.2f}").wait_for(timeout=10_000)
    found = numbers(tab, "Descent")[0], numbers(tab, "Annealing")[0]
    assert found == pytest.approx((runs.descent[7], runs.annealing[7]), abs=0.006)
