"""The model in use, and all that is fitted once for it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import streamlit as st

from mlcore import InputError, Note, fit
from mlcore.comparison.quality import Quality, affordable, quality
from mlcore.comparison.quick_models import quick_models, quick_settings
from mlcore.fitting import Fitted
from mlcore.models import MODELS
from mlcore.paths import Settings
from mlcore.problem import Problem
from mlcore.scenarios import budgets, effects
from mlcore.scenarios.bootstrap import Refits, halves, refit
from mlcore.scenarios.changes import Changes
from mlcore.scenarios.extrapolation import Support
from mlcore.scenarios.prediction_intervals import HeldOut, held_out
from mlui import state
from mlui.compare.chosen_model import chosen
from mlui.frame import controls
from mlui.server import upload
from mlui.server.cache import cached, heavy
from mlui.text import plain, t

Result = TypeVar("Result")
OFFERED = [name for name in MODELS if name != "baseline"]


@dataclass
class Bench:
    """It holds on to its fits, so that no edit refits anything, even when the cache has had to drop them."""

    problem: Problem
    name: str
    settings: Settings

    def __post_init__(self) -> None:
        self.held: dict[str, Any] = {}

    def hold(self, key: str, make: Callable[[], Result]) -> Result:
        return self.held[key] if key in self.held else self.held.setdefault(key, make())

    @property
    def rows(self) -> np.ndarray | None:
        """The training rows, where they are not all."""
        rows = self.hold("rows", lambda: affordable(self.problem, self.name, np.arange(len(self.problem))))
        return rows if len(rows) < len(self.problem) else None

    @property
    def model(self) -> Fitted:
        return self.hold("model", lambda: heavy(fit, self.problem, self.name, rows=self.rows, **self.settings))

    @property
    def refits(self) -> Refits:
        return self.hold("refits", lambda: heavy(refit, self.problem, self.name, self.settings, self.rows))

    @property
    def halves(self) -> list[tuple[Fitted, Fitted]]:
        return self.hold("halves", lambda: heavy(halves, self.problem, self.name, self.settings, self.rows))

    @property
    def support(self) -> Support:
        return self.hold("support", lambda: Support.learn(self.problem, self.rows))

    @property
    def quality(self) -> Quality:
        return self.hold("quality", lambda: heavy(quality, self.problem, self.name, self.settings))

    @property
    def held_out(self) -> HeldOut:
        return self.hold("held_out", lambda: heavy(held_out, self.problem, self.name, self.settings))

    @property
    def second(self) -> "Bench":
        """A model of another kind: the line for a model that bends, and boosting for the line."""
        name = "boosting" if self.name == "linear" else "linear"
        return self.hold("second", lambda: Bench(self.problem, name, heavy(quick_models, self.problem)[name]))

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


def of_model(bench: Bench, function: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
    return function(bench.model, *arguments)


def allocate(bench: Bench, *arguments: Any) -> budgets.Allocation:
    return budgets.allocate(bench.model, bench.halves, *arguments)


def outside(bench: Bench, changes: Changes, rows: np.ndarray) -> tuple[float, tuple[Note, ...]]:
    return effects.outside(bench.support, bench.name, changes, rows)


def interval(bench: Bench, *arguments: Any) -> tuple[float, float]:
    return effects.interval(bench.model, bench.refits, *arguments)


def choose_bench(problem: Problem) -> Bench:
    """The model picked on the comparison page, or else a quick choice of ours, unless the visitor picks another."""
    run, picked = state.run(), chosen(problem)
    home, where = upload.derived() if run.private else st.session_state, run.slots["data"]
    known = home.setdefault("quick_settings", {}).setdefault(problem.digest, {})  # tuning is fitting too
    if not (given := dict([picked]) if picked and picked[0] in OFFERED else {}) and not known:
        known.update(heavy(quick_models, problem))
    default = next(iter(given or known))
    name = controls.choice("model", OFFERED, default, names=lambda one: plain(f"model.{one}"), where=where)
    settings = given.get(name) or known.get(name) or known.setdefault(name, heavy(quick_settings, problem, name))
    bench = home.get("bench")
    if bench is None or (bench.problem.digest, bench.name, bench.settings) != (problem.digest, name, settings):
        bench = home["bench"] = Bench(problem, name, settings)
    if picked == (name, settings):
        where.caption(t("model.chosen"))
    return bench
