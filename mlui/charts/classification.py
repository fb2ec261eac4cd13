"""A classifier's errors: the confusion matrix, and the ROC and precision-recall curves."""

from collections.abc import Sequence

import altair as alt
import numpy as np

from mlcore.comparison.thresholds import Thresholds
from mlui.charts import HEIGHT, draw, layer, source, style
from mlui.text import plain

UNIT = (-0.02, 1.02)
MOST_NUMBERED = 12  # with more classes than this, a cell is too small for its count


def draw_confusion(counts: np.ndarray, labels: Sequence[str], height: int = HEIGHT) -> None:
    """Counts (observed, predicted) in the order of `labels`. A cell's shade is its share of the observed class."""
    observed, predicted = np.indices(counts.shape).reshape(2, -1)
    names = np.array(labels, dtype=str)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    cells = {"observed": names[observed], "predicted": names[predicted], "right": observed == predicted}
    cells |= {"count": counts.ravel().astype(float), "share": shares.ravel()}
    draw("confusion", confusion_chart, tuple(labels), height, cells=cells)


def confusion_chart(labels: Sequence[str], height: int) -> alt.LayerChart:
    scale = alt.Scale(domain=list(labels), paddingInner=0.04)
    few = len(labels) <= 4
    observed, predicted = plain("axis.observed"), plain("axis.predicted")
    across = alt.Axis(labelAngle=0 if few else -45, labelLimit=90, labelOverlap=len(labels) > MOST_NUMBERED)
    base = source("cells").encode(
        x=alt.X("predicted:N", title=predicted, scale=scale, axis=across),
        y=alt.Y("observed:N", title=observed, scale=scale, axis=alt.Axis(labelLimit=90)),
        tooltip=[
            alt.Tooltip("observed:N", title=observed),
            alt.Tooltip("predicted:N", title=predicted),
            style.tip("count", plain("axis.rows"), ",d"),
            style.tip("share", plain("axis.share_of_observed"), ".1%"),
        ],
    )
    color = alt.expr(f"datum.right ? '{style.BLUE}' : '{style.ORANGE}'")
    layers = [base.mark_rect(fill=color, fillOpacity=alt.expr("0.06 + 0.6 * datum.share"), cornerRadius=3)]
    if len(labels) <= MOST_NUMBERED:
        numbers = base.mark_text(fontSize=22 if few else 12, fontWeight=600, dy=-8 if few else 0)
        layers.append(numbers.encode(text=alt.Text("count:Q", format=",d")))
    if few:
        layers.append(base.mark_text(dy=14).encode(text=alt.Text("share:Q", format=".0%")))
    return layer(*layers, height=height)


def draw_roc(table: Thresholds, threshold: float | None, height: int = HEIGHT) -> None:
    """The ROC curve over the diagonal of chance, with `threshold` marked."""
    titles = plain("axis.false_positive_rate"), plain("metric.recall")
    draw_trade_off("roc", table, threshold, table.false_positive_rate, table.recall, (0.0, 1.0), titles, height)


def draw_precision_recall(table: Thresholds, threshold: float | None, height: int = HEIGHT) -> None:
    """Precision against recall over the level of chance, which is the share of positives."""
    titles = plain("metric.recall"), plain("metric.precision")
    chance = table.prevalence, table.prevalence
    draw_trade_off("precision_recall", table, threshold, table.recall, table.precision, chance, titles, height)


def draw_trade_off(
    name: str,
    table: Thresholds,
    threshold: float | None,
    x: np.ndarray,
    y: np.ndarray,
    chance: tuple[float, float],
    titles: tuple[str, str],
    height: int,
) -> None:
    def points(places: np.ndarray) -> dict[str, np.ndarray]:
        places = places[~np.isnan(x[places] + y[places])]
        values = np.where(np.isinf(table.values[places]), np.nan, table.values[places])
        return {"x": x[places], "y": y[places], "threshold": values, "order": places.astype(float)}

    marked = np.array([] if threshold is None else [table.index(threshold)], dtype=int)
    curve, point = points(np.union1d(table.outline(), marked)), points(marked)
    point["threshold"] = np.full(len(point["x"]), np.nan if threshold in (None, np.inf) else threshold)
    draw(name, trade_off_chart, titles, height, curve=curve, point=point, chance={"x": [0.0, 1.0], "y": chance})


def trade_off_chart(titles: tuple[str, str], height: int) -> alt.LayerChart:
    axes = {"x": style.x_axis(titles[0], UNIT), "y": style.y_axis(titles[1], UNIT)}
    tips = [style.tip("threshold", plain("axis.threshold")), style.tip("x", titles[0]), style.tip("y", titles[1])]
    return layer(
        source("chance").mark_line(color=style.GREY, strokeDash=style.DOTTED).encode(**axes),
        source("curve").mark_line(color=style.BLUE, strokeWidth=2.5).encode(order="order:Q", tooltip=tips, **axes),
        source("point")
        .mark_point(filled=True, size=170, opacity=1, color=style.VERMILION)
        .encode(tooltip=tips, **axes),
        height=height,
    )
