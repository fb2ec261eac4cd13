"""Boosting by hand: each small tree is fitted to what the trees before it got wrong."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor


def boost(x: np.ndarray, y: np.ndarray, rounds: int, rate: float, depth: int) -> list[DecisionTreeRegressor]:
    """Forward stagewise boosting for squared error. Gives a tree of that `depth` for each round."""
    prediction = np.full(len(y), y.mean())  # F₀ = mean(y)
    trees = []
    for _ in range(rounds):
        residuals = y - prediction  # r = y - Fₘ₋₁
        tree = DecisionTreeRegressor(max_depth=depth, random_state=0)
        tree.fit(x, residuals)  # treeₘ ≈ r
        prediction = prediction + rate * tree.predict(x)  # Fₘ = Fₘ₋₁ + rate × treeₘ
        trees.append(tree)
    return trees


@dataclass(frozen=True, eq=False)
class Round:
    weights: np.ndarray  # those that this round's stump was given
    stump: DecisionTreeClassifier
    missed: np.ndarray
    error: float
    say: float


def adaboost(x: np.ndarray, y: np.ndarray, rounds: int) -> list[Round]:
    """AdaBoost for K classes (SAMME). It ends early once a stump is perfect, or no better than a guess."""
    classes = len(np.unique(y))  # K
    weights = np.full(len(y), 1 / len(y))  # w = 1 / n
    done: list[Round] = []
    for _ in range(rounds):
        stump = DecisionTreeClassifier(max_depth=1, random_state=0)
        stump.fit(x, y, sample_weight=weights)
        missed = stump.predict(x) != y
        error = weights[missed].sum()  # ε = Σ w over the missed rows
        if error == 0:  # its say would be infinite, and it needs no other
            done.append(Round(weights, stump, missed, error=0.0, say=1.0))
            break
        if error >= 1 - 1 / classes - 1e-12:  # a guess has ε = 1 - 1 / K
            break
        say = np.log((1 - error) / error) + np.log(classes - 1)  # α = log((1 - ε) / ε) + log(K - 1)
        done.append(Round(weights, stump, missed, error, say))
        weights = np.where(missed, weights * np.exp(say), weights)  # w ← w exp(α) for the missed rows
        weights = weights / weights.sum()  # Σ w = 1
    return done


def votes(rounds: Sequence[Round], x: np.ndarray, classes: int) -> np.ndarray:
    """After each round, the share of the stumps' say that each class has at each place (rounds, places, classes)."""
    places = np.arange(len(x))
    totals = np.zeros((len(x), classes))
    shares = []
    for one in rounds:
        chosen = one.stump.predict(x)
        totals[places, chosen] += one.say  # a class's total = Σ α over the stumps that chose it
        shares.append(totals / totals.sum(axis=1, keepdims=True))
    return np.array(shares)


def early_stop(validation: np.ndarray, patience: int) -> tuple[int, int | None]:
    """The round to keep, and the one at which `patience` rounds have brought no new low, if that happens.

    >>> early_stop(np.array([5, 3, 4, 4, 2]), patience=2)
    (2, 4)
    """
    best = 0
    for index, loss in enumerate(validation):
        if loss < validation[best]:
            best = index
        elif index - best >= patience:
            return best + 1, index + 1
    return best + 1, None
