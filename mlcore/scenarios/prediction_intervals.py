"""Rows predicted by fits that left them out, and from those, how far one prediction may miss."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from mlcore.comparison.quality import affordable
from mlcore.effects.variance import LEVEL
from mlcore.fitting import fit
from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.sampling import sample_rows
from mlcore.splits import Split, holdout, make_folds, units

FOLDS = 5
ROWS_FOR_ONE_SPLIT = 10_000
MOST_TESTED = 20_000
ROWS_PER_BAND, MOST_BANDS = 100, 8
COVERAGE_PARTS = 10


def held_out_splits(problem: Problem) -> list[Split]:
    """Every row in turn on a small table, and a fifth of them on a large one."""
    if len(problem) >= ROWS_FOR_ONE_SPLIT:
        return [holdout(problem, 1 / FOLDS)]
    moments = units(problem, "time").max() if problem.time else FOLDS
    return make_folds(problem, int(max(2, min(FOLDS, units(problem).max() + 1, moments))))


@dataclass(frozen=True, eq=False)
class Errors:
    """Split conformal prediction, on errors divided by their usual size at that prediction."""

    centres: np.ndarray  # of bands of the prediction
    sizes: np.ndarray  # the mean absolute error in each
    ends: np.ndarray  # the 5% and 95% points of error / size

    @classmethod
    def learn(cls, observed: np.ndarray, predicted: np.ndarray) -> Self:
        errors = observed - predicted
        bands = np.array_split(np.argsort(predicted), np.clip(len(errors) // ROWS_PER_BAND, 1, MOST_BANDS))
        centres = np.array([np.median(predicted[band]) for band in bands])
        sizes = np.array([np.abs(errors[band]).mean() for band in bands])
        sizes = np.maximum(sizes, sizes.max() / 1000 or 1)
        scaled = np.sort(errors / np.interp(predicted, centres, sizes))
        # A new error falls below the k-th smallest of n with chance k / (n + 1).
        rank = max(1, int(round((1 - LEVEL) / 2 * (len(scaled) + 1), 9)))
        return cls(centres, sizes, scaled[[rank - 1, -rank]])

    def around(self, predicted: np.ndarray | float) -> np.ndarray:
        """The low and the high ends (2, rows) of 90% prediction intervals. Each holds its prediction."""
        ends = np.array([min(self.ends[0], 0), max(self.ends[1], 0)])
        return predicted + np.outer(ends, np.interp(predicted, self.centres, self.sizes))


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Rows predicted by fits that left them out."""

    observed: np.ndarray
    predicted: np.ndarray

    @cached_property
    def errors(self) -> Errors:
        return Errors.learn(self.observed, self.predicted)

    @cached_property
    def coverage(self) -> float:
        """The share of held-out rows inside intervals that were set without them."""
        part, inside = np.arange(len(self.observed)) % COVERAGE_PARTS, 0
        for left_out in (part == number for number in np.unique(part)):
            kept = left_out if left_out.all() else ~left_out
            low, high = Errors.learn(self.observed[kept], self.predicted[kept]).around(self.predicted[left_out])
            inside += int(((low <= self.observed[left_out]) & (self.observed[left_out] <= high)).sum())
        return inside / len(part)

    def alike(self, probability: float, position: int) -> tuple[int, float, float]:
        """The held-out rows with the nearest probabilities: their count, their mean, and the share that came true."""
        given = self.predicted[:, position]
        nearest = np.argsort(np.abs(given - probability), kind="stable")[: max(10, len(given) // 20)]
        return len(nearest), float(given[nearest].mean()), float((self.observed[nearest] == position).mean())


def held_out(problem: Problem, model: str, settings: Settings) -> HeldOut:
    def predict(split: Split) -> tuple[np.ndarray, np.ndarray]:
        fitted = fit(problem, model, rows=affordable(problem, model, split.train, settings), **settings)
        test = sample_rows(split.test, MOST_TESTED)
        return problem.y[test], fitted.sweep.predict_rows(test)[0]

    return HeldOut(*map(np.concatenate, zip(*each(predict, held_out_splits(problem)), strict=True)))
