"""Columns that are a formula of others, to the rounding of the file, and which column of each is the derived one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter

import numpy as np
import pandas as pd

from mlcore.checks import formula_search as search
from mlcore.checks.formula import Formula, Values
from mlcore.names import Name, vocabulary
from mlcore.problem import Problem
from mlcore.sampling import shuffled_rows
from mlcore.schema import kind_of_type

SEARCH_ROWS, CHECK_ROWS = 200, 600
MOST_COLUMNS, MOST_SCREENED = 48, 2500
MISTYPED = 0.03  # the share of the rows that may miss
FEWEST_BROKEN = 10  # shuffling any one column must break the formula on this many rows
COARSEST = 0.15  # rounding excuses no miss larger than this many standard deviations
SIX_DIGITS = 5e-6
DECIMALS = np.arange(-3, 7)
COMPUTED = vocabulary(
    "per por ratio razao margin margem profit lucro net liquido liquida log ln sqrt raiz squared sq quadrado diff "
    "difference diferenca gap avg average mean media medio share pct bmi imc with com incl final"
)
TOTALS = vocabulary("total subtotal sum soma revenue receita faturamento amount")


@dataclass(frozen=True)
class Sample:
    values: Values
    steps: dict[str, float]  # to which each column is rounded; 0 where it is not
    errors: Values  # the most that rounding has moved each cell
    spreads: dict[str, float]


def find_formulas(problem: Problem) -> tuple[Formula, ...]:
    """The number columns that are a formula of others. docs/checks.md has the rules.

    Args:
        problem: All number columns of its frame are searched, the target and those that are not predictors too.

    Returns:
        One formula for each derived column, after those of its own inputs.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"celsius": range(40), "sales": [3, 1, 4, 1, 5, 9, 2, 6] * 5})
    >>> frame["fahrenheit"] = 1.8 * frame.celsius + 32
    >>> print(*find_formulas(mlcore.define(frame, "sales")))
    “fahrenheit” = 32 + 1.8 × “celsius”
    """
    with np.errstate(all="ignore"):
        sample = sample_of(problem)
        if len(sample.values) < 2:
            return ()
        few = {name: x[:SEARCH_ROWS] for name, x in sample.values.items()}
        guesses = [*search.curves(few), *search.sums(few), *search.products(few)]
        return one_for_each_column([ways for ways in (checked(guess, sample) for guess in guesses) if ways], sample)


def sample_of(problem: Problem) -> Sample:
    """Some rows of the number columns that vary. Of many columns, those that move most with some other."""
    frame = problem.frame
    places = [place for place, dtype in enumerate(frame.dtypes) if kind_of_type(dtype) == "number"]
    target = frame.columns.get_loc(problem.target)
    places = [place for order, place in enumerate(places) if order < MOST_SCREENED or place == target]
    numbers = frame.take(shuffled_rows(len(frame), CHECK_ROWS)).take(places, axis=1)
    x = numbers.to_numpy(dtype=float, na_value=np.nan).T
    x = np.where(np.abs(x) < 1e100, x, np.nan)
    kept = np.flatnonzero(np.fmin.reduce(x, axis=1) < np.fmax.reduce(x, axis=1))
    if len(kept) > MOST_COLUMNS:
        closest = search.rank_correlations(x[kept]).max(axis=1)
        closest[numbers.columns[kept] == problem.target] = np.inf
        kept = np.sort(kept[np.argsort(-closest, kind="stable")[:MOST_COLUMNS]])
    values = dict(zip(numbers.columns[kept], x[kept], strict=True))
    steps = {name: rounding_step(x) for name, x in values.items()}
    spreads = dict(zip(values, np.nanstd(x[kept], axis=1), strict=True))
    errors = {}
    for name, cells in values.items():
        is_count = steps[name] / 2 > COARSEST * spreads[name]  # so few values are exact, and not rounded
        errors[name] = np.maximum(1e-9 * spreads[name] if is_count else steps[name] / 2, SIX_DIGITS * np.abs(cells))
    return Sample(values, steps, errors, spreads)


def rounding_step(x: np.ndarray) -> float:
    """The largest power of ten of which nearly all values are multiples, or 0."""
    scaled = x[np.isfinite(x) & (x != 0)][:100] * 10.0 ** DECIMALS[:, None]
    is_multiple = np.abs(scaled - scaled.round()) < np.minimum(2e-7 * np.abs(scaled), 0.01)
    fits = is_multiple.mean(axis=1) > 0.95
    return float(10.0 ** -DECIMALS[fits.argmax()]) if fits.any() else 0.0


def gaps(formula: Formula, values: Values) -> np.ndarray:
    """How far the column is from its formula; NaN where either has no value."""
    gap = np.abs(values[formula.column] - formula(values))
    return np.where(np.isinf(gap), np.nan, gap)


def tolerance(formula: Formula, sample: Sample, with_inputs: bool) -> np.ndarray:
    """The gap that the column's own rounding explains, or that cutting it short and its inputs' rounding do."""
    allowed = sample.errors[formula.column] * 1.001
    if with_inputs:
        value = formula(sample.values)
        allowed = 2 * allowed
        for name in formula.inputs:
            moved = formula({**sample.values, name: sample.values[name] + sample.errors[name]})
            allowed += np.nan_to_num(np.abs(moved - value))
    return np.minimum(allowed, COARSEST * sample.spreads[formula.column])


def misses(formula: Formula, sample: Sample, allowed: np.ndarray) -> int:
    return int(np.count_nonzero(gaps(formula, sample.values) > allowed))


def with_constant(formula: Formula, values: Values) -> Formula:
    """A guess with its offset, if it is a sum, or its scale, if it is a product. A curve comes with both."""
    if len(formula.inputs) == 1 and len(formula.factors) == 1:
        return formula
    column, value = values[formula.column], formula(values)
    found = column - value if formula.is_sum else column / value
    found = np.sort(found[np.isfinite(found)])
    middle = float(found[len(found) // 2]) if len(found) else np.nan
    return replace(formula, offset=middle) if formula.is_sum else replace(formula, scale=middle)


def with_round_constants(formula: Formula, sample: Sample) -> tuple[Formula, int]:
    """The formula with the fewest digits that fit as well, and how many digits those are."""
    allowed = tolerance(formula, sample, with_inputs=False)
    most = misses(formula, sample, allowed) + len(allowed) // 100
    is_sum_of_several = formula.is_sum and len(formula.inputs) > 1
    for digits in range(8):
        scale = float(f"{formula.scale:.{digits}g}") if digits else float(np.sign(formula.scale))
        offsets = [0.0, float(f"{formula.offset:.{digits + 1}g}")] if formula.offset else [0.0]
        for offset in offsets:
            rounder = replace(formula, scale=formula.scale if is_sum_of_several else scale, offset=offset)
            if misses(rounder, sample, allowed) <= most:
                return rounder, digits + bool(offset)
    return formula, 9


@dataclass(frozen=True)
class Way:
    """A formula that holds, solved for one of its columns."""

    formula: Formula
    misses: int
    digits: int  # of its constants
    is_exact: bool  # the column's own rounding explains the gaps, as it does for the column that was computed


def checked(guesses: Iterable[Formula], sample: Sample) -> list[Way]:
    """The ways of writing one guess that hold on nearly all rows, and not by chance."""
    ways: list[Way] = []
    for guess in guesses:
        formula = with_constant(guess, sample.values)
        gap = gaps(formula, sample.values)
        rows = int(np.count_nonzero(np.isfinite(gap)))
        allowed = tolerance(formula, sample, with_inputs=True)
        missed = int(np.count_nonzero(gap > allowed))
        if missed > MISTYPED * rows + 1:
            continue
        # Zeros and near-constant columns fit many formulas, and go on fitting when they are shuffled.
        shuffles = ({**sample.values, name: np.roll(sample.values[name], 1)} for name in formula.members)
        broken = (np.count_nonzero(gaps(formula, each) > allowed) - missed for each in shuffles)
        if all(count >= FEWEST_BROKEN + 3 * missed for count in broken):
            formula, digits = with_round_constants(formula, sample)
            inexact = misses(formula, sample, tolerance(formula, sample, with_inputs=False))
            ways.append(Way(formula, missed, digits, inexact <= missed + rows // 100))
    return ways


def evidence(way: Way, sample: Sample) -> float:
    """Points for this being the column that someone computed."""
    formula = way.formula
    name = Name(formula.column)
    order = list(sample.values)
    inputs = np.array([sample.values[each][:SEARCH_ROWS] for each in formula.inputs])
    inputs = inputs[:, np.isfinite(inputs).all(axis=0)]
    # What was recorded tends to be unrelated, whereas a result moves with each of its inputs.
    related = np.nan_to_num(np.abs(np.corrcoef(inputs))).sum() - len(inputs) if min(inputs.shape) > 1 else 0
    distinct = {each: len(pd.unique(sample.values[each])) for each in formula.members}
    signs = [sign for factor in formula.factors for sign in (factor.power, *dict(factor.weights).values())]
    points = [
        (8, way.is_exact),
        (4, not sample.steps[formula.column] and all(sample.steps[each] for each in formula.inputs)),
        (4, name.has(COMPUTED)),
        (2, name.has(TOTALS)),
        (1, formula.column == max(formula.members, key=order.index)),
        (1, min(signs) >= 0),
        (0.5, distinct[formula.column] == max(distinct.values())),
        (-0.5, way.digits),
        (-2, related / len(inputs)),
    ]
    return float(sum(weight * value for weight, value in points))


def one_for_each_column(relations: list[list[Way]], sample: Sample) -> tuple[Formula, ...]:
    """The simplest formulas first. One that those imply would make a column depend on itself, and is dropped."""
    fewest_misses = {frozenset(ways[0].formula.members): min(way.misses for way in ways) for ways in relations}
    # A part that is seldom other than 0 makes the sum without it look merely mistyped.
    whole = {
        members
        for members, count in fewest_misses.items()
        if not any(members < other and fewer < count for other, fewer in fewest_misses.items())
    }
    candidates = [way for ways in relations for way in ways if frozenset(way.formula.members) in whole]
    candidates.sort(key=lambda way: (not way.is_exact, len(way.formula.members), -evidence(way, sample)))
    found: dict[str, Formula] = {}
    for way in candidates:
        if way.formula.column not in found and way.formula.column not in sources(way.formula, found):
            found[way.formula.column] = way.formula
    order = TopologicalSorter({name: formula.inputs for name, formula in found.items()}).static_order()
    return tuple(found[name] for name in order if name in found)


def sources(formula: Formula, found: dict[str, Formula]) -> set[str]:
    """A formula's inputs, their inputs, and so on."""
    names = list(formula.inputs)
    for name in names:
        if name in found:
            names += [each for each in found[name].inputs if each not in names]
    return set(names)
