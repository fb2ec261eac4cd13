"""Two classes at every threshold. A row is called positive when its score is at least the threshold."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mlcore.metrics import ratio

OUTLINE_POINTS = 300


@dataclass(frozen=True, eq=False)
class Thresholds:
    values: np.ndarray  # each distinct score, rising, and last infinity, at which no row is positive
    counts: np.ndarray  # (values, observed, predicted), negative first: what `Metric.of_counts` takes

    @classmethod
    def of(cls, is_positive: np.ndarray, scores: np.ndarray) -> Self:
        values, place = np.unique(scores, return_inverse=True)
        cells = 2 * (place + 1) + np.asarray(is_positive, dtype=int)  # one for each score and class
        at_score = np.bincount(cells, minlength=2 * len(values) + 2).reshape(-1, 2)
        below = at_score.cumsum(axis=0)  # called negative at each threshold: TN and FN
        at_or_above = below[-1] - below  # called positive: FP and TP
        return cls(np.append(values, np.inf), np.stack([below, at_or_above], axis=-1))

    def index(self, threshold: float) -> int:
        """The position in `values`, `counts` and each rate that any threshold amounts to."""
        return int(np.searchsorted(self.values, threshold))

    def at(self, threshold: float) -> np.ndarray:
        """The confusion matrix: [[true negatives, false positives], [false negatives, true positives]]."""
        return self.counts[self.index(threshold)]

    @property
    def recall(self) -> np.ndarray:
        return ratio(self.counts[:, 1, 1], self.counts[:, 1].sum(-1))  # TP / (TP + FN)

    @property
    def false_positive_rate(self) -> np.ndarray:
        return ratio(self.counts[:, 0, 1], self.counts[:, 0].sum(-1))  # FP / (FP + TN)

    @property
    def precision(self) -> np.ndarray:
        """NaN at the last threshold."""
        return ratio(self.counts[:, 1, 1], self.counts[:, :, 1].sum(-1))  # TP / (TP + FP)

    @property
    def prevalence(self) -> float:
        return float(self.counts[0, 1].sum() / self.counts[0].sum())

    def costs(self, false_positive: float, false_negative: float) -> np.ndarray:
        """The mean cost of a row at each threshold, given what each kind of error costs."""
        false_alarms = self.counts[:, 0, 1]  # FP
        misses = self.counts[:, 1, 0]  # FN
        rows = self.counts[0].sum()  # n
        return (false_positive * false_alarms + false_negative * misses) / rows

    def cheapest(self, false_positive: float, false_negative: float) -> float:
        """The threshold of least cost, and the highest in a tie. Infinity means that no alarm pays."""
        costs = self.costs(false_positive, false_negative)
        tied = np.flatnonzero(costs == costs.min())
        return float(self.values[tied[-1]])

    def outline(self) -> np.ndarray:
        """The positions of about `OUTLINE_POINTS` thresholds, evenly spread along the ROC curve: enough to draw it."""
        if len(self.values) <= OUTLINE_POINTS:
            return np.arange(len(self.values))
        travelled = 2 - np.nan_to_num(self.recall) - np.nan_to_num(self.false_positive_rate)
        stops = np.linspace(travelled[0], 2, OUTLINE_POINTS // 2)
        after = np.searchsorted(travelled, stops).clip(max=len(self.values) - 1)
        return np.union1d(after, (after - 1).clip(min=0))  # both ends of each jump that tied scores make
