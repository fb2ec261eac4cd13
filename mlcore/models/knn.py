"""Nearest neighbours: every k from one query."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from mlcore.models.code import PythonCode, RCode, Script
from mlcore.models.record import (
    STANDARDIZE,
    Grid,
    Model,
    RowLimits,
    Search,
    keywords,
    same_effort,
    scaled_on_request,
)
from mlcore.notes import InputError
from mlcore.parameters import Parameter, Settings
from mlcore.problem import Problem
from mlcore.source import remark
from mlcore.threads import one_blas_thread, openmp_threads
from mlcore.training import Training

NEIGHBORS = (1, 2, 3, 4, 5, 7, 10, 13, 16, 20, 25, 30, 40, 50, 65, 80, 100, 130, 160, 200)


def neighbor_counts(problem: Problem) -> range:
    return range(1, max(2, min(50, len(problem) // 2)) + 1)


PARAMETERS = (
    Parameter("neighbors", "n_neighbors", "whole", 5, neighbor_counts, low=1, higher_is_simpler=True),
    Parameter("dist_power", "p", "choice", 2, (2, 1)),
    STANDARDIZE,
)


def estimator(data: Training, settings: Settings) -> Any:
    return (KNeighborsClassifier if data.classes else KNeighborsRegressor)(**keywords(PARAMETERS, settings))


class NeighborsPath:
    def __init__(self, data: Training, settings: Settings, counts: Sequence[int]) -> None:
        if max(counts) > len(data.y):
            raise InputError("more_neighbors_than_rows", neighbors=max(counts), rows=len(data.y))
        self.counts = np.array(counts)
        self.y = data.y
        self.classes = data.classes
        self.threads = data.threads
        self.estimator = estimator(data, settings | {"neighbors": max(counts)}).fit(data.x, data.y)

    def predict(self, x: np.ndarray) -> np.ndarray:
        with one_blas_thread, openmp_threads(self.threads):
            answers = self.y[self.estimator.kneighbors(x, return_distance=False).T]  # nearest first
        if not self.classes:
            return answers.cumsum(axis=0)[self.counts - 1] / self.counts[:, None]
        votes = (answers[..., None] == np.arange(self.classes)).cumsum(axis=0, dtype=np.int32)
        return votes[self.counts - 1] / self.counts[:, None, None]


def default_grid(problem: Problem, rows: int) -> Grid:
    return {"neighbors": [count for count in neighbor_counts(problem) if count <= rows]}


def compare_grid(search: Search) -> Grid:
    # A neighbourhood that lacks a class gives it probability zero, and one such miss ruins the log loss.
    most = 200 if search.problem.classes else 50
    most_here = min(most, max(1, 0.8 * search.rows))
    return {"neighbors": [count for count in NEIGHBORS if count <= most_here]}


def has_ties(problem: Problem) -> bool:
    """Rows with the same predictors differ in their target, so it matters which ones vote."""
    rows = pd.DataFrame(np.column_stack([problem.cells.numbers, problem.cells.codes]))
    return bool(rows.duplicated().sum() > rows.assign(y=problem.y).duplicated().sum())


def python(script: Script) -> PythonCode:
    if "neighbors" not in script.grid or not has_ties(script.problem):
        return PythonCode()
    # Which of several equally near rows scikit-learn finds depends on how many it is asked for.
    formulas = {
        "n_neighbors": f"max(neighbors, {max(script.grid['neighbors'])})",
        "weights": "lambda distances: 1.0 * (np.indices(distances.shape)[1] < neighbors)",
    }
    return PythonCode(formulas=lambda settings, built: formulas, remarks=[remark("tied_neighbors")])


def r(script: Script) -> RCode:
    return RCode(
        function="nearest_neighbor",
        engine="kknn",
        is_exact=False,
        arguments=("neighbors", "dist_power"),
        constants=('weight_func = "rectangular"',),
        # kknn's predictions standardise the columns, whatever its `scale` option says.
        missing=() if script.settings["standardize"] else ("standardize = FALSE",),
        drops_constant_columns=True,
        steps=("step_normalize(all_predictors())",),
    )


KNN = Model(
    name="knn",
    parameters=PARAMETERS,
    estimator=estimator,
    path=NeighborsPath,
    scaling=scaled_on_request,
    imputes=True,
    ensemble=False,
    uses_predictors=True,
    is_linear=False,
    extrapolation="flat",
    default_grid=default_grid,
    compare_grid=compare_grid,
    compare_notches=None,
    quick_grid=compare_grid,
    quick_folds=None,
    compare_order=30,
    limits=RowLimits(compare=25_000, effort=same_effort, fit=25_000),
    python=python,
    r=r,
)
