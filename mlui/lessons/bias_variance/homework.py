"""The homework's chart: each sample's prediction at one place, between their mean and the truth."""

import altair as alt
import numpy as np

from mlcore.homework.cases import Case
from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Domain, span
from mlui.lessons.bias_variance.charts import darts_chart
from mlui.lessons.shared.homework import column
from mlui.text import plain


def expected_error(case: Case) -> None:
    predictions = column(case, "prediction")
    truth = float(case.given["truth"])
    band = truth + case.given.get("noise", 0) * np.array([-1, 1])
    draw(
        "darts",
        banded_chart,
        span(predictions, band, margin=0.15),
        darts={"x": column(case, "sample"), "y": predictions},
        centres={"y": [predictions.mean(), truth], "series": [plain("line.mean"), style.role_name("truth")]},
        noise={"y": band[:1], "y2": band[1:]},
    )


squared_bias = expected_error  # its question has no noise, and so its chart has no band


def banded_chart(y_domain: Domain) -> alt.LayerChart:
    band = source("noise").mark_rect(color=style.GREY, opacity=0.2).encode(y="y:Q", y2="y2:Q")
    darts, centres = darts_chart(y_domain).layer
    darts.mark.size = 150
    x = style.x_axis(plain("sample_number"), (0.5, 6.5)).axis(tickMinStep=1, format="d")
    return layer(darts.encode(x=x), centres, band)
