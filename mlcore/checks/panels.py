"""A table's structure in time: one series, or a panel, in which each unit is seen in many periods."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from mlcore import names
from mlcore.checks.identifiers import YEARS, is_category_code
from mlcore.checks.periods import are_periods, in_time_order
from mlcore.columns import Column, along, is_labelled

FEWEST_PERIODS = 3
FEWEST_IN_A_SERIES = 12
FEWEST_VISITS = 2.5  # rows a unit, on average
FEWEST_OF_TWO_VISITS = 1.6
MOSTLY = 0.9
EARLIEST_UNNAMED_YEAR = 1900
FEWEST_CLASHES = 6  # that chance must lead us to expect, before their absence means anything
SHARE_OF_CHANCE = 0.15
MOST_KEYS = 8  # columns that are tried in pairs and threes
SAMPLE_ROWS = 5000  # on which most of those are ruled out, in a large table


def clocks(frame: pd.DataFrame, columns: Sequence[Column]) -> list[Column]:
    """The columns that could say when a row was recorded: dates first, then those with the most periods."""
    found = [column for column in columns if is_clock(column, frame)]
    return sorted(found, key=lambda column: (column.kind != "date", -column.distinct))


def is_clock(column: Column, frame: pd.DataFrame) -> bool:
    title = column.title
    if not column.varies or column.count < MOSTLY * len(column.values) or title.has(names.LIFE_EVENTS):
        return False
    if column.kind == "date":
        return True
    is_named_so = title.is_period
    if column.kind == "text":
        return are_periods(frame[column.name], is_named_so)
    if not column.is_whole:
        return False
    low, high = column.ends
    if is_named_so or not YEARS[0] <= low <= high <= YEARS[1]:
        return is_named_so
    is_run_of_years = low >= EARLIEST_UNNAMED_YEAR and column.distinct == high - low + 1
    is_something_else = title.has(names.MEASURES | names.COUNTS) or is_named_as_unit(column)
    return title.has(names.YEARS) or (is_run_of_years and not is_something_else)


def subperiod(time: Column, candidates: Sequence[Column]) -> Column | None:
    """Beside a column of years, the month, week or quarter that orders the rows within each."""
    if time.kind != "number" or not YEARS[0] <= time.ends[0] <= time.ends[1] <= YEARS[1]:
        return None
    return next((each for each in candidates if each.title.has(names.PARTS_OF_A_YEAR) and each.distinct <= 53), None)


def timelines(candidates: Sequence[Column]) -> Iterator[tuple[Column, np.ndarray]]:
    """Each column that could be the time, with each row's period. A month beside a year is no timeline alone."""
    finer = {column.name: subperiod(column, candidates) for column in candidates}
    for column in candidates:
        part = finer[column.name]
        if column not in finer.values():
            yield column, combined([column, part] if part else [column])


def find_panel(candidates: Sequence[Column], keys: Sequence[Column], target: Column) -> tuple[str, str] | None:
    """The unit and the time column of a panel.

    Args:
        candidates: The columns that could be the time, from `clocks`.
        keys: The columns that may be taken for the unit.
        target: The column to predict.

    Returns:
        The two names, or None. Where rows are told apart by store and product, the one with more levels is the unit.
    """
    for time, period in timelines(candidates):
        periods = int(period.max()) + 1
        if not FEWEST_PERIODS <= periods <= len(period) / 1.5:
            continue
        possible = sorted((key for key in keys if key not in candidates and could_be_unit(key)), key=plainness)
        alone = [(key,) for key in possible]
        samples = {key: some_levels(key) for key in possible[:MOST_KEYS]}
        for parts in (*alone, *combinations(possible[:MOST_KEYS], 2), *combinations(possible[:MOST_KEYS], 3)):
            if 2 * math.prod(part.distinct + 1 for part in parts) * periods < len(period):
                continue  # too few combinations to tell the rows apart
            widest = max(parts, key=lambda part: part.distinct)
            if len(parts) > 1 and fails_on_sample(parts, period, samples[widest]):
                continue
            series = combined(parts)
            if is_seen_once_a_period(series, period) and varies_within(series, target):
                return widest.name, time.name
    return find_before_and_after(candidates, keys, target)


def find_before_and_after(
    candidates: Sequence[Column], keys: Sequence[Column], target: Column
) -> tuple[str, str] | None:
    """The same for two periods. They are weak evidence, so the unit must be a label or be named as a unit.

    The target must be an amount: two yes-or-no answers say next to nothing of a unit's own level.
    """
    if target.kind != "number" or target.distinct < FEWEST_IN_A_SERIES:
        return None
    possible = [key for key in keys if key not in candidates and could_be_unit(key, FEWEST_OF_TWO_VISITS)]
    for time, period in timelines(candidates):
        if period.max() != 1:
            continue
        for key in sorted(possible, key=plainness):
            is_label = key.kind == "text" or is_named_as_unit(key)
            is_paired = is_label and is_seen_once_a_period(key.codes, period, FEWEST_OF_TWO_VISITS)
            if is_paired and varies_within(key.codes, target):
                return key.name, time.name
    return None


def could_be_unit(column: Column, visits: float = FEWEST_VISITS) -> bool:
    """Labels that recur, or whole numbers that are no amount."""
    if not (column.kind == "text" or column.is_whole) or column.count < MOSTLY * len(column.values):
        return False
    if not 2 <= column.distinct <= column.count / visits:
        return False
    if is_named_as_unit(column):
        return True
    if column.title.has(names.TIMES | names.CYCLES):
        return False
    if column.kind == "text":
        return True
    if column.title.has(names.MEASURES | names.COUNTS | names.AMOUNTS | names.GRADES | names.LEVERS):
        return False
    # Codes run 1, 2, 3, perhaps with gaps, or have one length. The steps of a designed trial, 0, 5, 10, do neither.
    low, high = column.ends
    is_dense = high - low < 3 * column.distinct
    has_one_length = low >= 100 and len(str(int(low))) == len(str(int(high)))
    has_round_steps = np.gcd.reduce((pd.unique(column.present) - low).astype(np.int64)) > 1 if high < 2**62 else True
    return low >= 0 and column.distinct > 2 and (is_dense or has_one_length) and not has_round_steps


def is_named_as_unit(column: Column) -> bool:
    return is_category_code(column) or column.title.is_thing or (bool(column.title.words) and is_labelled(column))


def plainness(column: Column) -> tuple[bool, bool, int]:
    """Of a store's code and its floor area, which tell the same rows apart, the code sorts first."""
    return not is_named_as_unit(column), column.kind != "text", column.distinct


def combined(columns: Sequence[Column], rows: np.ndarray | slice = slice(None)) -> np.ndarray:
    """A number from 0 for each combination of these columns' values."""
    key = columns[0].codes[rows]
    for column in columns[1:]:
        key = pd.factorize(key * (column.distinct + 1) + column.codes[rows])[0]
    return key


def clashes(unit: np.ndarray, period: np.ndarray) -> tuple[float, float]:
    """The pairs of rows that share both unit and period, and how many chance would give."""

    def pairs(counts: np.ndarray) -> float:
        return float(counts @ (counts - 1)) / 2

    _, together = np.unique(unit * (period.max() + 1) + period, return_counts=True)
    return pairs(together), pairs(np.bincount(unit)) * pairs(np.bincount(period)) / math.comb(len(unit), 2)


def is_seen_once_a_period(unit: np.ndarray, period: np.ndarray, visits: float = FEWEST_VISITS) -> bool:
    """Whether units recur, and yet share a period with themselves far less often than chance would have it."""
    if len(unit) < visits * (unit.max() + 1):
        return False
    seen, by_chance = clashes(unit, period)
    return by_chance >= FEWEST_CLASHES and seen <= SHARE_OF_CHANCE * by_chance


def some_levels(column: Column) -> np.ndarray:
    """All rows of some of a column's levels, about `SAMPLE_ROWS` of them, so that no unit loses a visit."""
    levels = np.arange(column.distinct + 1)
    return np.flatnonzero((levels % math.ceil(len(column.values) / SAMPLE_ROWS) == 0)[column.codes])


def fails_on_sample(parts: Sequence[Column], period: np.ndarray, rows: np.ndarray) -> bool:
    """Whether these rows miss the marks of `is_seen_once_a_period` by too far for the others to make up."""
    if not SAMPLE_ROWS / 5 <= len(rows) < len(period):
        return False
    unit = combined(parts, rows)
    if len(rows) < FEWEST_OF_TWO_VISITS * (unit.max() + 1):
        return True
    seen, by_chance = clashes(unit, period[rows])
    return seen > max(4 * SHARE_OF_CHANCE * by_chance, 5 * FEWEST_CLASHES)


def varies_within(unit: np.ndarray, target: Column) -> bool:
    """A target that is fixed for each unit, as a diagnosis is, would be given away by it. Such units are groups."""
    one_of_each = np.empty(unit.max() + 1)
    one_of_each[unit] = target.values
    return bool((one_of_each[unit] != target.values).any())


def find_series(frame: pd.DataFrame, candidates: Sequence[Column], target: Column) -> str | None:
    """The time column of a table with one row a period, at even steps."""
    for time, period in timelines(candidates):
        if period.max() + 1 < max(FEWEST_IN_A_SERIES, MOSTLY * len(period)) or time.title.words == ["time"]:
            continue
        if time.kind == "text":
            time = Column.of(time.name, in_time_order(frame[time.name]).cat.codes)
        steps = np.diff(np.unique(time.present))
        is_even = np.mean(np.abs(steps / np.median(steps) - 1) < 0.15) >= 0.7  # months differ, and weekends are skipped
        if is_even and starts_varied(along(time, target)):
            return time.name
    return None


def starts_varied(y: np.ndarray) -> bool:
    """The first of ten folds trains on the earliest eleventh, which must hold something to tell apart."""
    return bool(np.ptp(y[: max(2, len(y) // 11)]))
