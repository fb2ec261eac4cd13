"""Natural cubic splines: the bends that a column may add to its straight line."""

from dataclasses import dataclass
from typing import Self

import numpy as np

# The knots, as quantiles. Each new group halves the gaps, so the first bends are the broadest.
KNOTS = (0.5, 0.25, 0.75, 0.125, 0.875, 0.375, 0.625)
# How large each bend is expected to be, as a variance beside the first one's. A ridge penalty is its inverse.
PRIOR_VARIANCES = (1, 1 / 4, 1 / 4, 1 / 16, 1 / 16, 1 / 32, 1 / 32)
TAIL = 0.005  # the share of the rows at each end past which the spline goes on straight
COLLINEAR = 1e-9


@dataclass(frozen=True, eq=False)
class Spline:
    """On the rows that it was learnt from, the bends have variance 1, and no correlation with x or each other."""

    low: float
    high: float
    knots: np.ndarray  # as shares of the way from `low` to `high`
    rotation: np.ndarray  # (bends, 2 + knots): from the truncated powers to the bends

    @classmethod
    def learn(cls, x: np.ndarray, bends: int) -> Self | None:
        """A spline with up to so many bends, or None where `x` has fewer than three values."""
        low, high = np.quantile(x, [TAIL, 1 - TAIL], method="nearest")
        inside = x[(low < x) & (x < high)]
        if not len(inside) or not bends:
            return None
        values = np.unique(inside)
        # A knot at each of a few values lets the spline pass through them all.
        knots = np.quantile(values if len(values) <= bends else inside, KNOTS[:bends], method="nearest")
        knots = (np.array(list(dict.fromkeys(knots))) - low) / (high - low)
        powers = truncated_powers((x - low) / (high - low), knots)
        # Gram-Schmidt, by QR: each bend keeps only what the line and the bends before it lack.
        triangle = np.asarray(np.linalg.qr(powers.T, mode="r"))
        is_new = np.abs(triangle.diagonal()) > COLLINEAR * np.linalg.norm(powers, axis=1)
        count = int(np.cumprod(is_new).sum())
        if count <= 2:
            return None
        rotation = np.sqrt(len(x)) * np.linalg.inv(triangle[:count, :count]).T
        return cls(float(low), float(high), knots[: count - 2], rotation[2:])

    def __len__(self) -> int:
        return len(self.knots)

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """The bends (bends, rows)."""
        return self.rotation @ truncated_powers((x - self.low) / (self.high - self.low), self.knots)


def truncated_powers(u: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """1, u and a curve for each knot, which is cubic between 0 and 1 and straight outside.

    With d_k(u) = (u - k)₊³ / (1 - k), the curve of knot k is d_k - d_0 (Elements of Statistical Learning, 5.2.1).
    """
    inside = np.clip(u, 0, 1)
    starts = np.append(0, knots)[:, None]
    past = np.maximum(inside - starts, 0)
    d = past * past
    d *= past
    d /= 1 - starts
    powers = np.empty((2 + len(knots), len(u)))
    powers[0] = 1
    powers[1] = u
    powers[2:] = d[1:] - d[0]
    beyond = np.flatnonzero(u > 1)
    powers[2:, beyond] -= 3 * starts[1:] * (u[beyond] - 1)  # the slope at 1 is -3k
    return powers
