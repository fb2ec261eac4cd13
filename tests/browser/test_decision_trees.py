import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHART
from mlcore.teaching.split_gain import split_gain
from mlui.charts.canvas import Canvas
from mlui.frame import samples
from mlui.frame.columns import complete_on
from tests.browser.hands import dragging, handle, numbers, pixel, plot, with_mouse_and_finger

pytestmark = pytest.mark.browser


@with_mouse_and_finger
@pytest.mark.parametrize(
    ("data", "column", "kind", "cuts"),
    [("penguins", "flipper_length_mm", "gini", (195.5, 206.5)), ("cars", "speed", "squared_error", (17.5, 9.5))],
)
def test_the_gain_is_worked_out_during_the_drag(visit, device, data, column, kind, cuts):
    tab, problem = visit(f"decision_trees?view=split&data={data}", **device), complete_on(samples.load(data), [column])
    for cut in cuts:
        end = pixel(plot(tab), np.interp(cut, Canvas.of(problem).x_domain, (0, 1)), 0.5)
        wanted = split_gain(problem.y, problem.cells.numbers[:, 0] <= cut, kind)
        with dragging(tab, device, handle(tab), end):
            assert numbers(tab, "Left") == pytest.approx([cut, wanted["left_rows"], wanted["left"]], 1e-3)
            assert numbers(tab, "Right") == pytest.approx([cut, wanted["right_rows"], wanted["right"]], 1e-3)
            assert numbers(tab, "Gain: ")[2] == pytest.approx(wanted["gain"], 1e-3)


def test_the_keyboard_moves_the_cut(visit):
    tab = visit("decision_trees?view=split")
    start = numbers(tab, "Left")[0]
    for _ in range(3):
        tab.locator(".vega-bind input").press("ArrowRight")
    expect(tab.locator(CHART)).to_contain_text(f"Left (≤ {start + 4})")


def test_the_cut_is_written_with_a_comma_in_portuguese(visit):
    tab = visit("decision_trees?view=split&data=cars&lang=pt")
    slider = tab.locator(".vega-bind input")
    slider.fill("12.3")
    expect(tab.locator(".vega-bind")).to_contain_text("12,3")
