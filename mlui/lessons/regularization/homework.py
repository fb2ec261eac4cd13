"""The homework's charts: the cross-validation curve without its marks, and a coefficient's path with a gap."""

import altair as alt
import numpy as np

from mlcore.homework.cases import Case
from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Domain, span
from mlui.charts.curves import curves_chart
from mlui.lessons.regularization.charts import paths_chart
from mlui.lessons.shared.homework import choose_row, column, heading, label
from mlui.text import plain

PENALTIES = np.geomspace(0.1, 10_000, 200)
GAP = 4  # times the question's penalty, on each side of it


def one_standard_error(case: Case) -> None:
    place, row = choose_row(case, "penalty")
    x = column(case, "penalty")
    y = column(case, "cv")
    low = y - column(case, "standard_error")
    high = y + column(case, "standard_error")
    lines = {"x": x, "y": y, "low": low, "high": high, "series": [style.role_name("cv")] * len(x)}
    domains = (x[0] / 1.3, x[-1] * 1.3), span(low, high)
    with place:
        draw(
            "cv",
            ruled_chart,
            *domains,
            tuple(x.tolist()),
            lines=lines,
            ruler={"x": [x[row]], "y": [high[row]]},
            present={"x": []},
            marks={"x": []},
        )


def ruled_chart(x_domain: Domain, y_domain: Domain, penalties: tuple[float, ...]) -> alt.LayerChart:
    """With a tick, a dot and a bold bar for each penalty, and a level line from the top of one of their bars."""
    titles = plain("parameter.penalty"), heading("rmse")
    curve = curves_chart(["cv"], titles, x_domain, y_domain, log=True, has_errors=False, ticks=penalties)
    bars = source("lines").mark_rule(color=style.ORANGE, strokeWidth=3)
    ruler = source("ruler").encode(y="y:Q")
    return layer(
        *curve.layer,
        bars.encode(x=alt.X("x:Q", axis=alt.Axis(labelSeparation=2)), y="low:Q", y2="high:Q"),
        source("lines").mark_circle(size=70, color=style.ORANGE, opacity=1).encode(x="x:Q", y="y:Q"),
        ruler.mark_rule(color=style.INK, strokeWidth=1.5, strokeDash=style.DASHED),
        ruler.mark_point(shape="diamond", filled=True, size=130, color=style.INK, opacity=1).encode(x="x:Q"),
    )


def ridge_slope(case: Case) -> None:
    penalty = float(case.given["penalty"])
    x = column(case, "x") - column(case, "x").mean()
    slopes = x @ column(case, "y") / (x @ x + PENALTIES)
    slopes[(penalty / GAP < PENALTIES) & (penalty * GAP > PENALTIES)] = np.nan
    look = {"name": "b", "color": style.BLUE}
    paths = {"x": PENALTIES, "y": slopes} | {field: [value] * len(slopes) for field, value in look.items()}
    domains = span(PENALTIES, margin=0), span(slopes, [0])
    draw("paths", paths_chart, label("slope"), *domains, 0, paths=paths, names={"x": []}, present={"x": [penalty]})
