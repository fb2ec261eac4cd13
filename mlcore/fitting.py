"""Fit a model to a problem's rows: at one setting (`fit`), or along its whole slider (`sweep`)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from joblib import cpu_count

from mlcore.encoding import Encoder
from mlcore.models import Model, choose_model
from mlcore.models.baseline import BaselinePath
from mlcore.notes import InputError, Note
from mlcore.parameters import SEED, Settings
from mlcore.problem import Problem
from mlcore.schema import LARGEST, MISSING
from mlcore.separation import separated_pairs
from mlcore.splits import check_problem, check_rows
from mlcore.sweeps import Sweep
from mlcore.training import Training

ROWS_WORTH_THREADS = 5000
CELLS_WORTH_FREEING = 1_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Fitted:
    """A fitted model. It takes any frame that has the predictors, matched by name."""

    sweep: Sweep  # of one value

    def __repr__(self) -> str:
        return "\n".join([f"<Fitted {self.name} for {self.problem.target!r}: {self.settings}>", *map(str, self.notes)])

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

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """What a reader of the coefficients must know: which classes are separated, if any are."""
        sweep, problem = self.sweep, self.problem
        if not (problem.classes and sweep.model.is_linear and problem.terms) or self.settings.get("penalty"):
            return ()
        encoder, data, present = prepare(problem, sweep.model, self.settings, sweep.rows, sweep.seed)
        pairs = separated_pairs(data.x, data.y, np.vstack([sweep.path.intercepts[0], sweep.path.slopes[0]]))
        if not pairs:
            return ()
        labels = [str(problem.classes[position]) for position in present[np.unique(list(pairs))]]
        used = {encoder.terms[column].predictor for columns in pairs.values() for column in columns}
        return (
            Note("separated_classes", labels=labels, columns=[name for name in problem.predictors if name in used]),
        )

    def flags(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The cells for which `predict` has to put in something neutral.

        Args:
            frame: Rows with the predictors, as for `predict`.

        Returns:
            For each row and predictor, "blank", "unseen" for a label that the training rows lack, or else "".

        >>> import mlcore, pandas as pd
        >>> frame = pd.DataFrame({"shop": ["a", "b"] * 5, "sales": range(10)})
        >>> model = mlcore.fit(mlcore.define(frame, "sales"), "linear")
        >>> model.flags(pd.DataFrame({"shop": ["A", "c", None]}))["shop"].tolist()
        ['', 'unseen', 'blank']
        """
        schema, rows = self.problem.schema, self.sweep.rows
        cells, flags = schema.read(frame), {}
        for name in self.problem.predictors:
            kind, place = schema.locate(name)
            if kind == "text":
                codes, trained = cells.codes[:, place], self.problem.cells.codes[:, place]
                is_seen = np.isin(codes, trained if rows is None else trained[rows], kind="table")
                flags[name] = np.select([codes == MISSING, ~is_seen], ["blank", "unseen"], "")
            else:
                flags[name] = np.where(np.isnan(cells.numbers[:, place]), "blank", "")
        return pd.DataFrame(flags, frame.index)

    def outputs(self, frame: pd.DataFrame) -> np.ndarray:
        """Predictions (rows), or probabilities (rows, classes): what the metrics take."""
        return self.sweep.predict(frame)[0]

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        """Predict the target.

        Args:
            frame: Rows with the predictors, matched by name. Other columns are ignored.

        Returns:
            A number for each row, or its most probable label.

        >>> import mlcore, pandas as pd
        >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
        >>> model = mlcore.fit(mlcore.define(frame, "sales", ["price"]), "linear")
        >>> model.predict(pd.DataFrame({"price": [10, 25]})).round(6).tolist()
        [80.0, 50.0]
        """
        outputs = self.outputs(frame)
        return pd.Index(self.problem.classes).to_numpy()[outputs.argmax(-1)] if self.problem.classes else outputs

    def predict_proba(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Predict each class's probability. For a number, it raises `InputError`.

        Args:
            frame: Rows with the predictors, as for `predict`.

        Returns:
            A column for each class, with the index of `frame`.

        >>> import mlcore, pandas as pd
        >>> frame = pd.DataFrame({"age": range(20, 60), "left": ["no", "no", "no", "yes"] * 10})
        >>> model = mlcore.fit(mlcore.define(frame, "left", ["age"]), "baseline")
        >>> model.predict_proba(frame.head(1)).to_dict("list")
        {'no': [0.75], 'yes': [0.25]}
        """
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
        The fitted model, with `predict`, `predict_proba`, `flags`, `notes` and, for a linear one, `coefficients`.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> problem = mlcore.define(frame, "sales", ["price"])
    >>> mlcore.fit(problem, "linear").coefficients.round(6).to_dict()
    {'(Intercept)': 100.0, 'price': -2.0}
    """
    declared = choose_model(model)
    settings = declared.settings(check_problem(problem), settings)
    grown = grow(problem, declared, settings, [settings.get(declared.axis or "")], rows, seed)
    if grown.encoder.numbers.size > CELLS_WORTH_FREEING:
        grown.encoder.forget_rows()
    return Fitted(grown)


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
    y = problem.y if rows is None else problem.y[rows]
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
    encoder, x = problem.encode(rows, model.scaling(settings), model.imputes)
    threads = threads or (cpu_count() if len(y) >= ROWS_WORTH_THREADS else 1)
    data = Training(x, y, len(present), SEED.check(seed), threads, problem.rescaling, problem.schema.trends)
    return encoder, data, present
