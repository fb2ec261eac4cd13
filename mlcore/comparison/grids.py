"""The settings that each model tries in a comparison. They depend on the training rows alone."""

import math
from typing import Any

import numpy as np

from mlcore.comparison.validation import ValidationPlan
from mlcore.hyperparameters import penalties
from mlcore.models import MODELS
from mlcore.parameters import geometric

NEIGHBORS = (1, 2, 3, 4, 5, 7, 10, 13, 16, 20, 25, 30, 40, 50, 65, 80, 100, 130, 160, 200)
TREES = (1, 3, 5, 10, 15, 20, 30, 40, 50, 65, 80, 100, 125, 150, 200, 250, 300, 400, 500)
SMALL = 4000  # up to this many training rows in a fold, fits are cheap enough for a wider search
ROWS_PER_FOREST_NODE = 12_000  # larger nodes on a huge table keep the forest within memory
MOST_REFITS = 7


def grid_for(plan: ValidationPlan, model: str) -> dict[str, list[Any]]:
    """A long list for the model's sweep, which comes from one fit, and a few values for what matters next.

    A leaf or a neighbourhood that lacks a class gives it probability zero, and one such miss ruins the log loss.
    So for classes the leaves and neighbourhoods on offer go up to far larger sizes.
    """
    problem, rows = plan.problem, min(plan.most_rows(model), *(len(fold.train) for fold in plan.folds))
    small, columns = rows <= SMALL and not plan.is_screened(model), len(problem.terms)
    match model:
        case "linear":
            return {"penalty": penalties(problem.take(plan.holdout.train)), "mixture": [0.0, 1.0]}
        case "knn":
            most = 200 if problem.classes else 50
            return {"neighbors": [count for count in NEIGHBORS if count <= min(most, max(1, 0.8 * rows))]}
        case "tree":
            shares = (1 / 300, 1 / 40, 1 / 12, 1 / 5) if problem.classes else (1 / 2000, 1 / 200)
            leaves = sorted({max(min(5, math.ceil(rows / 10)), round(rows * share)) for share in shares})
            return {"cost_complexity": geometric(1e-5, 0.6)[::2], "min_n": [2], "min_leaf": leaves}
        case "forest":
            node = max(round(math.sqrt(rows) / 2) if problem.classes else 5, len(problem) // ROWS_PER_FOREST_NODE, 2)
            drawn = math.isqrt(columns) if problem.classes or not small else max(math.isqrt(columns), columns // 3)
            return {"trees": [100], "mtry": [max(1, drawn)], "min_n": [node]}
        case "boosting":
            rounds = [count for count in TREES if count <= (200 if small else 300)]
            return {"trees": rounds, "tree_depth": [2, 5] if small else [6], "learn_rate": [0.06], "sample_size": [0.8]}
    return {}


def notches(plan: ValidationPlan, model: str, name: str) -> list[Any]:
    """The values to which a hyperparameter can be set: its usual ones, and all that the comparison tries."""
    tried, parameter = grid_for(plan, model).get(name, []), MODELS[model].parameter(name)
    if name == "trees":
        return list(TREES if model == "boosting" else TREES[: TREES.index(200) + 1])
    if name == MODELS[model].axis:
        return tried
    usual = list(parameter.notches(plan.problem))
    return usual if parameter.kind == "choice" else sorted({*usual, *tried})


def values_to_tune(plan: ValidationPlan, model: str, name: str) -> list[Any]:
    """Every notch of the sweep. Any other hyperparameter takes a fit for each value, and so gets a few."""
    values = notches(plan, model, name)
    if name == MODELS[model].axis or len(values) <= MOST_REFITS:
        return values
    return [values[place] for place in np.linspace(0, len(values) - 1, MOST_REFITS).round().astype(int)]


def adjustable(plan: ValidationPlan, model: str) -> list[str]:
    """The model's hyperparameters that make a difference to this task."""
    return [each.name for each in MODELS[model].parameters if each.name != "impurity" or plan.problem.classes]
