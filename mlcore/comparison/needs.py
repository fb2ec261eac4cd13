"""How much memory a fit needs, worked out from the table's shape before it starts, and how many rows are affordable."""

import math
from bisect import bisect_right
from collections.abc import Mapping
from typing import Any

from mlcore.models import MODELS
from mlcore.models.record import Shape
from mlcore.problem import Problem
from mlcore.tables.limits import ALLOWANCE, MEGABYTE
from mlcore.tuning import expand, families

FEWEST_ROWS = 2000  # a model that does not fit with these is too large for another reason than its rows
OVERHEAD = 12 * MEGABYTE  # for the stretches of rows that solvers and predictions take at a time


def table_bytes(problem: Problem) -> int:
    """One copy of the table, at eight bytes a cell."""
    return 8 * problem.frame.size


def fit_bytes(problem: Problem, model: str, grid: Mapping[str, Any], rows: int, scored: int = 0) -> int:
    """About the most bytes that a fit takes at once.

    Args:
        problem: Made by `define`.
        model: As in `fit`.
        grid: Settings as for `fit`, or lists of them as for `tune`. The dearest decides.
        rows: How many rows it learns from.
        scored: How many rows it then predicts.

    >>> import mlcore, pandas as pd
    >>> problem = mlcore.define(pd.DataFrame({"price": range(40), "sales": range(100, 20, -2)}), "sales", ["price"])
    >>> fit_bytes(problem, "forest", {"trees": 200, "min_n": 1}, rows=10_000) // 2**20
    186
    """
    declared, classes, columns = MODELS[model], len(problem.classes), len(problem.terms)
    cells = 10 * (rows + scored) * (len(problem.predictors) + 4)
    dearest = 0.0
    for family in families(problem, declared, expand(problem, declared, grid)):
        settings = family.settings | ({declared.axis: max(family.values)} if declared.axis else {})
        matrix = rows * columns * (4 if declared.scaling(settings) == "none" else 8)
        engine = declared.limits.memory(Shape(rows, columns, classes, len(family.values)), settings)
        answers = 8 * scored * len(family.values) * (classes + 3)  # and what a metric makes of them
        dearest = max(dearest, matrix + engine + answers)
    return int(OVERHEAD + cells + dearest)


def affordable_rows(problem: Problem, model: str, grid: Mapping[str, Any], scored: int = 0) -> int:
    """The most rows, in whole thousands or else all, that such a fit can learn from within the `ALLOWANCE`."""
    # The table stays in memory as a file, a frame and cells. Half of the rest is left to others, or to a second fold.
    room = (ALLOWANCE.get() - 3 * table_bytes(problem)) / 2

    def need(rows: int) -> int:
        return fit_bytes(problem, model, grid, rows, scored)

    if math.isinf(room) or len(problem) <= FEWEST_ROWS or need(len(problem)) <= room:
        return len(problem)
    counts = range(FEWEST_ROWS, len(problem), 1000)
    return counts[max(bisect_right(counts, room, key=need) - 1, 0)]
