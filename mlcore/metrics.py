"""Every metric, written once and able to score a whole sweep in one call.

Regression takes `y` (rows) and predictions (..., rows). Classification takes class positions (rows) and
probabilities (..., rows, classes). A metric that is undefined gives NaN, and its `undefined` note says why.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.stats import rankdata

from mlcore.notes import InputError
from mlcore.problem import Problem, Task

Array = np.ndarray
EPSILON = np.finfo(float).eps


def ratio(top: Array, bottom: Array | float) -> Array:
    """top / bottom, or NaN where bottom is zero."""
    return top / np.where(bottom == 0, np.nan, bottom)


def mean_of_defined(values: Array) -> Array:
    return ratio(np.nansum(values, -1), (~np.isnan(values)).sum(-1))


def centred(values: Array) -> Array:
    shifted = values - values[..., :1]  # so that a constant comes out as exactly zero
    return shifted - shifted.mean(-1, keepdims=True)


def mse(y: Array, predicted: Array) -> Array:
    """The mean squared error.

    >>> float(mse(np.array([1, 2]), np.array([1, 4])))
    2.0
    """
    residuals = y - predicted  # e = y - ŷ
    rss = np.einsum("...i,...i->...", residuals, residuals)  # RSS = Σ e²
    return rss / len(y)  # MSE = RSS / n


def rmse(y: Array, predicted: Array) -> Array:
    """The root of the mean squared error, in the target's own units."""
    return np.sqrt(mse(y, predicted))


def mae(y: Array, predicted: Array) -> Array:
    """The mean absolute error."""
    residuals = y - predicted  # e = y - ŷ
    return np.abs(residuals).mean(-1)  # MAE = Σ |e| / n


def mape(y: Array, predicted: Array) -> Array:
    """The mean absolute error as a share of each observed value, in percent."""
    shares = ratio(y - predicted, y)  # e / y
    return 100 * np.abs(shares).mean(-1)  # MAPE = 100 Σ |e / y| / n


def r2(y: Array, predicted: Array) -> Array:
    """The share of the variance that is explained: negative when the predictions are worse than the mean."""
    unexplained = mse(y, predicted)  # RSS / n
    total = (centred(y) ** 2).mean()  # TSS / n = Σ (y - ȳ)² / n
    return 1 - ratio(unexplained, total)  # R² = 1 - RSS / TSS


def rsq(y: Array, predicted: Array) -> Array:
    """The squared correlation, which is blind to bias."""
    u = centred(y)  # y - mean(y)
    v = centred(predicted)  # ŷ - mean(ŷ)
    squares = np.einsum("...i,...i->...", v, v)  # Σ v²
    return ratio((v @ u) ** 2, (u @ u) * squares)  # r² = (Σ u v)² / (Σ u² Σ v²)


def log_loss(y: Array, probability: Array) -> Array:
    """The mean of -log p, where p is the probability given to the observed class."""
    given = probability[..., np.arange(len(y)), y].astype(float, copy=False)  # p
    given.clip(EPSILON, 1 - EPSILON, out=given)  # so that one sure miss does not cost infinity
    return -np.log(given, out=given).mean(-1)


def two_class_auc(is_positive: Array, scores: Array) -> Array:
    """The chance that a positive row outscores a negative one, ties counting half."""
    positives = is_positive.sum()
    wins = rankdata(scores, axis=-1)[..., is_positive].sum(-1) - positives * (positives + 1) / 2
    return ratio(wins, positives * (len(is_positive) - positives))


def auc(y: Array, probability: Array) -> Array:
    """With more than two classes, Hand and Till's mean over the pairs of classes that are present."""
    if probability.shape[-1] == 2 or len(np.unique(y)) < 2:
        return two_class_auc(y == 1, probability[..., 1])
    areas = []
    for pair in combinations(np.unique(y), 2):
        rows = np.isin(y, pair)
        areas += [two_class_auc(y[rows] == label, probability[..., rows, label]) for label in pair]
    return np.mean(areas, axis=0)


def confusion(y: Array, predicted: Array, classes: int) -> Array:
    """Counts (..., observed class, predicted class) from predicted class positions (..., rows)."""
    cells = (y * classes + predicted).reshape(-1, len(y))
    cells += np.arange(len(cells))[:, None] * classes**2
    counts = np.bincount(cells.ravel(), minlength=len(cells) * classes**2)
    return counts.reshape(*predicted.shape[:-1], classes, classes)


def margins(counts: Array) -> tuple[Array, Array, Array]:
    """For each class of a confusion matrix: rows predicted rightly, rows observed and rows predicted."""
    hits = np.diagonal(counts, axis1=-2, axis2=-1)  # TP
    observed = counts.sum(-1)  # TP + FN
    predicted = counts.sum(-2)  # TP + FP
    return hits, observed, predicted


def accuracy(counts: Array) -> Array:
    """The share of rows that are predicted rightly."""
    hits, observed, _ = margins(counts)
    return ratio(hits.sum(-1), observed.sum(-1))  # (TP + TN) / n


def kappa(counts: Array) -> Array:
    """How far accuracy has gone from what chance would give (0) to perfect (1)."""
    _, observed, predicted = margins(counts.astype(float))
    rows = observed.sum(-1)  # n
    by_chance = ratio((observed * predicted).sum(-1), rows**2)  # Σ observed × predicted / n²
    return ratio(accuracy(counts) - by_chance, 1 - by_chance)  # κ = (accuracy - chance) / (1 - chance)


def precision(counts: Array) -> Array:
    """Of the rows predicted to be in each class, the share that are."""
    hits, _, predicted = margins(counts)
    return ratio(hits, predicted)  # TP / (TP + FP)


def recall(counts: Array) -> Array:
    """Of the rows in each class, the share that are found."""
    hits, observed, _ = margins(counts)
    return ratio(hits, observed)  # TP / (TP + FN)


def specificity(counts: Array) -> Array:
    """Of the rows outside each class, the share that are not mistaken for it."""
    hits, observed, predicted = margins(counts)
    false_alarms = predicted - hits  # FP
    negatives = observed.sum(-1, keepdims=True) - observed  # TN + FP
    return 1 - ratio(false_alarms, negatives)  # TN / (TN + FP)


def f1(counts: Array) -> Array:
    """The harmonic mean of precision and recall, undefined where either is, as in yardstick."""
    hits, observed, predicted = margins(counts)
    score = ratio(2 * hits, observed + predicted)  # F1 = 2 TP / (2 TP + FN + FP)
    is_defined = (observed > 0) & (predicted > 0)
    return np.where(is_defined, score, np.nan)


@dataclass(frozen=True)
class Metric:
    name: str
    task: Task
    lower_is_better: bool
    function: Callable[..., Array]
    undefined: str = "metric_undefined_no_rows"  # the id of the note that explains a NaN
    from_counts: bool = False  # the function takes a confusion matrix
    per_class: bool = False  # it gives a value for each class

    def __call__(self, y: Array, predicted: Array, positive: int = 1) -> Array:
        """The score. The predicted class is the most probable one, and the first in a tie."""
        if not self.from_counts:
            return self.function(y, predicted)
        return self.of_counts(confusion(y, predicted.argmax(-1), predicted.shape[-1]), positive)

    def of_counts(self, counts: Array, positive: int = 1) -> Array:
        """The score of a confusion matrix: for the positive class of two, or else the mean over classes."""
        values = self.function(counts)
        if not self.per_class:
            return values
        return values[..., positive] if counts.shape[-1] == 2 else mean_of_defined(values)

    def loss(self, scores: Array) -> Array:
        """Scores turned so that lower is better, with undefined ones last."""
        return np.nan_to_num(scores if self.lower_is_better else -scores, nan=np.inf)


METRICS = {
    metric.name: metric
    for metric in (
        Metric("rmse", "regression", True, rmse),
        Metric("mse", "regression", True, mse),
        Metric("mae", "regression", True, mae),
        Metric("mape", "regression", True, mape, "metric_undefined_zero"),
        Metric("r2", "regression", False, r2, "metric_undefined_constant_target"),
        Metric("rsq", "regression", False, rsq, "metric_undefined_constant"),
        Metric("log_loss", "classification", True, log_loss),
        Metric("accuracy", "classification", False, accuracy, from_counts=True),
        Metric("auc", "classification", False, auc, "metric_undefined_one_class"),
        Metric("precision", "classification", False, precision, "metric_undefined_never_predicted", True, True),
        Metric("recall", "classification", False, recall, "metric_undefined_one_class", True, True),
        Metric("specificity", "classification", False, specificity, "metric_undefined_one_class", True, True),
        Metric("f1", "classification", False, f1, "metric_undefined_never_predicted", True, True),
        Metric("kappa", "classification", False, kappa, "metric_undefined_one_class", from_counts=True),
    )
}


def metrics_for(task: Task) -> list[str]:
    """The task's metrics; the first is its default."""
    return [name for name, metric in METRICS.items() if metric.task == task]


def choose_metric(problem: Problem, name: str | None = None) -> Metric:
    choices = metrics_for(problem.task)
    if name is not None and name not in choices:
        raise InputError("unknown_choice", name="metric", value=name, choices=choices)
    if name == "mape" and (problem.y == 0).any():
        raise InputError(METRICS[name].undefined, metric=name)
    return METRICS[name or choices[0]]


def mean_and_error(scores: Array) -> tuple[Array, Array]:
    """The mean over the last axis (the folds) and its standard error, leaving out undefined scores."""
    count = (~np.isnan(scores)).sum(-1)
    mean = mean_of_defined(scores)
    squares = np.nansum((scores - mean[..., None]) ** 2, axis=-1)
    return mean, np.sqrt(ratio(squares, count * (count - 1)))
