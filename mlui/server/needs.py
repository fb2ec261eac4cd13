"""The bytes that each cached job needs, from the shape of its arguments. A job that is not listed gets a safe guess."""

import dataclasses
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from mlcore.comparison import diagnostics
from mlcore.comparison.assessment import Assessment, assess
from mlcore.comparison.grids import grid_for
from mlcore.comparison.needs import OVERHEAD, fit_bytes, table_bytes
from mlcore.comparison.quality import affordable, quality
from mlcore.comparison.quick_models import CANDIDATES, TUNING_CELLS, TUNING_ROWS, quick_models, quick_settings
from mlcore.comparison.ranking import enter, try_grid
from mlcore.comparison.validation import MOST_TEST_ROWS, ValidationPlan
from mlcore.effects.design import MOST_TERMS
from mlcore.effects.outcome import SAMPLE_CELLS, SAMPLE_ROWS, learn_outcome
from mlcore.effects.shape import MOST_SPARE_PRODUCTS
from mlcore.effects.terms import MOST_BENDS
from mlcore.fitting import fit
from mlcore.models import MODELS
from mlcore.models.record import Search
from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlcore.scenarios.prediction_intervals import held_out
from mlui.server.upload import Reading

COPIES = 1.5  # of its table, for a job that fits no model


def of_folds(plan: ValidationPlan, model: str, grid: dict[str, Any]) -> int:
    rows = min(plan.most_rows(model), max(len(fold.train) for fold in plan.folds))
    return fit_bytes(plan.problem, model, grid, rows, plan.scored_rows)


def of_entry(plan: ValidationPlan, model: str) -> int:
    return of_folds(plan, model, grid_for(plan, model))


def of_test(plan: ValidationPlan, model: str, settings: Settings) -> int:
    return fit_bytes(plan.problem, model, settings, len(plan.holdout.train), len(plan.holdout.test))


def of_fit(problem: Problem, model: str, rows: np.ndarray | None = None, seed: int = 0, **settings: Any) -> int:
    return fit_bytes(problem, model, settings, len(problem if rows is None else rows))


def of_held_out(problem: Problem, model: str, settings: Settings, *_: Any) -> int:
    rows = len(affordable(problem, model, np.arange(len(problem)), settings))
    return max(fit_bytes(problem, model, settings, rows, min(len(problem) // 4, MOST_TEST_ROWS)), of_table(problem))


def of_quick_tuning(problem: Problem, model: str) -> int:
    rows = min(len(problem), max(500, TUNING_CELLS // max(len(problem.terms), 1)), TUNING_ROWS)
    grid = MODELS[model].quick_grid(Search(problem, np.arange(len(problem)), rows, is_small=True))
    return max(fit_bytes(problem, model, grid, rows, rows // 2), of_table(problem))


def of_quick_models(problem: Problem) -> int:
    return max(of_quick_tuning(problem, model) for model in CANDIDATES)


def of_importance(test: Assessment) -> int:
    problem = test.plan.problem
    return OVERHEAD + 8 * 5 * diagnostics.shuffled_count(problem) * 4 * (len(problem.predictors) + len(problem.classes))


def of_outcome(problem: Problem, *_: Any) -> int:
    """A sample's terms twice, with bends and products, and the jumps to try; and the terms' means in each unit."""
    lines = max(1, min(len(problem.terms), MOST_TERMS))
    terms = lines + min(12 * lines, MOST_BENDS + MOST_SPARE_PRODUCTS)
    rows = min(len(problem), SAMPLE_ROWS, SAMPLE_CELLS // lines)
    units = problem.frame[problem.unit].nunique() if problem.unit else 1
    return OVERHEAD + 150 * len(problem) + 8 * (rows * (2 * terms + 150) + terms * (12 * terms + 3 * units))


def of_table(problem: Problem) -> int:
    return int(COPIES * table_bytes(problem)) + 100 * len(problem)


STATED: dict[Callable[..., Any], Callable[..., int]] = {
    enter: of_entry,
    try_grid: of_folds,
    diagnostics.thresholds_on_folds: of_folds,
    assess: of_test,
    diagnostics.importance: of_importance,
    fit: of_fit,
    quality: of_held_out,
    held_out: of_held_out,
    diagnostics.recommended_threshold: of_held_out,
    quick_models: of_quick_models,
    quick_settings: of_quick_tuning,
    learn_outcome: of_outcome,
}


def need_of(function: Callable[..., Any], args: Any, kwargs: dict[str, Any], is_slow: bool) -> int:
    """As stated; or else copies of the largest table among the arguments and, for slow work, room to fit on it."""
    given = list(tables([getattr(function, "__self__", None), *args, *kwargs.values()]))
    if function in STATED:
        # A problem makes its `cells` on demand, and may have had to give them up.
        uncounted = {table for table in given if isinstance(table, Problem) and "cells" not in vars(table)}
        return STATED[function](*args, **kwargs) + sum(map(table_bytes, uncounted))
    sizes = (of_table(table) if isinstance(table, Problem) else int(COPIES * 8 * table.size) for table in given)
    largest = max(sizes, default=0)
    return OVERHEAD + 2 * largest if is_slow else largest


def tables(value: Any) -> Iterator[Any]:
    """The problems, frames and arrays in a value."""
    if isinstance(value, Problem | pd.DataFrame | pd.Series | np.ndarray):
        yield value
    elif isinstance(value, Reading):
        yield value.table.frame
    elif isinstance(value, list | tuple):
        for item in value:
            yield from tables(item)
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        yield from tables([getattr(value, field.name) for field in dataclasses.fields(value) if field.compare])
