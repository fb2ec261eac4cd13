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
    random = np.random.default_rng(seed)
    point = np.array(start, dtype=float)  # b
    points, costs, mean_products = [], [], []
    for _ in range(steps + 1):
        score = x @ point  # a + b·x
        mean_cost = cost.of_rows(y, score).sum() / len(y)
        rows: np.ndarray | slice = slice(None)  # all of them
        if batch:
            rows = random.permutation(len(y))[:batch]
        residuals = y[rows] - cost.predict(score[rows])  # y - ŷ
        mean_product = residuals @ x[rows] / len(residuals)  # Σ (y - ŷ) x / n
        gradient = cost.factor * mean_product  # ∂cost/∂b

        points.append(point)
        costs.append(mean_cost)
        mean_products.append(mean_product)
        if costs[0] > 0 and mean_cost > RUNAWAY * costs[0]:
            return Descent(np.array(points), np.array(costs), np.array(mean_products), ran_away=True)
        point = point - rate * gradient  # b ← b - rate × gradient
    return Descent(np.array(points), np.array(costs), np.array(mean_products), ran_away=False)


def bumpy(x: np.ndarray) -> np.ndarray:
    """A bowl with ripples. Its deepest valley is at 0, between the crests at about ±1.1."""
    return 0.15 * x**2 + 1 - np.cos(3 * x)


def slide(start: float, steps: int, rate: float = 0.02) -> np.ndarray:
    """Gradient descent on `bumpy`: the start, and the place after each step."""
    x = start
    places = [x]
    for _ in range(steps):
        gradient = 0.3 * x + 3 * np.sin(3 * x)  # the derivative of `bumpy`
        x = x - rate * gradient
        places.append(x)
    return np.array(places)


def anneal(
    height: Callable[[np.ndarray], np.ndarray], starts: np.ndarray, temperatures: np.ndarray, stride: float, seed: int
) -> np.ndarray:
    """The places (steps, walkers) of walkers who each try a random stride at each temperature T.

    A stride downhill is always taken, and one that climbs by Δ with probability exp(-Δ / T). That is the
    chance that Δ is less than T times a draw from the exponential distribution, which also works at T = 0.
    """
    random = np.random.default_rng(seed)
    here = starts
    height_here = height(here)
    places = [here]
    for temperature in temperatures:
        there = here + random.uniform(-stride, stride, len(here))
        height_there = height(there)
        climb = height_there - height_here  # Δ
        taken = climb <= temperature * random.exponential(size=len(here))  # with probability exp(-Δ / T)
        here = np.where(taken, there, here)
        height_here = np.where(taken, height_there, height_here)
        places.append(here)
    return np.array(places)
