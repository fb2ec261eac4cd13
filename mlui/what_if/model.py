"""The model in use, and all that is fitted once for it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from mlcore import InputError, Note, fit
from mlcore.comparison.quality import Quality, affordable, quality
from mlcore.comparison.quick_models import quick_models, quick_settings
from mlcore.fitting import Fitted
from mlcore.models import MODELS
from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlcore.scenarios import budgets, effects
from mlcore.scenarios.bootstrap import Refits, halves, refit
from mlcore.scenarios.changes import Changes
from mlcore.scenarios.extrapolation import Support
from mlcore.scenarios.prediction_intervals import HeldOut, held_out
from mlui import state
from mlui.compare.chosen_model import chosen
from mlui.frame import controls
from mlui.server.cache import cached, heavy
from mlui.text import plain, t

Result = TypeVar("Result")
OFFERED = [name for name, model in MODELS.items() if model.uses_predictors]


@dataclass(frozen=True)
class ModelInUse:
    """A model and its settings. Each of its fits is made on demand, and cached."""

    problem: Problem
    name: str
    settings: Settings

    @property
    def rows(self) -> np.ndarray | None:
        """The training rows, where they are not all."""
        rows = cached(affordable, self.problem, self.name, np.arange(len(self.problem)))
        return rows if len(rows) < len(self.problem) else None

    @property
    def model(self) -> Fitted:
        return heavy(fit, self.problem, self.name, rows=self.rows, **self.settings)

    @property
    def refits(self) -> Refits:
        return heavy(refit, self.problem, self.name, self.settings, self.rows)

    @property
    def halves(self) -> list[tuple[Fitted, Fitted]]:
        return heavy(halves, self.problem, self.name, self.settings, self.rows)

    @property
    def support(self) -> Support:
        return cached(Support.learn, self.problem, self.rows)

    @property
    def quality(self) -> Quality:
        return heavy(quality, self.problem, self.name, self.settings)

    @property
    def held_out(self) -> HeldOut:
        return heavy(held_out, self.problem, self.name, self.settings)

    @property
    def second(self) -> "ModelInUse":
        """A model of another kind: the line for a model that bends, and boosting for the line."""
        name = "boosting" if MODELS[self.name].is_linear else "linear"
        return ModelInUse(self.problem, name, heavy(quick_models, self.problem)[name])

    def ask(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """`function(model, *arguments)`, computed once."""
        return cached(of_model, self, function, arguments)

    def allocate(self, *arguments: Any) -> budgets.Allocation:
        return cached(allocate, self, *arguments)

    def outside(self, changes: Changes, rows: np.ndarray) -> tuple[float, tuple[Note, ...]]:
        return cached(outside, self, changes, rows)

    def interval(self, *arguments: Any) -> tuple[float, float] | None:
        """`effects.interval`, or None where there are too few rows to refit on."""
        try:
            return cached(interval, self, *arguments)
        except InputError:
            return None


def of_model(in_use: ModelInUse, function: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
    return function(in_use.model, *arguments)


def allocate(in_use: ModelInUse, *arguments: Any) -> budgets.Allocation:
    return budgets.allocate(in_use.model, in_use.halves, *arguments)


def outside(in_use: ModelInUse, changes: Changes, rows: np.ndarray) -> tuple[float, tuple[Note, ...]]:
    return effects.outside(in_use.support, in_use.name, changes, rows)


def interval(in_use: ModelInUse, *arguments: Any) -> tuple[float, float]:
    return effects.interval(in_use.model, in_use.refits, *arguments)


def choose_model(problem: Problem) -> ModelInUse:
    """The model picked on the comparison page, or else a quick choice of ours, unless the visitor picks another."""
    where = state.run().slots["data"]
    picked = chosen(problem)
    known = dict([picked]) if picked and picked[0] in OFFERED else heavy(quick_models, problem)
    name = controls.choice("model", OFFERED, next(iter(known)), names=lambda one: plain(f"model.{one}"), where=where)
    settings = known.get(name) or heavy(quick_settings, problem, name)
    if picked == (name, settings):
        where.caption(t("model.chosen"))
    return ModelInUse(problem, name, settings)
