"""Sensible settings in about a second, for a visitor who has not compared models."""

from typing import Any

import numpy as np

from mlcore.comparison.grids import grid_for
from mlcore.comparison.validation import make_plan, thin
from mlcore.hyperparameters import penalties
from mlcore.metrics import mean_and_error
from mlcore.models import choose_model
from mlcore.notes import InputError
from mlcore.paths import Settings
from mlcore.problem import Problem
from mlcore.splits import Split
from mlcore.tuning import Tuning, tune

TUNING_ROWS, TUNING_CELLS = 12_000, 400_000
ENOUGH_HELD_OUT = 1500
ROWS_PER_TERM = 10  # with this many, the linear model needs no penalty, which would shrink every effect
CLEAR_GAIN = 0.02  # as a share of the linear model's loss


def quick_tuning(problem: Problem, model: str) -> Tuning:
    """On the comparison's folds, so that its test rows stay unseen: as few as can tell models apart."""
    plan, most = make_plan(problem), int(np.clip(TUNING_CELLS // max(len(problem.terms), 1), 500, TUNING_ROWS))
    splits: list[Split] = []
    for fold in reversed(plan.folds):
        if sum(len(split.test) for split in splits) < ENOUGH_HELD_OUT:
            splits.append(Split(thin(problem, fold.train, most, 0), thin(problem, fold.test, most // 2, 0)))
    grid: dict[str, Any] = grid_for(plan, model)
    if model == "linear":
        evidence = np.bincount(problem.y).min() if problem.classes else len(problem)
        ample = evidence >= ROWS_PER_TERM * len(problem.terms)
        grid = {"penalty": 0.0} if ample else {"penalty": penalties(problem)[::3], "mixture": 0.0}
    elif model == "boosting":
        depths = [1, 3] if len(problem) < 10_000 else [2, 5]
        grid = {"trees": [10, 20, 40, 70, 100, 150, 200], "tree_depth": depths, "learn_rate": 0.15}
    return tune(problem, model, grid, splits[:1] if model == "forest" else splits)


def quick_settings(problem: Problem, model: str) -> Settings:
    return choose_model(model).settings(problem, quick_tuning(problem, model).best)


def quick_models(problem: Problem) -> dict[str, Settings]:
    """The linear model and boosting, tuned. Boosting comes first only if it is clearly better: a line is smoother."""
    try:
        line, trees = quick_tuning(problem, "linear"), quick_tuning(problem, "boosting")
    except InputError:  # too few rows to tune on
        return {name: choose_model(name).settings(problem, {}) for name in ("linear", "boosting")}
    gain, error = mean_and_error(line.scores[line.best.row] - trees.scores[trees.best.row])
    order = (trees, line) if gain > max(np.nan_to_num(error), CLEAR_GAIN * line.best.mean) else (line, trees)
    return {tuning.model.name: tuning.model.settings(problem, tuning.best) for tuning in order}
