"""Linear and logistic regression at every penalty, on glmnet's scale. The columns arrive centred."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy.special import expit, softmax
from sklearn.linear_model import enet_path

from mlcore import estimators
from mlcore.paths import Settings, Training


def to_probabilities(scores: np.ndarray) -> np.ndarray:
    """Class probabilities from (..., 1) log-odds of the second class, or from (..., classes) scores."""
    if scores.shape[-1] > 1:
        return softmax(scores, axis=-1)
    return expit(np.concatenate([-scores, scores], axis=-1))


class LinearPath:
    """`slopes` is (penalties, terms, outputs) and `intercepts` (penalties, outputs).

    There is one output for a number or for two classes, and one a class beyond that.
    """

    def __init__(self, data: Training, settings: Settings, penalties: Sequence[float]) -> None:
        self.classes = data.classes
        outputs = data.classes if data.classes > 2 else 1
        self.slopes = np.zeros((len(penalties), data.x.shape[1], outputs))
        self.intercepts = np.zeros((len(penalties), outputs))
        with warnings.catch_warnings(action="ignore"):
            if not data.classes and settings["mixture"] == 1 and min(penalties) > 0:
                path = enet_path(
                    data.x, data.y - data.y.mean(), l1_ratio=1, alphas=penalties, tol=1e-10, max_iter=10**5
                )
                self.slopes[np.argsort(penalties)[::-1], :, 0] = path[1].T
                self.intercepts[:] = data.y.mean()
                return
            for index, penalty in enumerate(penalties):
                fitted = estimators.linear(data, settings | {"penalty": penalty}).fit(data.x, data.y)
                self.slopes[index] = np.atleast_2d(fitted.coef_).T
                self.intercepts[index] = fitted.intercept_

    def predict(self, x: np.ndarray) -> np.ndarray:
        scores = np.tensordot(self.slopes, x, (1, 1)).transpose(0, 2, 1) + self.intercepts[:, None]
        return to_probabilities(scores) if self.classes else scores[..., 0]
