"""The homework's charts: each medium's line, and the three sets as shares of a square."""

import altair as alt
import numpy as np

from mlcore.homework.cases import Case
from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Domain, span
from mlui.charts.curves import haloed
from mlui.lessons.introduction.charts import MARKS_ACROSS, draw_parts, gain_channels
from mlui.lessons.introduction.numbers import BUDGETS
from mlui.lessons.shared.homework import column
from mlui.text import plain

NAME_ABOVE = 112  # the budget at which a name over its line ends
NAME_BELOW = 94  # and at which one under its line begins


def moved_budget(case: Case) -> None:
    budgets = column(case, "budget")
    parameters = column(case, "parameter")
    gains = np.outer(parameters, BUDGETS)
    names = [plain(f"medium.{medium}") for medium in case.table["medium"]]
    model = {"x": np.tile(BUDGETS, 3).astype(float), "y": gains.ravel(), "series": np.repeat(names, len(BUDGETS))}
    spent = {"x": budgets, "y": parameters * budgets}
    # The lower of the two closest lines has its name underneath, so that no two names meet.
    order = np.argsort(parameters)
    is_below = np.arange(len(names)) == order[np.diff(parameters[order]).argmin()]
    places = np.where(is_below, NAME_BELOW, NAME_ABOVE).astype(float)
    labels = {"x": places, "y": parameters * places, "series": names, "below": is_below}
    draw("gains", spent_chart, span(gains), model=model, spent=spent, names=labels)


def spent_chart(y_domain: Domain) -> alt.LayerChart:
    x, y, color = gain_channels(y_domain)
    names = source("names").encode(x=x, y=y, color=color, text="series:N")
    side = {"align": alt.expr("datum.below ? 'left' : 'right'"), "dy": alt.expr("datum.below ? 13 : -12")}
    return layer(
        source("model").mark_line(strokeWidth=3.5).encode(x=x, y=y, color=color),
        *haloed(names, fontSize=14, fontWeight=700, **side),
        source("spent").mark_circle(size=130, color=style.INK, opacity=1).encode(x=x, y=y),
    )


def three_sets(case: Case) -> None:
    """The shares are multiples of 5%, so the test set is whole lines of marks, and the validation set whole columns."""
    down, across = np.divmod(np.arange(MARKS_ACROSS**2), MARKS_ACROSS)
    is_test = 100 * down >= MARKS_ACROSS * (100 - case.given["test"])
    is_validation = ~is_test & (100 * across >= MARKS_ACROSS * (100 - case.given["validation"]))
    parts = {"train": ~is_test & ~is_validation, "validation": is_validation, "test": is_test}
    draw_parts({name: np.flatnonzero(is_in) for name, is_in in parts.items()})
