"""From a design to the rows to learn from, and to the variables that the outcome model starts with."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from mlcore.effects.basis import Basis
from mlcore.effects.design import Design, is_blank, level_count
from mlcore.effects.selection import residual_scores
from mlcore.effects.smoothing import Fit
from mlcore.effects.training import Training
from mlcore.effects.values import codes_of, read_column, within
from mlcore.effects.variables import (
    MOST_LEVELS,
    MOST_PERIODS,
    Category,
    Number,
    Variable,
    group_mean,
    periods,
    variables_of,
)
from mlcore.problem import Problem
from mlcore.solvers.families import Family
from mlcore.solvers.splines import KNOTS

MOST_GROUP_MEANS = 30
MOST_BENDS = 170
ROWS_A_BEND, ROWS_A_KNOT = 6, 25


def columns_read(design: Design) -> list[str]:
    named = (*design.columns, design.absorbed, design.averaged, design.clock, design.unit)
    return list(dict.fromkeys(name for name in named if name is not None))


def training_rows(problem: Problem, design: Design, y: np.ndarray) -> Training:
    values = {name: read_column(problem, name)[1] for name in columns_read(design)}
    kept = np.ones(len(problem), dtype=bool)
    for name in design.complete:
        kept &= ~is_blank(problem, name)
    rows = np.flatnonzero(kept)
    level = codes_of(values[design.absorbed][rows]) if design.absorbed else np.zeros(len(rows), dtype=int)
    moment = codes_of(values[design.clock][rows]) if design.clock else np.zeros(len(rows), dtype=int)
    order = np.lexsort((moment, level))
    follows = np.diff(level[order], prepend=-1) == 0
    is_later = np.diff(moment[order], prepend=0) > 0
    is_series = (follows & is_later).sum() > 0.9 * follows.sum()  # a unit has one row at a time
    return Training(values, rows[order], y[rows[order]], level[order], follows & is_series)


def straight_basis(problem: Problem, design: Design, data: Training) -> Basis:
    """A line for each number, and a term for each level."""
    values = data.values
    found: list[Variable | None] = []
    for name in dict.fromkeys((*design.columns, design.absorbed, design.clock)):
        if name is None or name == design.averaged:
            continue
        column = values[name][data.rows]
        if name != design.absorbed:
            found += variables_of(name, read_column(problem, name)[0], column)
        elif data.levels <= MOST_LEVELS:  # its levels add nothing to the intercepts, but let a slope differ by unit
            found.append(Category.learn(name, column))
    variables = [variable for variable in found if variable is not None]
    controls = list(controls_for(problem, design, data, variables))
    return Basis((*variables, *(control for control in controls if control is not None)))


def controls_for(
    problem: Problem, design: Design, data: Training, variables: list[Variable]
) -> Iterator[Variable | None]:
    """What holds fixed the date, and any category with too many levels for a term each."""
    crowded = [name for name in design.columns if level_count(problem, name) > MOST_LEVELS]
    groups = [name for name in dict.fromkeys([*crowded, design.averaged]) if name and name != design.absorbed]
    if design.by_period and design.clock:
        moments = data.values[design.clock][data.rows]
        yield periods(design.clock, moments, is_noise=design.by_date_alone)
        if len(np.unique(moments)) > MOST_PERIODS and not design.by_date_alone:
            groups.append(design.clock)
    if design.unit and design.unit not in (*design.columns, design.absorbed, design.averaged):
        # Units are compared with each other, and no curve should pass through their own levels.
        units = data.values[design.unit][data.rows]
        if len(np.unique(units)) <= min(MOST_PERIODS, len(data) / 2):
            yield periods(design.unit, units, is_noise=True)
    if not groups:
        return
    small = [each for each in variables if len(each) <= 5 and not each.is_control and each.column not in groups]
    for variable in small[:MOST_GROUP_MEANS]:
        terms = np.empty((len(variable), len(data)))
        variable.write({variable.column: data.values[variable.column][data.rows]}, terms)
        for name, term in product(groups, terms):
            yield group_mean(name, data.values[name][data.rows], within(term, data.level))


def with_bends(data: Training, fitted: Fit, family: Family) -> Basis:
    """Bends for every number or, where the rows cannot afford that, for those along which the residuals bend most.

    Under the log link a positive number is logged too, so that its line is a constant elasticity.
    """
    variables = list(fitted.basis.variables)
    numbers = {place: each for place, each in enumerate(variables) if isinstance(each, Number) and not each.is_control}
    room = int(min(MOST_BENDS, (fitted.equations.rows - fitted.degrees) / ROWS_A_BEND))
    bends = len(KNOTS) if room >= 4 * len(numbers) else min(3, room)
    bends = min(bends, len(data) // ROWS_A_KNOT)
    values, pull = data.values_at(), residual_scores(data, fitted)
    if family.link == "log":
        numbers = {place: number.logged(values) for place, number in numbers.items()}
    bent = {place: number.bent(values, bends) for place, number in numbers.items()}

    def strength(place: int) -> float:
        number = bent[place]
        return float(((number.spline(number.line(values)) @ pull) ** 2).sum()) if number.spline else 0.0

    is_tight = sum(len(number) - 1 for number in bent.values()) > room
    order = sorted(bent, key=strength, reverse=True) if is_tight else list(bent)
    for place in order:
        if len(bent[place]) - 1 <= room:
            variables[place] = bent[place]
            room -= len(bent[place]) - 1
    return Basis(tuple(variables))
