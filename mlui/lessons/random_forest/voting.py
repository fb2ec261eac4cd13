"""A vote among weak judges: three of them case by case, and the chance that a majority of many is right."""

import altair as alt
import numpy as np

from mlui.charts import draw, layer, source, style
from mlui.text import plain

CASES = np.arange(1, 11)
MISSED = {"A": (1, 4, 7), "B": (2, 4, 9), "C": (5, 7, 10)}  # the cases that each judge gets wrong


def marks_of(names: list[str], is_right: np.ndarray) -> dict[str, np.ndarray]:
    return {"name": np.repeat(names, len(CASES)), "case": np.tile(CASES, len(names)), "right": is_right.ravel()}


def draw_ballots() -> None:
    is_right = np.array([~np.isin(CASES, missed) for missed in MISSED.values()])
    judges = [plain("vote.judge", letter=letter) for letter in MISSED]
    majority = [plain("vote.majority")]
    draw(
        "ballots",
        ballots_chart,
        judges + majority,
        judges=marks_of(judges, is_right),
        majority=marks_of(majority, is_right.mean(axis=0) > 0.5),
    )


def ballots_chart(names: list[str]) -> alt.LayerChart:
    x = alt.X("case:O", title=plain("vote.case"), axis=alt.Axis(labelAngle=0, labelOverlap=False))
    y = alt.Y("name:N", title=None, scale=alt.Scale(domain=names))
    color = alt.expr(f"datum.right ? '{style.BLUE}' : '{style.VERMILION}'")
    layers = []
    for name, opacity in (("judges", 0.12), ("majority", 0.3)):
        cells = source(name).encode(x=x, y=y)
        layers.append(cells.mark_rect(fill=color, fillOpacity=opacity, stroke=alt.expr("background"), strokeWidth=3))
        layers.append(cells.mark_text(text=alt.expr("datum.right ? '✓' : '✗'"), fill=color, fontSize=18))
    return layer(*layers, height=260)
