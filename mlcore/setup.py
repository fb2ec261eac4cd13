"""A fitted model's recipe as plain values: all that a script needs to give the same numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlcore.splits import Split


@dataclass(frozen=True, eq=False)
class Setup:
    problem: Problem
    model: str
    settings: Settings
    splits: Sequence[Split] = ()  # one split or folds; with none, the model is scored on its training rows
    metrics: Sequence[str] = ()  # the first one's mean over `splits` is a number that the page shows
    grid: dict[str, Sequence[Any]] = field(default_factory=dict)  # candidates that the page tunes, on `splits`
    seed: int = 0
