"""Voting, averaging trees by hand, and scoring each row with the trees that never drew it."""

from collections.abc import Callable

import numpy as np
from scipy.stats import binom


def majority_is_right(judges: np.ndarray, skill: float, alike: float) -> np.ndarray:
    """The chance that most of an odd number of `judges` are right, when each is right with probability `skill`.

    In a share `alike` of the cases they all copy one of them. In the rest they decide independently.

    >>> majority_is_right(np.array([1, 3]), skill=0.7, alike=0)
    array([0.7  , 0.784])
    """
    independent = binom.sf(judges // 2, judges, skill)  # P(more than half are right)
    return alike * skill + (1 - alike) * independent


def running_mean(answers: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """After each tree, every row's mean answer from the trees that are `counted` for it; NaN until there is one.

    Both arguments are (trees, rows). With classes, `answers` is (trees, rows, classes).

    >>> running_mean(np.array([[2], [9], [4]]), np.array([[True], [False], [True]])).ravel()
    array([2., 2., 3.])
    """
    if answers.ndim == 3:  # a tree that counts for a row counts for each of its classes
        counted = counted[:, :, None]
    totals = np.where(counted, answers, 0).cumsum(axis=0)  # Σ answers of the counted trees so far
    voters = counted.cumsum(axis=0)  # how many they are
    return totals / np.where(voters > 0, voters, np.nan)


def out_of_bag_scores(
    y: np.ndarray, answers: np.ndarray, is_out: np.ndarray, metric: Callable[..., np.ndarray]
) -> np.ndarray:
    """After each tree, the `metric` when every training row is predicted only by the trees that never drew it."""
    predictions = running_mean(answers, is_out)
    voters = is_out.cumsum(axis=0)
    scores = np.full(len(answers), np.nan)
    for tree in range(len(answers)):
        rows = voters[tree] > 0  # those that some tree so far has left out
        if rows.any():
            scores[tree] = metric(y[rows], predictions[tree, rows])
    return scores
