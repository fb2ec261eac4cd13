"""Every round of one booster: its first n trees are the booster of n rounds."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlcore import estimators
from mlcore.paths import Settings, Training
from mlcore.paths.linear import to_probabilities
from mlcore.progress import WATCHER

ROUNDS_BETWEEN_REPORTS = 20


def reporter(rounds: int) -> Any:
    """A callback through which a long fit shows its progress, and can be stopped."""
    from xgboost.callback import TrainingCallback  # here, so that pages without boosting start sooner

    class Reporter(TrainingCallback):
        def after_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
            if not (epoch + 1) % ROUNDS_BETWEEN_REPORTS:
                WATCHER.get()((epoch + 1) / rounds)
            return False

    return Reporter()


class BoostingPath:
    def __init__(self, data: Training, settings: Settings, rounds: Sequence[int]) -> None:
        self.rounds, self.classes = np.array(rounds), data.classes
        self.estimator = estimators.boosting(data, settings | {"trees": max(rounds)})
        self.estimator.set_params(callbacks=[reporter(max(rounds))]).fit(data.x, data.y)
        self.estimator.callbacks = None

    def predict(self, x: np.ndarray) -> np.ndarray:
        booster, margin, done = self.estimator.get_booster(), None, 0
        margins = np.empty((len(self.rounds), len(x), self.classes if self.classes > 2 else 1))
        for stop in np.unique(self.rounds).tolist():  # each stretch of rounds adds to the sum so far
            margin = booster.inplace_predict(x, iteration_range=(done, stop), predict_type="margin", base_margin=margin)
            margins[self.rounds == stop] = margin.reshape(len(x), -1)
            done = stop
        return to_probabilities(margins) if self.classes else margins[..., 0]
