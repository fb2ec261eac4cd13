"""Cross-validation by hand: every row is predicted by a model that never saw it."""

from collections.abc import Callable, Sequence

import numpy as np

from mlcore.progress import each
from mlcore.splits import Split


def cross_validate(
    y: np.ndarray,
    splits: Sequence[Split],
    fit_and_predict: Callable[[Split], np.ndarray],
    metric: Callable[..., np.ndarray],
) -> tuple[list[np.ndarray], np.ndarray]:
    """Each fold's predictions and its score E_k. The estimate is their mean: CV = (E_1 + ... + E_K) / K.

    `fit_and_predict` learns from a split's training rows, and predicts the rows that it holds out.
    """
    predictions = each(fit_and_predict, splits)  # K fits, each without one fold
    scores = []
    for split, predicted in zip(splits, predictions, strict=True):
        observed = y[split.test]
        scores.append(metric(observed, predicted))  # E_k
    return predictions, np.array(scores)
