"""Which rows are compared with which: the columns held fixed, the unit that has its own level, and time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlcore import names
from mlcore.columns import correlation
from mlcore.effects.values import MOMENT, codes_of, read_column, within
from mlcore.effects.variables import MOST_LEVELS, Number
from mlcore.names import Name
from mlcore.problem import Problem
from mlcore.sampling import sample_rows
from mlcore.schema import kind_of

ROWS_TO_LOOK_AT = 20_000
MANY_LEVELS = 30  # past this a category's levels are free intercepts, which cost no terms
UNITS_A_DATE = 4  # with fewer, a level for each date would take most of what there is to compare
ROWS_A_LEVEL_FOR_CLASSES = 30  # with fewer, an intercept for each level would bias a logit's slopes
MOSTLY_BY_DATE = 0.85  # of a lever's variance
MOST_TERMS, ROWS_A_TERM = 300, 2.5
FEWEST_COMPLETE = 0.3  # of the rows
BANDS = 8


@dataclass(frozen=True)
class Design:
    """Most levers of a table lead to the same design, and so share one fit."""

    columns: tuple[str, ...]  # the levers, what is recomputed from them, and what is held fixed
    complete: tuple[str, ...]  # rows with a blank in one of these are not learnt from
    unit: str | None  # the column within which rows may be alike
    absorbed: str | None = None  # the column whose every level has an intercept
    averaged: str | None = None  # or the one that is held fixed through the means of the others in each of its levels
    time: str | None = None
    clock: str | None = None  # what gives each row's time: that column if it holds dates, or else MOMENT
    by_period: bool = False  # each date has a level
    by_date_alone: bool = False  # the levers move for all units at once, so dates are the independent cases


def design_for(problem: Problem, levers: Sequence[str], left_free: Sequence[str]) -> Design:
    """The design that holds fixed all but the `levers` and the columns that are `left_free` to follow them."""
    unit = problem.unit or problem.group
    time = time_of(problem, levers, left_free)
    rows = sample_rows(np.arange(len(problem)), ROWS_TO_LOOK_AT)
    # Labels such as 2024-W05 enter through the clock, which knows their order.
    by_clock = [time] if time in problem.schema.levels else []
    columns = affordable(
        problem, [name for name in problem.predictors if name not in (*left_free, *by_clock)], levers, rows
    )
    design = Design(columns, blank_confounders(problem, columns, levers, rows), unit)

    absorbed = choose_absorbed(problem, columns, None if unit in left_free else unit)
    level = codes_of(read_column(problem, absorbed)[1]) if absorbed else np.zeros(len(problem), dtype=int)
    is_short = bool(problem.classes) and len(problem) < ROWS_A_LEVEL_FOR_CLASSES * (level.max() + 1)
    design = (
        replace(design, averaged=absorbed)
        if is_short and absorbed not in levers
        else replace(design, absorbed=absorbed)
    )
    if time is None:
        return design

    clock = time if kind_of(problem.frame[time]) == "date" else MOMENT
    design = replace(design, time=time, clock=clock)
    moment = codes_of(read_column(problem, clock)[1])
    if len(problem) < UNITS_A_DATE * (moment.max() + 1):
        return replace(design, by_date_alone=unit is None)
    shares = (share_by_date(read_column(problem, name)[1], level, moment) for name in levers)
    return replace(design, by_period=time not in levers, by_date_alone=max(shares, default=0) > MOSTLY_BY_DATE)


def time_of(problem: Problem, levers: Sequence[str], left_free: Sequence[str]) -> str | None:
    """The time column, or else a date on which the row was recorded; unless it is not to be held fixed."""
    dates = (name for name in problem.schema.dates if not Name(name).has(names.LIFE_EVENTS))
    time = problem.time or next(dates, None)
    is_changed = time not in problem.schema.dates and not {time, problem.subperiod}.isdisjoint(levers)
    return None if time in left_free or is_changed else time


def filled(values: np.ndarray) -> np.ndarray:
    """Standardised, with blanks at the median."""
    number = Number.learn("", values)
    return number.line({"": values}) if number else np.zeros(len(values))


def share_by_date(values: np.ndarray, level: np.ndarray, moment: np.ndarray) -> float:
    """How much of a column's variance within units is common to all units on a date."""
    x = within(filled(values), level)
    return float(1 - within(x, moment).var() / x.var()) if x.var() > 1e-12 else 0.0


def level_count(problem: Problem, name: str) -> int:
    return len(problem.schema.levels.get(name, ()))


def choose_absorbed(problem: Problem, columns: Sequence[str], unit: str | None) -> str | None:
    """The unit, if most rows have others of theirs to be compared with; or a category with even more levels."""
    counts = {name: level_count(problem, name) for name in columns if level_count(problem, name) > MANY_LEVELS}
    largest = max(counts, key=counts.__getitem__, default=None)
    if unit is None:
        return largest
    units = int(codes_of(read_column(problem, unit)[1]).max()) + 1
    if len(problem) < 2 * units:
        return largest
    can_be_a_category = units <= MOST_LEVELS and unit in columns
    return largest if can_be_a_category and counts.get(largest or "", 0) > MOST_LEVELS else unit


def relation(problem: Problem, name: str, other: np.ndarray, rows: np.ndarray) -> float:
    """A z-score for how much `other`, given for `rows`, differs between the bands of a column."""
    kind, values = read_column(problem, name)
    values = values[rows]
    if kind != "text":
        known = values[~np.isnan(values)]
        cuts = np.quantile(known, np.linspace(0, 1, BANDS + 1)[1:-1]) if len(known) else []
        values = np.where(np.isnan(values), -1, np.searchsorted(cuts, values))
    band = codes_of(values)
    count = max(int(band.max()), 1)
    explained = 1 - within(other, band).var() / other.var() if other.var() else 0
    return float((len(rows) * explained - count) / np.sqrt(2 * count))


def affordable(problem: Problem, columns: list[str], levers: Sequence[str], rows: np.ndarray) -> tuple[str, ...]:
    """All of the columns or, on a table with too few rows for that, those most related to the target or a lever."""
    costs = {name: max(1, level_count(problem, name) - 1) for name in columns}
    costs[max(costs, key=costs.__getitem__, default="")] = 1  # it may be absorbed, and its rare levels are shrunk
    costs = {name: min(cost, MOST_LEVELS) for name, cost in costs.items()}
    room = min(MOST_TERMS, len(problem) / ROWS_A_TERM)
    if sum(costs.values()) <= room:
        return tuple(columns)
    rows = rows[:: 1 + len(rows) // 2000]
    others = [filled(values[rows]) for values in (problem.y, *(read_column(problem, name)[1] for name in levers))]

    def strength(name: str) -> float:
        if name in levers:
            return np.inf
        if name in problem.schema.levels:
            return max(relation(problem, name, other, rows) for other in others)
        x = filled(read_column(problem, name)[1][rows])
        return max(len(rows) * correlation(x, other) ** 2 - 1 for other in others) / np.sqrt(2)

    kept = set()
    for name in sorted(columns, key=strength, reverse=True):
        if name in levers or costs[name] <= room:
            kept.add(name)
            room -= costs[name]
    return tuple(name for name in columns if name in kept)


def is_blank(problem: Problem, name: str) -> np.ndarray:
    kind, values = read_column(problem, name)
    return values < 0 if kind == "text" else np.isnan(values)


def blank_confounders(
    problem: Problem, columns: Sequence[str], levers: Sequence[str], rows: np.ndarray
) -> tuple[str, ...]:
    """Levers with blanks, and columns with blanks that move with a lever.

    A row where such a column is blank cannot hold it fixed, and would credit the lever with its effect.
    """
    gaps = {name: gap for name in columns if (gap := is_blank(problem, name)).any()}
    found = {}
    for name, gap in gaps.items():
        known = rows[~gap[rows]]
        if name in levers:
            found[name] = np.inf
        elif len(known) > BANDS:
            lines = (filled(read_column(problem, lever)[1][known]) for lever in levers)
            found[name] = max((relation(problem, name, line, known) for line in lines), default=0)
    chosen, kept = [], np.ones(len(problem), dtype=bool)
    for name in sorted(found, key=found.__getitem__, reverse=True):
        if found[name] > 4 and (kept & ~gaps[name]).mean() >= FEWEST_COMPLETE:
            chosen.append(name)
            kept &= ~gaps[name]
    return tuple(sorted(chosen))
