"""The rows that a model learns from, as its engine takes them."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Training:
    """Encoded training rows. Classes are numbered from 0, and each one is present."""

    x: np.ndarray
    y: np.ndarray
    classes: int  # 0 in regression
    seed: int = 0
    threads: int = 1
