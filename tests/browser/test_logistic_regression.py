import numpy as np
import pytest
from scipy.special import logit

from benchmarks.browser import CHART, settle
from mlui.charts.canvas import Canvas
from mlui.frame import samples
from mlui.lessons.shared import lines
from mlui.lessons.shared.line_chart import RAILS
from tests.browser.hands import dragging, handle, numbers, pixel, plot, with_mouse_and_finger

pytestmark = pytest.mark.browser


@with_mouse_and_finger
def test_dragging_both_handles_reaches_the_least_log_loss(visit, device):
    tab, problem = visit("logistic_regression", **device), samples.load("late_payments", 80).using(["instalment"])
    best = lines.flat_and_best(problem)[1]
    for number, rail in enumerate(RAILS):
        goal = np.interp((logit(rail) - best.intercept) / best.slope, Canvas.of(problem).x_domain, (0, 1))
        with dragging(tab, device, handle(tab, number), pixel(plot(tab), goal, rail)):
            wanted = lines.line(problem, *numbers(tab, "log-odds =")).loss
            assert numbers(tab, "Log loss") == pytest.approx([wanted], 1e-3)
        settle(tab)
    assert tab.locator(CHART).first.get_by_text("Within 1%").count()
    tab.locator("[data-testid=stAlertContentSuccess]", has_text="No formula gives the best curve").wait_for()
