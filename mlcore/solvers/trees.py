"""Scikit-learn's own tree builder, for models that grow hundreds of trees.

Around it, `DecisionTreeRegressor.fit` checks and copies its input, which takes longer than to grow a small tree.
These classes are not in scikit-learn's public API, so its minor version is pinned and the tests hold the trees equal.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

import numpy as np
from sklearn.tree._criterion import MSE, Gini
from sklearn.tree._splitter import BestSplitter
from sklearn.tree._tree import DepthFirstTreeBuilder, Tree

from mlcore.progress import SECONDS_BETWEEN_REPORTS, checkpoint

Grown = TypeVar("Grown")
NO_LIMIT = np.iinfo(np.int32).max
QUICK_CELLS = 250_000  # a tree on fewer takes a quarter of a second at most


def stoppable(grow: Callable[[], Grown], x: np.ndarray) -> Grown:
    """`grow()`, which grows trees on the 32-bit matrix `x`. If the work is stopped, `x` is overwritten.

    The builder takes no callback, but it ends at once when no column has two values to split between.
    """
    if x.size < QUICK_CELLS:
        return grow()
    with ThreadPoolExecutor(1) as builder:
        growing = builder.submit(grow)
        try:
            while wait([growing], SECONDS_BETWEEN_REPORTS).not_done:
                checkpoint()
        except BaseException:
            x.fill(0)
            raise
    return growing.result()


class TreeGrower:
    """Grows trees on one table, by squared error or, with `classes`, by Gini impurity. It has no blanks."""

    def __init__(self, x: np.ndarray, y: np.ndarray, classes: int = 0) -> None:
        self.x = np.asfortranarray(x, dtype=np.float32)  # a split is sought down one column at a time
        self.y = np.ascontiguousarray(y, dtype=float)[:, None]
        self.classes = classes

    def grow(
        self,
        random: np.random.RandomState,
        weights: np.ndarray | None = None,
        *,
        max_features: int | None = None,
        min_samples_split: int = 2,
        max_depth: int = NO_LIMIT,
    ) -> Tree:
        """The `tree_` of scikit-learn's estimator with this `random_state`, `sample_weight` and keywords."""
        rows, columns = self.x.shape
        values_in_a_node = np.array([self.classes or 1], dtype=np.intp)
        criterion = Gini(1, values_in_a_node) if self.classes else MSE(1, rows)
        leaf = {"min_samples_leaf": 1, "min_weight_leaf": 0}
        splitter = BestSplitter(criterion, max_features or columns, **leaf, random_state=random, monotonic_cst=None)
        builder = DepthFirstTreeBuilder(
            splitter, min_samples_split, **leaf, max_depth=max_depth, min_impurity_decrease=0
        )
        tree = Tree(columns, values_in_a_node, 1)
        builder.build(tree, self.x, self.y, None if weights is None else weights.astype(float))
        return tree
