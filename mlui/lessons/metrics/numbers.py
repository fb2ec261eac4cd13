"""Predictions to judge, ways to spoil them, and their scores. Every score is one of `mlcore.metrics`."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlcore.comparison.thresholds import Thresholds
from mlcore.fitting import fit
from mlcore.metrics import METRICS, confusion, margins, metrics_for, mse, ratio
from mlcore.notes import InputError
from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlcore.setup import Setup, separation_notes
from mlcore.splits import Split, holdout

FEWEST_POSITIVES = 6
SLIGHT_RIDGE: Settings = {"penalty": 0.01, "mixture": 0}


@dataclass(frozen=True)
class HeldOut:
    """A model fitted on half of the rows, and what it says of the other half."""

    split: Split
    y: np.ndarray
    outputs: np.ndarray
    settings: Settings = field(default_factory=dict)  # a penalty, where the model needed one


def predict_held_out(problem: Problem, model: str, seed: int) -> HeldOut:
    split = holdout(problem, 0.5, seed=seed)
    y = problem.y[split.test]
    if np.ptp(y) == 0:
        raise InputError("held_out_rows_alike", target=problem.target)
    # On separated classes an unpenalised fit stops at an arbitrary point, and so would its log loss.
    settings = SLIGHT_RIDGE if separation_notes(Setup(problem, model, {}, [split])) else {}
    fitted = fit(problem, model, rows=split.train, **settings)
    return HeldOut(split, y, fitted.sweep.predict_rows(split.test)[0], settings)


def noise_draws(held: HeldOut, seed: int) -> np.ndarray:
    return np.random.default_rng([seed, 2]).normal(size=len(held.y))


def spoil(held: HeldOut, shift: float, noise: float, outlier: float, seed: int) -> np.ndarray:
    """The predictions, all shifted, each jittered, and the lowest thrown upwards: in standard deviations of y."""
    change = shift + noise * noise_draws(held, seed)
    change[held.outputs.argmin()] += outlier
    return held.outputs + held.y.std() * change


def with_a_zero(y: np.ndarray) -> np.ndarray:
    """The value nearest to zero becomes zero."""
    return np.where(np.arange(len(y)) == np.abs(y).argmin(), 0, y)


def regression_scores(y: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    return {name: float(METRICS[name](y, predicted)) for name in metrics_for("regression")}


def sums_of_squares(y: np.ndarray, predicted: np.ndarray) -> tuple[float, float]:
    """TSS, around the mean, and RSS, around the predictions."""
    return len(y) * float(mse(y, y.mean())), len(y) * float(mse(y, predicted))


def with_fewer_positives(problem: Problem, share: float, seed: int) -> Problem:
    """The problem with only a share of its positive rows."""
    positives = np.random.default_rng(seed).permutation(np.flatnonzero(problem.y == problem.positive_index))
    dropped = positives[max(FEWEST_POSITIVES, round(share * len(positives))) :]
    return problem.take(np.setdiff1d(np.arange(len(problem)), dropped))


def thresholds(held: HeldOut, positive: int) -> Thresholds:
    return Thresholds.of(held.y == positive, held.outputs[:, positive])


def score_shares(table: Thresholds, starts: list[float]) -> np.ndarray:
    """The share of each class (negative, positive) whose score lies from each of `starts` up to the next."""
    at_or_above = np.array([table.at(start)[:, 1] for start in starts])
    return -np.diff(at_or_above, axis=0, append=0).T / table.counts[0].sum(axis=1, keepdims=True)


def ranking_scores(held: HeldOut) -> dict[str, float]:
    """The scores that use the probabilities themselves, and no threshold."""
    return {name: float(METRICS[name](held.y, held.outputs)) for name in ("log_loss", "auc")}


def count_scores(counts: np.ndarray) -> dict[str, float]:
    """The scores of a confusion matrix. Of two classes, the second is the positive one."""
    return {name: float(metric.of_counts(counts)) for name, metric in METRICS.items() if metric.from_counts}


def majority_accuracy(counts: np.ndarray) -> float:
    """The accuracy of always answering the commonest class."""
    return float(ratio(margins(counts)[1].max(), counts.sum()))


def favouring(held: HeldOut, label: int, weight: float) -> np.ndarray:
    """The confusion matrix when one class's probability is multiplied by `weight` before the largest is taken."""
    weighted = held.outputs.astype(float)
    weighted[:, label] *= weight  # p ← weight × p, for the favoured class
    predicted = weighted.argmax(axis=1)
    return confusion(held.y, predicted, classes=weighted.shape[1])


@dataclass(frozen=True)
class ErrorCosts:
    """Mean costs per row, given what a false alarm and a miss each cost."""

    costs: np.ndarray  # at the thresholds asked for
    cheapest: float  # the threshold; infinite where no alarm pays
    least: float
    without_model: float  # of the cheaper of two rules: call every row positive, or none
    in_theory: float  # the cheapest threshold, were the probabilities exactly right

    @property
    def pays(self) -> bool:
        return self.least < self.without_model

    def relative(self, cost: Any) -> Any:
        return cost / self.without_model


def error_costs(table: Thresholds, values: list[float], alarm: float, miss: float) -> ErrorCosts:
    costs = table.costs(alarm, miss)
    asked = costs[[table.index(value) for value in values]]
    return ErrorCosts(asked, table.cheapest(alarm, miss), costs.min(), min(costs[0], costs[-1]), alarm / (alarm + miss))
