"""Centring and scaling for trees, which work in 32 bits and ignore differences below about 1e-7."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

GLANCE = 1000  # rows that are enough to tell a column's size
FARTHEST_ORIGIN = 1e4  # in spreads
WIDEST = 1e9
FINEST_PREDICTOR = 1e-3
FINEST_TARGET = 0.1  # the gain of a split goes with its square


@dataclass(frozen=True)
class Rescaling:
    """A change of units, (value - origin) / step. No split of a tree depends on it, so it can leak nothing."""

    origin: float = 0.0
    step: float = 1.0

    @classmethod
    def of(cls, values: np.ndarray, finest: float) -> Self:
        """Units in which the values lie near 0 and differ by about 1; their own, where those serve as well."""
        for part in (values[:: len(values) // GLANCE + 1], values):
            ordered = np.sort(part[~np.isnan(part)])
            if len(ordered) and ordered[0] < ordered[-1]:
                break
        else:
            return cls()
        middle = float(ordered[len(ordered) // 2])
        gaps = np.sort(np.abs(ordered[ordered != middle] - middle))
        spread = max(float(gaps[len(gaps) // 2]), 1e-300)
        origin = middle if abs(middle) > FARTHEST_ORIGIN * spread else 0.0
        return cls(origin, 1.0 if finest <= spread <= WIDEST else 10.0 ** math.floor(math.log10(spread)))

    def __bool__(self) -> bool:
        return self != Rescaling()

    def apply(self, values: np.ndarray) -> np.ndarray:
        return (values - self.origin) / self.step if self else values

    def undo(self, values: np.ndarray) -> np.ndarray:
        return self.origin + self.step * values if self else values

    def code(self, name: str) -> str:
        """`apply`, as an expression of Python and of R."""
        centred = f"{name} {'-' if self.origin > 0 else '+'} {abs(self.origin)!r}"
        if self.step == 1:
            return centred
        return f"({centred}) / {self.step!r}" if self.origin else f"{name} / {self.step!r}"

    def undoing_code(self, name: str) -> str:
        scaled = name if self.step == 1 else f"{self.step!r} * {name}"
        return f"{self.origin!r} + {scaled}" if self.origin else scaled
