"""The homework's charts: the neighbours of any place without their mean, and six people without their distances."""

from dataclasses import replace

import altair as alt
import numpy as np

from mlcore.homework.cases import Case
from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Domain, span
from mlui.charts.curves import haloed
from mlui.charts.fit import Axes, points_data
from mlui.lessons.nearest_neighbors.charts import neighbors_chart
from mlui.lessons.nearest_neighbors.six_people import people_chart
from mlui.lessons.shared.homework import axes_of, canvas_of, column, heading, label


def neighbour_average(case: Case) -> None:
    canvas = canvas_of(case.table)
    at = float(case.given["at"])
    axes = replace(axes_of(canvas), x_domain=span(column(case, "x"), [at], margin=0.08), point_size=60)
    draw(
        "neighbors",
        asked_chart,
        axes,
        drag=True,
        model={"x": []},
        rows={**points_data(canvas), "row": np.arange(len(canvas.problem), dtype=float)},
        rule={"k": [float(case.given["k"])], "power": [2.0], "per_x": [1.0], "per_y": [0.0]},
        asked={"x": [at]},
    )


def asked_chart(axes: Axes) -> alt.LayerChart:
    asked = source("asked").encode(x=style.x_axis(axes.x_title, axes.x_domain))
    line = asked.mark_rule(color=style.VERMILION, strokeWidth=2, strokeDash=style.DASHED)
    name = haloed(asked.encode(y=alt.value(6), text=alt.value(label("predict_here"))), fontWeight=600)
    chart = neighbors_chart(axes, predicts=False)
    chart.layer = [line, *name, *chart.layer]
    return chart


def standardised_distance(case: Case) -> None:
    new = {"x": [float(case.given["weight"])], "y": [case.given["height"]]}
    people = {"x": column(case, "weight"), "y": column(case, "height")}
    links = people | {"x2": new["x"] * 6, "y2": new["y"] * 6, "text": [""] * 6}
    steps = np.arange(-5, 6)
    grids = [(case.given[name] + steps * case.given[f"{name}_sd"]).round(2).tolist() for name in ("weight", "height")]
    draw(
        "people",
        gridded_chart,
        (span(people["x"], new["x"], margin=0.18), span(people["y"], new["y"], margin=0.18)),
        grids,
        people=people | {"text": list(map(str, case.table["person"]))},
        new=new | {"text": [label("new")]},
        links=links,
    )


def gridded_chart(domains: tuple[Domain, Domain], grids: list[list[float]]) -> alt.LayerChart:
    """With grid lines at these weights and heights."""
    titles = heading("weight"), heading("height")
    x = style.x_axis(titles[0], domains[0]).axis(values=grids[0], grid=True, gridColor=style.GREY, gridOpacity=0.4)
    y = style.y_axis(titles[1], domains[1]).axis(values=grids[1], format=".2f", gridColor=style.GREY, gridOpacity=0.4)
    return layer(source("new").mark_text(text="").encode(x=x, y=y), *people_chart(titles, domains, []).layer)
