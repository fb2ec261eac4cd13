"""Fit a model to a problem's rows: at one setting (`fit`), or along its whole slider (`sweep`)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from joblib import cpu_count

from mlcore.encoding import INTERCEPT, Encoder
from mlcore.models import Model, choose_model
from mlcore.models.baseline import BaselinePath
from mlcore.notes import InputError
from mlcore.parameters import SEED, Settings
from mlcore.problem import Problem
from mlcore.schema import LARGEST, Cells
from mlcore.splits import check_problem, check_rows
from mlcore.training import Training

ROWS_WORTH_THREADS = 5000
ROWS_AT_A_TIME = 10_000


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
        """Predictions (values, rows), or probabilities (values, rows, classes)."""
        return self.predict_cells(self.encoder.schema.read(frame))

    def predict_rows(self, rows: np.ndarray) -> np.ndarray:
        """The same for rows of the problem."""
        return self.predict_cells(self.problem.cells[check_rows(self.problem, rows)])

    def predict_cells(self, cells: Cells) -> np.ndarray:
        classes = len(self.problem.classes)
        answers = np.zeros((len(self.values), len(cells.numbers), *([classes] if classes else [])))
        for start in range(0, len(cells.numbers), ROWS_AT_A_TIME):
            rows = slice(start, start + ROWS_AT_A_TIME)
            part = self.path.predict(self.encoder.transform(cells[rows]))
            if classes:
                answers[:, rows, self.present] = part
            else:
                answers[:, rows] = part
        return answers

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


@dataclass(frozen=True, eq=False, repr=False)
class Fitted:
    """A fitted model. It takes any frame that has the predictors, matched by name."""

    sweep: Sweep  # of one value

    def __repr__(self) -> str:
        return f"<Fitted {self.name} for {self.problem.target!r}: {self.settings}>"

    @property
    def problem(self) -> Problem:
        return self.sweep.problem

    @property
    def name(self) -> str:
        return self.sweep.model.name

    @property
    def settings(self) -> Settings:
        return self.sweep.settings

    @property
    def coefficients(self) -> pd.Series | pd.DataFrame:
        """The intercept and slopes in original units: log-odds of the positive class, or a column per class."""
        return self.sweep.coefficients(0)

    def outputs(self, frame: pd.DataFrame) -> np.ndarray:
        """Predictions (rows), or probabilities (rows, classes): what the metrics take."""
        return self.sweep.predict(frame)[0]

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        """Numbers, or the most probable labels."""
        outputs = self.outputs(frame)
        return pd.Index(self.problem.classes).to_numpy()[outputs.argmax(-1)] if self.problem.classes else outputs

    def predict_proba(self, frame: pd.DataFrame) -> pd.DataFrame:
        if not self.problem.classes:
            raise InputError("no_probabilities", target=self.problem.target)
        return pd.DataFrame(self.outputs(frame), frame.index, list(self.problem.classes))


def fit(problem: Problem, model: str, *, rows: np.ndarray | None = None, seed: int = 0, **settings: Any) -> Fitted:
    """Fit a model at one setting.

    Args:
        problem: Made by `define`.
        model: A name in `mlcore.models.MODELS`, such as "linear" or "forest".
        rows: The positions, or a mask, of the rows to train on. By default, all.
        seed: Decides whatever the model draws at random.
        **settings: Hyperparameters, under tidymodels' names. The others take their defaults.

    Returns:
        The fitted model, with `predict`, `predict_proba` and, for a linear one, `coefficients`.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> problem = mlcore.define(frame, "sales", ["price"])
    >>> mlcore.fit(problem, "linear").coefficients.round(6).to_dict()
    {'(Intercept)': 100.0, 'price': -2.0}
    """
    declared = choose_model(model)
    settings = declared.settings(check_problem(problem), settings)
    return Fitted(grow(problem, declared, settings, [settings.get(declared.axis or "")], rows, seed))


def sweep(
    problem: Problem,
    model: str,
    values: Sequence[Any],
    *,
    rows: np.ndarray | None = None,
    seed: int = 0,
    **settings: Any,
) -> Sweep:
    """Fit a model once, and have it at many values of its first hyperparameter.

    Args:
        problem: Made by `define`.
        model: As in `fit`.
        values: Of the model's axis, such as `penalty`, `neighbors`, `cost_complexity` or `trees`.
        rows: The positions, or a mask, of the rows to train on. By default, all.
        seed: Decides whatever the model draws at random.
        **settings: The other hyperparameters.

    Returns:
        A sweep, whose `predict` gives one row of predictions for each value.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> problem = mlcore.define(frame, "sales", ["price"])
    >>> mlcore.sweep(problem, "knn", [1, 3]).predict(frame.head(1)).tolist()
    [[100.0], [98.0]]
    """
    declared, problem = choose_model(model), check_problem(problem)
    values = list(values) if isinstance(values, Iterable) else []
    if not values:
        raise InputError("bad_values")
    values = [declared.check(problem, declared.axis or "", value) for value in values]
    return grow(problem, declared, declared.settings(problem, settings), values, rows, seed)


def grow(
    problem: Problem,
    model: Model,
    settings: Settings,
    values: Sequence[Any],
    rows: np.ndarray | None,
    seed: int,
    threads: int | None = None,
) -> Sweep:
    """Learn the encoding and the model from the training rows. The settings have been checked."""
    rows = None if rows is None else check_rows(problem, rows)
    encoder, data, present = prepare(problem, model, settings, rows, seed, threads)
    # With no column left, as when a category has one level in these rows, every model is the baseline.
    fit_path = model.path if data.x.shape[1] or model.is_linear else BaselinePath
    path = fit_path(data, settings, values)
    return Sweep(problem, model, settings, values, rows, seed, encoder, path, present)


def prepare(
    problem: Problem, model: Model, settings: Settings, rows: np.ndarray | None, seed: int, threads: int | None = None
) -> tuple[Encoder, Training, np.ndarray]:
    """The encoder of the training rows, those rows as the engine takes them, and the classes that they have."""
    cells, y = (problem.cells, problem.y) if rows is None else (problem.cells[rows], problem.y[rows])
    if not len(y):
        raise InputError("too_few_to_split")
    present = np.arange(0)
    if problem.classes:
        seen = np.bincount(y) > 0
        present, y = np.flatnonzero(seen), (seen.cumsum() - 1)[y]
        if len(present) < 2:
            raise InputError("one_class_to_train", label=str(problem.classes[present[0]]))
    elif np.abs(y).max() > LARGEST:
        raise InputError("number_too_large", column=problem.target)
    encoder, x = Encoder.learn(problem.schema, cells, model.scaling(settings), model.imputes)
    threads = threads or (cpu_count() if len(y) >= ROWS_WORTH_THREADS else 1)
    return encoder, Training(x, y, len(present), SEED.check(seed), threads), present
