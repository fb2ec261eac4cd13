"""Gradient boosting, by XGBoost: its first n trees are the booster of n rounds."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from mlcore.models.code import PythonCode, RCode, Script
from mlcore.models.record import (
    TREE_COUNTS,
    Grid,
    Model,
    RowLimits,
    Search,
    Shape,
    column_counts,
    every_notch,
    keywords,
    output_count,
    unscaled,
)
from mlcore.notes import InputError, Note
from mlcore.parameters import Parameter, Settings, evenly, geometric
from mlcore.problem import Problem
from mlcore.progress import WATCHER
from mlcore.solvers.elastic_net import to_probabilities
from mlcore.training import Training

MANY_COLUMNS = 300


def gains(problem: Problem) -> list[float]:
    """For a number, a split's gain is in the target's squared units."""
    scale = 1 if problem.classes else problem.y.var() or 1
    return [0.0, *geometric(scale / 100, scale * 30)]


# The defaults are XGBoost's.
PARAMETERS = (
    Parameter("trees", "n_estimators", "whole", 100, range(1, 201), low=1, high=10_000),
    Parameter("tree_depth", "max_depth", "whole", 6, range(1, 11), low=1, high=30),
    Parameter("learn_rate", "learning_rate", "real", 0.3, geometric(0.01, 1), high=1, above_low=True, log=True),
    Parameter("min_n", "min_child_weight", "real", 1.0, evenly(0, 40, 1), high=10**9, higher_is_simpler=True),
    Parameter("mtry", "colsample_bynode", "whole", None, column_counts, low=1),
    Parameter("loss_reduction", "gamma", "real", 0.0, gains, high=1e38, log=True, higher_is_simpler=True),
    Parameter("sample_size", "subsample", "real", 1.0, evenly(0.1, 1, 0.05), high=1, above_low=True),
)


def engine(classes: int) -> type:
    """XGBoost's estimator, imported here so that pages without boosting start sooner, and work without it."""
    try:
        from xgboost import XGBClassifier, XGBRegressor
    except (ImportError, ValueError) as error:  # its own error, where OpenMP is missing, is a ValueError
        raise InputError("xgboost_not_loaded") from error
    return XGBClassifier if classes else XGBRegressor


def why_unavailable() -> Note | None:
    """What to install where XGBoost does not load, as on a Mac without libomp; None where it does."""
    try:
        engine(0)
    except InputError as error:
        return error.note
    return None


def estimator(data: Training, settings: Settings) -> Any:
    # XGBoost takes a share of the columns and rounds down; the half keeps rounding noise from losing one.
    share = min(1.0, (settings["mtry"] + 0.5) / data.x.shape[1]) if settings["mtry"] else 1.0
    settings = settings | {
        "loss_reduction": min(settings["loss_reduction"] / data.rescaling.step / data.rescaling.step, 1e38)
    }
    # It works in 32 bits, and refuses a number too close to zero for them.
    zeros = {name: 0.0 for name, value in settings.items() if isinstance(value, float) and value < 1e-37}
    arguments = keywords(PARAMETERS, settings | zeros, mtry=share)
    return engine(data.classes)(**arguments, random_state=data.seed, n_jobs=data.threads)


def reporter(rounds: int) -> Any:
    """A callback through which a long fit shows its progress, and can be stopped."""
    from xgboost.callback import TrainingCallback  # here, so that pages without boosting start sooner

    class Reporter(TrainingCallback):
        def after_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
            WATCHER.get()((epoch + 1) / rounds)
            return False

    return Reporter()


class BoostingPath:
    def __init__(self, data: Training, settings: Settings, rounds: Sequence[int]) -> None:
        self.rounds, self.classes = np.array(rounds), data.classes
        self.rescaling = data.rescaling
        self.estimator = estimator(data, settings | {"trees": max(rounds)})
        self.estimator.set_params(callbacks=[reporter(max(rounds))]).fit(data.x, data.rescaled_y)
        self.estimator.callbacks = None

    def predict(self, x: np.ndarray) -> np.ndarray:
        from xgboost import DMatrix

        booster = self.estimator.get_booster()
        matrix = DMatrix(x, nthread=self.estimator.n_jobs)  # XGBoost keeps its sums, and adds only the further rounds
        margins = np.empty((len(self.rounds), len(x), self.classes if self.classes > 2 else 1))
        for stop in np.unique(self.rounds).tolist():
            margin = booster.predict(matrix, iteration_range=(0, stop), output_margin=True, validate_features=False)
            margins[self.rounds == stop] = margin.reshape(len(x), -1)
        return to_probabilities(margins) if self.classes else self.rescaling.undo(margins[..., 0])


def compare_grid(search: Search) -> Grid:
    most = 200 if search.is_small else 300
    depths = [2, 5] if search.is_small else [6]
    if len(search.problem.terms) > max(search.rows, MANY_COLUMNS):
        depths = [2]  # each node scans every column, and among so many a small node's best split is mostly luck
    return {
        "trees": [count for count in TREE_COUNTS if count <= most],
        "tree_depth": depths,
        "learn_rate": [0.06],
        "sample_size": [0.8],
    }


def quick_grid(search: Search) -> Grid:
    depths = [1, 3] if len(search.problem) < 10_000 else [2, 5]
    return {"trees": [10, 20, 40, 70, 100, 150, 200], "tree_depth": depths, "learn_rate": [0.15]}


def memory(shape: Shape, settings: Settings) -> float:
    """XGBoost's binned copy of the matrix, a histogram of every column at each node, and the trees."""
    nodes = min(2 ** settings["tree_depth"], shape.rows / 4)
    histograms = 16 * min(256, shape.rows) * shape.columns * nodes
    trees = 150 * settings["trees"] * shape.outputs * nodes
    return 8 * shape.rows * shape.columns + 40 * shape.rows * shape.outputs + histograms + trees


def python(script: Script) -> PythonCode:
    def formulas(settings: Settings, built: Any) -> dict[str, str]:
        if not settings["mtry"] or not ("mtry" in script.grid or script.lacks_a_level):
            return {}
        columns = "prepare.fit_transform(X, y).shape[1]" if script.lacks_a_level else len(script.problem.terms)
        return {"colsample_bynode": f"min(1, (mtry + 0.5) / {columns})"}

    has_refused_names = any(letter in name for name in script.problem.predictors for letter in "[]<")
    return PythonCode(formulas=formulas, needs_array=has_refused_names, renumbers=script.lacks_a_class, rescales=True)


def r(script: Script) -> RCode:
    return RCode(
        function="boost_tree",
        engine="xgboost",
        is_exact=False,
        rescales=True,
        squared=("loss_reduction",),
        arguments=tuple(script.settings),
    )


BOOSTING = Model(
    name="boosting",
    parameters=PARAMETERS,
    estimator=estimator,
    path=BoostingPath,
    scaling=unscaled,
    imputes=False,
    ensemble=True,
    uses_predictors=True,
    is_linear=False,
    extrapolation="flat",
    default_grid=partial(every_notch, PARAMETERS[0]),
    compare_grid=compare_grid,
    compare_notches=TREE_COUNTS,
    quick_grid=quick_grid,
    quick_folds=None,
    compare_order=40,
    limits=RowLimits(compare=100_000, effort=output_count, fit=None, memory=memory),
    python=python,
    r=r,
)
