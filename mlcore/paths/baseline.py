"""The mean, or the class shares, whatever the predictors say."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlcore.paths import Settings, Training


class BaselinePath:
    def __init__(self, data: Training, settings: Settings, values: Sequence[Any]) -> None:
        self.answer = np.bincount(data.y) / len(data.y) if data.classes else data.y.mean()

    def predict(self, x: np.ndarray) -> np.ndarray:
        return np.full((1, len(x), *self.answer.shape), self.answer)
