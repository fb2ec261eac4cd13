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
        return cls.of_columns(values[:, None], finest)[0]

    @classmethod
    def of_columns(cls, matrix: np.ndarray, finest: float) -> list[Self]:
        """The same for each column of a matrix, at a cost that a wide table can bear."""
        middles, spreads = middles_and_spreads(matrix[:: len(matrix) // GLANCE + 1])
        if len(matrix) >= GLANCE:
            for place in np.flatnonzero(np.isnan(spreads)):  # it may vary beyond the glance
                middles[[place]], spreads[[place]] = middles_and_spreads(matrix[:, [place]])
        return [cls.around(*pair, finest) for pair in zip(middles.tolist(), spreads.tolist(), strict=True)]

    @classmethod
    def around(cls, middle: float, spread: float, finest: float) -> Self:
        if math.isnan(spread):
            return cls()
        origin = middle if abs(middle) > FARTHEST_ORIGIN * spread else 0.0
        return cls(origin, 1.0 if finest <= spread <= WIDEST else 10.0 ** math.floor(math.log10(spread)))

    def __bool__(self) -> bool:
        return self.origin != 0 or self.step != 1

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


def middles_and_spreads(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's middle value, and the middle distance to it of those that differ; NaN where none does."""
    ordered = np.full((matrix.shape[1], len(matrix) + 1), np.nan)  # NaN sorts last, and stands for no value
    ordered[:, :-1] = matrix.T
    ordered.sort()
    columns = np.arange(len(ordered))
    counts = np.count_nonzero(~np.isnan(ordered), axis=1)
    middles = ordered[columns, counts // 2]
    ordered -= middles[:, None]
    gaps = np.abs(ordered, out=ordered)
    gaps.sort()
    equal = np.count_nonzero(gaps == 0, axis=1)
    return middles, np.maximum(gaps[columns, equal + (counts - equal) // 2], 1e-300)
