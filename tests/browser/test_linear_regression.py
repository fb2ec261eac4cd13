import numpy as np
import pytest

from benchmarks.browser import CHART, MAIN_SLIDER, settle
from mlui.charts.canvas import Canvas
from mlui.frame import samples
from mlui.lessons.linear_regression import numbers as lesson
from mlui.lessons.shared import lines
from mlui.lessons.shared.line_chart import RAILS
from tests.browser.hands import dragging, handle, numbers, pixel, plot, with_mouse_and_finger

pytestmark = pytest.mark.browser


@with_mouse_and_finger
def test_dragging_both_handles_reaches_least_squares(visit, device):
    tab, problem = visit("linear_regression", **device), samples.load("cars")
    canvas, best = Canvas.of(problem), lines.flat_and_best(problem)[1]
    for number, rail in enumerate(RAILS):
        x = np.interp(rail, (0, 1), canvas.x_domain)
        goal = np.interp(best.intercept + best.slope * x, canvas.y_domain, (0, 1))
        with dragging(tab, device, handle(tab, number), pixel(plot(tab), rail, goal)):
            a, b = numbers(tab, "ŷ =")
            assert a + b * x == pytest.approx(best.intercept + best.slope * x, abs=1)
            assert numbers(tab, "Sum of squares") == pytest.approx([lines.line(problem, a, b).loss], 1e-3)
        settle(tab)
    assert tab.locator(CHART).first.get_by_text("Within 1%").count()
    tab.locator("[data-testid=stAlertContentSuccess]", has_text="leaves the smallest squares").wait_for()


def test_the_visitors_line_outlasts_the_slider_and_a_resize(visit):
    tab = visit("linear_regression")
    with dragging(tab, {}, pixel(plot(tab), 0.15, 0.5), pixel(plot(tab), 0.15, 0.2)):
        mine = numbers(tab, "ŷ =")
    tab.locator(MAIN_SLIDER).first.press("ArrowRight")
    tab.get_by_text("The slider's line leaves").wait_for()
    settle(tab)
    assert numbers(tab, "ŷ =") == mine
    tab.set_viewport_size({"width": 1200, "height": 900})
    settle(tab)
    assert numbers(tab, "ŷ =") == mine


@with_mouse_and_finger
def test_drags_add_up_to_turn_the_plane(visit, device):
    tab = visit("linear_regression?view=plane", **device)
    heights = lesson.corners(samples.load("mtcars").using(["wt", "disp"]))["height"]
    corners = [tab.locator(CHART).locator(f"text:text-is('{height:.4g}')").last for height in heights]
    start = handle(tab)
    for right, down, angles in ((20, 60, [340, 50]), (40, -100, [0, 0])):
        with dragging(tab, device, start, {"x": start["x"] + right, "y": start["y"] + down}):
            assert numbers(tab, "Turned") == angles
    # Seen from the front and level, each corner stands as high as the plane is there.
    assert np.corrcoef(heights, [corner.bounding_box()["y"] for corner in corners])[0, 1] < -0.9999
