"""A decision tree: every pruning of it from one fit."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from mlcore.models.code import PythonCode, RCode, Script
from mlcore.models.record import (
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
from mlcore.parameters import Parameter, Settings, geometric
from mlcore.solvers.pruning import LEAF, best_as_leaf, pruned, stopping_nodes
from mlcore.solvers.trees import stoppable
from mlcore.training import Training

MANY_ROWS = 2000  # below this, scikit-learn's own pruning is quick, and settles exact ties as a script would
ROOT_IMPURITY = {
    "gini": "(1 - (y.value_counts(normalize=True) ** 2).sum())",
    "entropy": "entropy(y.value_counts(), base=2)",
}
# The defaults are rpart's.
PARAMETERS = (
    Parameter("cost_complexity", "ccp_alpha", "real", 0.01, geometric(1e-4, 0.6), log=True, higher_is_simpler=True),
    Parameter("tree_depth", "max_depth", "whole", 30, range(1, 31), low=1, high=1000),
    Parameter("min_n", "min_samples_split", "whole", 20, range(2, 101), low=2, high=10**9, higher_is_simpler=True),
    Parameter("min_leaf", "min_samples_leaf", "whole", None, range(1, 51), low=1, high=10**9, higher_is_simpler=True),
    Parameter("max_leaves", "max_leaf_nodes", "whole", None, range(2, 41), low=2, high=10**6),
    Parameter("mtry", "max_features", "whole", None, column_counts, low=1),
    Parameter("impurity", "criterion", "choice", "gini", ("gini", "entropy"), task="classification"),
)


def impurity(shares: np.ndarray, kind: str) -> np.ndarray:
    """Gini impurity, or entropy in bits, of class shares (..., classes)."""
    if kind == "gini":
        return 1 - (shares**2).sum(-1)
    return -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(-1)


def estimator(data: Training, settings: Settings) -> Any:
    # rpart's cp is relative to the root's error; scikit-learn's ccp_alpha is absolute. From 1 up, no split is left.
    root = impurity(np.bincount(data.y) / len(data.y), settings["impurity"]) if data.classes else data.rescaled_y.var()
    arguments = keywords(
        PARAMETERS,
        settings,
        cost_complexity=min(settings["cost_complexity"], 2) * float(root),
        min_leaf=settings["min_leaf"] or max(1, round(settings["min_n"] / 3)),
        mtry=settings["mtry"] and min(settings["mtry"], data.x.shape[1]),
        impurity=settings["impurity"] if data.classes else "squared_error",
    )
    engine = DecisionTreeClassifier if data.classes else DecisionTreeRegressor
    return engine(**arguments, random_state=data.seed)


def fit_estimator(data: Training, settings: Settings) -> Any:
    """The fitted `estimator`. On a large table it can be stopped while it grows, and it is pruned far sooner."""
    if len(data.y) < MANY_ROWS:
        return estimator(data, settings).fit(data.x, data.rescaled_y)
    model = estimator(data, settings | {"cost_complexity": 0})
    stoppable(partial(model.fit, data.x, data.rescaled_y), data.x)
    model.tree_ = pruned(model.tree_, settings["cost_complexity"])
    return model


class TreePath:
    """`estimator` is the least pruned tree; `stop[value, node]` is where a row on its way to that node ends."""

    def __init__(self, data: Training, settings: Settings, complexities: Sequence[float]) -> None:
        self.classes = data.classes
        self.rescaling = data.rescaling
        self.estimator = fit_estimator(data, settings | {"cost_complexity": min(complexities)})
        tree = self.estimator.tree_
        is_leaf = best_as_leaf(tree, complexities)
        is_leaf[np.argmin(complexities)] = tree.children_left == LEAF  # this one has been pruned already
        self.stop = stopping_nodes(tree, is_leaf)
        self.leaf_counts = (is_leaf & (self.stop == np.arange(tree.node_count))).sum(axis=1)

    def predict(self, x: np.ndarray) -> np.ndarray:
        tree = self.estimator.tree_
        answers = tree.value[:, 0][self.stop[:, tree.apply(x)]]
        return answers if self.classes else self.rescaling.undo(answers[..., 0])


def compare_grid(search: Search) -> Grid:
    # A leaf that lacks a class gives it probability zero, and one such miss ruins the log loss: hence larger leaves.
    shares = (1 / 300, 1 / 40, 1 / 12, 1 / 5) if search.problem.classes else (1 / 2000, 1 / 200)
    smallest = min(5, math.ceil(search.rows / 10))
    leaves = sorted({max(smallest, round(search.rows * share)) for share in shares})
    return {"cost_complexity": geometric(1e-5, 0.6)[::2], "min_n": [2], "min_leaf": leaves}


def memory(shape: Shape, settings: Settings) -> float:
    """The tree before and after pruning, and where each node stops at each value of the axis."""
    leaf = settings["min_leaf"] or max(1, settings["min_n"] / 3)
    nodes = 2 * min(shape.rows / leaf, 2 ** settings["tree_depth"])
    return nodes * (3 * (64 + 8 * shape.classes) + 25 * shape.values) + 50 * shape.rows


def python(script: Script) -> PythonCode:
    def formulas(settings: Settings, built: Any) -> dict[str, str]:
        found = {}
        if built.ccp_alpha > 0:
            root = ROOT_IMPURITY[settings["impurity"]] if script.problem.classes else "np.var(y)"
            found["ccp_alpha"] = f"cost_complexity * {root}"
        if "min_n" in script.grid and not settings["min_leaf"]:
            found["min_samples_leaf"] = "max(1, round(min_n / 3))"
        return found

    return PythonCode(imports={"scipy.stats": ["entropy"]}, formulas=formulas, rescales=True)


def r(script: Script) -> RCode:
    settings = script.settings
    options = []
    if settings["min_leaf"]:
        options.append(f"minbucket = {settings['min_leaf']}")
    if script.problem.classes and settings["impurity"] == "entropy":
        options.append('parms = list(split = "information")')
    return RCode(
        function="decision_tree",
        engine="rpart",
        is_exact=False,
        rescales=True,
        arguments=("cost_complexity", "tree_depth", "min_n"),
        options=options,
        missing=[name for name in ("max_leaves", "mtry") if settings[name]],
    )


TREE = Model(
    name="tree",
    parameters=PARAMETERS,
    estimator=estimator,
    path=TreePath,
    scaling=unscaled,
    imputes=True,
    ensemble=False,
    uses_predictors=True,
    is_linear=False,
    extrapolation="flat",
    default_grid=partial(every_notch, PARAMETERS[0]),
    compare_grid=compare_grid,
    compare_notches=None,
    quick_grid=compare_grid,
    quick_folds=None,
    compare_order=20,
    limits=RowLimits(compare=100_000, effort=same_effort, fit=None, memory=memory),
    python=python,
    r=r,
)
