"""Gradient descent and simulated annealing, by hand."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlcore.teaching.costs import Cost

RUNAWAY = 1e12  # a cost this many times the first is not coming back


@dataclass(frozen=True, eq=False)
class Descent:
    """A row for the start, and one for each step."""

    points: np.ndarray  # the coefficients
    costs: np.ndarray  # the mean cost there, over all rows
    mean_products: np.ndarray  # the mean of residual × column there, over the step's batch
    ran_away: bool  # the walk was stopped before its numbers could overflow


def descend(
    x: np.ndarray, y: np.ndarray, cost: Cost, start: ArrayLike, rate: float, steps: int, batch: int = 0, seed: int = 0
) -> Descent:
    """Repeat b ← b - rate × gradient. The first column of `x` is all ones, for the intercept.

    By the chain rule, ∂cost/∂b = ∂cost/∂score × ∂score/∂b. The first part is the cost's `factor` times the
    residual, and the second is the column itself. With a `batch`, each step looks at only so many rows.
    """
    random, point = np.random.default_rng(seed), np.array(start, dtype=float)
    points, costs, mean_products = [], [], []
    for _ in range(steps + 1):
        score = x @ point
        rows = random.permutation(len(y))[:batch] if batch else slice(None)
        residuals = y[rows] - cost.predict(score[rows])
        points.append(point)
        costs.append(cost.of_rows(y, score).sum() / len(y))
        mean_products.append(residuals @ x[rows] / len(residuals))
        if ran_away := costs[-1] > RUNAWAY * costs[0] > 0:
            break
        point = point - rate * cost.factor * mean_products[-1]
    return Descent(np.array(points), np.array(costs), np.array(mean_products), bool(ran_away))


def bumpy(x: np.ndarray) -> np.ndarray:
    """A bowl with ripples. Its deepest valley is at 0, between the crests at about ±1.1."""
    return 0.15 * x**2 + 1 - np.cos(3 * x)


def slide(start: float, steps: int, rate: float = 0.02) -> np.ndarray:
    """Gradient descent on `bumpy`, whose derivative is 0.3 x + 3 sin 3x."""
    places = [start]
    for _ in range(steps):
        places.append(places[-1] - rate * (0.3 * places[-1] + 3 * np.sin(3 * places[-1])))
    return np.array(places)


def anneal(
    height: Callable[[np.ndarray], np.ndarray], starts: np.ndarray, temperatures: np.ndarray, stride: float, seed: int
) -> np.ndarray:
    """The places (steps, walkers) of walkers who each try a random stride at each temperature T.

    A stride downhill is always taken, and one that climbs by Δ with probability exp(-Δ / T). That is the
    chance that Δ is less than T times a draw from the exponential distribution, which also works at T = 0.
    """
    random, places = np.random.default_rng(seed), [starts]
    for temperature in temperatures:
        here = places[-1]
        there = here + random.uniform(-stride, stride, len(here))
        taken = height(there) - height(here) <= temperature * random.exponential(size=len(here))
        places.append(np.where(taken, there, here))
    return np.array(places)
