"""Accuracy or RMSE: the plain scores of the lessons that fit trees or compare errors row by row."""

from typing import Any

import numpy as np

from mlcore.metrics import METRICS
from mlcore.problem import Problem


def plain_metric(problem: Problem) -> str:
    """Not log loss: a leaf of one class is certain, and a single miss by it would swamp the score."""
    return "accuracy" if problem.classes else "rmse"


def score(problem: Problem, rows: np.ndarray, outputs: np.ndarray) -> Any:
    return METRICS[plain_metric(problem)](problem.y[rows], outputs)


def row_losses(problem: Problem, predicted: np.ndarray) -> np.ndarray:
    """For each row, the squared residual, or 1 for a wrong class."""
    if problem.classes:
        return predicted.argmax(-1) != problem.y
    return (problem.y - predicted) ** 2
