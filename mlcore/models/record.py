"""The record that declares a model. No field has a default, so a model that lacks an answer fails at import."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, get_args

import numpy as np

from mlcore.encoding import Scaling
from mlcore.models.code import PythonCode, RCode, Script
from mlcore.notes import InputError
from mlcore.parameters import Parameter, Settings
from mlcore.problem import Problem
from mlcore.training import Training

Grid = dict[str, list[Any]]
Extrapolation = Literal["flat", "straight_on"]  # each has the message `what_if.<name>`
STANDARDIZE = Parameter("standardize", "StandardScaler", "choice", True, (True, False))
TREE_COUNTS = (1, 3, 5, 10, 15, 20, 30, 40, 50, 65, 80, 100, 125, 150, 200, 250, 300, 400, 500)


class Path(Protocol):
    """One fit that serves a whole slider: the model at each value of its first parameter."""

    def predict(self, x: np.ndarray) -> np.ndarray:
        """Predictions (values, rows), or probabilities (values, rows, classes)."""


@dataclass(frozen=True)
class Search:
    """What a model knows of a comparison when it chooses the settings to try."""

    problem: Problem
    train: np.ndarray  # all but the test rows, whose targets must guide no choice
    rows: int  # the fewest that any fold gives this model to learn from
    is_small: bool  # fits are cheap enough for a wider search


@dataclass(frozen=True)
class Shape:
    """The size of a fit, which is all that its memory is worked out from."""

    rows: int
    columns: int  # encoded
    classes: int  # 0 in regression
    values: int  # of the axis

    @property
    def outputs(self) -> int:
        return self.classes if self.classes > 2 else 1


@dataclass(frozen=True, kw_only=True)
class RowLimits:
    """The most rows that a model takes on at each job before a sample stands in. None is no limit."""

    compare: int | None  # a fold's training rows, at an effort of 1 and on a table of the usual width
    effort: Callable[[Problem], int]  # how many times dearer a row is for this target
    fit: int | None  # the training rows of the model that explains cases and scores files
    memory: Callable[[Shape, Settings], float]  # the engine's bytes at their peak, beyond its matrix; rather too many


@dataclass(frozen=True, kw_only=True)
class Model:
    """A fitted model can be pickled, so the functions here are named ones, never lambdas."""

    name: str
    parameters: tuple[Parameter, ...]  # the first is the axis of the sweep

    # Fitting
    estimator: Callable[[Training, Settings], Any]  # the plain library call, for one setting
    path: Callable[[Training, Settings, Sequence[Any]], Path]  # the sweep: one fit, for many values of the axis
    scaling: Callable[[Settings], Scaling]
    imputes: bool  # False where the engine takes missing numbers as they are
    ensemble: bool  # slow enough to spread over cores on any table

    # What kind of answer it gives
    uses_predictors: bool
    is_linear: bool  # its path has `intercepts` and `slopes` for the encoded columns, even where there are none
    extrapolation: Extrapolation  # what it does past the range that it saw

    # Tuning and comparing
    default_grid: Callable[[Problem, int], Grid]  # for `tune`, given the fewest training rows of any fold
    compare_grid: Callable[[Search], Grid]  # a long list for the axis, and a few values for what matters next
    compare_notches: Sequence[Any] | None  # to which a visitor can then set the axis; None for those of the grid
    quick_grid: Callable[[Search], Grid]  # sensible settings in about a second
    quick_folds: int | None  # the most folds that there is time for in that second
    compare_order: int  # a comparison runs the lowest first, so the quickest model has the lowest
    limits: RowLimits

    # Its part of the exported scripts
    python: Callable[[Script], PythonCode]
    r: Callable[[Script], RCode]

    def __post_init__(self) -> None:
        if self.extrapolation not in get_args(Extrapolation):
            raise ValueError(f"{self.name}: extrapolation must be one of {get_args(Extrapolation)}")

    @property
    def axis(self) -> str | None:
        return self.parameters[0].name if self.parameters else None

    def parameter(self, name: str) -> Parameter:
        for parameter in self.parameters:
            if parameter.name == name:
                return parameter
        choices = [parameter.name for parameter in self.parameters]
        raise InputError(
            "unknown_parameter" if choices else "no_parameters", model=self.name, name=name, choices=choices
        )

    def check(self, problem: Problem, name: str, value: Any) -> Any:
        value = self.parameter(name).check(value)
        if name == "mtry" and value and value > len(problem.terms):
            raise InputError("mtry_above_columns", mtry=value, columns=len(problem.terms))
        return value

    def settings(self, problem: Problem, given: Mapping[str, Any]) -> Settings:
        """Every hyperparameter: those given, checked, and the defaults of the others."""
        defaults = {parameter.name: parameter.default_for(problem) for parameter in self.parameters}
        return defaults | {name: self.check(problem, name, value) for name, value in given.items()}


# Answers that several models share.


def keywords(parameters: tuple[Parameter, ...], settings: Settings, **converted: Any) -> dict[str, Any]:
    """Each setting under its declared keyword. `converted` has those that differ by more than their name."""
    values = settings | converted
    return {each.keyword: values[each.name] for each in parameters if each is not STANDARDIZE}


def every_notch(axis: Parameter, problem: Problem, rows: int) -> Grid:
    """The default grid that tries the whole of a slider."""
    return {axis.name: list(axis.notches(problem))}


def unscaled(settings: Settings) -> Scaling:
    return "none"


def scaled_on_request(settings: Settings) -> Scaling:
    """For a model that has the parameter `STANDARDIZE`."""
    return "standardize" if settings["standardize"] else "center"


def same_effort(problem: Problem) -> int:
    return 1


def output_count(problem: Problem) -> int:
    """One for a number or for two classes, and one a class beyond that."""
    return len(problem.classes) if len(problem.classes) > 2 else 1


def column_counts(problem: Problem) -> range:
    return range(1, len(problem.terms) + 1)
