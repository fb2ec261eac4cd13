"""One case: its values, and what contributed to its prediction."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from mlcore.fitting import Fitted
from mlcore.labels import as_text
from mlcore.notes import InputError
from mlcore.problem import Problem
from mlcore.sampling import sample_rows
from mlcore.scenarios.measures import Measure, repeated
from mlcore.scenarios.segments import profile, spelt
from mlcore.schema import Cells, as_numbers

Case = Mapping[str, Any]  # a value for each predictor: a number, a level, a date spelt as in 2024-12-31, or None
PREDICTIONS, CELLS = 12_000, 4_000_000  # the most that one case's contributions may take


def table_rows(problem: Problem) -> int:
    return len(problem if problem.in_use is None else problem.in_use)


def position_of(problem: Problem, row: int) -> int:
    """Where row `row` of the table, counted from 1, stands among the rows in use."""
    if not 1 <= row <= table_rows(problem) or (problem.in_use is not None and not problem.in_use[row - 1]):
        raise InputError("what_if.row_not_in_use", row=row, target=problem.target)
    return row - 1 if problem.in_use is None else int(problem.in_use[: row - 1].sum())


def starting_case(problem: Problem, row: int | None = None) -> Case:
    """Row `row` of the table, counted from 1, or else each predictor's median or commonest level."""
    if row is None:
        return {name: profile(problem, name).typical for name in problem.predictors}
    one = problem.frame.iloc[[position_of(problem, row)]]
    schema = problem.schema
    case: dict[str, Any] = {name: float(as_numbers(one[name])[0]) for name in schema.numbers}
    case |= {name: as_text(one[name]).iloc[0] for name in schema.levels}
    case |= {name: spelt(day) if pd.notna(day := one[name].iloc[0]) else None for name in schema.dates}
    return {name: None if pd.isna(case[name]) else case[name] for name in problem.predictors}


def cells_of(problem: Problem, case: Case) -> Cells:
    return problem.schema.read(pd.DataFrame([case]))


def contributions(model: Fitted, cells: Cells, measure: Measure) -> tuple[float, pd.Series]:
    """The mean prediction of some reference rows, and Shapley values, largest first, that lead from it to the case's.

    A reference row is turned into the case one predictor at a time, in a random order and then in its reverse.
    Each predictor is credited with the step that it makes, so the credits add up exactly.
    """
    problem, count = model.problem, len(model.problem.predictors)
    walks = max(1, min(PREDICTIONS, CELLS // count) // (2 * (count + 1)))
    rows = sample_rows(np.arange(len(problem)), walks)
    rows = np.tile(rows, min(walks // len(rows), count))  # a small table affords several orders a row
    turn = np.random.default_rng(0).random((len(rows), count)).argsort(axis=1)
    turn, reference = np.vstack([turn, count - 1 - turn]), problem.cells[np.tile(rows, 2)]
    turned = (turn < np.arange(count + 1)[:, None, None]).reshape(-1, count)  # (steps × walks, predictors)

    schema, position = problem.schema, {name: index for index, name in enumerate(problem.predictors)}
    of_numbers, of_codes = ([position[name] for name in owners] for owners in schema.owners)
    steps = repeated(reference, count + 1)
    np.copyto(steps.numbers, cells.numbers, where=turned[:, of_numbers])
    np.copyto(steps.codes, cells.codes, where=turned[:, of_codes])
    predicted = measure.of(model, steps).reshape(count + 1, -1)
    credits = np.take_along_axis(np.diff(predicted, axis=0).T, turn, axis=1).mean(axis=0)
    return float(predicted[0].mean()), pd.Series(credits, problem.predictors).sort_values(key=abs, ascending=False)
