"""A fitted model's recipe as plain values: all that a script needs to give the same numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from mlcore.fitting import fit
from mlcore.models import choose_model
from mlcore.notes import Note
from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlcore.splits import Split


@dataclass(frozen=True, eq=False)
class Setup:
    """All that `mlcore.export` needs to write a script that gives the same numbers.

    Args:
        problem: Made by `define`.
        model: As in `fit`.
        settings: Hyperparameters. The others take their defaults.
        splits: One split, or folds. With none, the model is scored on its training rows.
        metrics: Those to print. The first decides the tuning.
        grid: The values to tune on `splits`, by hyperparameter.
        seed: Decides whatever the model draws at random.
        inner_folds: With a `grid` and folds, the scripts also run nested cross-validation, on so many inner folds.

    >>> import mlcore, pandas as pd
    >>> frame = pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)})
    >>> problem = mlcore.define(frame, "sales", ["price"])
    >>> setup = Setup(problem, "knn", {"neighbors": 3}, mlcore.make_folds(problem, 5), ["rmse"])
    >>> len(setup.splits)
    5
    """

    problem: Problem
    model: str
    settings: Settings
    splits: Sequence[Split] = ()
    metrics: Sequence[str] = ()
    grid: dict[str, Sequence[Any]] = field(default_factory=dict)
    seed: int = 0
    inner_folds: int = 0


def separation_notes(setup: Setup) -> tuple[Note, ...]:
    """The classes that are separated in the rows that the setup's model learns from, where that spoils its fit."""
    if not (setup.problem.classes and choose_model(setup.model).is_linear) or setup.settings.get("penalty"):
        return ()
    rows = setup.splits[0].train if len(setup.splits) == 1 else None
    return fit(setup.problem, setup.model, rows=rows, **setup.settings).notes
