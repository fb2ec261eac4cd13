"""The rows that the outcome model learns from, sorted by unit and then by time."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from mlcore.effects.basis import Basis
from mlcore.effects.variables import Values
from mlcore.progress import checkpoint

CELLS_AT_A_TIME = 400_000
RUN = 25  # a sample takes rows in runs, which keeps a small unit's rows and neighbours in time together


@dataclass(frozen=True, eq=False)
class Training:
    values: Values  # of all the problem's rows
    rows: np.ndarray  # those that are learnt from
    y: np.ndarray  # this and the next two have an entry for each of `rows`
    level: np.ndarray  # the row's unit, numbered from 0; all 0 without units
    follows: np.ndarray  # the row comes right after the one before it, in one series
    autocorrelation: float = 0.0  # of the noise, from one row of a series to the next
    kept: dict[Basis, np.ndarray] | None = field(default=None, repr=False)  # a sample keeps its latest terms

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def levels(self) -> int:
        return int(self.level[-1]) + 1

    def sample(self, size: int) -> "Training":
        """About `size` of the rows."""
        if len(self) <= size:
            return replace(self, kept={})
        run_of = np.arange(len(self)) // RUN
        order = np.random.default_rng(0).permutation(run_of[-1] + 1)
        taken = np.flatnonzero(order[run_of] < size // RUN)
        level = np.unique(self.level[taken], return_inverse=True)[1]
        follows = self.follows[taken] & (np.diff(taken, prepend=-2) == 1)
        return Training(self.values, self.rows[taken], self.y[taken], level, follows, self.autocorrelation, {})

    def values_at(self, part: slice = slice(None)) -> Values:
        return {name: column[self.rows[part]] for name, column in self.values.items()}

    def chunks(self, basis: Basis) -> Iterator[tuple[slice, np.ndarray]]:
        """Stretches of rows with their terms, so that a large table's terms never stand in memory at once."""
        if self.kept is None:
            size = max(CELLS_AT_A_TIME // len(basis), 2000)
            for start in range(0, len(self), size):
                checkpoint()
                part = slice(start, start + size)
                yield part, basis(self.values_at(part))
        else:
            yield slice(0, len(self)), self.terms(basis)

    def terms(self, basis: Basis) -> np.ndarray:
        """All of a sample's terms."""
        assert self.kept is not None
        if basis not in self.kept:
            self.kept.clear()
            self.kept[basis] = basis(self.values_at())
        return self.kept[basis]

    def whitened(self, x: np.ndarray, part: slice = slice(None)) -> np.ndarray:
        """x_t - ρ·x_(t-1) along the last axis, which makes lasting noise independent (Prais and Winsten)."""
        rho = self.autocorrelation
        if not rho:
            return x
        follows = np.append(False, self.follows[part][1:])
        white = x * np.where(follows, 1, np.sqrt(1 - rho**2))
        white[..., 1:] -= x[..., :-1] * (rho * follows[1:])
        return white

    def sums_by_level(self, x: np.ndarray, part: slice = slice(None)) -> tuple[slice, np.ndarray]:
        """The levels that a stretch holds, and the sum of `x` in each, along the last axis."""
        level = self.level[part]
        starts = np.flatnonzero(np.diff(level, prepend=-1))
        return slice(level[0], level[-1] + 1), np.add.reduceat(x, starts, axis=-1)
