"""Columns that name a row, or a category, and measure nothing."""

import numpy as np

from mlcore import names
from mlcore.columns import Column, along, correlation, is_labelled, mostly_distinct

SHORTEST_RUN = 10
LONGEST_STRIDE = 1.25  # a numbering may have lost some rows
LONG_RISE = 50  # a short table is often sorted by a measurement
LONG_NUMBER = 10**7
YEARS = (1500, 2100)


def identifiers(columns: dict[str, Column], target: Column) -> dict[str, str]:
    """Each column that only tells rows apart, with its reason: "identifier" or "row_number"."""
    others = [column for column in columns.values() if column.name != target.name and column.varies]
    first = next(iter(columns))
    reasons = {column.name: identifies(column, target, column.name == first) for column in others}
    if all(reasons.values()):  # with nothing else to predict from, a run of numbers is the x of a curve
        reasons |= {column.name: None for column in others if column.kind == "number" and not is_labelled(column)}
    return {name: reason for name, reason in reasons.items() if reason}


def identifies(column: Column, target: Column, is_first: bool) -> str | None:
    if column.kind == "text":
        return "identifier" if mostly_distinct(column) else None
    if not column.is_whole or column.ends[0] < 0:
        return None
    low, high = column.ends
    title = column.title
    if title.is_code:
        return "identifier" if mostly_distinct(column) else None
    is_run = column.count <= high - low + 1 <= LONGEST_STRIDE * column.count and column.distinct == column.count
    rises = column.count >= SHORTEST_RUN and (column.present[1:] > column.present[:-1]).all()
    if is_labelled(column):
        if title.has(names.SUBJECTS) or title.has(names.DOCUMENTS):
            # A bare "conta" or "ticket" may be an amount, whose values differ in size.
            is_amount = len(title.words) == 1 and high > 10 * low and title.has(names.BILLS) and not (is_run or rises)
            return "identifier" if mostly_distinct(column) and not is_amount else None
        if is_run or (is_first and rises):
            return "row_number"
    shortest = 1000 if rises and column.count >= LONG_RISE else LONG_NUMBER
    has_fixed_width = len(str(int(low))) == len(str(int(high)))
    is_long = low >= shortest and has_fixed_width
    if not (is_run or is_long) or column.count < SHORTEST_RUN:
        return None
    is_from_r = is_first and column.name == "X" and low == 1  # what read.csv calls the row names of write.csv
    if (title.has(names.MEASURES) and not is_from_r) or YEARS[0] <= low <= high <= YEARS[1]:
        return None
    if is_run and is_first and low <= 1:
        return "row_number"
    if is_run and (low <= 1 or low >= 1000 or (is_first and low % 100 == 1)):
        return None if has_trend(column, target) else "row_number"
    return "identifier" if is_long and mostly_distinct(column) and not has_trend(column, target) else None


def has_trend(column: Column, target: Column) -> bool:
    """Whether the target rises, falls or waves along the column, and not because the rows were sorted by it."""
    y = along(column, target)
    steps = np.diff(y)
    if len(y) < SHORTEST_RUN or (steps >= 0).all() or (steps <= 0).all():
        return False
    if np.count_nonzero(steps) < target.distinct < len(y) / 2:  # each class in one block
        return False
    return max(abs(correlation(np.arange(len(y)), y)), correlation(y[1:], y[:-1])) > 2.5 / np.sqrt(len(y))


def is_category_code(column: Column) -> bool:
    """Whole numbers that stand for places or things, as a postcode does. With two values it makes no difference."""
    return column.is_whole and (column.title.is_code or column.title.is_thing) and column.distinct > 2
