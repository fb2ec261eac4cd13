"""A rule for five markets, what each advertising medium adds, and a table in three parts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlcore.fitting import sweep
from mlcore.metrics import METRICS
from mlcore.parameters import evenly
from mlcore.problem import Problem
from mlcore.splits import Split
from mlcore.teaching.simulate import true_sales
from mlui.charts.canvas import Canvas

# Made up to be worked by hand: 50 + 2 × budget is best both by the mean miss and by least squares.
MARKETS = pd.DataFrame({"budget": [10, 20, 30, 40, 50], "sales": [74, 86, 110, 126, 154]})
BASE_SALES = 50
SLOPES = evenly(0, 3, 0.1)
MEDIA = ["tv", "radio", "newspaper"]
BUDGETS = range(0, 121, 5)  # what every medium has been seen to spend
POWERS = np.array([1, 2, 3])
PARTS = ("train", "validation", "test")
NEIGHBORS = (1, 3, 5, 9, 15, 25, 45, 75, 125, 175, 235)  # odd, so that a vote is seldom tied


def predictions(slope: float) -> pd.DataFrame:
    """The five markets, with the rule's prediction and the size of its miss."""
    predicted = BASE_SALES + slope * MARKETS["budget"]
    return MARKETS.assign(predicted=predicted, miss=(MARKETS["sales"] - predicted).abs())


def mean_miss(slope: float) -> float:
    return float(predictions(slope)["miss"].mean())


def best_slope(slopes: Sequence[float]) -> float:
    return min(slopes, key=mean_miss)


def fitted_gains(problem: Problem) -> pd.DataFrame:
    """The sales that each medium adds, by budget, in a least-squares fit of one cubic curve for each."""

    def powers(budgets: Sequence[float]) -> np.ndarray:
        return (np.asarray(budgets)[:, None] / 100) ** POWERS  # in hundreds, so that the columns are of like size

    terms = np.column_stack([np.ones(len(problem)), *(powers(problem.frame[medium]) for medium in MEDIA)])
    coefficients = np.linalg.lstsq(terms, problem.y)[0]
    by_medium = coefficients[1:].reshape(len(MEDIA), len(POWERS))
    return pd.DataFrame(powers(BUDGETS) @ by_medium.T, BUDGETS, MEDIA)


def true_gains() -> pd.DataFrame:
    """The same from the function that the simulation draws from."""
    nothing = pd.DataFrame(0.0, BUDGETS, MEDIA)
    gains = {medium: true_sales(nothing.assign(**{medium: BUDGETS})) - true_sales(nothing) for medium in MEDIA}
    return pd.DataFrame(gains, BUDGETS)


def three_parts(rows: int, train_share: float, seed: int) -> dict[str, np.ndarray]:
    """Shuffle the rows, take a share for training, and halve the rest for validation and test."""
    shuffled = np.random.default_rng(seed).permutation(rows)
    train_end = round(train_share * rows)
    validation_end = (train_end + rows) // 2
    return {
        "train": np.sort(shuffled[:train_end]),
        "validation": np.sort(shuffled[train_end:validation_end]),
        "test": np.sort(shuffled[validation_end:]),
    }


def scored_on(parts: Mapping[str, np.ndarray], part: str) -> Split:
    return Split(parts["train"], parts[part])


@dataclass(frozen=True, eq=False)
class Fits:
    canvas: Canvas
    pictures: np.ndarray  # for each k, the probabilities on the canvas
    accuracy: pd.DataFrame  # by k, on each part


def over_neighbors(problem: Problem, notches: Sequence[int], parts: Mapping[str, np.ndarray]) -> Fits:
    """k-NN at each k, fitted on the training rows alone."""
    canvas = Canvas.of(problem)
    fitted = sweep(problem, "knn", notches, rows=parts["train"])
    accuracy = {
        part: [METRICS["accuracy"](problem.y[rows], outputs) for outputs in fitted.predict_rows(rows)]
        for part, rows in parts.items()
    }
    return Fits(canvas, fitted.predict(canvas.grid), pd.DataFrame(accuracy, notches, dtype=float))
