"""The rows that a model learns from, as its engine takes them."""

from dataclasses import dataclass, field

import numpy as np

from mlcore.rescaling import Rescaling


@dataclass(frozen=True)
class Training:
    """Encoded training rows. Classes are numbered from 0, and each one is present."""

    x: np.ndarray
    y: np.ndarray
    classes: int  # 0 in regression
    seed: int = 0
    threads: int = 1
    rescaling: Rescaling = field(default_factory=Rescaling)
    trends: tuple[int, ...] = ()  # the columns of `x` that hold a date, in days

    @property
    def rescaled_y(self) -> np.ndarray:
        """The target for an engine that works in 32 bits, or with fixed tolerances."""
        return self.rescaling.apply(self.y)
