"""The ranking of models, and the chosen one's errors, calibration, costs and partial dependence."""

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st

from mlcore.comparison.dependence import Dependence
from mlcore.comparison.recent_past import RecentPast
from mlcore.comparison.thresholds import Thresholds
from mlcore.models.baseline import BASELINE
from mlcore.schema import Kind
from mlui.charts import draw, layer, source, style
from mlui.charts.bars import draw_estimates
from mlui.charts.canvas import Domain, span
from mlui.charts.curves import draw_curves
from mlui.text import plain

RANKING_HEIGHT = 320
MOST_CURVES = 30


def draw_ranking(ranking: pd.DataFrame, metric: str, recent: RecentPast | None = None) -> None:
    """Each model's score and that of the recent past, and beside them the paired differences to the best."""
    names = [plain(f"model.{row.model}") + "*" * row.screened for row in ranking.itertuples()]
    table, unit = ranking.assign(name=names), plain(f"metric.{metric}")
    left, right = st.columns(2)
    with left:
        mean, error = table["mean"].to_numpy(), table["std_err"].to_numpy()
        if recent:
            names = [*names, plain("series.recent_past")]
            mean, error = np.append(mean, recent.mean), np.append(error, recent.std_err)
        draw_estimates("ranking", names, mean, mean - error, mean + error, unit, height=RANKING_HEIGHT)
    # A baseline that is far behind would squeeze the differences that matter.
    rivals = table[(table["model"] != BASELINE.name) | table["tied"] | (len(table) < 3)]
    with right:
        gap, half = rivals["behind"].to_numpy(), rivals["behind_margin"].to_numpy()
        names, title = rivals["name"].tolist(), plain("axis.behind", metric=unit)
        draw_estimates("behind", names, gap, gap - half, gap + half, title, reference=0, height=RANKING_HEIGHT)


def draw_agreement(name: str, table: pd.DataFrame, titles: tuple[str, str]) -> None:
    """`observed` against `predicted`, over the diagonal where they agree. With `low` and `high`, the rows are bins."""
    points = table.filter(["predicted", "observed", "low", "high", "rows"]).astype(float)
    domain = span(points.filter(["predicted", "observed", "low", "high"]))
    points = points.rename(columns={"predicted": "x", "observed": "y"}).reset_index(drop=True)
    draw(name, agreement_chart, titles, domain, "rows" in table, points=points, diagonal={"x": domain, "y": domain})


def agreement_chart(titles: tuple[str, str], domain: Domain, binned: bool) -> alt.LayerChart:
    x, y = style.x_axis(titles[0], domain), style.y_axis(titles[1], domain)
    points = source("points").encode(x=x, y=y)
    tips = [style.tip("x", titles[0]), style.tip("y", titles[1])]
    diagonal = source("diagonal").mark_line(color=style.VERMILION, strokeWidth=2).encode(x=x, y=y)
    if not binned:
        return layer(points.mark_circle(size=40, color=style.BLUE, opacity=0.65).encode(tooltip=tips), diagonal)
    low, tips = style.y_axis(titles[1], domain, "low"), [*tips, style.tip("rows", plain("axis.rows"), ",d")]
    return layer(
        diagonal,
        points.mark_rule(color=style.BLUE, strokeWidth=2).encode(y=low, y2="high:Q"),
        points.mark_circle(size=90, color=style.BLUE, opacity=1).encode(tooltip=tips),
    )


def draw_costs(on_folds: Thresholds, false_positive: float, false_negative: float, threshold: float) -> None:
    """The curve on which the threshold was chosen."""
    x = np.linspace(0, 1, 201)
    costs = on_folds.costs(false_positive, false_negative)[np.searchsorted(on_folds.values, x)]
    titles = plain("axis.threshold"), plain("axis.cost")
    draw_curves("costs", x, {"cv": costs}, titles, present=min(threshold, 1.0), y_domain=(0.0, span(costs)[1]))


def draw_dependence(dependence: Dependence, label: int | None, title: str) -> None:
    """Some rows' own curves, and the mean of all. `label` is a class's position, or None for a number."""
    curves = dependence.curves if label is None else dependence.curves[..., label]
    shown, values, kind = curves[:MOST_CURVES], dependence.values, dependence.kind
    x = values.tz_localize(None).as_unit("ms").asi8 * 1.0 if kind == "date" else values.to_numpy()
    each = {"x": np.tile(x, len(shown)), "y": shown.ravel(), "row": np.repeat(np.arange(len(shown)), len(x)) * 1.0}
    mean = {"x": x, "y": curves.mean(axis=0)}
    x_domain = span(x, margin=0.02) if kind == "number" else None
    titles = dependence.predictor, title
    draw("dependence", dependence_chart, titles, kind, x_domain, span(shown, mean["y"]), each=each, mean=mean)


def dependence_chart(titles: tuple[str, str], kind: Kind, x_domain: Domain | None, y_domain: Domain) -> alt.LayerChart:
    if x_domain:
        x, tip = style.x_axis(titles[0], x_domain), style.tip("x", titles[0])
    elif kind == "date":
        x = alt.X("x:T", title=titles[0], scale=alt.Scale(type="utc"), axis=alt.Axis(format="%Y-%m-%d", tickCount=4))
        tip = alt.Tooltip("utcyearmonthdate(x):T", title=titles[0], format="%Y-%m-%d")
    else:
        x = alt.X("x:N", title=titles[0], sort=None, axis=alt.Axis(labelAngle=-30, labelLimit=90))
        tip = alt.Tooltip("x:N", title=titles[0])
    labels = [plain("series.mean"), plain("series.each")]
    color = style.by_series(labels, (style.VERMILION, style.GREY))["color"]
    mean, each = (
        source(name)
        .transform_calculate(series=repr(words))
        .encode(x=x, y=style.y_axis(titles[1], y_domain), color=color)
        for name, words in zip(("mean", "each"), labels, strict=True)
    )
    return layer(
        each.mark_line(strokeWidth=1, opacity=0.45).encode(detail="row:N"),
        mean.mark_line(strokeWidth=3.5),
        mean.mark_circle(size=50, opacity=1).encode(tooltip=[tip, style.tip("y", titles[1])]),
    )
