"""The best split of a fixed budget among some columns, within the ranges seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from mlcore.notes import InputError
from mlcore.progress import each
from mlcore.sampling import sample_rows
from mlcore.scenarios.changes import Change, SetTo, checked_number
from mlcore.scenarios.curves import Curve, round_steps, unless_undefined
from mlcore.scenarios.effects import Question
from mlcore.scenarios.goal_seek import present_means, ranges

SPLIT_ROWS = 60
SPLIT_STARTS, SPLIT_POINTS, SPLITS_AT_A_TIME = 200, 21, 50
TRADE_SIZES = (1, 1, 0.2, 0.04)  # in each round of trades, the share of the possible moves that is searched
MOST_SPLIT_COLUMNS = 6
CURVE_POINTS = 11
NUDGE = 0.02  # of a column's range: the step, either way, over which the return on one more unit is measured


@dataclass(frozen=True)
class Budget:
    """What each row may spend in all, and the least and the most for some of the columns."""

    total: float
    highest: bool = True  # the outcome is wanted high
    floors: Mapping[str, float] = field(default_factory=dict)
    caps: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Allocation:
    """A split for every row. Its gain is the answer of the scenario that sets these amounts."""

    columns: list[str]
    present: np.ndarray  # what the rows spend now, on average
    best: np.ndarray
    at_edge: list[str]  # columns whose best amount is an end of the range seen
    at_floor: list[str]
    at_cap: list[str]

    @property
    def changes(self) -> dict[str, Change]:
        return setting(self.columns, self.best)


def setting(columns: Sequence[str], amounts: np.ndarray) -> dict[str, Change]:
    return {name: SetTo(amount) for name, amount in zip(columns, amounts.tolist(), strict=True)}


def within(shares: np.ndarray, total: float, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The nearest splits (splits, columns) that add up to `total` and stay in range: all columns move alike."""
    # The sum is a straight line in the move, between the moves at which a column meets an end of its range.
    moves = np.sort(np.hstack([low - shares, high - shares]), axis=1)
    sums = np.clip(shares[:, None] + moves[..., None], low, high).sum(axis=2)
    after = np.clip((sums < total).sum(axis=1, keepdims=True), 1, moves.shape[1] - 1)
    splits = np.clip(shares + np.take_along_axis(moves, after, axis=1), low, high)
    earlier = np.clip(shares + np.take_along_axis(moves, after - 1, axis=1), low, high)
    excess, step = splits.sum(axis=1, keepdims=True) - total, (splits - earlier).sum(axis=1, keepdims=True)
    return np.clip(splits - (splits - earlier) * excess / np.where(step > 0, step, 1), low, high)


def search(question: Question, first: np.ndarray, low: np.ndarray, high: np.ndarray, highest: bool) -> np.ndarray:
    """The best of many random splits, improved by trades between two columns at a time."""
    estimator = question.estimator()
    rows = sample_rows(question.rows, SPLIT_ROWS)
    best = first

    def outcomes_of(splits: np.ndarray) -> np.ndarray:
        """Signed so that more is better. A split for which a formula has no value is the worst."""
        before = estimator.values(np.tile(rows, len(splits)))
        moved = dict(zip(question.changes, np.repeat(splits, len(rows), axis=0).T, strict=True))
        after = unless_undefined(lambda: estimator.with_followers(before, moved))
        if after is not None:
            return (1 if highest else -1) * estimator.expected(after).reshape(len(splits), -1).mean(axis=1)
        if len(splits) == 1:
            return np.array([-np.inf])
        return np.concatenate([outcomes_of(half) for half in np.array_split(splits, 2)])

    def improve(splits: np.ndarray) -> None:
        """The present best is tried first, so that a tie moves nothing."""
        nonlocal best
        splits = np.vstack([best, splits])
        best = splits[outcomes_of(splits).argmax()]

    def trade(step: tuple[float, tuple[int, int]]) -> None:
        size, (giver, taker) = step
        least = max(best[giver] - high[giver], low[taker] - best[taker])
        most = min(best[giver] - low[giver], high[taker] - best[taker])
        direction = np.eye(len(best))[taker] - np.eye(len(best))[giver]
        improve(np.clip(best + np.outer(size * np.linspace(least, most, SPLIT_POINTS), direction), low, high))

    starts = np.random.default_rng(0).uniform(low, high, (SPLIT_STARTS, len(best)))
    for some in np.array_split(within(starts, first.sum(), low, high), SPLIT_STARTS // SPLITS_AT_A_TIME):
        improve(some)
    each(trade, [(size, pair) for size in TRADE_SIZES for pair in combinations(range(len(best)), 2)])
    return best


def rounded(split: np.ndarray, total: float, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The split to four digits of the total, so that the amounts on screen are the very ones that were counted."""
    digits = 3 - int(np.floor(np.log10(np.abs(split).max() or 1)))
    split = split.round(digits).clip(low, high)
    roomiest = np.minimum(split - low, high - split).argmax()
    split[roomiest] = np.clip(round(total - np.delete(split, roomiest).sum(), 10), low[roomiest], high[roomiest])
    return split


def allowed(columns: list[str], budget: Budget, low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The range seen, narrowed by the floors and the caps."""
    floors = np.array(
        [checked_number(name, budget.floors.get(name, end)) for name, end in zip(columns, low, strict=True)]
    )
    caps = np.array([checked_number(name, budget.caps.get(name, end)) for name, end in zip(columns, high, strict=True)])
    floors, caps = np.maximum(floors, low), np.minimum(caps, high)
    if (floors > caps).any():
        place = int((floors > caps).argmax())
        raise InputError("what_if.budget_limits", column=columns[place], low=low[place], high=high[place])
    if not floors.sum() <= budget.total <= caps.sum():
        cause = "what_if.budget_room" if budget.floors or budget.caps else "what_if.budget_range"
        raise InputError(cause, columns=columns, low=floors.sum(), high=caps.sum(), total=budget.total)
    return floors, caps


def allocate(question: Question, budget: Budget) -> Allocation:
    """The amounts of the question's levers that add up to the budget in each row, and give the best outcome."""
    columns, total = list(question.changes), budget.total
    if not 2 <= len(columns) <= MOST_SPLIT_COLUMNS:
        raise InputError("what_if.budget_columns", most=MOST_SPLIT_COLUMNS)
    present = present_means(question.problem, columns, question.rows)
    lowest, highest = ranges(question.problem, columns)
    low, high = allowed(columns, budget, lowest, highest)
    scaled = present * (total / present.sum() if present.sum() > 0 else 1)
    best = search(question, within(scaled[None], total, low, high)[0], low, high, budget.highest)

    def stopped_at(ends: np.ndarray) -> set[str]:
        return {columns[place] for place in np.flatnonzero(np.abs(best - ends) <= 1e-6 * (highest - lowest))}

    at_edge = stopped_at(lowest) | stopped_at(highest)
    stops = (at_edge, stopped_at(low) - at_edge, stopped_at(high) - at_edge)
    at_edges, at_floor, at_cap = ([name for name in columns if name in stop] for stop in stops)
    return Allocation(columns, present, rounded(best, total, low, high), at_edges, at_floor, at_cap)


@dataclass(frozen=True, eq=False)
class Returns:
    """What one column gives while the others keep their amounts."""

    curve: Curve
    marginal: float  # the move in the mean for one more unit in each row
    interval: tuple[float, float]  # its 90% range


def returns(question: Question) -> dict[str, Returns]:
    """For each lever of a question that sets them all: its response curve, and its slope at the amount set."""
    estimator = question.estimator()

    def of_column(name: str) -> Returns:
        def changes_at(value: float) -> dict[str, Change]:
            return {**question.changes, name: SetTo(value)}

        (low,), (high,) = ranges(question.problem, [name])
        amount = question.changes[name].value
        near = np.unique(np.clip(amount + NUDGE * (high - low) * np.array([-1, 0, 1]), low, high))
        values = np.union1d(round_steps(low, high, CURVE_POINTS), near)
        curve, estimates = Curve.trace(estimator, question.rows, changes_at, values)
        first, last = np.flatnonzero(np.isin(curve.values, near))[[0, -1]]
        step = curve.values[last] - curve.values[first]
        if not step:
            raise InputError("what_if.no_room", column=name)
        slope, margin = (float(each / step) for each in estimator.contrast(estimates[first], estimates[last]))
        return Returns(curve, slope, (slope - margin, slope + margin))

    return dict(zip(question.changes, each(of_column, list(question.changes)), strict=True))
