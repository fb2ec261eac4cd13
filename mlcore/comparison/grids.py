"""The settings that each model tries in a comparison. They depend on the training rows alone."""

from typing import Any

import numpy as np

from mlcore.comparison.validation import ValidationPlan
from mlcore.models import MODELS
from mlcore.models.record import Grid, Search

SMALL = 4000  # up to this many training rows in a fold, fits are cheap enough for a wider search
MOST_REFITS = 7


def search_for(plan: ValidationPlan, model: str) -> Search:
    rows = min(plan.most_rows(model), *(len(fold.train) for fold in plan.folds))
    is_small = rows <= SMALL and not plan.is_screened(model)
    return Search(plan.problem, plan.holdout.train, rows, is_small)


def grid_for(plan: ValidationPlan, model: str) -> Grid:
    """A long list for the model's sweep, which comes from one fit, and a few values for what matters next."""
    return MODELS[model].compare_grid(search_for(plan, model))


def notches(plan: ValidationPlan, model: str, name: str) -> list[Any]:
    """The values to which a hyperparameter can be set: its usual ones, and all that the comparison tries."""
    declared = MODELS[model]
    parameter = declared.parameter(name)
    tried = grid_for(plan, model).get(name, [])
    if name == declared.axis:
        return list(declared.compare_notches or tried)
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
    return [each.name for each in MODELS[model].parameters if each.task in (None, plan.problem.task)]
