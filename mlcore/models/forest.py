"""A random forest: its first n trees are the forest of n trees with that seed."""

import math
import threading
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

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
    same_effort,
    unscaled,
)
from mlcore.parameters import Parameter, Settings
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.solvers.trees import TreeGrower, stoppable
from mlcore.training import Training

CELLS_BETWEEN_REPORTS = 1_000_000  # rows × columns tried × trees, which is about half a second
ROWS_PER_NODE = 12_000  # larger nodes on a huge table keep the forest within memory
THREAD = threading.local()


def root_of_columns(problem: Problem) -> int:
    return max(1, math.isqrt(len(problem.terms)))


def node_size(problem: Problem) -> int:
    return 1 if problem.classes else 5


# The defaults are ranger's.
PARAMETERS = (
    Parameter("trees", "n_estimators", "whole", 500, range(1, 201), low=1, high=10_000),
    Parameter("mtry", "max_features", "whole", root_of_columns, column_counts, low=1),
    Parameter(
        "min_n", "min_samples_split", "whole", node_size, range(1, 51), low=1, high=10**9, higher_is_simpler=True
    ),
)


def estimator(data: Training, settings: Settings) -> Any:
    # ranger splits nodes of more than min_n rows. A fold may lack a level, and so have fewer columns than mtry.
    converted = {"min_n": settings["min_n"] + 1, "mtry": min(settings["mtry"], data.x.shape[1])}
    kind = RandomForestClassifier if data.classes else RandomForestRegressor
    return kind(**keywords(PARAMETERS, settings, **converted), random_state=data.seed, n_jobs=data.threads)


def seeded(seed: int) -> np.random.RandomState:
    """This thread's generator, started afresh. To make a new one takes as long as to grow a small tree."""
    if not hasattr(THREAD, "generator"):
        THREAD.generator = np.random.RandomState()
    THREAD.generator.seed(seed)
    return THREAD.generator


def bootstrap_sample(seed: int, rows: int) -> np.ndarray:
    """The rows that the tree with this seed draws, with replacement."""
    return seeded(seed).randint(0, rows, rows)


class ForestPath:
    """The very `trees` that scikit-learn's forest grows from this seed, each grown by a call of its own.

    That forest empties and refills the warning filters around every tree. The filters belong to the whole
    process, so forests on several threads would lose them for everyone.
    """

    def __init__(self, data: Training, settings: Settings, sizes: Sequence[int]) -> None:
        self.sizes = np.array(sizes)
        self.classes = data.classes
        self.rows = len(data.y)
        self.rescaling = data.rescaling
        forest = estimator(data, settings)
        arguments = {"max_features": forest.max_features, "min_samples_split": forest.min_samples_split}
        grower = TreeGrower(data.x, data.rescaled_y, data.classes)

        def grow(seed: int) -> Any:
            times_drawn = np.bincount(bootstrap_sample(seed, self.rows), minlength=self.rows)
            return grower.grow(seeded(seed), times_drawn, **arguments)

        batch_size = data.threads * min(CELLS_BETWEEN_REPORTS // (self.rows * forest.max_features) + 1, 25)

        def grow_batch(start: int) -> list[Any]:
            batch = [delayed(grow)(seed) for seed in self.seeds[start : start + batch_size]]
            return stoppable(partial(Parallel(n_jobs=data.threads, prefer="threads"), batch), grower.x)

        self.seeds = np.random.RandomState(data.seed).randint(np.iinfo(np.int32).max, size=max(sizes)).tolist()
        batches = each(grow_batch, range(0, len(self.seeds), batch_size))
        self.trees = [tree for batch in batches for tree in batch]

    def samples(self) -> list[np.ndarray]:
        """The training rows that each tree drew."""
        return [bootstrap_sample(seed, self.rows) for seed in self.seeds]

    def importances(self) -> np.ndarray:
        """Each column's share of the fall in impurity, averaged over the trees that split."""
        total = np.sum([tree.compute_feature_importances() for tree in self.trees], axis=0)
        return total / (total.sum() or 1)

    def predict(self, x: np.ndarray) -> np.ndarray:
        total = np.zeros((len(x), self.classes or 1))
        means = np.empty((len(self.sizes), *total.shape))
        wanted = set(self.sizes.tolist())
        for size, tree in enumerate(self.trees, 1):
            total += tree.predict(x)
            if size in wanted:
                means[self.sizes == size] = total / size
        return means if self.classes else self.rescaling.undo(means[..., 0])


def compare_grid(search: Search) -> Grid:
    problem = search.problem
    # A node that lacks a class gives it probability zero, and one such miss ruins the log loss: hence larger nodes.
    usual_node = round(math.sqrt(search.rows) / 2) if problem.classes else 5
    node = max(usual_node, len(problem) // ROWS_PER_NODE, 2)
    drawn = root_of_columns(problem)
    if search.is_small and not problem.classes:
        drawn = max(drawn, len(problem.terms) // 3)
    return {"trees": [100], "mtry": [drawn], "min_n": [node]}


def memory(shape: Shape, settings: Settings) -> float:
    """A tree draws 63% of the rows, and its leaves hold about a third of the most that they may."""
    nodes = 2 * 0.632 * shape.rows / ((settings["min_n"] + 2) / 3)
    return settings["trees"] * nodes * (64 + 8 * (shape.classes or 1))


def python(script: Script) -> PythonCode:
    formulas = {"min_samples_split": "min_n + 1"} if "min_n" in script.grid else {}
    return PythonCode(formulas=lambda settings, built: formulas, rescales=True)


def r(script: Script) -> RCode:
    return RCode(
        function="rand_forest", engine="ranger", is_exact=False, rescales=True, arguments=tuple(script.settings)
    )


FOREST = Model(
    name="forest",
    parameters=PARAMETERS,
    estimator=estimator,
    path=ForestPath,
    scaling=unscaled,
    imputes=True,
    ensemble=True,
    uses_predictors=True,
    is_linear=False,
    extrapolation="flat",
    default_grid=partial(every_notch, PARAMETERS[0]),
    compare_grid=compare_grid,
    compare_notches=[count for count in TREE_COUNTS if count <= 200],
    quick_grid=compare_grid,
    quick_folds=1,
    compare_order=50,
    limits=RowLimits(compare=15_000, effort=same_effort, fit=25_000, memory=memory),
    python=python,
    r=r,
)
