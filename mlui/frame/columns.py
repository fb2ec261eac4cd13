"""Shaping a problem for a lesson: cutting it down, choosing columns to draw, and adding columns of noise."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mlcore.metrics import rsq
from mlcore.notes import InputError
from mlcore.problem import Problem

FEWEST_ROWS = 4


def cut_down(problem: Problem, most_rows: int, most_terms: int) -> Problem:
    """A sample of the rows, and as many of the first predictors as make `most_terms` columns."""
    problem = problem.sample(most_rows)
    widths = Counter(term.predictor for term in problem.terms)
    running = np.cumsum([widths[name] for name in problem.predictors])
    return problem.using(problem.predictors[: max(1, int((running <= most_terms).sum()))])


def drawable(problem: Problem) -> list[str]:
    """The number columns that vary, those most related to the target first. Columns of two values come last."""
    outcomes = np.eye(len(problem.classes))[problem.y].T if problem.classes else problem.y[None]
    merit = {}
    for name, values in zip(problem.schema.numbers, problem.cells.numbers.T, strict=False):
        known = ~np.isnan(values)
        if (distinct := len(np.unique(values[known]))) > 1:
            merit[name] = (distinct > 2, np.nan_to_num(rsq(values[known], outcomes[:, known])).max())
    return sorted(merit, key=merit.__getitem__, reverse=True)


def complete_on(problem: Problem, predictors: Sequence[str]) -> Problem:
    """The problem on these predictors alone, without the rows that lack a number, which could not be drawn."""
    problem = problem.using(predictors)
    rows = np.flatnonzero(~np.isnan(problem.cells.numbers).any(axis=1))
    if len(rows) < FEWEST_ROWS:
        raise InputError("too_few_to_draw", columns=list(predictors), rows=len(rows))
    return problem.take(rows) if len(rows) < len(problem) else problem


def with_columns(problem: Problem, columns: dict[str, np.ndarray]) -> Problem:
    """The problem with more predictors. A name that the table already has gets underscores after it."""
    added = {}
    for name, values in columns.items():
        while name in problem.frame.columns:
            name += "_"
        added[name] = values
    frame = pd.concat([problem.frame, pd.DataFrame(added, index=problem.frame.index)], axis=1)
    return replace(problem, frame=frame, predictors=[*problem.predictors, *added])


def with_noise(problem: Problem, count: int, seed: int = 0) -> Problem:
    """The problem with columns of pure noise, `noise_1` and so on. Raising the count keeps the earlier ones."""
    noise = np.random.default_rng([seed, 1]).normal(size=(count, len(problem))).round(4)
    return with_columns(problem, {f"noise_{number}": column for number, column in enumerate(noise, 1)})


def rescaled(problem: Problem, column: str, factor: float) -> Problem:
    """The same facts with one column in other units."""
    frame = problem.frame.copy(deep=False)
    frame[column] = frame[column] * factor
    return replace(problem, frame=frame)


def one_against_rest(problem: Problem, label: Any) -> Problem:
    """A problem of two classes: `label`, and all the others as one."""
    frame, classes = problem.frame.copy(deep=False), (str(label), f"≠ {label}")
    frame[problem.target] = np.where(problem.y == problem.classes.index(label), *classes)
    return replace(problem, frame=frame, classes=tuple(sorted(classes)), positive=classes[0])
