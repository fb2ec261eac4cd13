"""A weighted sample that answers for a large segment."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mlcore.sampling import sample_rows

MOST_ROWS = 3000


@dataclass(frozen=True, eq=False)
class Calibration:
    """A sample of rows, weighted so that some controls have the same means in it as in all rows.

    A row's move is nearly proportional to the controls, so the sample's weighted mean is nearly that of all rows
    (the regression estimator of survey sampling).
    """

    rows: np.ndarray
    weights: np.ndarray
    controls: np.ndarray  # (controls, rows), centred
    left_out: float  # the share of the rows that are not in the sample

    @classmethod
    def of(cls, controls: np.ndarray) -> Self:
        count = controls.shape[1]
        rows = sample_rows(np.arange(count), MOST_ROWS)
        weights = np.full(len(rows), 1 / len(rows))
        own = controls[:, rows]
        centred = own - own.mean(axis=1, keepdims=True)
        if len(rows) < count:
            sizes = np.abs(own).mean(axis=1) + 1e-300
            centred /= sizes[:, None]
            gaps = (controls.mean(axis=1) - own.mean(axis=1)) / sizes
            weights += np.linalg.solve(centred @ centred.T + 1e-6 * np.eye(len(own)), gaps) @ centred
        return cls(rows, weights, centred, 1 - len(rows) / count)

    def variance(self, moves: np.ndarray) -> float:
        """What the sampling adds to the variance of the weighted mean of `moves`."""
        if not self.left_out:
            return 0.0
        centred = moves - moves.mean()
        residuals = centred - np.linalg.lstsq(self.controls.T, centred)[0] @ self.controls
        return float(self.left_out * residuals.var() / len(moves))
