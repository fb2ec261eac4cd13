"""Which columns a search holds at each size, how many models it tries, and its slopes beside LASSO's."""

from collections.abc import Mapping, Sequence

import altair as alt
import numpy as np

from mlui.charts import draw, layer, source, style
from mlui.charts.bars import draw_bars, height_for, name_axis
from mlui.charts.canvas import Domain, span
from mlui.charts.curves import OTHER_COLORS, draw_curves, present_layer
from mlui.charts.hiding import shows
from mlui.lessons.subset_selection.numbers import Selection, by_entry
from mlui.text import plain

MOST_NAMES = 24


def draw_every_model(rss: Mapping[tuple[str, ...], float], size: int, with_noise: float) -> None:
    """A bar for each advertising model of up to `size` predictors. Only the best of each size is solid.

    The model with all of them is followed by the RSS that it has `with_noise`, a column of random numbers.
    """
    shown = [subset for subset in rss if len(subset) <= size]
    least = [min(rss[other] for other in rss if len(other) == len(subset)) for subset in shown]
    names = [" + ".join(plain(f"medium.{name}") for name in subset) or plain("medium.none") for subset in shown]
    values = [rss[subset] for subset in shown]
    if len(shown) == len(rss) and shows("noise"):
        names.append(plain("medium.noise"))
        values.append(with_noise)
        least.append(with_noise)
    is_beaten = np.greater(values, least)
    draw_bars("every", names, np.array(values), plain("control.criterion.rss"), domain=(0, rss[()]), marked=is_beaten)


def draw_membership(selection: Selection, size: int) -> None:
    """A line for each term, with a bar over the sizes at which it is in the model."""
    shown = by_entry(selection.chosen)[:MOST_NAMES]
    edges = np.diff(selection.chosen[:, shown].T.astype(int), prepend=0, append=0)
    term, enters = np.nonzero(edges > 0)
    leaves = np.nonzero(edges < 0)[1]
    names = selection.names[shown]
    draw(
        "membership",
        membership_chart,
        names.tolist(),
        selection.sizes[-1],
        runs={"name": names[term], "x": enters - 0.5, "x2": leaves - 0.5},
        now={
            "name": names[selection.chosen[size, shown]],
            "x": np.full(selection.chosen[size, shown].sum(), size * 1.0),
        },
        present={"x": [float(size)]},
    )


def membership_chart(names: Sequence[str], largest: int) -> alt.LayerChart:
    x = style.x_axis(plain("control.size"), (0.5, largest + 0.5)).axis(tickMinStep=1, format="d")
    y = name_axis().scale(domain=list(names), paddingInner=0.2)
    return layer(
        source("runs").mark_bar(color=style.BLUE, opacity=0.5, cornerRadius=3).encode(x=x, x2="x2:Q", y=y),
        present_layer(x),
        source("now").mark_point(filled=True, size=90, opacity=1, color=style.VERMILION).encode(x=x, y=y),
        height=height_for(len(names)),
    )


def draw_by_size(
    name: str,
    series: Mapping[str, np.ndarray],
    title: str,
    size: int,
    picks: Mapping[str, int] | None = None,
    errors: np.ndarray | None = None,
) -> None:
    """Curves along the sizes; `errors`, and the sizes that `picks` names by their marks, belong to the first one."""
    picks = picks or {}
    key, first = next(iter(series.items()))
    titles = plain("control.size"), title
    margin = np.zeros(len(first)) if errors is None else errors
    start = int(len(first) > 3 and 0 not in picks.values())  # the model with no column would flatten the rest
    domain = span(np.array([*series.values(), first - margin, first + margin])[:, start:], margin=0.1)
    marks = {plain(f"mark.{mark}"): (picked, first[picked]) for mark, picked in picks.items()}
    bars = None if errors is None else {key: errors}
    draw_curves(name, range(len(first)), series, titles, present=size, errors=bars, marks=marks, y_domain=domain)


def draw_effort(tried: Mapping[str, int]) -> None:
    draw("effort", effort_chart, bars={"name": list(tried), "x": np.array(list(tried.values()), dtype=float)})


def effort_chart() -> alt.LayerChart:
    bars = source("bars").encode(
        x=style.x_axis(plain("models_tried"), (1, 3e7), log=True).axis(format="~s", values=[1, 1e2, 1e4, 1e6]),
        y=name_axis(),
    )
    return layer(
        bars.mark_bar(color=style.BLUE, size=30).encode(x2=alt.datum(1)),
        bars.mark_text(align="left", dx=5, fontWeight=600).encode(text=alt.Text("x:Q", format=",d")),
    )


def draw_slopes(selection: Selection, lasso: np.ndarray, size: int, labels: Sequence[str], title: str) -> None:
    """Both methods' slopes at one size. A column that a method leaves out has no point."""
    both = np.array([selection.slopes, lasso])
    shown = by_entry(selection.chosen | (lasso != 0))[:MOST_NAMES]
    method, term = np.nonzero(both[:, size, shown])
    names = selection.names[shown]
    points = {"name": names[term], "x": both[method, size, shown[term]], "label": np.array(labels)[method]}
    domain = span(both[:, : MOST_NAMES + 1], [0])
    draw("slopes", slopes_chart, names.tolist(), labels, title, domain, points=points, present={"x": [0.0]})


def slopes_chart(names: Sequence[str], labels: Sequence[str], title: str, domain: Domain) -> alt.LayerChart:
    x = style.x_axis(title, domain)
    y = name_axis().scale(domain=list(names))
    x["scale"].clamp, y["axis"].grid = True, True
    points = source("points").mark_point(filled=True, size=110, opacity=0.9)
    points = points.encode(x=x, y=y, tooltip=[style.tip("x", title)], **style.by_class(labels, colors=OTHER_COLORS))
    return layer(present_layer(x), points, height=height_for(len(names) + 1))
