"""Skill out of nothing: columns of pure noise, chosen before the folds or inside them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from mlcore.metrics import rsq
from mlcore.progress import each

FOLDS = 5
TABLES = 20


def nearest_mean(x: np.ndarray, y: np.ndarray, new_x: np.ndarray) -> np.ndarray:
    """A simple classifier: each new row gets the class, 0 or 1, whose average row is nearer."""
    to_first = ((new_x - x[y == 0].mean(axis=0)) ** 2).sum(axis=1)  # Σ (x - mean of class 0)²
    to_second = ((new_x - x[y == 1].mean(axis=0)) ** 2).sum(axis=1)  # Σ (x - mean of class 1)²
    return to_second < to_first


def accuracies(x: np.ndarray, y: np.ndarray, fold: np.ndarray, counts: Sequence[int], kept: int) -> np.ndarray:
    """Cross-validated accuracy with the `kept` columns most correlated with y, out of the first so many `counts`.

    The first row of the answer chooses them on all rows; the second, on each fold's training rows.
    """
    right = np.zeros((2, len(counts)))
    leaky = np.argsort(-rsq(y, x.T))  # this ranking has seen the answers of every fold
    for number in np.unique(fold):
        train, test = fold != number, fold == number
        honest = np.argsort(-rsq(y[train], x[train].T))  # this one has seen none of the held-out answers
        for row, ranking in enumerate((leaky, honest)):
            for place, count in enumerate(counts):
                offered = ranking[ranking < count]
                chosen = x[:, offered[:kept]]
                predicted = nearest_mean(chosen[train], y[train], chosen[test])
                right[row, place] += (predicted == y[test]).sum()
    return right / len(y)


def classes_and_folds(rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Two classes take turns, and each pair of rows goes to the next fold."""
    return np.arange(rows) % 2, np.arange(rows) // 2 % FOLDS


def example_table(rows: int, count: int, seed: int) -> pd.DataFrame:
    """One table like those of the `experiment`: the class `y`, the `fold`, and `count` columns of noise."""
    y, fold = classes_and_folds(rows)
    noise = np.random.default_rng([seed, 1]).normal(size=(count, rows)).round(4)
    names = [f"noise_{number}" for number in range(1, count + 1)]
    return pd.concat([pd.DataFrame({"y": y, "fold": fold + 1}), pd.DataFrame(noise.T, columns=names)], axis=1)


def experiment(rows: int, counts: Sequence[int], kept: int, seed: int) -> pd.DataFrame:
    """A row per count of noise columns: both accuracies, averaged over several tables with two equal classes."""
    random = np.random.default_rng(seed)
    y, fold = classes_and_folds(rows)

    def one_table(_: int) -> np.ndarray:
        return accuracies(random.normal(size=(rows, max(counts))), y, fold, counts, kept)

    return pd.DataFrame(np.mean(each(one_table, range(TABLES)), axis=0).T, list(counts), ["before", "inside"])
