"""The baseline: the mean, or the class shares, whatever the predictors say."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier, DummyRegressor

from mlcore.models.code import PythonCode, RCode, Script
from mlcore.models.record import (
    Grid,
    Model,
    RowLimits,
    Shape,
    same_effort,
    unscaled,
)
from mlcore.parameters import Settings
from mlcore.training import Training


def estimator(data: Training, settings: Settings) -> Any:
    return DummyClassifier() if data.classes else DummyRegressor()


class BaselinePath:
    def __init__(self, data: Training, settings: Settings, values: Sequence[Any]) -> None:
        self.answer = np.bincount(data.y) / len(data.y) if data.classes else data.y.mean()

    def predict(self, x: np.ndarray) -> np.ndarray:
        return np.full((1, len(x), *self.answer.shape), self.answer)


def nothing_to_tune(*known: Any) -> Grid:
    return {}


def memory(shape: Shape, settings: Settings) -> float:
    return 0


def python(script: Script) -> PythonCode:
    return PythonCode()


def r(script: Script) -> RCode:
    return RCode(function="null_model", engine="parsnip", is_exact=True)


BASELINE = Model(
    name="baseline",
    parameters=(),
    estimator=estimator,
    path=BaselinePath,
    scaling=unscaled,
    imputes=True,
    ensemble=False,
    uses_predictors=False,
    is_linear=False,
    extrapolation="flat",
    default_grid=nothing_to_tune,
    compare_grid=nothing_to_tune,
    compare_notches=None,
    quick_grid=nothing_to_tune,
    quick_folds=None,
    compare_order=0,
    limits=RowLimits(compare=None, effort=same_effort, fit=None, memory=memory),
    python=python,
    r=r,
)
