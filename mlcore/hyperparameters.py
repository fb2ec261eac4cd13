"""Each model's hyperparameters. The first of each is the axis of its sweep."""

import math

from mlcore.parameters import Parameter, evenly, geometric
from mlcore.problem import Problem


def penalties(problem: Problem) -> list[float]:
    """From about least squares to past the point where LASSO has dropped every column."""
    spread = 0.3 if problem.classes else float(problem.y.std()) or 1
    return geometric(spread / 4000, spread * 20)


def neighbor_counts(problem: Problem) -> range:
    return range(1, max(2, min(50, len(problem) // 2)) + 1)


def column_counts(problem: Problem) -> range:
    return range(1, len(problem.terms) + 1)


def root_of_columns(problem: Problem) -> int:
    return max(1, math.isqrt(len(problem.terms)))


def node_size(problem: Problem) -> int:
    return 1 if problem.classes else 5


def gains(problem: Problem) -> list[float]:
    """For a number, a split's gain is in the target's squared units."""
    scale = 1 if problem.classes else problem.y.var() or 1
    return [0.0, *geometric(scale / 100, scale * 30)]


STANDARDIZE = Parameter("standardize", "StandardScaler", "choice", True, (True, False))

LINEAR = (
    Parameter("penalty", "alpha", "real", 0.0, penalties, log=True, higher_is_simpler=True),
    Parameter("mixture", "l1_ratio", "real", 1.0, evenly(0, 1, 0.05), high=1, higher_is_simpler=True),
    STANDARDIZE,
)
KNN = (
    Parameter("neighbors", "n_neighbors", "whole", 5, neighbor_counts, low=1, higher_is_simpler=True),
    Parameter("dist_power", "p", "choice", 2, (2, 1)),
    STANDARDIZE,
)
# The defaults are rpart's.
TREE = (
    Parameter("cost_complexity", "ccp_alpha", "real", 0.01, geometric(1e-4, 0.6), log=True, higher_is_simpler=True),
    Parameter("tree_depth", "max_depth", "whole", 30, range(1, 31), low=1, high=1000),
    Parameter("min_n", "min_samples_split", "whole", 20, range(2, 101), low=2, high=10**9, higher_is_simpler=True),
    Parameter("min_leaf", "min_samples_leaf", "whole", None, range(1, 51), low=1, high=10**9, higher_is_simpler=True),
    Parameter("max_leaves", "max_leaf_nodes", "whole", None, range(2, 41), low=2, high=10**6),
    Parameter("mtry", "max_features", "whole", None, column_counts, low=1),
    Parameter("impurity", "criterion", "choice", "gini", ("gini", "entropy")),
)
# The defaults are ranger's.
FOREST = (
    Parameter("trees", "n_estimators", "whole", 500, range(1, 201), low=1, high=10_000),
    Parameter("mtry", "max_features", "whole", root_of_columns, column_counts, low=1),
    Parameter(
        "min_n", "min_samples_split", "whole", node_size, range(1, 51), low=1, high=10**9, higher_is_simpler=True
    ),
)
# The defaults are XGBoost's.
BOOSTING = (
    Parameter("trees", "n_estimators", "whole", 100, range(1, 201), low=1, high=10_000),
    Parameter("tree_depth", "max_depth", "whole", 6, range(1, 11), low=1, high=30),
    Parameter("learn_rate", "learning_rate", "real", 0.3, geometric(0.01, 1), high=1, above_low=True, log=True),
    Parameter("min_n", "min_child_weight", "real", 1.0, evenly(0, 40, 1), high=10**9, higher_is_simpler=True),
    Parameter("mtry", "colsample_bynode", "whole", None, column_counts, low=1),
    Parameter("loss_reduction", "gamma", "real", 0.0, gains, high=1e38, log=True, higher_is_simpler=True),
    Parameter("sample_size", "subsample", "real", 1.0, evenly(0.1, 1, 0.05), high=1, above_low=True),
)
