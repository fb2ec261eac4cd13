"""One fit that serves a whole slider: each model along the axis that comes almost free."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np


@dataclass(frozen=True)
class Training:
    """Encoded training rows. Classes are numbered from 0, and each one is present."""

    x: np.ndarray
    y: np.ndarray
    classes: int  # 0 in regression
    seed: int = 0
    threads: int = 1


class Path(Protocol):
    def predict(self, x: np.ndarray) -> np.ndarray:
        """Predictions (values, rows), or probabilities (values, rows, classes)."""


Settings = dict[str, Any]
