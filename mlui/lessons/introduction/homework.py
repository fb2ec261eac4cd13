"""The homework's charts: each medium's line, and the three sets as shares of a square."""

import altair as alt
import numpy as np

from mlcore.homework.cases import Case
from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Domain, span
from mlui.lessons.introduction.charts import MARKS_ACROSS, draw_parts, gains_chart
from mlui.lessons.introduction.numbers import BUDGETS
from mlui.lessons.shared.homework import column
from mlui.text import plain


def moved_budget(case: Case) -> None:
    budgets = column(case, "budget")
    parameters = column(case, "parameter")
    gains = np.outer(parameters, BUDGETS)
    names = [plain(f"medium.{medium}") for medium in case.table["medium"]]
    model = {"x": np.tile(BUDGETS, 3).astype(float), "y": gains.ravel(), "series": np.repeat(names, len(BUDGETS))}
    spent = {"x": budgets, "y": parameters * budgets}
    draw("gains", spent_chart, span(gains), model=model, spent=spent, truth={"x": []}, present={"x": []})


def spent_chart(y_domain: Domain) -> alt.LayerChart:
    dots = source("spent").mark_circle(size=130, color=style.INK, opacity=1)
    chart = gains_chart(y_domain)
    return layer(*chart.layer, dots.encode(x="x:Q", y="y:Q"))


def three_sets(case: Case) -> None:
    """The shares are multiples of 5%, so the test set is whole lines of marks, and the validation set whole columns."""
    down, across = np.divmod(np.arange(MARKS_ACROSS**2), MARKS_ACROSS)
    is_test = 100 * down >= MARKS_ACROSS * (100 - case.given["test"])
    is_validation = ~is_test & (100 * across >= MARKS_ACROSS * (100 - case.given["validation"]))
    parts = {"train": ~is_test & ~is_validation, "validation": is_validation, "test": is_test}
    draw_parts({name: np.flatnonzero(is_in) for name, is_in in parts.items()})
