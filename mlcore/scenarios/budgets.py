"""The best split of a fixed budget among some columns, within the ranges seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from mlcore.notes import InputError
from mlcore.progress import each
from mlcore.sampling import sample_rows
from mlcore.scenarios.changes import Change, SetTo
from mlcore.scenarios.effects import Question
from mlcore.scenarios.goal_seek import present_means, ranges

SPLIT_ROWS = 60
SPLIT_STARTS, SPLIT_POINTS, SPLITS_AT_A_TIME = 200, 21, 50
TRADE_SIZES = (1, 1, 0.2, 0.04)  # in each round of trades, the share of the possible moves that is searched
MOST_SPLIT_COLUMNS = 6


@dataclass(frozen=True, eq=False)
class Allocation:
    """A split for every row. Its gain is the answer of the scenario that sets these amounts."""

    columns: list[str]
    present: np.ndarray  # what the rows spend now, on average
    best: np.ndarray
    at_edge: list[str]  # columns whose best amount is an end of the range seen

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

    def improve(splits: np.ndarray) -> None:
        """The present best is tried first, so that a tie moves nothing."""
        nonlocal best
        splits = np.vstack([best, splits])
        before = estimator.values(np.tile(rows, len(splits)))
        moved = dict(zip(question.changes, np.repeat(splits, len(rows), axis=0).T, strict=True))
        outcomes = estimator.expected(estimator.with_followers(before, moved)).reshape(len(splits), -1).mean(axis=1)
        best = splits[np.argmax(outcomes if highest else -outcomes)]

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


def allocate(question: Question, total: float, highest: bool = True) -> Allocation:
    """The amounts of the question's levers that add up to `total` in each row, and give the best outcome."""
    columns = list(question.changes)
    if not 2 <= len(columns) <= MOST_SPLIT_COLUMNS:
        raise InputError("what_if.budget_columns", most=MOST_SPLIT_COLUMNS)
    present = present_means(question.problem, columns, question.rows)
    low, high = ranges(question.problem, columns)
    if not low.sum() <= total <= high.sum():
        raise InputError("what_if.budget_range", columns=columns, low=low.sum(), high=high.sum(), total=total)
    scaled = present * (total / present.sum() if present.sum() > 0 else 1)
    best = search(question, within(scaled[None], total, low, high)[0], low, high, highest)
    is_at_edge = np.minimum(best - low, high - best) <= 1e-6 * (high - low)
    at_edge = [name for name, is_at in zip(columns, is_at_edge, strict=True) if is_at]
    return Allocation(columns, present, rounded(best, total, low, high), at_edge)
