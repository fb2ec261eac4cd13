"""Which rows a scenario applies to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from mlcore.dates import as_days
from mlcore.labels import as_text
from mlcore.notes import InputError
from mlcore.problem import Problem
from mlcore.scenarios.actions import PLAIN, Action
from mlcore.scenarios.changes import Changes, checked_number, dates_of, day_of
from mlcore.scenarios.name_hints import reading_order
from mlcore.schema import Kind, as_numbers, kind_of

MOST_LEVELS_TO_FILTER = 500


@dataclass(frozen=True)
class OneOf:
    levels: tuple[str, ...]


@dataclass(frozen=True)
class Between:
    """Both ends are included, and None leaves an end open. Dates are whole days, spelt as in 2024-12-31."""

    low: Any = None
    high: Any = None


Filters = Mapping[str, OneOf | Between]


@dataclass(frozen=True)
class Scenario:
    """Changes to the rows that pass every filter. It holds no rows, so it applies to next month's table too."""

    changes: Changes
    filters: Filters = field(default_factory=dict)
    follows: tuple[str, ...] = ()  # columns that the analyst says move with the change
    fixed: tuple[str, ...] = ()  # columns that the analyst says stay as they are
    action: Action = PLAIN


def matching(problem: Problem, filters: Filters) -> np.ndarray:
    """The positions of the rows that pass every filter. A blank passes none."""
    if absent := [name for name in filters if name not in problem.frame.columns]:
        raise InputError("missing_columns", columns=absent)
    kept = np.ones(len(problem), dtype=bool)
    for name, rule in filters.items():
        kept &= passes(problem.frame[name], rule)
    if not kept.any():
        raise InputError("what_if.no_match", columns=list(filters))
    return np.flatnonzero(kept)


def passes(column: pd.Series, rule: OneOf | Between) -> np.ndarray:
    if isinstance(rule, OneOf):
        return as_text(column).isin(rule.levels).to_numpy()
    is_date = kind_of(column) == "date"
    values, read = (np.floor(as_days(column)), day_of) if is_date else (as_numbers(column), checked_number)
    low = -np.inf if rule.low is None else read(str(column.name), rule.low)
    high = np.inf if rule.high is None else read(str(column.name), rule.high)
    return (low <= values) & (values <= high)


def chosen_rows(problem: Problem, where: Any) -> np.ndarray:
    """Positions in the problem, from a true or false for each of its rows or of the table given to `define`."""
    if where is None:
        return np.arange(len(problem))
    index = problem.frame.index
    if isinstance(where, pd.Series) and where.index.is_unique and index.is_unique and index.isin(where.index).all():
        where = where.loc[index]  # by label, as pandas does, so that a sorted copy picks the same rows
    is_listed = isinstance(where, list | tuple | pd.Series | pd.Index) or getattr(where, "ndim", 0) == 1
    if not is_listed or pd.api.types.infer_dtype(marks := pd.Series(where)) != "boolean":
        raise InputError("what_if.bad_where", rows=len(problem))
    mask = marks.to_numpy(dtype=bool, na_value=False)
    if problem.in_use is not None and len(mask) == len(problem.in_use):
        mask = mask[problem.in_use]
    if len(mask) != len(problem):
        raise InputError("what_if.bad_where", rows=len(problem))
    if not mask.any():
        raise InputError("what_if.no_rows")
    return np.flatnonzero(mask)


@dataclass(frozen=True)
class Profile:
    """What a control needs to know of a column. Dates are spelt as in 2024-12-31."""

    kind: Kind
    typical: Any  # the median or the commonest level; None if the column is empty
    low: Any = None
    high: Any = None
    levels: tuple[str, ...] = ()  # the commonest ones, sorted
    whole: bool = False


def profile(problem: Problem, name: str) -> Profile:
    column = problem.frame[name]
    if (kind := kind_of(column)) == "text":
        commonest = as_text(column).value_counts().index[:MOST_LEVELS_TO_FILTER].tolist()
        return Profile(kind, next(iter(commonest), None), levels=tuple(sorted(commonest, key=reading_order)))
    values = as_days(column) if kind == "date" else as_numbers(column)
    if not len(values := values[~np.isnan(values)]):
        return Profile(kind, None)
    marks = np.quantile(values, [0.5, 0, 1], method="lower")
    typical, low, high = [spelt(day) for day in dates_of(marks)] if kind == "date" else marks.tolist()
    return Profile(kind, typical, low, high, whole=bool((values == values.round()).all()))


def spelt(moment: pd.Timestamp) -> str:
    return moment.date().isoformat()
