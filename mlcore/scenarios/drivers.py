"""What drives the target: for each column, the answer of a scenario that moves it by a typical step."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlcore.checks.defining import listed
from mlcore.checks.formulas import find_formulas
from mlcore.effects.values import read_column
from mlcore.fitting import Fitted
from mlcore.memo import once
from mlcore.notes import InputError, Note
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.scenarios.actions import range_seen
from mlcore.scenarios.changes import Change, Scale, SetTo, Shift, locate
from mlcore.scenarios.effects import Means, means, problem_of
from mlcore.scenarios.estimator import Estimator, roles_and_design
from mlcore.scenarios.measures import PREDICTION, Measure
from mlcore.scenarios.name_hints import is_lever, price_of
from mlcore.scenarios.propagation import made_from
from mlcore.scenarios.segments import Between, OneOf, Scenario, matching

MOST_COLUMNS, MOST_LEVERS = 40, 5  # by their weight in the fit; and beyond those, by their names
# A column with blanks or formulas may need a fit of its own, which costs its cells and a search for its shape.
CELLS_TO_REFIT, CELLS_A_SEARCH, FEWEST_REFITS = 6_000_000, 500_000, 2
MOST_LEVELS = 3  # of a category, beside its commonest
FEW_VALUES = 0.02  # of the rows: so many may step past the range seen
MOSTLY_LOWEST = 0.75  # of the rows, as with a discount that most lack: its step is from none to the usual one
WIDEST_SCALE = 0.6  # a column that varies by more than this share of its mean is shifted, and not scaled


@dataclass(frozen=True)
class Driver:
    """A column's scenario and its answer, or else a note that says why it has none."""

    column: str
    scenario: Scenario | None = None
    found: Means | None = None
    note: Note | None = None

    @property
    def change(self) -> Change | None:
        return self.scenario.changes[self.column] if self.scenario else None

    @property
    def is_clear(self) -> bool:
        return self.found is not None and (self.found.interval[0] > 0 or self.found.interval[1] < 0)

    def elasticity(self, problem: Problem) -> float:
        """The percentage by which an amount moves for 1% on the column: ln(after / before) / ln(factor)."""
        found, change = self.found, self.change
        if problem.classes or not isinstance(change, Scale) or not found or min(found.before, found.after) <= 0:
            return np.nan
        return float(np.log(found.after / found.before) / np.log(change.value))


def drivers(
    model: Problem | Fitted, columns: Iterable[str] | None = None, *, measure: Measure = PREDICTION
) -> pd.DataFrame:
    """Each column's effect on the target's mean, in its own units, largest first. Those in doubt follow the clear ones.

    A number rises by about one standard deviation, in the rows that have room for that within the range seen.
    A category goes from its commonest level to each of the next three.

    Args:
        model: The problem, from `define`, or a fitted model that stands for it.
        columns: The predictors to estimate. By default all or, on a wide table, those that weigh most.
        measure: With classes, whose share is read; and what it is worth in money.

    Returns:
        A line for each `column` and `change`, with what `what_if` answers for that change in the rows of `where`,
        a range or a level of the column: `rows`, `before`, `difference`, `low` and `high`. `elasticity` is the
        percentage move for 1% on the column. A column without an answer comes last, and its `note` says why.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> line = drivers(mlcore.define(frame, "sales", ["price"])).iloc[0]
    >>> line["column"], line["change"], round(float(line["difference"]), 3)
    ('price', Shift(value=10.0), -20.0)
    """
    problem, lines = problem_of(model), []
    for driver in find_drivers(problem, measure, None if columns is None else listed(columns)):
        found = driver.found
        where = driver.scenario.filters.get(driver.column) if driver.scenario else None
        figures = (found.rows, found.before, found.difference, *found.interval) if found else (0, *[np.nan] * 4)
        lines.append((driver.column, driver.change, where, *figures, driver.elasticity(problem), driver.note))
    names = ["column", "change", "where", "rows", "before", "difference", "low", "high", "elasticity", "note"]
    return pd.DataFrame(lines, columns=names)


def find_drivers(problem: Problem, measure: Measure, columns: list[str] | None = None) -> list[Driver]:
    if columns is not None:
        return largest_first(line for name in columns for line in drivers_of(problem, name, measure))
    # The same table always gives the same lines, since the work is bounded by counts and not by the clock.
    usual = roles_and_design(problem, (), (), ())[0]
    estimator = Estimator.of(problem, [] if usual.held_fixed else problem.predictors[:1], measure)
    cells = len(problem) * len(estimator.design.columns)
    refits = max(CELLS_TO_REFIT // ((CELLS_A_SEARCH + cells) * len(estimator.models)), FEWEST_REFITS)
    designs = {estimator.design}
    is_wide = len(estimator.design.columns) < len(problem.predictors) / 2  # so each column has its own design

    results = made_from([problem.target], once(find_formulas, problem)) if usual.held_fixed else ()

    def if_affordable(name: str) -> list[Driver]:
        if name in results:
            return [Driver(name, note=Note("what_if.driver.result", target=problem.target))]
        is_spent = len(designs) > refits
        if is_spent and is_wide:
            return []
        design = roles_and_design(problem, (name,), (), ())[1]
        if is_spent and design not in designs:
            return []
        designs.add(design)
        return drivers_of(problem, name, measure)

    found = [line for lines in each(if_affordable, likeliest_columns(estimator)) for line in lines]
    tried = {driver.column for driver in found}
    for name in (name for name in problem.predictors if name not in tried):
        cause = "what_if.driver.structure" if is_structure(problem, name) else "what_if.driver.skipped"
        found.append(Driver(name, note=Note(cause)))
    return largest_first(found)


def largest_first(found: Iterable[Driver]) -> list[Driver]:
    """The clear effects, then those whose range holds zero, and then the columns without an answer."""
    by_size = sorted(found, key=lambda driver: -abs(driver.found.difference) if driver.found else np.inf)
    return sorted(by_size, key=lambda driver: not driver.is_clear)


def is_structure(problem: Problem, name: str) -> bool:
    return name in (problem.unit, problem.time, problem.subperiod) or name in problem.schema.dates


def drivers_of(problem: Problem, name: str, measure: Measure) -> list[Driver]:
    locate(problem, name)
    measure.check(problem)
    if is_structure(problem, name):
        return [Driver(name, note=Note("what_if.driver.structure"))]
    try:
        estimator = Estimator.of(problem, [name], measure)
        steps = list(typical_steps(problem, name))
        return [Driver(name, step, means(estimator, step.changes, matching(problem, step.filters))) for step in steps]
    except InputError as error:
        return [Driver(name, note=error.note)]


def typical_steps(problem: Problem, name: str) -> Iterator[Scenario]:
    kind, values = read_column(problem, name)
    known = values[values >= 0] if kind == "text" else values[~np.isnan(values)]
    if not len(known) or known.min() == known.max():
        raise InputError("what_if.never_varies", column=name)
    if kind != "text":
        yield number_step(problem, name, values, known)
        return
    commonest = problem.schema.levels[name][pd.Series(known).value_counts().index[: 1 + MOST_LEVELS]]
    for level in commonest[1:]:
        yield Scenario({name: SetTo(str(level))}, {name: OneOf((str(commonest[0]),))})


def one_digit(value: float) -> float:
    return float(f"{value:.1g}")


def spread_of(values: np.ndarray) -> float:
    """The standard deviation, or the interquartile range if a few far values make that the smaller."""
    first, third = np.nanquantile(values, [0.25, 0.75])
    return float(min(np.nanstd(values), third - first or np.inf))


def number_step(problem: Problem, name: str, values: np.ndarray, known: np.ndarray) -> Scenario:
    """A step of about one standard deviation, as it varies within a store or product that has a level of its own."""
    low, high = float(known.min()), float(known.max())
    if len(pd.unique(known)) == 2 or np.mean(known == low) >= MOSTLY_LOWEST:
        usual = float(np.quantile(known[known > low], 0.5, method="lower"))
        return Scenario({name: SetTo(usual)}, {name: Between(low, low)})
    seen = once(range_seen, problem, name)
    middle = (seen.low + seen.high) / 2 if seen.owner else known.mean()
    is_whole = bool((known == known.round()).all())
    spread = min(spread_of(values - middle) or np.inf, spread_of(known))
    share = spread_of(values / middle) if low > 0 else np.inf
    change: Change
    if 0.01 <= share <= WIDEST_SCALE and (not is_whole or name == price_of(problem)):
        change = Scale(round(1 + one_digit(share), 2))
        last = high / change.value
    else:
        change = Shift(max(one_digit(spread), 1.0 if is_whole else 0))
        last = high - change.value
    if np.mean(known > last) <= FEW_VALUES or last < low:
        return Scenario({name: change})
    last = float(known[known <= last].max())
    return Scenario({name: change}, {name: Between(None, max(low, float(f"{last:.4g}")) if not is_whole else last)})


def likeliest_columns(estimator: Estimator) -> list[str]:
    """Those that weigh most in the fit, after the heaviest that a business can set."""
    problem, weights = estimator.problem, column_weights(estimator)
    weights |= dict.fromkeys(estimator.roles.left_out, np.inf)  # they are in a formula with the target
    movable = [name for name in problem.predictors if name in weights and not is_structure(problem, name)]
    movable.sort(key=lambda name: -weights[name])
    levers = [name for name in movable if is_lever(name)][:MOST_LEVERS]
    return list(dict.fromkeys([*levers[:1], *movable[:MOST_COLUMNS], *levers]))


def column_weights(estimator: Estimator) -> dict[str, float]:
    """How much of the fit's variation comes from the terms of each column."""
    fitted = estimator.models[0].outcome.fitted
    sizes = fitted.slopes**2 * fitted.equations.gram.diagonal()
    weights = dict.fromkeys(estimator.design.columns, 0.0)
    for block, size in zip(fitted.basis.blocks, np.bincount(fitted.basis.block_of, sizes), strict=True):
        for place in set(fitted.basis.variable_of(block.factors[0]).tolist()):
            column = fitted.basis.variables[place].column
            weights[column] = weights.get(column, 0) + size
    return weights
