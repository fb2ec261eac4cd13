"""The homework's charts: the rounds up to the last but one, and AdaBoost's weights before they change."""

from dataclasses import replace

import numpy as np

from mlcore.homework.cases import Case
from mlui.charts import draw
from mlui.charts.fit import points_data
from mlui.lessons.boosting.charts import adaboost_chart, draw_stages
from mlui.lessons.boosting.numbers import Stages
from mlui.lessons.shared.homework import axes_of, canvas_of, column, grid_of, label


def two_rounds(case: Case) -> None:
    canvas = canvas_of(case.table)
    x = column(case, "x")
    y = column(case, "y")
    grid = grid_of(canvas)
    rate = case.given["rate"]

    def tree(cut: float, residuals: np.ndarray, places: np.ndarray) -> np.ndarray:
        return np.where(places <= cut, residuals[x <= cut].mean(), residuals[x > cut].mean())

    before = y - y.mean()
    after = before - rate * tree(case.given["cut"], before, x)
    trees = np.array([tree(case.given["cut"], before, grid), tree(case.given["next_cut"], after, grid)])
    sums = y.mean() + np.outer([0, rate], trees[0])
    residuals = np.array([before, after])
    draw_stages(canvas, Stages(sums, trees, residuals, np.sqrt((residuals**2).mean(axis=1))), rate, first=0)


def adaboost_weight(case: Case) -> None:
    canvas = canvas_of(case.table, has_classes=True)
    axes = replace(axes_of(canvas), y_title="y", y_domain=(-0.4, 1.4), point_size=260)
    cut = case.given["cut"]
    is_missed = (column(case, "x") > cut) != column(case, "y")
    draw(
        "adaboost",
        adaboost_chart,
        axes,
        True,
        model={"x": []},
        points={**points_data(canvas), "missed": is_missed, "weight": column(case, "row_weight") * len(is_missed)},
        cut={"x": [cut, cut], "y": axes.y_domain},
        words={"stump": [label("stump")], "vote": [""]},
    )
