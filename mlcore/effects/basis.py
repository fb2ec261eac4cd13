"""The terms of the outcome model: each variable's own, products of two or three of those, and jumps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from mlcore.effects.variables import Category, Values, Variable, variable_terms
from mlcore.solvers.splines import PRIOR_VARIANCES

LARGEST_FACTOR = 4  # in standard deviations, so that one far row cannot decide a product
BlockKind = Literal["line", "levels", "periods", "noise", "bends", "product", "curved product", "jump"]


@dataclass(frozen=True, eq=False)
class Block:
    """Terms that share one penalty. They are named by their factors: positions among the variables' own terms."""

    kind: BlockKind
    factors: np.ndarray  # (terms, 1 to 3); for a jump, its conditions' factors in one row
    prior: np.ndarray  # each term's variance, beside the others'
    bounds: np.ndarray | None = None  # for a jump, (conditions, 2): it is 1 where low < factor <= high holds for all

    def __len__(self) -> int:
        return len(self.factors)

    def write(self, own: np.ndarray, terms: np.ndarray) -> None:
        """Fill `terms` with a product or a jump, from the variables' `own` terms."""
        if self.bounds is not None:
            tested = own[self.factors[0]]
            terms[0] = ((self.bounds[:, :1] < tested) & (tested <= self.bounds[:, 1:])).all(axis=0)
            return
        terms[:] = 1
        for factor in self.factors.T:
            terms *= own[factor].clip(-LARGEST_FACTOR, LARGEST_FACTOR)


@dataclass(frozen=True, eq=False)
class Basis:
    variables: tuple[Variable, ...]
    added: tuple[Block, ...] = ()  # products and jumps

    def plus(self, blocks: Sequence[Block]) -> "Basis":
        return replace(self, added=(*self.added, *blocks))

    @cached_property
    def starts(self) -> np.ndarray:
        """Where each variable's terms begin, and last where they all end."""
        return np.cumsum([0, *map(len, self.variables)])

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        own = (own_blocks(variable, start) for variable, start in zip(self.variables, self.starts, strict=False))
        return (*(block for blocks in own for block in blocks), *self.added)

    @cached_property
    def block_of(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.blocks)), [len(block) for block in self.blocks])

    @cached_property
    def prior(self) -> np.ndarray:
        return np.concatenate([[], *(block.prior for block in self.blocks)])

    def __len__(self) -> int:
        return len(self.block_of)

    def of_kind(self, *kinds: BlockKind) -> np.ndarray:
        """Which terms are of these kinds."""
        return np.array([block.kind in kinds for block in self.blocks], dtype=bool)[self.block_of]

    def variable_of(self, factors: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.starts, factors, side="right") - 1

    def involving(self, columns: Sequence[str]) -> np.ndarray:
        """Which terms move with any of these columns."""
        moves = np.repeat([variable.column in columns for variable in self.variables], np.diff(self.starts))
        return np.concatenate([moves[block.factors].any(axis=1) for block in self.blocks])

    def __call__(self, values: Values) -> np.ndarray:
        """The terms (terms, rows)."""
        terms = np.empty((len(self), len(next(iter(values.values())))))
        variable_terms(self.variables, values, terms)
        start = self.starts[-1]
        for block in self.added:
            block.write(terms, terms[start : start + len(block)])
            start += len(block)
        return terms


def own_blocks(variable: Variable, start: int) -> Iterator[Block]:
    positions = np.arange(start, start + len(variable))[:, None]
    if isinstance(variable, Category) and len(variable) > 1:
        kind: BlockKind = "noise" if variable.is_noise else "periods" if variable.is_control else "levels"
        yield Block(kind, positions, np.ones(len(variable)))
        return
    yield Block("line", positions[:1], np.ones(1))
    if len(variable) > 1:
        yield Block("bends", positions[1:], np.array(PRIOR_VARIANCES[: len(variable) - 1]))
