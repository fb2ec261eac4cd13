import numpy as np
import pytest
from scipy.special import logit
from sklearn.linear_model import LinearRegression, LogisticRegression

from mlui.charts.canvas import Canvas
from mlui.frame.samples import load
from mlui.lessons.shared.line_chart import RAILS
from tests.pages.driver import goals_met, open_page


def best_handles(page):
    """Where scikit-learn's fit puts the two handles, as shares of their axis."""
    if page == "linear_regression":
        problem = load("cars")
        canvas = Canvas.of(problem)
        rails = np.interp(RAILS, (0, 1), canvas.x_domain)[:, None]
        return np.interp(
            LinearRegression().fit(problem.cells.numbers, problem.y).predict(rails), canvas.y_domain, (0, 1)
        )
    problem = load("late_payments", 80).using(["instalment"])
    fit = LogisticRegression(C=1e9).fit(problem.cells.numbers / 1000, problem.y == problem.positive_index)
    return np.interp(1000 * (logit(RAILS) - fit.intercept_) / fit.coef_[0], Canvas.of(problem).x_domain, (0, 1))


@pytest.mark.parametrize("page", ["linear_regression", "logistic_regression"])
def test_the_line_in_the_link_meets_the_goal_only_near_the_best(page):
    first, second = best_handles(page).round(3).tolist()
    assert goals_met(open_page(page, handle_1=first, handle_2=second)) == {"by_hand"}
    assert not goals_met(open_page(page, handle_1=first + 0.15, handle_2=second))
    assert not goals_met(open_page(page, handle_1=second, handle_2=second))
