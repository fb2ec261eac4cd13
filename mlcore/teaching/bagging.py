"""Averaging trees by hand, and scoring each row with the trees that never drew it."""

from collections.abc import Callable

import numpy as np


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
