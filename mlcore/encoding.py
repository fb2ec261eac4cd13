"""Imputing, 0/1 columns and scaling, learnt from the training rows alone.

This is scikit-learn's SimpleImputer, OneHotEncoder(drop="first") and StandardScaler in NumPy, which spares
a ColumnTransformer's 10 ms or so in every fold. The tests hold the two equal.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from mlcore.schema import DATE_PARTS, MISSING, Cells, Schema

INTERCEPT = "(Intercept)"
POOLED = "(other)"
NO_COLUMN = -1
Scaling = Literal["none", "center", "standardize"]


@dataclass(frozen=True)
class Term:
    """One column of the model's matrix: a number, a part of a date, or a level of a category."""

    name: str
    predictor: str
    level: str | None = None


@dataclass(frozen=True)
class Dummies:
    levels: np.ndarray  # the codes that get a 0/1 column; the code past the last level stands for the pool
    column_of: np.ndarray  # a code's column, or NO_COLUMN for the reference level; MISSING reads the last entry

    @classmethod
    def learn(cls, codes: np.ndarray, level_count: int, most_levels: int) -> Self:
        counts = np.bincount(codes[codes != MISSING], minlength=level_count + 1)
        commonest = counts.argmax()
        counts[commonest] += (codes == MISSING).sum()
        seen = np.flatnonzero(counts)
        column_of = np.full(level_count + 2, NO_COLUMN)
        if len(seen) >= most_levels:
            frequent = np.sort(seen[np.argsort(counts[seen], kind="stable")[1 - most_levels :]])
            seen = np.append(frequent, level_count)
            column_of[:] = most_levels - 2  # rare and unseen levels join the pool
        column_of[seen] = np.arange(len(seen)) - 1
        column_of[MISSING] = column_of[commonest]
        return cls(seen[1:], column_of)


@dataclass(frozen=True)
class Encoder:
    schema: Schema
    medians: np.ndarray | None  # None where the model handles missing numbers itself
    dummies: tuple[Dummies, ...]
    center: np.ndarray | None = None
    scale: np.ndarray | None = None

    @classmethod
    def learn(
        cls, schema: Schema, cells: Cells, scaling: Scaling = "none", impute: bool = True
    ) -> tuple["Encoder", np.ndarray]:
        """The encoder for these training rows, and their matrix."""
        dummies = tuple(
            Dummies.learn(codes, len(levels), schema.most_levels)
            for codes, levels in zip(cells.codes.T, schema.levels.values(), strict=True)
        )
        medians = np.array([median(column) for column in cells.numbers.T]) if impute else None
        encoder = cls(schema, medians, dummies)
        if scaling == "none":
            return encoder, encoder.transform(cells)
        x = encoder.fill(cells, np.float64)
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
        """The numbers with their gaps filled, then the 0/1 columns, in the table's own units."""
        rows, start = cells.numbers.shape
        x: np.ndarray = np.zeros((rows, start + sum(len(dummies.levels) for dummies in self.dummies)), dtype)
        x[:, :start] = cells.numbers
        if self.medians is not None:
            np.copyto(x[:, :start], self.medians, where=np.isnan(cells.numbers), casting="same_kind")
        for codes, dummies in zip(cells.codes.T, self.dummies, strict=True):
            columns = dummies.column_of[codes]
            marked = np.flatnonzero(columns != NO_COLUMN)
            x[marked, start + columns[marked]] = 1
            start += len(dummies.levels)
        return x

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """What each column of the matrix stands for."""
        terms = [Term(name, name) for name in self.schema.numbers]
        terms += [Term(f"{name}_{part}", name) for name in self.schema.dates for part in DATE_PARTS]
        for (name, levels), dummies in zip(self.schema.levels.items(), self.dummies, strict=True):
            labels = [levels[code] if code < len(levels) else POOLED for code in dummies.levels]
            terms += [Term(f"{name}_{label}", name, label) for label in labels]
        return tuple(terms)


def median(column: np.ndarray) -> float:
    """The median of the values present, or 0 where there are none."""
    ordered = np.sort(column)  # NaN sorts last
    count = np.searchsorted(ordered, np.nan)
    return (ordered[(count - 1) // 2] + ordered[count // 2]) / 2 if count else 0.0
