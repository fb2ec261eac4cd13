"""The two costs of a straight line. Each starts from a row's score, a + b·x."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from mlcore.notes import InputError
from mlcore.problem import Problem


def squared_error(y: np.ndarray, score: np.ndarray) -> np.ndarray:
    """Each row's (y - ŷ)², where the prediction ŷ is the score itself."""
    return (y - score) ** 2


def log_loss(y: np.ndarray, score: np.ndarray) -> np.ndarray:
    """Each row's -log p if y is 1 and -log(1 - p) if it is 0, where p = 1 / (1 + exp(-score)).

    Written as log(1 + exp(∓score)), it stays exact where p would round to 0 or 1.
    """
    sign = 1 - 2 * y  # -1 where y is 1, and +1 where y is 0
    return np.logaddexp(0, sign * score)  # log(exp(0) + exp(∓score))


def identity(score: np.ndarray) -> np.ndarray:
    return score


def sigmoid(score: np.ndarray) -> np.ndarray:
    """The probability 1 / (1 + exp(-score))."""
    return expit(score)


@dataclass(frozen=True)
class Cost:
    of_rows: Callable[[np.ndarray, np.ndarray], np.ndarray]
    predict: Callable[[np.ndarray], np.ndarray]  # from scores
    factor: float  # the derivative of a row's cost by its score is this times its residual


SQUARED = Cost(squared_error, identity, -2)
LOGISTIC = Cost(log_loss, sigmoid, -1)


def cost_of(problem: Problem) -> Cost:
    return LOGISTIC if problem.classes else SQUARED


def outcomes(problem: Problem) -> np.ndarray:
    """The target as numbers: itself, or 1 for the positive class and 0 for the other."""
    if len(problem.classes) > 2:
        raise InputError("needs_two_classes", target=problem.target, count=len(problem.classes))
    return (problem.y == problem.positive_index).astype(float) if problem.classes else problem.y
