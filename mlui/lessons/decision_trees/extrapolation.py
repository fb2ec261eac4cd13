"""A tree beside a line: outside the range that they were trained on, and with the predictor on another scale."""

from dataclasses import dataclass, replace

import numpy as np

from mlcore.fitting import fit
from mlcore.notes import InputError
from mlcore.parameters import evenly
from mlcore.problem import Problem
from mlcore.splits import Split
from mlui.charts.canvas import Canvas
from mlui.frame.columns import rescaled
from mlui.lessons.decision_trees import numbers
from mlui.lessons.shared.scores import score

SHARES = evenly(0.3, 0.95, 0.05)
SCALES = ("log", "thousand")
TREE = {"cost_complexity": 0.0, "tree_depth": 2, "min_n": 9}


def on_scale(problem: Problem, scale: str) -> Problem:
    """The one predictor times 1,000, or its logarithm. Either keeps the rows in their order."""
    column, x = problem.predictors[0], problem.cells.numbers[:, 0]
    if scale == "thousand":
        return rescaled(problem, column, 1000.0)
    frame = problem.frame.copy(deep=False)
    frame[column] = np.log(x) if x.min() > 0 else np.log1p(x - x.min())
    return replace(problem, frame=frame)


def lowest(problem: Problem) -> dict[float, Split]:
    """Splits that train on the lowest values of the one predictor, by the share of the rows that they train on.

    Tied values stay together, so only some shares can be had.
    """
    x = problem.cells.numbers[:, 0]
    splits = {}
    for edge in np.quantile(x, SHARES):
        inside = (x <= edge) & (x < x.max())
        if len(np.unique(x[inside])) > 1:
            splits[round(float(inside.mean()), 2)] = Split(np.flatnonzero(inside), np.flatnonzero(~inside))
    if not splits:
        raise InputError("no_range_to_learn", column=problem.predictors[0])
    return splits


@dataclass(frozen=True, eq=False)
class Extrapolation:
    canvas: Canvas
    curves: dict[str, np.ndarray]  # each model on the canvas's grid
    errors: dict[str, float]  # and its RMSE on the held-out rows
    leaf_sizes: list[int]  # from left to right
    edge: float  # the greatest value trained on


def tree_and_line(problem: Problem, split: Split) -> Extrapolation:
    canvas = Canvas.of(problem, points=120)
    tree = numbers.grow(problem, TREE, split)
    models = {"tree": tree.fitted, "linear": fit(problem, "linear", rows=split.train).sweep}
    return Extrapolation(
        canvas,
        {name: model.predict(canvas.grid)[0] for name, model in models.items()},
        {name: score(problem, split.test, model.predict_rows(split.test))[0] for name, model in models.items()},
        [leaf.rows for leaf in tree.root.leaves],
        problem.cells.numbers[split.train, 0].max(),
    )
