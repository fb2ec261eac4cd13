"""Least squares and maximum likelihood by hand. In each `x`, the first column is all ones, for the intercept."""

import numpy as np
from scipy.optimize import linprog
from scipy.special import expit

from mlcore.teaching.costs import log_loss

NEGLIGIBLE = 1e-7  # the share of a column's length below which R's lm calls it collinear
MOST_NEWTON_STEPS = 60


def least_squares(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """The coefficients b = (X'X)⁻¹ X'y, their covariance σ² (X'X)⁻¹, and σ² = RSS / (rows - coefficients).

    With X = QR, (X'X)⁻¹ is R⁻¹ R⁻¹', which keeps the digits that forming X'X would lose.
    """
    q, r = np.linalg.qr(x)  # X = QR
    inverse = np.linalg.inv(r)  # R⁻¹
    coefficients = inverse @ (q.T @ y)  # b = R⁻¹ Q'y
    residuals = y - x @ coefficients  # e = y - Xb
    rss = residuals @ residuals  # RSS = Σ e²
    variance = rss / (len(x) - len(coefficients))  # σ²
    if variance < 1e-26 * np.mean(y**2):  # only rounding is left
        variance = 0.0
    covariance = variance * inverse @ inverse.T  # σ² (X'X)⁻¹
    return coefficients, covariance, variance


def maximum_likelihood(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Logistic coefficients and their covariance (X'WX)⁻¹, where W holds each row's p (1 - p).

    Newton's method repeats b ← b + (X'WX)⁻¹ X'(y - p), and halves a step that would raise the loss.
    """
    coefficients = np.zeros(x.shape[1])
    for _ in range(MOST_NEWTON_STEPS):
        score = x @ coefficients  # Xb
        p = expit(score)  # p = 1 / (1 + exp(-Xb))
        weights = p * (1 - p)  # W
        covariance = np.linalg.pinv((x.T * weights) @ x, hermitian=True)  # (X'WX)⁻¹
        step = covariance @ (x.T @ (y - p))  # (X'WX)⁻¹ X'(y - p)
        if np.abs(x @ step).max() < 1e-9:  # no score would move
            break
        loss = log_loss(y, score).mean()
        while log_loss(y, score + x @ step).mean() > loss + 1e-12:
            step /= 2
        coefficients += step
    return coefficients, covariance


def separating_columns(x: np.ndarray, y: np.ndarray) -> list[int]:
    """The columns of a boundary that leaves no row on its wrong side; none where the classes overlap.

    A linear programme seeks slopes, as small as can be, that give each row a margin ±x·b ≥ 0, and 1 on average.
    """
    sign = 2 * y - 1  # +1 for the positive class, and -1 for the other
    margins = x * sign[:, None]
    margins = np.hstack([margins, -margins])  # b is a positive part minus a negative part
    size = np.tile(np.arange(x.shape[1]) > 0, 2)  # Σ |b| counts both parts of each slope, and not the intercept
    found = linprog(size, A_ub=-margins, b_ub=np.zeros(len(x)), A_eq=[margins.mean(axis=0)], b_eq=[1])
    if not found.success:
        return []
    magnitudes = found.x.reshape(2, -1).max(axis=0)  # |b|: the greater of the two parts
    return [column for column in range(1, x.shape[1]) if magnitudes[column] > NEGLIGIBLE]


def collinear_columns(x: np.ndarray) -> dict[int, list[int]]:
    """Each column that is a weighted sum of earlier ones, with those earlier ones."""
    r = np.asarray(np.linalg.qr(x, mode="r"))  # its columns have the lengths and angles of x's, in far fewer rows
    least = NEGLIGIBLE * np.linalg.norm(r, axis=0)
    found: dict[int, list[int]] = {}
    for column in np.flatnonzero(np.abs(r.diagonal()) <= least).tolist():
        earlier = [other for other in range(column) if other not in found]
        weights = np.linalg.lstsq(r[:, earlier], r[:, column])[0]
        if np.linalg.norm(r[:, column] - r[:, earlier] @ weights) <= least[column]:
            found[column] = [other for other, weight in zip(earlier, weights, strict=True) if abs(weight) > 1e-6]
    return found
