"""Tied votes, and what a column's units do to the neighbours' map and accuracy."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlcore.fitting import fit
from mlcore.problem import Problem
from mlcore.splits import Split
from mlcore.tuning import tune
from mlui.charts.canvas import Canvas
from mlui.frame.columns import rescaled


def tied_share(probability: np.ndarray) -> float:
    """The share of places at which two classes lead with equal votes."""
    ordered = np.sort(probability, axis=-1)
    return float((ordered[..., -1] == ordered[..., -2]).mean())


def maps_in_other_units(canvas: Canvas, factors: Sequence[float], **settings: Any) -> np.ndarray:
    """The probabilities on the canvas when its vertical column is multiplied by each factor."""
    column = canvas.problem.predictors[1]
    maps = []
    for factor in factors:
        model = fit(rescaled(canvas.problem, column, factor), "knn", **settings)
        grid = canvas.grid.assign(**{column: canvas.grid[column] * factor})
        maps.append(model.outputs(grid))
    return np.array(maps)


def accuracy_in_other_units(
    problem: Problem, factors: Sequence[float], splits: Sequence[Split], **settings: Any
) -> list[float]:
    """The held-out accuracy when the second column is multiplied by each factor."""
    tables = (rescaled(problem, problem.predictors[1], factor) for factor in factors)
    return [tune(table, "knn", settings, splits, "accuracy").best.mean for table in tables]
