"""The best split of a fixed budget among some columns, within the ranges seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from mlcore.analysis.changes import Change, SetTo
from mlcore.analysis.effects import Means, means
from mlcore.analysis.measures import PREDICTION, Measure, number_place, repeated
from mlcore.analysis.seeking import present_means, ranges
from mlcore.analysis.segments import at_most
from mlcore.fitting import Fitted
from mlcore.notes import InputError
from mlcore.progress import each

SPLIT_ROWS, SPLIT_STARTS, SPLIT_POINTS = 100, 300, 21
REACHES = (1, 1, 0.2, 0.04)  # in each round of trades, the share of the possible moves that is searched
MOST_SPLIT_COLUMNS = 6
BLUR = 0.08  # of each column's range


@dataclass(frozen=True, eq=False)
class Allocation:
    columns: list[str]
    usual: np.ndarray  # the budget, shared as it is now as far as the ranges allow
    best: np.ndarray
    outcome: Means  # before is the usual split, and after the best
    at_edge: list[str]  # columns whose best amount is an end of the range seen


def setting(columns: Sequence[str], amounts: np.ndarray) -> dict[str, Change]:
    return {name: SetTo(amount) for name, amount in zip(columns, amounts.tolist(), strict=True)}


def between(
    model: Fitted, start: dict[str, Change], end: dict[str, Change], rows: np.ndarray, measure: Measure
) -> Means:
    return Means(means(model, start, rows, measure).after, means(model, end, rows, measure).after, len(rows))


def within(shares: np.ndarray, total: float, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The nearest splits (splits, columns) that add up to `total` and stay in range: all columns move alike."""
    least, most = (low - shares).min(axis=1, keepdims=True), (high - shares).max(axis=1, keepdims=True)
    for _ in range(60):
        middle = (least + most) / 2
        short = np.clip(shares + middle, low, high).sum(axis=1, keepdims=True) < total
        least, most = np.where(short, middle, least), np.where(short, most, middle)
    return np.clip(shares + most, low, high)


def allocate(
    model: Fitted,
    columns: Sequence[str],
    total: float,
    rows: np.ndarray,
    measure: Measure = PREDICTION,
    highest: bool = True,
) -> Allocation:
    """The amounts, adding up to `total` in each row, with the highest (or lowest) mean prediction.

    The best of many random splits is improved by trades between two columns at a time. No slope is used,
    because trees have none.
    """
    if not 2 <= len(columns := list(dict.fromkeys(columns))) <= MOST_SPLIT_COLUMNS:
        raise InputError("what_if.budget_columns", most=MOST_SPLIT_COLUMNS)
    problem, present, (low, high) = model.problem, present_means(model.problem, columns, rows), ranges(model, columns)
    if not low.sum() <= total <= high.sum():
        raise InputError("what_if.budget_range", columns=columns, low=low.sum(), high=high.sum(), total=total)
    places, cells = [number_place(problem, name) for name in columns], problem.cells[at_most(rows, SPLIT_ROWS)]

    # Each row tries a slightly different split, so that a lucky step of a tree cannot win.
    random = np.random.default_rng(0)
    blur = random.normal(0, 0 if model.name == "linear" else BLUR * (high - low), (len(cells.numbers), len(places)))

    def best_of(splits: np.ndarray) -> np.ndarray:
        """The first of the best, so that a tie moves nothing."""
        variants = repeated(cells, len(splits))
        variants.numbers[:, places] = within((splits[:, None] + blur).reshape(-1, len(places)), total, low, high)
        outcomes = measure.of(model, variants).reshape(len(splits), -1).mean(axis=1)
        return splits[np.argmax(outcomes if highest else -outcomes)]

    usual = within(present[None] * (total / present.sum() if present.sum() > 0 else 1), total, low, high)[0]
    starts = within(random.uniform(low, high, (SPLIT_STARTS, len(columns))), total, low, high)
    best = usual
    for some in np.array_split(starts, SPLIT_STARTS // SPLIT_POINTS):
        best = best_of(np.vstack([best, some]))

    def trade(step: tuple[float, tuple[int, int]]) -> None:
        nonlocal best
        reach, (giver, taker) = step
        least = max(best[giver] - high[giver], low[taker] - best[taker])
        most = min(best[giver] - low[giver], high[taker] - best[taker])
        direction = np.eye(len(columns))[taker] - np.eye(len(columns))[giver]
        amounts = np.append(0, reach * np.linspace(least, most, SPLIT_POINTS))
        best = best_of(np.clip(best + np.outer(amounts, direction), low, high))

    each(trade, [(reach, pair) for reach in REACHES for pair in combinations(range(len(columns)), 2)])
    outcome = between(model, setting(columns, usual), setting(columns, best), rows, measure)
    if outcome.difference * (1 if highest else -1) <= 0:
        best, outcome = usual, Means(outcome.before, outcome.before, len(rows))
    edge = np.minimum(best - low, high - best) <= 1e-6 * (high - low)
    at_edge = [name for name, is_at in zip(columns, edge, strict=True) if is_at]
    return Allocation(columns, usual, best, outcome, at_edge)
