"""XGBoost round by round: its losses, the early stop, and what it makes of missing values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlcore.fitting import fit, sweep
from mlcore.metrics import choose_metric
from mlcore.paths import Settings
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.splits import Split
from mlui.charts.canvas import Canvas

MECHANISMS = ("high", "low", "random")
GAP_SETTINGS = {"trees": 60, "tree_depth": 2, "learn_rate": 0.1}


def losses(problem: Problem, settings: Settings, most: int, split: Split, seed: int = 0) -> dict[str, np.ndarray]:
    """The `train` and `validation` RMSE or log loss after each round, from one booster of `most` rounds."""
    fitted = sweep(problem, "boosting", range(1, most + 1), rows=split.train, seed=seed, **settings)
    outputs, metric = fitted.predict_rows(np.arange(len(problem))), choose_metric(problem)
    parts = {"train": split.train, "validation": split.test}
    return {role: metric(problem.y[rows], outputs[:, rows]) for role, rows in parts.items()}


def early_stop(validation: np.ndarray, patience: int) -> tuple[int, int | None]:
    """The round to keep, and the one at which `patience` rounds have brought no new low, if that happens."""
    best = 0
    for index, loss in enumerate(validation):
        if loss < validation[best]:
            best = index
        elif index - best >= patience:
            return best + 1, index + 1
    return best + 1, None


@dataclass(frozen=True, eq=False)
class Gaps:
    """A booster on one predictor, some of whose values were erased. With classes, values are the positive's chance."""

    problem: Problem
    erased: np.ndarray
    outputs: np.ndarray  # on the intact problem's canvas
    for_a_gap: float  # its answer for a row without the value
    at_median: float  # and for a row that has the median
    observed: float  # the mean target of the rows without the value
    validation: float


def with_gaps(problem: Problem, shares: Sequence[float], mechanism: str, split: Split, seed: int = 0) -> list[Gaps]:
    """Erase each share of the one predictor: its highest values, its lowest, or any."""
    column, x, grid = problem.predictors[0], problem.cells.numbers[:, 0], Canvas.of(problem).grid
    chance = np.random.default_rng([seed, 2]).random(len(x))
    rank = np.lexsort((chance, {"high": -x, "low": x, "random": chance}[mechanism])).argsort()
    y = problem.y == problem.positive_index if problem.classes else problem.y

    def erase(share: float) -> Gaps:
        erased, frame = rank < np.ceil(round(share * len(x), 9)), problem.frame.copy(deep=False)
        frame[column] = np.where(erased, np.nan, x)
        holed = replace(problem, frame=frame)
        model = fit(holed, "boosting", rows=split.train, seed=seed, **GAP_SETTINGS)
        asked = model.outputs(grid.iloc[:2].assign(**{column: [np.nan, np.median(x[~erased])]}))
        gap, median = asked[:, problem.positive_index] if problem.classes else asked
        loss = choose_metric(problem)(problem.y[split.test], model.sweep.predict_rows(split.test)[0])
        return Gaps(holed, erased, model.outputs(grid), gap, median, y[erased].mean(), float(loss))

    return each(erase, shares)
