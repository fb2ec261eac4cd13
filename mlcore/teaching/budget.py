"""Ridge and LASSO as geometry: the least error that a budget for two coefficients allows."""

from dataclasses import dataclass

import numpy as np

ANGLES = np.linspace(0, 2 * np.pi, 721)

CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]).round(12)  # rounded, so that it meets the axes exactly


@dataclass(frozen=True)
class Budget:
    """Two standardised coefficients held inside a region. Each curve is an array of points (b1, b2)."""

    least_squares: np.ndarray
    edge: np.ndarray  # of the region
    answer: np.ndarray  # the point of the region with the least error
    contours: list[np.ndarray]  # curves of equal error; the first touches the region at the answer


def within_budget(x: np.ndarray, y: np.ndarray, share: float, power: int) -> Budget:
    """Least squares on two standardised columns, with the coefficients' size held to a `share` of what it would be.

    Size is |b1| + |b2| for LASSO (`power` 1, a diamond) and √(b1² + b2²) for ridge (`power` 2, a circle).
    """
    gram = x.T @ x / len(x)  # G = X'X / n
    best = np.linalg.solve(gram, x.T @ y / len(x))  # least squares: G best = X'y / n
    unit_edge = CIRCLE / np.linalg.norm(CIRCLE, power, axis=1, keepdims=True)  # the points of size 1
    edge = unit_edge * share * np.linalg.norm(best, power)  # the points that spend the whole budget
    away = edge - best
    excess = np.einsum("ni,ij,nj->n", away, gram, away)  # MSE(b) - MSE(best) = (b - best)' G (b - best)
    answer = edge[excess.argmin()]

    # The points of equal error lie on ellipses around the best point.
    ellipse = CIRCLE[::6] @ np.linalg.inv(np.linalg.cholesky(gram))  # where the excess is 1
    excess_at_zero = best @ gram @ best
    levels = [excess.min(), 0.04 * excess_at_zero, 0.25 * excess_at_zero, 0.64 * excess_at_zero]
    contours = [best + np.sqrt(level) * ellipse for level in levels]
    return Budget(best, edge[::6], answer, contours)
