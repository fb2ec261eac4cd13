"""Partial dependence: the predictions as one column moves and each row keeps its other values."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlcore.fitting import Fitted
from mlcore.labels import as_text
from mlcore.notes import InputError
from mlcore.schema import Kind, as_numbers, kind_of
from mlcore.splits import check_rows

POINTS = 25
MOST_LEVELS = 12
TAIL = 0.02  # the share left out at each end, where the model has seen too little


@dataclass(frozen=True, eq=False)
class Dependence:
    predictor: str
    kind: Kind
    values: pd.Index
    curves: np.ndarray  # each row's predictions (rows, values), or probabilities (rows, values, classes)

    @property
    def mean(self) -> np.ndarray:
        return self.curves.mean(axis=0)


def partial_dependence(model: Fitted, rows: np.ndarray, predictor: str) -> Dependence:
    """The individual curves of `rows`, positions in the model's problem, and their mean."""
    problem = model.problem
    if predictor not in problem.predictors:
        raise InputError("unknown_choice", name="predictor", value=predictor, choices=problem.predictors)
    rows, values = check_rows(problem, rows), typical_values(problem.frame[predictor])
    copies = problem.frame[problem.predictors].iloc[np.repeat(rows, len(values))].reset_index(drop=True)
    copies[predictor] = values[np.tile(np.arange(len(values)), len(rows))]
    outputs = model.outputs(copies)
    curves = outputs.reshape(len(rows), len(values), *outputs.shape[1:])
    return Dependence(predictor, kind_of(problem.frame[predictor]), values, curves)


def typical_values(column: pd.Series) -> pd.Index:
    """A category's commonest levels; otherwise values that occur, at evenly spaced quantiles."""
    kind = kind_of(column)
    present = (pd.Series(as_numbers(column)) if kind == "number" else column).dropna()
    if present.empty:
        raise InputError("no_values_to_vary", column=str(column.name))
    if kind == "text":
        return as_text(present).value_counts().index[:MOST_LEVELS].sort_values()
    ordered = pd.Index(present).sort_values()
    if ordered.nunique() > POINTS:
        spread = ordered[(np.linspace(TAIL, 1 - TAIL, POINTS) * (len(ordered) - 1)).round().astype(int)]
        # A column that is nearly always one value has all of its variety in the tails.
        ordered = spread if spread.nunique() > 1 else ordered.unique()[:: ordered.nunique() // POINTS]
    return ordered.unique()
