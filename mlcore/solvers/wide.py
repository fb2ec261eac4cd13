"""A path with an L1 penalty on more columns than rows, without ever forming the matrix of all columns by all columns.

Each penalty is solved on a working set: the columns in use, and the idle ones that are about to enter. The pull on
every other column then shows whether one of them should have been there.
"""

from collections.abc import Iterator

import numpy as np

from mlcore.solvers.active_set import MOST_ROUNDS
from mlcore.solvers.losses import SquaredError, loss_of, without_slopes
from mlcore.training import Training

Array = np.ndarray
NEWCOMERS = 30  # idle columns that may join at a time, besides a quarter as many as are in use
NEAR = 0.97  # of the penalty: a column that is pulled this hard may well enter
NUDGE = 1e-150  # a slope that is as good as zero, but has a sign


class WorkingSet:
    def __init__(self, data: Training, start: Array) -> None:
        self.data = data
        self.choose(np.arange(0))
        self.loss = loss_of(data, data.x[:, :0], start[:, :1])

    def pull(self) -> Array:
        """Minus the gradient of the loss, for every column of the table: (outputs, columns)."""
        return (self.loss.residuals() / len(self.data.x)) @ self.data.x

    def solve(self, start: Array, wanting: Array, l1: float, l2: float) -> Array:
        """All coefficients, once the outside columns that are `wanting` most have joined."""
        in_use = self.columns[start.take(self.places[1:], 1).any(axis=0)]
        newcomers = np.flatnonzero(wanting > NEAR * l1)
        newcomers = newcomers[np.argsort(-wanting[newcomers])[: NEWCOMERS + len(in_use) // 4]]
        is_lean = len(self.columns) <= NEWCOMERS + 1.5 * len(in_use)
        if isinstance(self.loss, SquaredError) and is_lean:
            self.choose(self.columns, newcomers)
            self.loss.widen(self.data.x[:, newcomers], start.take(self.places, 1))
        else:
            self.choose(in_use, newcomers)
            self.loss = loss_of(self.data, self.data.x[:, self.columns], start.take(self.places, 1))
        coefficients = np.zeros(start.shape)
        coefficients[:, self.places] = self.loss.solve(l1, l2)
        return coefficients

    def choose(self, *columns: Array) -> None:
        self.columns = np.concatenate(columns)
        self.places = np.concatenate([[0], 1 + self.columns])  # of the intercept and their slopes, among all

    def outside(self, pull: Array, noise: Array) -> Array:
        """How hard each column is pulled, rounding aside; zero for those in the set."""
        strength = np.abs(pull).max(axis=0) - noise
        strength[self.columns] = 0
        return strength


def sparse_path(data: Training, weights: list[list[float]], scales: Array) -> Iterator[Array]:
    """The coefficients at each pair of L1 and L2 weights, heaviest first. `scales` are the columns' spreads."""
    coefficients = earlier = without_slopes(data, data.x.shape[1])
    working = WorkingSet(data, coefficients)
    pull = earlier_pull = working.pull()
    noise = 1e-10 * np.abs(pull / scales).max() * scales
    falls = -np.diff([l1 for l1, _ in weights], prepend=np.nan)
    for position, (l1, l2) in enumerate(weights):
        # Between one change of signs and the next the path is about straight, so its last stretch foretells this one.
        stride = min(1, falls[position] / falls[position - 1]) if position > 1 and falls[position - 1] else 0
        expected = pull + stride * (pull - earlier_pull)
        start = foretold(coefficients, stride * (coefficients - earlier), expected if stride else 0 * pull, l1)
        earlier, earlier_pull = coefficients, pull
        wanting = working.outside(expected, noise)
        for _ in range(MOST_ROUNDS):
            coefficients = start = working.solve(start, wanting, l1, l2)
            pull = working.pull()
            wanting = working.outside(pull, noise)
            if wanting.max() <= l1:
                break
        yield coefficients


def foretold(coefficients: Array, change: Array, pull: Array, l1: float) -> Array:
    """A start with the likely signs, each of which spares the solver a round."""
    start = coefficients + change
    slopes, before = start[:, 1:], coefficients[:, 1:]
    slopes *= slopes * before > 0
    entering = (before == 0) & (np.abs(pull) > l1)
    slopes[entering] = NUDGE * np.sign(pull[entering])
    return start
