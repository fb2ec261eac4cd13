"""The sum of a file's predictions, and a range for what its rows will really add up to."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from mlcore.effects.variance import LEVEL
from mlcore.encoding import Encoder
from mlcore.scenarios.prediction_intervals import HeldOut, bands_of
from mlcore.scenarios.scoring import Scored
from mlcore.sweeps import ROWS_AT_A_TIME

ROWS_PER_COLUMN, MOST_COLUMNS = 10, 150  # with more columns than these allow, only the mean prediction is matched
SMALLEST_VARIANCE = 1e-4  # of the largest band's
LOPSIDED = 1 / 3  # of the margin: a centre so far from the total makes one side of the range twice the other


@dataclass(frozen=True)
class Total:
    expected: float
    low: float  # of a 90% range, which holds `expected`
    high: float
    corrected: float | None = None  # with the model's error on like held-out rows, where that moves the range far


def total(scored: Scored, known: HeldOut, encoder: Encoder, position: int, weights: np.ndarray, periods: int) -> Total:
    """Add up predictions. The rows' own errors partly cancel in a sum, and the model's error does not.

    Each new row is taken to err as the held-out rows like it did, so that a file of only large stores,
    or of only risky customers, gets the range that suits it.

    Args:
        scored: The new rows.
        known: The model's held-out predictions.
        encoder: The model's.
        position: The class that is counted; it is ignored for a number.
        weights: What each row's prediction is multiplied by.
        periods: How many values of the time column the new rows have.
    """
    observed, given = known.of_class(position)
    predicted, errors = scored.of_class(position), observed - given
    expected = float(weights @ predicted)
    edges = np.unique([given[rows].min() for rows in bands_of(given)])[1:]
    band, new_band = (np.searchsorted(edges, values, side="right") for values in (given, predicted))
    variance = np.bincount(band, errors**2) / np.bincount(band)
    if known.is_of_classes:  # a band may hold no event by luck
        variance = np.maximum(variance, np.bincount(band, given * (1 - given)) / np.bincount(band))
    if not variance.any():
        return Total(expected, expected, expected)
    variance = variance.clip(min=SMALLEST_VARIANCE * variance.max())

    own = float(weights**2 @ variance[new_band])  # Σ w² σ²
    if known.periods is None:
        columns, sums = column_sums(scored, known, encoder, position, weights)
        # Not the bands: a tree's few predictions fall into other bands in each fold.
        middle, size = given.mean(), np.sqrt(given.var() + variance.mean())
        columns = np.column_stack([np.ones(len(given)), (given - middle) / size, columns])
        sums = np.r_[weights.sum(), weights @ (predicted - middle) / size, sums]
        stand_ins = calibrated(columns, sums, variance[band])
        centre, degrees = expected + stand_ins @ errors, len(errors) - 1
        spread = np.sqrt((own + stand_ins**2 @ variance[band]) * design_effect(errors, known.groups))
    else:
        sizes = np.sqrt(variance)
        centre, degrees = expected, known.folds.max() + 1
        scale = float(np.abs(weights) @ sizes[new_band])
        spread = np.sqrt(variance_in_time(known, errors / sizes[band], own, scale, periods))
    margin = stats.t.ppf((1 + LEVEL) / 2, max(degrees, 1)) * spread

    points = np.array([min(centre - margin, expected), centre, max(centre + margin, expected)])
    possible = (weights.clip(max=0).sum(), weights.clip(min=0).sum()) if known.is_of_classes else (known.lowest, None)
    low, corrected, high = points.clip(*possible).tolist()
    is_lopsided = abs(corrected - expected) > LOPSIDED * margin
    return Total(expected, low, high, corrected if is_lopsided else None)


def column_sums(
    scored: Scored, known: HeldOut, encoder: Encoder, position: int, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The held-out rows' standardised columns, and the weighted sums of those columns over the new rows.

    A wrong slope moves a probability p in proportion to p (1 - p), so for classes the columns are multiplied by that.
    """
    given, predicted = known.of_class(position)[1], scored.of_class(position)
    if len(encoder.terms) > min(MOST_COLUMNS, len(given) / ROWS_PER_COLUMN):
        return np.empty((len(given), 0)), np.empty(0)
    x = pd.DataFrame(encoder.transform(scored.problem.cells[known.rows]), dtype=float)
    centre = x.mean().to_numpy()
    spread = x.std().replace(0, np.inf).to_numpy()
    old = np.nan_to_num((x.to_numpy() - centre) / spread)
    if known.is_of_classes:
        old *= (given * (1 - given))[:, None]
        weights = weights * predicted * (1 - predicted)
    sums = np.zeros(len(centre))
    for start in range(0, len(weights), ROWS_AT_A_TIME):
        rows = slice(start, start + ROWS_AT_A_TIME)
        sums += weights[rows] @ np.nan_to_num((encoder.transform(scored.cells[rows]) - centre) / spread)
    return old, sums


def calibrated(columns: np.ndarray, sums: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """How many new rows each held-out row stands for: the weights a of least Σ a² σ² that give the new rows' sums."""
    precise = columns / (variance / variance.max())[:, None]
    return precise @ np.linalg.lstsq(columns.T @ precise, sums, rcond=1e-10)[0]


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
