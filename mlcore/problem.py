"""A table with its question: the target, the task, the predictors, and which rows belong together."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from mlcore.encoding import Encoder, Scaling, Term, terms_of
from mlcore.notes import Note
from mlcore.rescaling import FINEST_TARGET, Rescaling
from mlcore.sampling import sample_rows
from mlcore.schema import Cells, Schema, as_numbers

Task = Literal["regression", "classification"]
TASKS: tuple[Task, ...] = ("regression", "classification")


def frame_digest(frame: pd.DataFrame) -> str:
    """A fingerprint of every cell, name and type."""
    digest = hashlib.sha256(repr([(name, str(dtype)) for name, dtype in frame.dtypes.items()]).encode())
    digest.update(pd.util.hash_pandas_object(frame).to_numpy().tobytes())
    return digest.hexdigest()


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """Made by `define`. Wherever `mlcore` takes or gives rows, they are positions in `frame`."""

    frame: pd.DataFrame  # the rows in use, with all of the table's columns and its index
    target: str
    task: Task
    predictors: list[str]
    classes: tuple[Any, ...] = ()  # sorted labels; empty in regression
    positive: Any = None  # with two classes, the one of interest
    group: str | None = None
    time: str | None = None
    units: np.ndarray | None = None  # rows with one number here stay on one side of any split that we draw
    in_use: np.ndarray | None = None  # which rows of the table given to `define` are in `frame`; None for all
    notes: tuple[Note, ...] = ()
    left_out: dict[str, str] = field(default_factory=dict)  # columns that a check left out, each with its reason
    unit: str | None = None  # in a panel, the text predictor that says which store or customer a row is of
    subperiod: str | None = None  # where `time` holds years, the month or week that orders rows within each

    def __len__(self) -> int:
        return len(self.frame)

    def __repr__(self) -> str:
        return f"<Problem: {self.task} of {self.target!r} on {len(self.predictors)} predictors, {len(self)} rows>"

    @cached_property
    def y(self) -> np.ndarray:
        """The target as floats, or as positions in `classes`."""
        target = self.frame[self.target]
        return pd.Index(self.classes).get_indexer(target) if self.classes else as_numbers(target)

    @property
    def labels(self) -> np.ndarray | None:
        """Each row's position in `classes`; None in regression."""
        return self.y if self.classes else None

    @property
    def positive_index(self) -> int:
        """The positive class's position in `classes`; the last position where there is none."""
        return len(self.classes) - 1 if self.positive is None else self.classes.index(self.positive)

    @cached_property
    def schema(self) -> Schema:
        return Schema.of(self.frame, self.predictors, self.unit, self.time, len(self.classes))

    @cached_property
    def cells(self) -> Cells:
        return self.schema.read(self.frame)

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """The columns that a model sees when it is fitted on all rows: numbers, dates, 0/1 columns, then effects."""
        return terms_of(self.schema, self.cells)

    @cached_property
    def rescaling(self) -> Rescaling:
        """From the target's units to those in which trees can fit it."""
        return Rescaling() if self.classes else Rescaling.of(self.y, FINEST_TARGET)

    def encode(
        self, rows: np.ndarray | slice | None = None, scaling: Scaling = "none", impute: bool = True
    ) -> tuple[Encoder, np.ndarray]:
        """The encoder that these rows teach, and their matrix. By default, all rows."""
        cells, y = (self.cells, self.y) if rows is None else (self.cells[rows], self.y[rows])
        return Encoder.learn(self.schema, cells, scaling, impute, self.rescaling.apply(y))

    @cached_property
    def digest(self) -> str:
        """Equal for equal problems, and the key for caching."""
        question = (self.target, self.task, self.predictors, self.classes, self.positive)
        structure = (self.group, self.unit, self.time)
        units = b"" if self.units is None else self.units.tobytes()
        return hashlib.sha256(f"{frame_digest(self.frame)}{question}{structure}".encode() + units).hexdigest()

    def take(self, rows: np.ndarray) -> "Problem":
        """The same question on some of the rows."""
        units = None if self.units is None else self.units[rows]
        return replace(self, frame=self.frame.iloc[rows], units=units, in_use=None)

    def using(self, predictors: Sequence[str]) -> "Problem":
        """The same question with other columns of `frame` as predictors."""
        return replace(self, predictors=list(predictors))

    def sample(self, size: int, seed: int = 0) -> "Problem":
        """At most `size` rows drawn at random, in the table's order. A rare class keeps a few rows."""
        if len(self) <= size:
            return self
        return self.take(sample_rows(np.arange(len(self)), size, seed, self.labels, fewest=10))
