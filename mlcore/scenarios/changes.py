"""What a scenario does to a column: scale it, shift it, or set it."""

import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mlcore.dates import as_days
from mlcore.labels import as_text, match_labels
from mlcore.notes import InputError
from mlcore.problem import Problem
from mlcore.schema import Cells, Kind

LARGEST_VALUE = 1e30
FARTHEST_DAY = 700_000  # from 1970; the calendar begins a little further back


@dataclass(frozen=True)
class Scale:
    """Multiply a number, as a change for `what_if`.

    Args:
        value: The factor: 0.9 is 10% less.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> problem = mlcore.define(frame, "sales", ["price"])
    >>> effect = mlcore.what_if(problem, {"price": Scale(0.5)})
    >>> round(effect.difference, 3)
    19.5
    """

    value: float


@dataclass(frozen=True)
class Shift:
    """Add to a number, or add days to a date, as a change for `what_if`.

    Args:
        value: What is added; it may be negative.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> problem = mlcore.define(frame, "sales", ["price"])
    >>> effect = mlcore.what_if(problem, {"price": Shift(-1)})
    >>> round(effect.difference, 3)
    2.0
    """

    value: float


@dataclass(frozen=True)
class SetTo:
    """Give every chosen row one value, as a change for `what_if`.

    Args:
        value: A number, a category or a date.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> problem = mlcore.define(frame, "sales", ["price"])
    >>> effect = mlcore.what_if(problem, {"price": SetTo(10)})
    >>> round(effect.difference, 3)
    19.0
    """

    value: Any


Change = Scale | Shift | SetTo
Changes = Mapping[str, Change]
CHANGES: dict[str, type[Change]] = {"scale": Scale, "shift": Shift, "set": SetTo}
WAYS: dict[Kind, tuple[str, ...]] = {"number": ("scale", "shift", "set"), "date": ("shift", "set"), "text": ("set",)}


def way_of(change: Change) -> str:
    return next(way for way, kind in CHANGES.items() if isinstance(change, kind))


def locate(problem: Problem, name: str) -> tuple[Kind, int]:
    """A predictor's kind, and its column in `Cells.codes` for text or else in `Cells.numbers`."""
    schema = problem.schema
    if name in schema.levels:
        return "text", list(schema.levels).index(name)
    if name in schema.numbers:
        return "number", schema.numbers.index(name)
    if name in schema.dates:
        return "date", len(schema.numbers) + schema.dates.index(name)
    if name == problem.target:
        raise InputError("what_if.target", column=name)
    if name in problem.frame.columns:
        raise InputError("what_if.not_a_predictor", column=name, predictors=problem.predictors)
    raise InputError("missing_columns", columns=[name])


def check_changes(changes: Any) -> dict[str, Change]:
    if not isinstance(changes, Mapping) or not all(isinstance(change, Change) for change in changes.values()):
        raise InputError("what_if.not_a_change")
    return {str(name): change for name, change in changes.items()}


def changed_columns(problem: Problem, before: Mapping[str, np.ndarray], changes: Changes) -> dict[str, np.ndarray]:
    """Each changed column's new numbers, days or codes. A blank stays blank unless it is set."""
    after = {}
    for name, change in changes.items():
        kind = locate(problem, name)[0]
        if way_of(change) not in WAYS[kind]:
            raise InputError(f"what_if.{kind}_scaled", column=name)
        if kind == "text":
            after[name] = np.full(len(before[name]), code_of(problem, name, change.value))
        elif kind == "number":
            after[name] = moved(before[name], name, change, LARGEST_VALUE)
        else:
            in_days = SetTo(day_of(name, change.value)) if isinstance(change, SetTo) else change
            after[name] = moved(before[name], name, in_days, FARTHEST_DAY)
    return after


def check_fits(problem: Problem, changes: Changes) -> None:
    """Raise the error that names why these changes cannot be made to this table, if they cannot."""
    changed_columns(problem, columns_in(problem, problem.cells[:1], list(changes)), changes)


def columns_in(problem: Problem, cells: Cells, names: Sequence[str]) -> dict[str, np.ndarray]:
    """Some predictors' own numbers, days or codes."""
    places = {name: locate(problem, name) for name in names}
    return {name: (cells.codes if kind == "text" else cells.numbers)[:, at] for name, (kind, at) in places.items()}


def with_columns(problem: Problem, cells: Cells, columns: Mapping[str, np.ndarray]) -> Cells:
    """A copy of `cells` in which some predictors have other numbers, days or codes."""
    after = Cells(cells.numbers.copy(), cells.codes.copy())
    for name, values in columns.items():
        kind, place = locate(problem, name)
        if kind == "text":
            after.codes[:, place] = values
        elif kind == "number":
            after.numbers[:, place] = values
        else:
            problem.schema.write_date(after, name, values)
    return after


def moved(values: np.ndarray, name: str, change: Change, largest: float) -> np.ndarray:
    amount = checked_number(name, change.value)
    if isinstance(change, SetTo):
        values = np.full(len(values), amount)
    else:
        values = values * amount if isinstance(change, Scale) else values + amount
    if (np.abs(values) > largest).any():
        raise InputError("what_if.too_far", column=name)
    return values


def checked_number(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Real | np.bool_) or value != value:
        raise InputError("what_if.not_a_number", column=name, value=str(value))
    if abs(value) > LARGEST_VALUE:  # type: ignore[operator]
        raise InputError("what_if.too_far", column=name)
    return float(value)


def code_of(problem: Problem, name: str, value: Any) -> int:
    levels = problem.schema.levels[name]
    code = match_labels(pd.Index(as_text(pd.Series([value])).fillna("")), levels)[0]
    if code < 0:
        raise InputError("what_if.unseen_level", column=name, value=str(value), levels=levels.tolist())
    return int(code)


def day_of(name: str, value: Any) -> float:
    """A date, or its ISO spelling, as days since 1970."""
    if np.isnan(day := as_days(pd.Series([str(value)], name=name))[0]):
        raise InputError("not_a_date", column=name, value=str(value))
    return float(day)


def dates_of(days: np.ndarray) -> pd.Series:
    return pd.Series((days * 86_400).round().astype("datetime64[s]"))
