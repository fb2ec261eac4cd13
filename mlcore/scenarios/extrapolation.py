"""What a model saw in training, and which rows lie outside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from mlcore.encoding import Encoder
from mlcore.models import MODELS
from mlcore.notes import Note
from mlcore.problem import Problem
from mlcore.sampling import sample_rows
from mlcore.scenarios.changes import dates_of, locate
from mlcore.scenarios.segments import spelt
from mlcore.schema import MISSING, Cells
from mlcore.threads import one_blas_thread
from mlcore.wording import Phrase

MOST_ROWS, MOST_TERMS = 20_000, 300
ROWS_PER_TERM = 5
MARGIN = 0.05  # of a residual's range, so that a row barely past the last one is not called new
PARTNER_SHARE = 0.4  # of the heaviest weight
RIDGE = 1e-6
EXPECTED_TOGETHER = 8  # a pair of levels that chance would have produced this often is absent for a reason
ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Relations:
    """Each encoded column regressed on all the others, and the range of its residuals."""

    encoder: Encoder
    weights: np.ndarray  # x @ weights gives the residuals
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def learn(cls, problem: Problem, rows: np.ndarray) -> Self | None:
        if len(problem.terms) > min(MOST_TERMS, len(rows) / ROWS_PER_TERM):
            return None
        encoder, x = Encoder.learn(problem.schema, problem.cells[sample_rows(rows, MOST_ROWS)], "standardize")
        with one_blas_thread:
            # Column j of the inverse covariance, over its diagonal entry, takes x to x_j's residual.
            precision = np.linalg.inv(x.T @ x / len(x) + RIDGE * np.eye(x.shape[1]))
            residuals = x @ (weights := precision / precision.diagonal())
        low, high = residuals.min(axis=0), residuals.max(axis=0)
        margin = MARGIN * np.maximum(high - low, 1)
        return cls(encoder, weights, low - margin, high + margin)

    def broken(self, cells: Cells, names: Sequence[str]) -> np.ndarray:
        terms = [place for place, term in enumerate(self.encoder.terms) if term.predictor in names]
        residuals = self.encoder.transform(cells) @ self.weights[:, terms]
        return ((residuals < self.low[terms]) | (residuals > self.high[terms])).any(axis=1)

    def partners(self, names: Sequence[str]) -> list[str]:
        """The predictors that weigh most in the regressions of `names`, the heaviest first."""
        owners = np.array([term.predictor for term in self.encoder.terms])
        is_named = np.isin(owners, names)
        pull = (np.abs(self.weights) * (owners[:, None] != owners))[:, is_named].max(axis=1)
        return [str(owners[place]) for place in np.argsort(-pull) if pull[place] >= PARTNER_SHARE * pull.max()]


@dataclass(frozen=True, eq=False)
class Support:
    problem: Problem
    rows: np.ndarray  # the training rows
    low: np.ndarray  # of each column of `Cells.numbers`
    high: np.ndarray
    relations: Relations | None

    @classmethod
    def learn(cls, problem: Problem, rows: np.ndarray | None = None) -> Self:
        numbers = problem.cells.numbers if rows is None else problem.cells.numbers[rows]
        rows = np.arange(len(problem)) if rows is None else rows
        return cls(problem, rows, np.fmin.reduce(numbers), np.fmax.reduce(numbers), Relations.learn(problem, rows))

    def beyond(self, cells: Cells, name: str) -> np.ndarray:
        """Rows whose number or date is past the range seen, or whose level was never seen."""
        kind, place = locate(self.problem, name)
        if kind == "text":
            codes = cells.codes[:, place]
            return (codes != MISSING) & ~np.isin(codes, self.problem.cells.codes[self.rows, place], kind="table")
        values, low, high = cells.numbers[:, place], self.low[place], self.high[place]
        if kind == "date":
            values, low, high = np.floor(values), np.floor(low), np.floor(high)
        return (values < low - ROUNDING * abs(low)) | (values > high + ROUNDING * abs(high))

    def unmatched(self, before: Cells, after: Cells, names: Sequence[str]) -> tuple[np.ndarray, list[str]]:
        """Rows whose new values in `names` never went with the rest of the row, and the columns they clash with."""
        found, partners = np.zeros(len(after.numbers), dtype=bool), []
        if self.relations:
            found |= self.relations.broken(after, names) & ~self.relations.broken(before, names)
            partners += self.relations.partners(names) if found.any() else []
        categories = list(self.problem.schema.levels)
        for name in (name for name in names if name in categories):
            for place, other in enumerate(categories):
                if other != name and (new := self.never_together(after.codes, categories.index(name), place)).any():
                    found |= new
                    partners.append(other)
        return found, list(dict.fromkeys(partners))

    def never_together(self, codes: np.ndarray, first: int, second: int) -> np.ndarray:
        seen = self.problem.cells.codes[:, [first, second]][self.rows].astype(np.int64) - MISSING
        asked = codes[:, [first, second]].astype(np.int64) - MISSING
        size = max(seen.max(), asked.max()) + 1
        one, two = (np.bincount(seen[:, side], minlength=size)[asked[:, side]] for side in (0, 1))
        absent = ~pd.Index(asked @ [size, 1]).isin(seen @ [size, 1])
        return absent & (one * two >= EXPECTED_TOGETHER * len(seen))

    def note(self, name: str, count: int) -> Note:
        """The sentence for `count` rows that are `beyond` in one column."""
        kind, place = locate(self.problem, name)
        if kind == "text":
            return Note("what_if.beyond_levels", column=name, count=count)
        ends = np.array([self.low[place], self.high[place]])
        low, high = [Phrase(spelt(day)) for day in dates_of(ends)] if kind == "date" else ends.tolist()
        return Note("what_if.beyond", column=name, count=count, low=low, high=high)


def extrapolation(model: str) -> Note:
    """What this kind of model does past the range that it saw."""
    return Note(f"what_if.{MODELS[model].extrapolation}")
