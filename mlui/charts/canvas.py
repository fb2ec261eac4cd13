"""The places at which a model of one or two number columns is asked, so that it can be drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlcore.fitting import sweep
from mlcore.problem import Problem

Domain = tuple[float, float]


def span(*values: ArrayLike, margin: float = 0.05) -> Domain:
    """From the least to the greatest finite value, with a margin: the range of an axis that holds still."""
    flat = np.concatenate([np.ravel(each) for each in values]).astype(float)
    finite = flat[np.isfinite(flat)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
    pad = margin * (high - low) if high > low else abs(low) / 10 or 1
    return low - pad, high + pad


@dataclass(frozen=True, eq=False)
class Canvas:
    """With one predictor, points along its axis. With two, the centres of pixels, row by row from the top left."""

    problem: Problem
    grid: pd.DataFrame
    x_domain: Domain
    y_domain: Domain  # of the second predictor, or else of the target or its probability

    @classmethod
    def of(cls, problem: Problem, points: int = 240, pixels: int = 64, margin: float = 0.05) -> Self:
        columns = problem.cells.numbers.T
        x_domain = span(columns[0], margin=margin)
        if len(columns) == 1:
            grid = {problem.predictors[0]: np.linspace(*x_domain, points)}
            y_domain = (-0.08, 1.08) if problem.classes else span(problem.y, margin=max(margin, 0.12))
            return cls(problem, pd.DataFrame(grid), x_domain, y_domain)
        y_domain = span(columns[1], margin=margin)
        centres = (np.arange(pixels) + 0.5) / pixels
        across, down = np.meshgrid(np.interp(centres, (0, 1), x_domain), np.interp(centres[::-1], (0, 1), y_domain))
        grid = dict(zip(problem.predictors, (across.ravel(), down.ravel()), strict=True))
        return cls(problem, pd.DataFrame(grid), x_domain, y_domain)

    @property
    def is_plane(self) -> bool:
        return len(self.grid.columns) == 2


def pictures(canvas: Canvas, model: str, values: Sequence[Any], **settings: Any) -> np.ndarray:
    """A model's outputs on the canvas at each value of its axis, fitted on all rows."""
    return sweep(canvas.problem, model, values, **settings).predict(canvas.grid).astype(np.float32)
