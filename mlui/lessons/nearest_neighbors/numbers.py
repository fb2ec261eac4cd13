"""k nearest neighbours by hand: there is nothing to fit, only rows to remember."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlcore.fitting import fit
from mlcore.problem import Problem
from mlcore.splits import Split
from mlcore.tuning import tune
from mlui.charts.canvas import Canvas
from mlui.frame.columns import rescaled


def distances(rows: np.ndarray, place: np.ndarray, units: np.ndarray | float = 1, power: int = 2) -> np.ndarray:
    """d = (Σ |x_j - q_j|^p)^(1/p): Euclidean for p = 2, Manhattan for p = 1. Each column counts in its `units`."""
    return (np.abs((rows - place) / units) ** power).sum(axis=1) ** (1 / power)


def units_of(rows: np.ndarray, standardize: bool) -> np.ndarray:
    """Standardising measures each column in its own standard deviations."""
    spread = rows.std(axis=0)
    return np.where(standardize & (spread > 0), spread, 1)


def ask_neighbors(away: np.ndarray, y: np.ndarray, k: int, is_class: bool) -> float:
    """The mean of the k nearest targets, or their commonest class. A tied vote goes to the first class."""
    nearest = y[np.argsort(away, kind="stable")[:k]]
    return np.bincount(nearest).argmax().item() if is_class else nearest.mean()


def tied_share(probability: np.ndarray) -> float:
    """The share of places at which two classes lead with equal votes."""
    ordered = np.sort(probability, axis=-1)
    return float((ordered[..., -1] == ordered[..., -2]).mean())


def maps_in_other_units(canvas: Canvas, factors: Sequence[float], **settings: Any) -> np.ndarray:
    """The probabilities on the canvas when its vertical column is multiplied by each factor."""
    column = canvas.problem.predictors[1]
    return np.array(
        [
            fit(rescaled(canvas.problem, column, factor), "knn", **settings).outputs(
                canvas.grid.assign(**{column: canvas.grid[column] * factor})
            )
            for factor in factors
        ]
    )


def accuracy_in_other_units(
    problem: Problem, factors: Sequence[float], splits: Sequence[Split], **settings: Any
) -> list[float]:
    """The held-out accuracy when the second column is multiplied by each factor."""
    tables = (rescaled(problem, problem.predictors[1], factor) for factor in factors)
    return [tune(table, "knn", settings, splits, "accuracy").best.mean for table in tables]
