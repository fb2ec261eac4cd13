"""The record that declares a hyperparameter. Its control, URL key, validation and tuning grid derive from it."""

import math
import numbers
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from mlcore.notes import InputError
from mlcore.problem import Problem, Task
from mlcore.wording import Phrase

Settings = dict[str, Any]  # hyperparameters by name
ROUND_STEPS = (1, 1.3, 1.6, 2, 2.5, 3, 4, 5, 6, 8)


def geometric(low: float, high: float) -> list[float]:
    """Round numbers from about `low` to about `high`, ten to a power of ten.

    >>> geometric(0.5, 2)
    [0.5, 0.6, 0.8, 1.0, 1.3, 1.6, 2.0]
    """
    powers = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)) + 1)
    values = [float(f"{step}e{power}") for power in powers for step in ROUND_STEPS]
    return values[np.searchsorted(values, low, side="right") - 1 : np.searchsorted(values, high) + 1]


def evenly(low: float, high: float, step: float) -> list[float]:
    """From `low` to `high` inclusive, free of rounding noise."""
    return [round(low + index * step, 10) for index in range(round((high - low) / step) + 1)]


@dataclass(frozen=True)
class Parameter:
    name: str  # tidymodels' name
    keyword: str  # scikit-learn's or XGBoost's
    kind: Literal["whole", "real", "choice"]
    default: Any  # a value, a function of the problem, or None for "no limit"
    slider: Sequence[Any] | Callable[[Problem], Sequence[Any]]  # the notches; for a choice, all that is valid
    low: float = 0
    high: float = math.inf
    above_low: bool = False  # `low` itself is not valid
    log: bool = False  # the notches are geometric
    higher_is_simpler: bool = False
    task: Task | None = None  # the only one to which it makes a difference

    def default_for(self, problem: Problem) -> Any:
        return self.default(problem) if callable(self.default) else self.default

    def notches(self, problem: Problem) -> Sequence[Any]:
        return self.slider(problem) if callable(self.slider) else self.slider

    def check(self, value: Any) -> Any:
        """The value as a plain Python one, or an error that says what is valid."""
        if value is None and self.default is None:
            return None
        if self.kind == "choice":
            assert not callable(self.slider)
            if not np.isscalar(value) or value not in self.slider:
                raise InputError("unknown_choice", name=self.name, value=str(value), choices=list(self.slider))
            return self.slider[self.slider.index(value)]
        is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
        number = float(value) if is_number and not (isinstance(value, int) and value.bit_length() > 1000) else math.nan
        inside = math.isfinite(number) and self.low <= number <= self.high
        if not inside or (self.above_low and number == self.low) or (self.kind == "whole" and number % 1):
            ceiling = "∞)" if self.high == math.inf else f"{self.high}]"
            domain = Phrase(f"{'(' if self.above_low else '['}{self.low}, {ceiling}")
            raise InputError(f"bad_{self.kind}_number", name=self.name, value=str(value), domain=domain)
        return int(number) if self.kind == "whole" else number


SEED = Parameter("seed", "random_state", "whole", 0, range(100), high=2**31 - 1)
