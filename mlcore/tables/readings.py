"""Cells that can be read in two ways: 1.234 by either decimal mark, 01/02/2024 by either order."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

# Fewer cells than this share of the undecided ones may be typing slips, and do not speak for their column.
CONVINCING_SHARE = 0.05


@dataclass(frozen=True)
class Readings:
    """A column's values under each of two conventions, NaN or NaT where a cell does not fit that one."""

    first: np.ndarray
    second: np.ndarray

    @cached_property
    def fits(self) -> tuple[np.ndarray, np.ndarray]:
        return ~np.isnan(self.first), ~np.isnan(self.second)

    @cached_property
    def readable(self) -> np.ndarray:
        return self.fits[0] | self.fits[1]

    @cached_property
    def undecided(self) -> np.ndarray:
        """The cells that fit both conventions, with different values."""
        return self.fits[0] & self.fits[1] & (self.first != self.second)

    @cached_property
    def evidence(self) -> tuple[int, int]:
        """How many cells fit only the first convention, and how many only the second."""
        first, second = self.fits
        return int(np.count_nonzero(first & ~second)), int(np.count_nonzero(second & ~first))

    @property
    def leaning(self) -> int | None:
        """The convention, 0 or 1, that more cells need."""
        first, second = self.evidence
        return None if first == second else int(second > first)

    def convention(self, of_file: int) -> int:
        convinced = max(self.evidence) >= CONVINCING_SHARE * np.count_nonzero(self.undecided)
        return self.leaning if self.leaning is not None and convinced else of_file

    def values(self, convention: int) -> np.ndarray:
        """The values by one convention, and by the other for cells that fit only that."""
        both = (self.first, self.second)
        if not self.evidence[1 - convention]:
            return both[convention]
        return np.where(self.fits[convention], both[convention], both[1 - convention])
