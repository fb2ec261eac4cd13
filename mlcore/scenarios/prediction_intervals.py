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
from mlcore.scenarios.measures import PREDICTION
from mlcore.splits import Split, holdout, make_folds, moments, units

FOLDS = 5
ROWS_FOR_ONE_SPLIT = 10_000
MOST_TESTED = 20_000
ROWS_PER_BAND, MOST_BANDS = 100, 8
COVERAGE_PARTS = 10


def held_out_splits(problem: Problem) -> list[Split]:
    """Every row in turn on a small table, and a fifth of them on a large one. In time order, the later half."""
    if problem.time:  # a model that learnt from less than half of the past says little of the one in use
        count = int(max(2, min(2 * FOLDS - 1, units(problem).max() + 1, moments(problem).max())))
        return make_folds(problem, count)[-FOLDS:]
    if len(problem) >= ROWS_FOR_ONE_SPLIT:
        return [holdout(problem, 1 / FOLDS)]
    return make_folds(problem, int(max(2, min(FOLDS, units(problem).max() + 1))))


def lowest_of(problem: Problem) -> float:
    """A number that is never negative in the table is taken to be so always."""
    return PREDICTION.limits(problem)[0]


def bands_of(predicted: np.ndarray) -> list[np.ndarray]:
    """The rows in bands of like predictions, from the lowest."""
    return np.array_split(np.argsort(predicted), np.clip(len(predicted) // ROWS_PER_BAND, 1, MOST_BANDS))


@dataclass(frozen=True, eq=False)
class Errors:
    """Split conformal prediction, on errors divided by their usual size at that prediction."""

    centres: np.ndarray  # of bands of the prediction
    sizes: np.ndarray  # the mean absolute error in each
    ends: np.ndarray  # the 5% and 95% points of error / size
    lowest: float  # that the target can be

    @classmethod
    def learn(cls, observed: np.ndarray, predicted: np.ndarray, lowest: float) -> Self:
        errors = observed - predicted
        bands = bands_of(predicted)
        centres = np.array([np.median(predicted[band]) for band in bands])
        sizes = np.array([np.abs(errors[band]).mean() for band in bands])
        sizes = np.maximum(sizes, sizes.max() / 1000 or 1)
        scaled = np.sort(errors / np.interp(predicted, centres, sizes))
        # A new error falls below the k-th smallest of n with chance k / (n + 1).
        rank = max(1, int(round((1 - LEVEL) / 2 * (len(scaled) + 1), 9)))
        return cls(centres, sizes, scaled[[rank - 1, -rank]], lowest)

    def around(self, predicted: np.ndarray | float) -> np.ndarray:
        """The low and the high ends (2, rows) of 90% prediction intervals. Neither end is below `lowest`."""
        predicted = np.maximum(predicted, self.lowest)
        ends = np.array([min(self.ends[0], 0), max(self.ends[1], 0)])
        return (predicted + np.outer(ends, np.interp(predicted, self.centres, self.sizes))).clip(min=self.lowest)


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Rows predicted by fits that left them out."""

    observed: np.ndarray
    predicted: np.ndarray
    lowest: float
    rows: np.ndarray  # their positions in the problem
    folds: np.ndarray  # from 0; in time order, folds that share a period count as one
    periods: np.ndarray | None  # each row's rank in time
    groups: np.ndarray | None

    @property
    def is_of_classes(self) -> bool:
        return self.predicted.ndim == 2

    def of_class(self, position: int) -> tuple[np.ndarray, np.ndarray]:
        """Whether each row is of the class at `position`, and its probability. A number is left as it is."""
        if not self.is_of_classes:
            return self.observed, self.predicted
        return (self.observed == position).astype(float), self.predicted[:, position]

    @cached_property
    def errors(self) -> Errors:
        return Errors.learn(self.observed, self.predicted, self.lowest)

    @cached_property
    def coverage(self) -> float:
        """The share of held-out rows inside intervals that were set without them."""
        part, inside = np.arange(len(self.observed)) % COVERAGE_PARTS, 0
        for left_out in (part == number for number in np.unique(part)):
            kept = left_out if left_out.all() else ~left_out
            errors = Errors.learn(self.observed[kept], self.predicted[kept], self.lowest)
            low, high = errors.around(self.predicted[left_out])
            inside += int(((low <= self.observed[left_out]) & (self.observed[left_out] <= high)).sum())
        return inside / len(part)

    def alike(self, probability: float, position: int) -> tuple[int, float, float]:
        """The held-out rows with the nearest probabilities: their count, their mean, and the share that came true."""
        given = self.predicted[:, position]
        nearest = np.argsort(np.abs(given - probability), kind="stable")[: max(10, len(given) // 20)]
        return len(nearest), float(given[nearest].mean()), float((self.observed[nearest] == position).mean())


def held_out(problem: Problem, model: str, settings: Settings) -> HeldOut:
    splits, lowest = held_out_splits(problem), lowest_of(problem)
    splits = [Split(split.train, sample_rows(split.test, MOST_TESTED // len(splits))) for split in splits]
    if problem.classes:  # a fold may lack a rare class's only rows
        splits = [split for split in splits if np.ptp(problem.y[split.train])] or splits

    def predict(split: Split) -> np.ndarray:
        fitted = fit(problem, model, rows=affordable(problem, model, split.train, settings), **settings)
        return fitted.sweep.predict_rows(split.test)[0].clip(min=lowest)

    rows = np.concatenate([split.test for split in splits])
    moment = moments(problem)
    starts = np.unique([moment[split.test].min() for split in splits], return_inverse=True)[1]
    folds = np.repeat(starts, [len(split.test) for split in splits])
    periods = moment[rows] if problem.time else None
    groups = None if problem.units is None else units(problem)[rows]
    return HeldOut(problem.y[rows], np.concatenate(each(predict, splits)), lowest, rows, folds, periods, groups)
