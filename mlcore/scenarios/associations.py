"""Columns that go with a lever without being a formula of it: set by its category, or correlated with it."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from mlcore.columns import Column
from mlcore.problem import Problem
from mlcore.sampling import shuffled_rows

MOST_ROWS, MOST_CELLS, MOST_UNITS = 2000, 400_000, 400
SLIPS = 0.05  # how often a column may differ within a category, beside how often it differs between any two rows
FEWEST_DIFFERENCES = 10
CLOSE = 0.5
MOST_LEVELS = 6


def sampled_columns(problem: Problem, names: Sequence[str]) -> dict[str, Column]:
    """Some rows in a random order. In a large panel they come from a few units, so that each has several."""
    frame, unit = problem.frame, problem.unit
    most = int(np.clip(MOST_CELLS // len(names), 200, MOST_ROWS))
    rows = shuffled_rows(len(frame), most)
    if unit and len(frame) > most:
        rows = np.flatnonzero(frame[unit].isin(frame[unit].take(rows[:MOST_UNITS]).unique()))
        rows = rows[shuffled_rows(len(rows), most)]
    sample = frame.take(rows)
    return {name: Column.of(name, sample[name]) for name in dict.fromkeys([*names, *([unit] if unit else [])])}


def set_by(category: Column, columns: Sequence[Column]) -> Iterator[str]:
    """The columns that have one value for each level of the category, as a plan has one list price."""
    order = np.argsort(category.values, kind="stable")
    is_same_level = category.values[order[1:]] == category.values[order[:-1]]
    first, second = order[:-1][is_same_level], order[1:][is_same_level]
    for column in columns:
        within = np.count_nonzero(np.abs(column.values[first] - column.values[second]) > 0)
        between = np.count_nonzero(np.abs(column.values[first] - np.roll(column.values, 1)[first]) > 0)
        is_known = np.count_nonzero(~np.isnan(column.values[first] - column.values[second])) >= FEWEST_DIFFERENCES
        if is_known and between >= FEWEST_DIFFERENCES and within <= SLIPS * between:
            yield column.name


def deviations(column: Column, units: np.ndarray) -> np.ndarray:
    """A number, or a 0/1 row for each common level, less its unit's mean. Each row has length 1, or is all 0."""
    is_known = ~np.isnan(column.values)
    values = np.where(is_known, column.values, 0).astype(float)
    if column.kind == "text":
        commonest = np.argsort(-np.bincount(column.present.astype(int)), kind="stable")[:MOST_LEVELS]
        x = (column.values == commonest[:, None]).astype(float)
    else:
        x = values[None]
    counts = np.maximum(np.bincount(units, is_known), 1)
    means = np.array([np.bincount(units, each) / counts for each in x]).reshape(len(x), len(counts))
    centred = (x - means[:, units]) * is_known
    length = np.linalg.norm(centred, axis=1, keepdims=True)
    return centred / np.where(length > 1e-12 * np.linalg.norm(x, axis=1, keepdims=True), length, np.inf)


def close_to(levers: Sequence[Column], columns: Sequence[Column], unit: Column | None) -> dict[str, tuple[str, float]]:
    """Each column that moves closely with a lever, within the unit if there is one: that lever, and the correlation."""
    if not levers:
        return {}
    units = pd.factorize(unit.values)[0] + 1 if unit else np.zeros(len(levers[0].values), int)
    moves = {lever.name: deviations(lever, units) for lever in levers}
    found = {}
    for column in columns:
        own = deviations(column, units)
        correlations = [(name, float(r)) for name, move in moves.items() for r in (move @ own.T).ravel()]
        lever, strongest = max(correlations, key=lambda each: abs(each[1]), default=("", 0.0))
        if abs(strongest) > CLOSE:
            found[column.name] = (lever, strongest)
    return found
