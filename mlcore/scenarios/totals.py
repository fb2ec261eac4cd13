"""The sum of a file's predictions, and a range for what its rows will really add up to."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from mlcore.effects.variance import LEVEL
from mlcore.scenarios.prediction_intervals import HeldOut, bands_of


@dataclass(frozen=True)
class Total:
    expected: float
    low: float  # of a 90% range, which holds `expected`
    high: float


def total(known: HeldOut, position: int, predicted: np.ndarray, weights: np.ndarray, periods: int) -> Total:
    """Add up predictions. The rows' own errors partly cancel in a sum, and the model's error does not.

    Each new row is taken to err as the held-out rows with like predictions did, so that a file of only
    large stores, or of only risky customers, gets the range that suits it.

    Args:
        known: The model's held-out predictions.
        position: The class that is counted; it is ignored for a number.
        predicted: Each new row's number, or its probability of that class.
        weights: What each row's prediction is multiplied by.
        periods: How many values of the time column the new rows have.
    """
    observed, given = known.of_class(position)
    errors = observed - given
    edges = np.unique([given[rows].min() for rows in bands_of(given)])[1:]
    band, new_band = (np.searchsorted(edges, values, side="right") for values in (given, predicted))
    counts = np.bincount(band)
    bias = np.bincount(band, errors) / counts
    variance = np.bincount(band, errors**2) / counts
    if known.is_of_classes:  # a band may hold no event by luck
        variance = np.maximum(variance, np.bincount(band, given * (1 - given)) / counts)

    expected = float(weights @ predicted)
    own = weights**2 @ variance[new_band]  # Σ w² σ²
    if known.periods is None:
        in_band = np.bincount(new_band, weights, len(counts))
        shared = in_band**2 @ (variance / counts)  # Σ (Σ w)² σ² / m, for the m held-out rows of each band
        centre, degrees = expected + float(in_band @ bias), len(errors) - 1
        spread = np.sqrt((own + shared) * design_effect(errors, known.groups))
    else:
        sizes = np.sqrt(variance).clip(min=np.finfo(float).tiny ** 0.5)
        scale = float(np.abs(weights) @ sizes[new_band])
        centre, degrees = expected, known.folds.max() + 1
        spread = np.sqrt(variance_in_time(known, errors / sizes[band], own, scale, periods))
    margin = stats.t.ppf((1 + LEVEL) / 2, max(degrees, 1)) * spread

    ends = np.array([min(centre - margin, expected), max(centre + margin, expected)])
    possible = (weights.clip(max=0).sum(), weights.clip(min=0).sum()) if known.is_of_classes else (known.lowest, None)
    return Total(expected, *ends.clip(*possible).tolist())


def design_effect(errors: np.ndarray, groups: np.ndarray | None) -> float:
    """How many times more a sum varies because the rows of one group err together."""
    if groups is None or not errors.any():
        return 1
    return max(1, float(np.sum(np.bincount(groups, errors) ** 2) / np.sum(errors**2)))


def variance_in_time(known: HeldOut, errors: np.ndarray, own: float, scale: float, periods: int) -> float:
    """Forecasts miss together, so each fold counts as one trial. A file smaller than a fold averages less away.

    `errors` are in units of their usual size, and `scale` is the sum of those sizes over the new rows.
    """
    frame = pd.DataFrame({"error": errors, "fold": known.folds, "period": known.periods})
    by_fold = frame.groupby("fold")["error"]
    by_period = frame.groupby(["fold", "period"])["error"].mean().groupby("fold")
    of_folds = (by_fold.mean() ** 2).mean()
    of_periods = np.nan_to_num(by_period.var().mean()) * (1 / periods - 1 / by_period.size().mean())
    of_rows = own - scale**2 / by_fold.size().mean()
    return float(scale**2 * of_folds + max(scale**2 * of_periods, of_rows, 0))
