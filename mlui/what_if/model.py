"""The model that explains cases and scores files, and all that is fitted once for it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import streamlit as st

from mlcore import fit
from mlcore.comparison.quality import Quality, affordable, quality
from mlcore.comparison.quick_models import quick_models, quick_settings
from mlcore.fitting import Fitted
from mlcore.models import MODELS, boosting
from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlcore.scenarios.prediction_intervals import HeldOut, held_out
from mlcore.wording import Phrase
from mlui import state
from mlui.compare.chosen_model import chosen
from mlui.frame import controls, link
from mlui.server.cache import cached, heavy
from mlui.text import plain, say, t
from mlui.what_if.words import joined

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
        rows = cached(affordable, self.problem, self.name, np.arange(len(self.problem)), self.settings)
        return rows if len(rows) < len(self.problem) else None

    @property
    def model(self) -> Fitted:
        return heavy(fit, self.problem, self.name, rows=self.rows, **self.settings)

    @property
    def quality(self) -> Quality:
        return heavy(quality, self.problem, self.name, self.settings)

    @property
    def held_out(self) -> HeldOut:
        return heavy(held_out, self.problem, self.name, self.settings)

    def ask(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """`function(model, *arguments)`, computed once."""
        return cached(of_model, self, function, arguments)


def of_model(in_use: ModelInUse, function: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
    return function(in_use.model, *arguments)


def with_settings(problem: Problem, name: str) -> ModelInUse:
    """The model with the settings chosen on the comparison page, or else with quickly tuned ones."""
    picked = chosen(problem)
    if picked and picked[0] == name:
        return ModelInUse(problem, *picked)
    return ModelInUse(problem, name, heavy(quick_settings, problem, name))


def choose_model(problem: Problem) -> ModelInUse:
    """The model picked on the comparison page, or else a quick choice of ours, unless the visitor picks another."""
    where = state.run().slots["data"]
    picked = chosen(problem)
    known = dict([picked]) if picked and picked[0] in OFFERED else heavy(quick_models, problem)
    name = controls.choice("model", OFFERED, next(iter(known)), names=lambda one: plain(f"model.{one}"), where=where)
    in_use = ModelInUse(problem, name, known[name]) if name in known else with_settings(problem, name)
    if picked == (name, in_use.settings):
        where.caption(t("model.chosen"))
    if missing := boosting.why_unavailable():
        where.caption(say(missing))
    return in_use


def model_to_save(problem: Problem) -> ModelInUse | None:
    """The model that the visitor has picked, here or on the comparison page, if they have picked one."""
    picked = chosen(problem)
    name = link.texts().get("model", picked[0] if picked else None)
    return with_settings(problem, name) if name in OFFERED else None


def quality_words(in_use: ModelInUse) -> Phrase:
    found, problem = in_use.quality, in_use.problem
    sentences = [t(f"quality.{found.outcome}", rows=found.rows, target=problem.target)]
    if found.outcome != "too_few":
        sentences.append(t(f"quality.{problem.task}", score=found.score, baseline=found.baseline))
    if found.outcome == "better" and np.isfinite(found.auc):
        sentences.append(t("quality.auc", auc=found.auc))
    if in_use.rows is not None:
        sentences.append(t("quality.sampled", rows=len(in_use.rows), total=len(problem)))
    return joined(sentences)


def warn_if_weak(in_use: ModelInUse) -> str:
    """A weak model is said to be so at once. A sound one's sentence is given back, for the caveats."""
    if in_use.quality.outcome == "better":
        return quality_words(in_use)
    st.warning(quality_words(in_use), icon=":material/warning:")
    return ""
