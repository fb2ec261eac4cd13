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
from mlcore.scenarios.changes import Changes, SetTo, columns_in, dates_of, locate, with_columns
from mlcore.scenarios.estimator import Estimator
from mlcore.scenarios.segments import spelt
from mlcore.schema import MISSING, Cells
from mlcore.threads import one_blas_thread
from mlcore.wording import Phrase

MOST_ROWS, MOST_TERMS = 20_000, 300
ROWS_PER_TERM = 5
ROWS_TO_MATCH = 4000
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
    def learn(cls, problem: Problem, rows: np.ndarray, ignored: Sequence[str]) -> Self | None:
        if len(problem.terms) > min(MOST_TERMS, len(rows) / ROWS_PER_TERM):
            return None
        encoder, x = Encoder.learn(problem.schema, problem.cells[sample_rows(rows, MOST_ROWS)], "standardize")
        x[:, [term.predictor in ignored for term in encoder.terms]] = 0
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
    ignored: Sequence[str]  # predictors that may take any value, since they follow a change

    @classmethod
    def learn(cls, problem: Problem, rows: np.ndarray | None = None, ignored: Sequence[str] = ()) -> Self:
        numbers = problem.cells.numbers if rows is None else problem.cells.numbers[rows]
        rows = np.arange(len(problem)) if rows is None else rows
        relations = Relations.learn(problem, rows, ignored)
        return cls(problem, rows, np.fmin.reduce(numbers), np.fmax.reduce(numbers), relations, ignored)

    def beyond(self, cells: Cells, name: str) -> np.ndarray:
        """Rows whose number or date is past the range seen, or whose level was never seen."""
        return self.is_new(columns_in(self.problem, cells, [name])[name], name)

    def is_new(self, values: np.ndarray, name: str) -> np.ndarray:
        """The same for one predictor's numbers, days or codes."""
        kind, place = locate(self.problem, name)
        if kind == "text":
            return (values != MISSING) & ~np.isin(values, self.problem.cells.codes[self.rows, place], kind="table")
        low, high = self.low[place], self.high[place]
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
                if (
                    other not in (name, *self.ignored)
                    and (new := self.never_together(after.codes, categories.index(name), place)).any()
                ):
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


def support_without(problem: Problem, ignored: tuple[str, ...]) -> Support:
    return Support.learn(problem, ignored=ignored)


def outside(
    support: Support, estimator: Estimator, changes: Changes, rows: np.ndarray
) -> tuple[float, tuple[Note, ...]]:
    """The share of the rows that the changes take outside what the table holds, and notes that say how."""
    problem = support.problem
    before, after = estimator.sides(changes, rows)
    is_past = np.zeros(len(rows), dtype=bool)
    notes = []
    for name in changes:
        is_new = support.is_new(after[name], name)
        is_past |= is_new
        if is_new.any():
            notes.append(support.note(name, int(is_new.sum())))
    if is_past.any():
        notes.append(Note("what_if.carried_on"))

    some = sample_rows(np.arange(len(rows)), ROWS_TO_MATCH)
    cells = problem.cells[rows[some]]
    moved = with_columns(problem, cells, {name: after[name][some] for name in (*changes, *estimator.roles.recomputed)})
    clashing, partners = support.unmatched(cells, moved, list(changes))
    unmatched = round((clashing & ~is_past[some]).mean() * len(rows))
    if unmatched:
        notes.append(Note("what_if.unmatched", partners=partners, count=unmatched))
    for name, change in changes.items():
        blanks = 0 if isinstance(change, SetTo) else int(np.isnan(before[name]).sum())
        if blanks:
            notes.append(Note("what_if.blank", column=name, count=blanks))
    return min((int(is_past.sum()) + unmatched) / len(rows), 1), tuple(notes)


def extrapolation(model: str) -> Note:
    """What this kind of model does past the range that it saw."""
    return Note(f"what_if.{MODELS[model].extrapolation}")
