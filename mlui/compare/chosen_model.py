"""The model and the threshold that this visitor last picked on the comparison page, for each problem."""

from dataclasses import dataclass
from typing import Any

from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlui.frame import link
from mlui.server import upload, work


@dataclass(frozen=True)
class Threshold:
    threshold: float  # 1 where no row is to be flagged
    costs: tuple[float, float]  # of a false alarm, and of a miss
    model: str
    settings: Settings


def chosen(problem: Problem) -> tuple[str, Settings] | None:
    """The model's name and its settings, ready for `mlcore.fit(problem, name, **settings)`."""
    return choices(problem).get(problem.digest)


def choose(problem: Problem, model: str, settings: Settings) -> None:
    """It also replaces any model that was picked on the what-if page before."""
    choices(problem)[problem.digest] = (model, dict(settings))
    link.forget("what_if", "model")


def chosen_threshold(problem: Problem) -> Threshold | None:
    return kept_with(problem, "chosen_thresholds").get(problem.digest)


def choose_threshold(problem: Problem, picked: Threshold) -> None:
    """It also replaces any threshold that was typed on the what-if page before."""
    kept_with(problem, "chosen_thresholds")[problem.digest] = picked
    link.forget("what_if", "threshold")


def choices(problem: Problem) -> dict[str, tuple[str, Settings]]:
    return kept_with(problem, "chosen_models")


def kept_with(problem: Problem, name: str) -> dict[Any, Any]:
    """A dictionary in the visitor's work. What belongs to an upload is kept with it, and goes with it."""
    own = upload.problem()
    home = upload.derived() if own is not None and own.digest == problem.digest else work.current().kept
    return home.setdefault(name, {})
