"""Imputing, 0/1 columns and scaling, learnt from the training rows alone.

On the rows that it learnt from, this is scikit-learn's SimpleImputer, OneHotEncoder(drop="first") and StandardScaler
in NumPy, which spares a ColumnTransformer's 10 ms or so in every fold. The tests hold the two equal.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from mlcore.levels import DRAWS, UNSEEN, Dummies, level_effects
from mlcore.rescaling import Rescaling
from mlcore.schema import LARGEST, Cells, Schema

INTERCEPT = "(Intercept)"
POOLED = "(other)"
CELLS_SORTED_AT_ONCE = 100_000
Scaling = Literal["none", "center", "standardize"]


@dataclass(frozen=True)
class Term:
    """One column of the model's matrix: a number, a date's trend, a level, or the effect of a category's levels."""

    name: str
    predictor: str
    level: str | None = None


@dataclass(frozen=True)
class Encoder:
    schema: Schema
    numbers: np.ndarray  # those of the training rows
    imputes: bool  # False where the model learns for itself what a blank means
    dummies: dict[int, Dummies]  # by column of `Cells.codes`
    effects: dict[int, np.ndarray]  # the same for crowded categories: codes x outputs
    center: np.ndarray | None = None
    scale: np.ndarray | None = None

    @classmethod
    def learn(
        cls, schema: Schema, cells: Cells, scaling: Scaling = "none", impute: bool = True, y: np.ndarray | None = None
    ) -> tuple["Encoder", np.ndarray]:
        """The encoder for these training rows, and their matrix. Without their target `y`, no level has an effect."""
        encoder = cls(schema, cells.numbers, impute, learn_dummies(schema, cells), {})
        own_effects = []
        for place, category in enumerate(schema.categories):
            if category.is_crowded:
                numbers = np.where(np.isnan(cells.numbers), encoder.medians, cells.numbers)
                targets = as_targets(schema, np.zeros(len(numbers)) if y is None else y)
                by_code, by_row = level_effects(cells.codes[:, place], len(category.levels), numbers, targets)
                encoder.effects[place] = by_code
                own_effects.append(by_row)
        x = encoder.fill(cells, np.float32 if scaling == "none" else np.float64)
        if own_effects:
            x[:, -len(own_effects) * schema.outputs :] = np.hstack(own_effects)
        if scaling == "none":
            return encoder, x
        center = x.mean(axis=0)
        x -= center
        spread = np.sqrt(np.einsum("ij,ij->j", x, x) / len(x))
        constant = spread <= len(x) * np.finfo(float).eps * np.abs(center)
        x[:, constant] = 0
        scale = np.where(constant | (scaling == "center"), 1, spread)
        x /= scale
        return replace(encoder, center=center, scale=scale), x

    def transform(self, cells: Cells) -> np.ndarray:
        """The model's matrix. Unscaled, it serves trees, which work in 32 bits."""
        if self.center is None:
            return self.fill(cells, np.float32)
        x = self.fill(cells, np.float64)
        x -= self.center
        x /= self.scale
        return x

    def fill(self, cells: Cells, dtype: type) -> np.ndarray:
        """The numbers with their gaps filled, the 0/1 columns, then the effects.

        In 64 bits the numbers are in the table's own units, and in 32 bits in those of the schema's `rescalings`.
        """
        numbers, blank = cells.numbers, np.isnan(cells.numbers)
        if blank.any():
            numbers = np.where(blank, self.fillers, numbers)
        rows, start = numbers.shape
        x: np.ndarray = np.zeros((rows, self.width), dtype)
        x[:, :start] = numbers
        if dtype == np.float32:
            for place, rescaling in self.schema.rescalings.items():
                x[:, place] = rescaling.apply(numbers[:, place]).clip(-LARGEST, LARGEST)
        for place, dummies in self.dummies.items():
            dummies.write(x[:, start : start + len(dummies.levels)], cells.codes[:, place])
            start += len(dummies.levels)
        for place, effects in self.effects.items():
            x[:, start : start + self.schema.outputs] = effects[cells.codes[:, place]]
            start += self.schema.outputs
        return x

    @property
    def width(self) -> int:
        """How many columns the matrix has."""
        levels = sum(len(dummies.levels) for dummies in self.dummies.values())
        return self.numbers.shape[1] + levels + len(self.effects) * self.schema.outputs

    @cached_property
    def medians(self) -> np.ndarray:
        rows, columns = self.numbers.shape
        width = max(CELLS_SORTED_AT_ONCE // max(rows, 1), 1)
        blocks = [column_medians(self.numbers[:, start : start + width]) for start in range(0, columns, width)]
        return np.concatenate([[], *blocks])

    @cached_property
    def fillers(self) -> np.ndarray:
        """What a blank becomes. A model can have learnt what it means only in a column that had some."""
        return self.medians if self.imputes else np.where(np.isnan(self.numbers).any(axis=0), np.nan, self.medians)

    def forget_rows(self) -> None:
        """Work out all that the training rows are kept for, and let go of them."""
        fillers = self.fillers
        object.__setattr__(self, "numbers", np.empty((0, len(fillers))))

    def unseen(self, cells: Cells) -> np.ndarray:
        """Which of `cells.codes` the 0/1 columns have no place for: a new level, or the first blank of its column."""
        unseen = np.zeros(cells.codes.shape, dtype=bool)
        for place, dummies in self.dummies.items():
            unseen[:, place] = dummies.column_of[cells.codes[:, place]] == UNSEEN
        return unseen

    def stand_ins(self, cells: Cells, unseen: np.ndarray) -> Iterator[tuple[Cells, float]]:
        """Copies of `cells` with known levels in place of the `unseen` ones, each with its weight in an average."""
        draws = np.zeros((DRAWS, unseen.shape[1]), dtype=cells.codes.dtype)
        for place in np.flatnonzero(unseen.any(axis=0)).tolist():
            draws[:, place] = self.dummies[place].draws
        for draw, count in zip(*np.unique(draws, axis=0, return_counts=True), strict=True):
            yield Cells(cells.numbers, np.where(unseen, draw, cells.codes)), count / DRAWS

    def rescaling(self, column: int) -> Rescaling:
        """From the table's units to those of a column of the unscaled matrix."""
        return self.schema.rescalings.get(column, Rescaling())

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """What each column of the matrix stands for."""
        terms = [Term(name, name) for name in self.schema.numbers]
        terms += [Term(f"{name}_days", name) for name in self.schema.dates]
        for place, dummies in self.dummies.items():
            category = self.schema.categories[place]
            known = [*category.levels.tolist(), POOLED]
            terms += [
                Term(f"{category.name}_{known[code]}", category.predictor, known[code]) for code in dummies.levels
            ]
        for place in self.effects:
            name = self.schema.categories[place].name
            terms += [Term(f"{name}_effect{output or ''}", name) for output in range(self.schema.outputs)]
        return tuple(terms)


def learn_dummies(schema: Schema, cells: Cells) -> dict[int, Dummies]:
    return {
        place: Dummies.learn(cells.codes[:, place], len(category.levels), category.most_levels)
        for place, category in enumerate(schema.categories)
        if not category.is_crowded
    }


def terms_of(schema: Schema, cells: Cells) -> tuple[Term, ...]:
    """The terms of the encoder that these rows would teach, without the memory that their matrix takes."""
    effects = {place: np.empty(0) for place, category in enumerate(schema.categories) if category.is_crowded}
    return Encoder(schema, cells.numbers, False, learn_dummies(schema, cells), effects).terms


def as_targets(schema: Schema, y: np.ndarray) -> np.ndarray:
    """A number as one column, or classes as a 0/1 column for each but the first."""
    if schema.classes:
        return (y[:, None] == np.arange(1, schema.classes)).astype(float)
    return y[:, None]


def median(column: np.ndarray) -> float:
    """The median of the values present, or 0 where there are none."""
    return column_medians(column[:, None])[0]


def column_medians(numbers: np.ndarray) -> np.ndarray:
    """The `median` of each column."""
    if not len(numbers):
        return np.zeros(numbers.shape[1])
    ordered = np.sort(numbers, axis=0)  # NaN sorts last
    counts = (~np.isnan(ordered)).sum(axis=0)
    middles = np.take_along_axis(ordered, np.array([(counts - 1) // 2, counts // 2]), axis=0)
    return np.where(counts > 0, middles.mean(axis=0), 0)
