"""A model fitted once, and read at many values of its first hyperparameter."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mlcore.encoding import INTERCEPT, Encoder
from mlcore.models import Model
from mlcore.notes import InputError
from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlcore.progress import checkpoint
from mlcore.schema import Cells
from mlcore.splits import check_rows

ROWS_AT_A_TIME, CELLS_AT_A_TIME = 10_000, 400_000


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    """A model at each of `values`, the values of its axis. Results have one leading entry for each."""

    problem: Problem
    model: Model
    settings: Settings
    values: Sequence[Any]
    rows: np.ndarray | None  # the training rows; None for all
    seed: int
    encoder: Encoder
    path: Any  # the model's `Path`
    present: np.ndarray  # the classes that the training rows have

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        """Predict the target at each of the sweep's values.

        Args:
            frame: Rows with the predictors, matched by name.

        Returns:
            Predictions (values, rows), or probabilities (values, rows, classes).

        >>> import mlcore, pandas as pd
        >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
        >>> mlcore.sweep(mlcore.define(frame, "sales", ["price"]), "knn", [1, 3, 5]).predict(frame).shape
        (3, 40)
        """
        return self.predict_cells(self.encoder.schema.read(frame))

    def predict_rows(self, rows: np.ndarray) -> np.ndarray:
        """The same for rows of the problem."""
        return self.predict_cells(self.problem.cells[check_rows(self.problem, rows)])

    def predict_cells(self, cells: Cells) -> np.ndarray:
        classes = len(self.problem.classes)
        answers = np.zeros((len(self.values), len(cells.numbers), *([classes] if classes else [])))
        width = self.encoder.width + len(self.values) * classes
        size = min(ROWS_AT_A_TIME, max(CELLS_AT_A_TIME // max(width, 1), 100))
        for start in range(0, len(cells.numbers), size):
            checkpoint()
            rows = slice(start, start + size)
            part = self.predict_neutrally(cells[rows])
            if classes:
                answers[:, rows, self.present] = part
            else:
                answers[:, rows] = part
        return answers

    def predict_neutrally(self, cells: Cells) -> np.ndarray:
        """The path's answers. A row with an unseen level gets their average over the levels of the training rows.

        A linear model needs no more than the encoder's shares for that.
        """
        answers = self.path.predict(self.encoder.transform(cells))
        if self.model.is_linear or not self.model.uses_predictors:
            return answers
        unseen = self.encoder.unseen(cells)
        rows = np.flatnonzero(unseen.any(axis=1))
        if len(rows):
            copies = self.encoder.stand_ins(cells[rows], unseen[rows])
            mean = sum(weight * self.path.predict(self.encoder.transform(copy)) for copy, weight in copies)
            change = mean - answers[:, rows]
            # Probabilities that are tied must stay so, whatever the order of the sum.
            answers[:, rows] += change.round(12) if self.problem.classes else change
        return answers.clip(0, 1) if self.problem.classes else answers

    def slopes(self) -> np.ndarray:
        """A linear model's slopes (values, terms, outputs) on the encoded columns; for two classes, the positive's."""
        return self.path.slopes * self.sign()

    def coefficients(self, index: int) -> pd.Series | pd.DataFrame:
        """A linear model's coefficients at one value, in the table's own units and order."""
        if not self.model.is_linear:
            raise InputError("no_coefficients", model=self.model.name)
        assert self.encoder.scale is not None
        slopes = self.slopes()[index] / self.encoder.scale[:, None]
        intercept = self.path.intercepts[index] * self.sign() - self.encoder.center @ slopes
        terms = self.encoder.terms
        place = {name: position for position, name in enumerate(self.problem.predictors)}
        order = np.argsort([place[term.predictor] for term in terms], kind="stable")
        names = [INTERCEPT, *(terms[position].name for position in order)]
        table = np.vstack([intercept, slopes[order]]) + 0.0  # adding zero turns -0.0 into 0.0
        if table.shape[1] == 1:
            return pd.Series(table[:, 0], names, name="coefficient")
        return pd.DataFrame(table, names, [self.problem.classes[position] for position in self.present])

    def sign(self) -> int:
        """Paths give the log-odds of the second class, which need not be the positive one."""
        return -1 if len(self.problem.classes) == 2 and self.problem.positive_index == 0 else 1
