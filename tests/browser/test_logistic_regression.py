import numpy as np
import pytest
from scipy.special import logit

from benchmarks.browser import CHART
from mlui.charts.canvas import Canvas
from mlui.frame import samples
from mlui.lessons.shared import lines
from mlui.lessons.shared.line_chart import RAILS
from tests.browser.hands import dragging, numbers, pixel, plot, with_mouse_and_finger

pytestmark = pytest.mark.browser


@with_mouse_and_finger
def test_dragging_both_handles_reaches_the_least_log_loss(visit, device):
    tab, problem = visit("logistic_regression", **device), samples.load("late_payments", 80).using(["instalment"])
    best = lines.turned(problem, 1)
    for rail in RAILS:
        goal = np.interp((logit(rail) - best.intercept) / best.slope, Canvas.of(problem).x_domain, (0, 1))
        with dragging(tab, device, pixel(plot(tab), 0.1, rail), pixel(plot(tab), goal, rail)):
            wanted = lines.line(problem, *numbers(tab, "log-odds =")).loss
            assert numbers(tab, "Log loss") == pytest.approx([wanted], 1e-3)
    assert tab.locator(CHART).first.get_by_text("Within 1%").count()
