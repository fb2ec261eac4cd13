"""Which rows train and which are held out: one split, or folds.

Rows are dealt in units: a group, or a row with its repeats. No unit is ever on both sides of a split.
"""

import math
import numbers
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from mlcore.notes import InputError
from mlcore.parameters import SEED, Parameter
from mlcore.problem import Problem

Scheme = Literal["random", "stratified", "time"]
SCHEMES: tuple[Scheme, ...] = ("random", "stratified", "time")
STRATA_OF_A_NUMBER = 4
SPANNING_SHARE_TESTED = 0.25
FEWEST_PAST_ROWS = 1.5  # for each unit, on average
FEWEST_PAST_PERIODS = 2  # with one row a unit, nothing tells the unit's own level from the effect of a predictor
REPEATS = Parameter("repeats", "n_repeats", "whole", 1, range(1, 11), low=1, high=1000)


@dataclass(frozen=True, eq=False)
class Split:
    train: np.ndarray
    test: np.ndarray


Folds: TypeAlias = int | Sequence[int] | np.ndarray | pd.Series | Sequence[Split]


def holdout(problem: Problem, test_share: float = 0.25, scheme: Scheme | None = None, seed: int = 0) -> Split:
    """Set some rows aside for testing.

    Drawn at random from distinct rows, they are those of scikit-learn's `train_test_split` with that seed.

    Args:
        problem: Made by `define`.
        test_share: The share of the rows to set aside, between 0 and 1.
        scheme: How they are chosen, as in `make_folds`.
        seed: Decides the draw.

    Returns:
        The positions of the `train` and `test` rows.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> problem = mlcore.define(frame, "sales", ["price"])
    >>> split = mlcore.holdout(problem, 0.25)
    >>> len(split.train), len(split.test)
    (30, 10)
    """
    if not isinstance(test_share, numbers.Real) or not 0 < test_share < 1:
        raise InputError("bad_share", value=str(test_share))
    scheme = choose_scheme(check_problem(problem), scheme)
    random = generator(seed)
    unit_of = units(problem, scheme)
    sizes = np.bincount(unit_of)
    is_panel = scheme == "time" and bool(problem.unit)
    if is_panel and len(sizes) == FEWEST_PAST_PERIODS:
        return testing(later_units(problem, unit_of, random) < test_share)
    staying = FEWEST_PAST_PERIODS if is_panel else 1  # to train on
    order = np.arange(len(sizes))[::-1] if scheme == "time" else random.permutation(len(sizes))
    held = np.zeros(len(sizes), dtype=bool)
    stratum_of = strata(problem, unit_of, scheme)
    for stratum in np.unique(stratum_of):
        members = order[stratum_of[order] == stratum]
        wanted = math.ceil(round(test_share * sizes[members].sum(), 9))
        count = np.searchsorted(sizes[members].cumsum(), wanted) + 1
        held[members[: min(count, len(members) - staying)]] = True
    if not held.any():
        raise InputError("too_few_to_split")
    if scheme == "time":
        return past_and_next(units(problem), ~held[unit_of], held[unit_of], random)
    return Split(np.flatnonzero(~held[unit_of]), np.flatnonzero(held[unit_of]))


def past_and_next(unit_of: np.ndarray, past: np.ndarray, later: np.ndarray, random: np.random.RandomState) -> Split:
    """Train on the past and test on what comes later, with no unit on both sides.

    A unit that spans both keeps the rows of one side only: a few such units are tested, and the others train.
    """
    spanning = random.permutation(np.intersect1d(unit_of[past], unit_of[later]))
    tested = math.ceil(len(spanning) * SPANNING_SHARE_TESTED)
    if np.isin(unit_of[past], spanning[:tested]).all():
        tested -= 1
    train = past & ~np.isin(unit_of, spanning[:tested])
    test = later & ~np.isin(unit_of, spanning[tested:])
    if not test.any():
        raise InputError("too_few_to_split")
    return Split(np.flatnonzero(train), np.flatnonzero(test))


def make_folds(
    problem: Problem, folds: Folds = 10, scheme: Scheme | None = None, repeats: int = 1, seed: int = 0
) -> list[Split]:
    """Splits for cross-validation. In time order, each fold trains on all that came before it.

    Args:
        problem: Made by `define`.
        folds: A count, one fold number a row, or a list of splits.
        scheme: "random", "stratified" or "time". By default, time order where the problem has a time column, and
            else stratified for classes and random for numbers.
        repeats: How many times the rows are dealt, where that is at random.
        seed: Decides the draw.

    Returns:
        For each fold of each repeat, the positions of its `train` and `test` rows.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> problem = mlcore.define(frame, "sales", ["price"])
    >>> [len(fold.test) for fold in mlcore.make_folds(problem, 4)]
    [10, 10, 10, 10]
    """
    check_problem(problem)
    if not isinstance(folds, numbers.Integral):
        return given_folds(problem, folds)
    count = int(folds)
    scheme = choose_scheme(problem, scheme)
    random = generator(seed)
    unit_of = units(problem, scheme)
    if count < 2:
        raise InputError("too_few_folds", folds=count)
    if scheme == "time":
        return folds_in_time(problem, unit_of, count, random)
    unit_count = int(unit_of.max()) + 1
    if count > unit_count:
        cause = "rows" if unit_count == len(problem) else "groups"
        raise InputError(f"more_folds_than_{cause}", folds=count, count=unit_count)
    stratum_of = strata(problem, unit_of, scheme)
    splits = []
    for _ in range(REPEATS.check(repeats)):
        splits += dealt_folds(unit_of, stratum_of, count, random)
    return splits


def dealt_folds(unit_of: np.ndarray, stratum_of: np.ndarray, count: int, random: np.random.RandomState) -> list[Split]:
    """Dealt like cards, a stratum at a time and large units first, so that folds match in size and mix."""
    sizes = np.bincount(unit_of)
    order = np.lexsort((random.permutation(len(sizes)), -sizes, stratum_of))
    fold_of = np.empty(len(sizes), dtype=int)
    fold_of[order] = np.arange(len(sizes)) % count
    return leave_out_each(fold_of[unit_of])


def folds_in_time(problem: Problem, period: np.ndarray, count: int, random: np.random.RandomState) -> list[Split]:
    """Equal blocks of periods: each but the first is tested in turn, after training on all before it."""
    sizes = np.bincount(period)
    if problem.unit:
        if len(sizes) == FEWEST_PAST_PERIODS and count <= sizes[-1]:
            fold_of = np.floor(later_units(problem, period, random) * count + 1e-9)
            return [testing(fold_of == fold) for fold in range(count)]
        past = periods_to_start(problem, period)
        if past < len(sizes) <= (count + 1) * (past - 1):  # the first of equal blocks would be shorter than that
            period = (period - past + 1).clip(min=0)
            sizes = np.bincount(period)
        if 1 < len(sizes) <= count <= sizes[1:].sum():
            return folds_within_periods(problem, period, count, random)
    if count >= len(sizes):
        raise InputError("more_folds_than_times", folds=count, count=len(sizes))
    block = period * (count + 1) // len(sizes)
    together = units(problem)
    return [past_and_next(together, block < k, block == k, random) for k in range(1, count + 1)]


def folds_inside(problem: Problem, outer: Split, count: int, seed: int) -> list[Split]:
    """Nested cross-validation's folds of a split's training rows, as positions in the whole problem."""
    inner = make_folds(problem.take(outer.train), count, seed=seed)
    return [Split(outer.train[each.train], outer.train[each.test]) for each in inner]


def periods_to_start(problem: Problem, period: np.ndarray) -> int:
    """How many of a panel's periods the first fold needs, for most units to have been seen twice."""
    rows = np.bincount(period).cumsum()
    first_seen = pd.Series(period).groupby(pd.factorize(problem.frame[problem.unit])[0]).min()
    seen = np.bincount(first_seen, minlength=len(rows)).cumsum()
    enough = int(np.argmax(rows >= FEWEST_PAST_ROWS * seen)) + 1
    return max(FEWEST_PAST_PERIODS, min(enough, len(rows) - 1))


def folds_within_periods(
    problem: Problem, period: np.ndarray, count: int, random: np.random.RandomState
) -> list[Split]:
    """For a panel with fewer periods than folds: several folds share a period, and each tests a part of it."""
    sizes = np.bincount(period)[1:]
    shares = np.ones(len(sizes), dtype=int)
    for _ in range(count - len(sizes)):
        shares[np.argmax(sizes / (shares + 1))] += 1
    splits = []
    for k, share in enumerate(shares, 1):
        whole = past_and_next(units(problem), period < k, period == k, random)
        splits += [Split(whole.train, whole.test[part::share]) for part in range(min(share, len(whole.test)))]
    return splits


def later_units(problem: Problem, period: np.ndarray, random: np.random.RandomState) -> np.ndarray:
    """In a panel of two periods, each later row's unit as a random fraction from 0 to 1. The earlier rows get NaN.

    One period is too little to train on, so a split tests the later rows of some units, and trains on all the rest.
    """
    unit_of = pd.factorize(problem.frame[problem.unit][period == 1], use_na_sentinel=False)[0]
    count = unit_of.max() + 1
    fractions = np.full(len(period), np.nan)
    fractions[period == 1] = random.permutation(count)[unit_of] / count
    return fractions


def testing(is_tested: np.ndarray) -> Split:
    if not is_tested.any():
        raise InputError("too_few_to_split")
    return Split(np.flatnonzero(~is_tested), np.flatnonzero(is_tested))


def given_folds(problem: Problem, folds: Any) -> list[Split]:
    if isinstance(folds, list | tuple) and folds and all(isinstance(split, Split) for split in folds):
        for split in folds:
            if not len(check_rows(problem, split.train)) or not len(check_rows(problem, split.test)):
                raise InputError("too_few_to_split")
        return list(folds)
    try:
        fold_of = np.asarray(folds)
    except ValueError:
        raise InputError("bad_folds", rows=len(problem)) from None
    if problem.in_use is not None and fold_of.shape == problem.in_use.shape:
        fold_of = fold_of[problem.in_use]
    if fold_of.shape != (len(problem),) or pd.isna(fold_of).any():
        raise InputError("bad_folds", rows=len(problem))
    splits = leave_out_each(pd.factorize(fold_of, sort=True)[0])
    if len(splits) < 2:
        raise InputError("too_few_folds", folds=len(splits))
    return splits


def check_problem(problem: Any) -> Problem:
    if not isinstance(problem, Problem):
        raise InputError("not_a_problem", kind=type(problem).__name__)
    return problem


def check_rows(problem: Problem, rows: Any) -> np.ndarray:
    """Positions in the problem's frame, from positions or a mask."""
    rows = np.asarray(rows)
    if rows.dtype == bool and rows.shape == (len(problem),):
        return np.flatnonzero(rows)
    if rows.ndim != 1 or (len(rows) and (rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= len(problem))):
        raise InputError("bad_rows", last=len(problem) - 1)
    return rows.astype(int, copy=False)


def leave_out_each(fold_of: np.ndarray) -> list[Split]:
    return [testing(fold_of == fold) for fold in np.unique(fold_of)]


def generator(seed: int) -> np.random.RandomState:
    return np.random.RandomState(SEED.check(seed))  # scikit-learn's generator, so that seeds mean the same


def choose_scheme(problem: Problem, scheme: Scheme | None) -> Scheme:
    if scheme is None and problem.time:
        return "time"
    if scheme is None:
        return "stratified" if problem.classes else "random"
    if scheme not in SCHEMES:
        raise InputError("unknown_choice", name="scheme", value=scheme, choices=SCHEMES)
    return scheme


def units(problem: Problem, scheme: Scheme | None = None) -> np.ndarray:
    """Each row's unit, numbered from 0 in the table's order. Under the time scheme, its moment."""
    if scheme == "time":
        return moments(problem)
    return np.arange(len(problem)) if problem.units is None else pd.factorize(problem.units)[0]


def moments(problem: Problem) -> np.ndarray:
    """Each row's rank in time: by the time column, where undated rows come first, or else by the table's order."""
    if problem.time is None:
        return np.arange(len(problem))
    moment = pd.factorize(problem.frame[problem.time], sort=True)[0]
    if problem.subperiod:
        within = pd.factorize(problem.frame[problem.subperiod], sort=True)[0] + 1
        moment = pd.factorize(moment * (within.max() + 1) + within, sort=True)[0]
    return moment - moment.min()


def strata(problem: Problem, unit_of: np.ndarray, scheme: Scheme) -> np.ndarray:
    """Each unit's stratum: its class, or its quartile of the target."""
    stratum_of = np.zeros(unit_of.max() + 1, dtype=int)
    if scheme == "stratified" and problem.classes:
        # A group of mixed classes counts for its rarest one.
        commonest_first = np.argsort(-np.bincount(problem.y)[problem.y], kind="stable")
        stratum_of[unit_of[commonest_first]] = problem.y[commonest_first]
    elif scheme == "stratified":
        stratum_of[unit_of] = problem.y.argsort(kind="stable").argsort() * STRATA_OF_A_NUMBER // len(problem)
    return stratum_of
