"""The best split of a fixed budget among some columns, within the ranges seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from mlcore.fitting import ROWS_AT_A_TIME, Fitted
from mlcore.notes import InputError
from mlcore.progress import each
from mlcore.sampling import sample_rows
from mlcore.scenarios.changes import Change, SetTo
from mlcore.scenarios.effects import Means, means, quick_means, repeated_rows
from mlcore.scenarios.goal_seek import present_means, ranges
from mlcore.scenarios.measures import PREDICTION, Measure, number_place, repeated

SPLIT_ROWS, ROWS_FOR_A_HALF = 100, 20
SPLIT_STARTS, SPLIT_POINTS = 300, 21
REACHES = (1, 1, 0.2, 0.04)  # in each round of trades, the share of the possible moves that is searched
MOST_SPLIT_COLUMNS = 6
BLUR = 0.08  # of each column's range


@dataclass(frozen=True, eq=False)
class Allocation:
    columns: list[str]
    usual: np.ndarray  # the budget, shared as it is now as far as the ranges allow
    best: np.ndarray
    outcome: Means  # before is the usual split; the gain on it was judged by fits that did not choose
    claimed: Means  # the model's own figures for the two splits, which its choosing flatters
    at_edge: list[str]  # columns whose best amount is an end of the range seen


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


def search(
    model: Fitted,
    columns: Sequence[str],
    usual: np.ndarray,
    limits: tuple[np.ndarray, np.ndarray],
    rows: np.ndarray,
    measure: Measure,
    highest: bool,
) -> np.ndarray:
    """The best of many random splits, improved by trades between two columns at a time. Trees have no slope to use."""
    (low, high), total = limits, float(usual.sum())
    places, cells = [number_place(model.problem, name) for name in columns], model.problem.cells[rows]

    # Each row tries a slightly different split, so that a lucky step of a tree cannot win.
    random = np.random.default_rng(0)
    blur = random.normal(0, 0 if model.name == "linear" else BLUR * (high - low), (len(rows), len(places)))
    best = usual

    def improve(splits: np.ndarray) -> None:
        """The present best is tried first, so that a tie moves nothing."""
        nonlocal best
        splits = np.vstack([best, splits])
        variants = repeated(cells, len(splits))
        variants.numbers[:, places] = within((splits[:, None] + blur).reshape(-1, len(places)), total, low, high)
        outcomes = measure.of(model, variants).reshape(len(splits), -1).mean(axis=1)
        best = splits[np.argmax(outcomes if highest else -outcomes)]

    def trade(step: tuple[float, tuple[int, int]]) -> None:
        reach, (giver, taker) = step
        least = max(best[giver] - high[giver], low[taker] - best[taker])
        most = min(best[giver] - low[giver], high[taker] - best[taker])
        direction = np.eye(len(columns))[taker] - np.eye(len(columns))[giver]
        improve(np.clip(best + np.outer(reach * np.linspace(least, most, SPLIT_POINTS), direction), low, high))

    starts = within(random.uniform(low, high, (SPLIT_STARTS, len(columns))), total, low, high)
    for some in np.array_split(starts, -(-SPLIT_STARTS * len(rows) // ROWS_AT_A_TIME)):
        improve(some)
    each(trade, [(reach, pair) for reach in REACHES for pair in combinations(range(len(columns)), 2)])
    return best


def allocate(
    model: Fitted,
    halves: Sequence[tuple[Fitted, Fitted]],
    columns: Sequence[str],
    total: float,
    rows: np.ndarray,
    measure: Measure = PREDICTION,
    highest: bool = True,
) -> Allocation:
    """The amounts, adding up to `total` in each row, with the highest (or lowest) mean prediction.

    A search favours the splits that a model happens to overrate. So the gain comes from `refits.halves`: one fit of
    each pair searches, and the other scores what it found.
    """
    if not 2 <= len(columns := list(dict.fromkeys(columns))) <= MOST_SPLIT_COLUMNS:
        raise InputError("what_if.budget_columns", most=MOST_SPLIT_COLUMNS)
    present, (low, high) = present_means(model.problem, columns, rows), ranges(model, columns)
    if not low.sum() <= total <= high.sum():
        raise InputError("what_if.budget_range", columns=columns, low=low.sum(), high=high.sum(), total=total)
    if not halves:
        raise InputError("what_if.budget_unchecked")
    usual = within(present[None] * (total / present.sum() if present.sum() > 0 else 1), total, low, high)[0]
    start, few = setting(columns, usual), repeated_rows(model.name, rows)

    def choice_of(chooser: Fitted, count: int) -> np.ndarray:
        return search(chooser, columns, usual, (low, high), sample_rows(rows, count), measure, highest)

    def judged(pair: tuple[Fitted, Fitted]) -> float:
        return means(pair[1], setting(columns, choice_of(pair[0], ROWS_FOR_A_HALF)), few, measure, start).difference

    best, gain = (
        choice_of(model, ROWS_FOR_A_HALF if model.name == "knn" else SPLIT_ROWS),
        float(np.mean(each(judged, halves))),
    )
    claimed = quick_means(model, setting(columns, best), rows, measure, start)
    if claimed.difference * (1 if highest else -1) <= 0:
        best, gain, claimed = usual, 0.0, replace(claimed, after=claimed.before)
    after = claimed.before + gain
    outcome = replace(claimed, after=float(np.clip(after, 0, 1)) if measure.is_share(model.problem) else after)
    edge = np.minimum(best - low, high - best) <= 1e-6 * (high - low)
    at_edge = [name for name, is_at in zip(columns, edge, strict=True) if is_at]
    return Allocation(columns, usual, best, outcome, claimed, at_edge)
