"""Fit the same model to many samples from a known truth, and take its error apart."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlcore.models.knn import NeighborsPath
from mlcore.progress import each
from mlcore.solvers.trees import TreeGrower
from mlcore.teaching.polynomial import polynomial_fits
from mlcore.teaching.simulate import wave
from mlcore.training import Training

TRUTHS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "wave": wave,
    "line": lambda x: 0.5 * x - 1,
    "steps": lambda x: np.array([-1.0, 3.0, 0.5])[np.digitize(x, [3, 7])],
}
LEVELS = {"polynomial": range(16), "knn": range(1, 21), "tree": range(1, 9), "forest": range(1, 9)}
GRID = np.linspace(0.2, 9.8, 97).round(1)  # where the error is measured
SAMPLES = 100
TREES_IN_A_FOREST = 20


def tree_fits(x: np.ndarray, y: np.ndarray, random: np.random.RandomState) -> np.ndarray:
    """One tree's predictions on the grid at each depth: every point walks down a level at a time."""
    tree = TreeGrower(x[:, None], y).grow(random, max_depth=LEVELS["tree"][-1])
    left = tree.children_left
    right = tree.children_right
    threshold = tree.threshold
    value = tree.value.ravel()
    node = np.zeros(len(GRID), dtype=int)
    fits = []
    for _ in LEVELS["tree"]:
        child = np.where(threshold[node] >= GRID, left[node], right[node])
        node = np.where(child < 0, node, child)  # a point that has reached a leaf stays there
        fits.append(value[node])
    return np.array(fits)


def fits_of(model: str, x: np.ndarray, y: np.ndarray, bootstraps: np.ndarray) -> np.ndarray:
    """Predictions on the grid, a row for each of the model's levels. `bootstraps` lists each forest tree's rows."""
    if model == "polynomial":
        return polynomial_fits(x, y, GRID, LEVELS[model][-1])
    if model == "knn":
        settings = {"dist_power": 2, "standardize": False}
        return NeighborsPath(Training(x[:, None], y, 0), settings, LEVELS[model]).predict(GRID[:, None])
    random = np.random.RandomState(0)  # it only orders the columns, and there is one
    if model == "tree":
        return tree_fits(x, y, random)
    return np.mean([tree_fits(x[rows], y[rows], random) for rows in bootstraps], axis=0)


@dataclass(frozen=True)
class Samples:
    """Many samples from one truth, a row for each."""

    x: np.ndarray
    y: np.ndarray
    bootstraps: np.ndarray  # (samples, trees, rows)


def draw_samples(truth: str, rows: int, noise: float, seed: int) -> Samples:
    """Each x is drawn at random from 0 to 10, and y = f(x) + ε.

    The second half of the samples repeats the first with the sign of ε reversed (antithetic sampling). Otherwise a few
    wild fits would pull the mean fit away from the truth, and chance would pass for bias.
    """
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, (SAMPLES // 2, rows))
    errors = random.normal(0, noise, x.shape)
    x = np.vstack([x, x])
    y = TRUTHS[truth](x) + np.vstack([errors, -errors])
    return Samples(x, y, random.integers(rows, size=(SAMPLES, TREES_IN_A_FOREST, rows), dtype=np.int16))


@dataclass(frozen=True)
class Decomposition:
    """The parts of the squared error, each (levels, grid)."""

    truth: np.ndarray  # f on the grid
    fits: np.ndarray  # (samples, levels, grid)
    bias_squared: np.ndarray
    variance: np.ndarray
    noise: np.ndarray
    simulated: np.ndarray  # the error itself, measured on new observations


def decompose(model: str, truth: str, rows: int, noise: float, seed: int) -> Decomposition:
    """E[(y - fit)²] = bias² + variance + σ², where E is the mean over many samples of so many `rows`."""
    f = TRUTHS[truth]
    samples = draw_samples(truth, rows, noise, seed)
    new_errors = np.random.default_rng([seed, 1]).normal(0, noise, (SAMPLES, 1, len(GRID)))
    new_y = f(GRID) + new_errors  # observations that no fit has seen

    def fit_sample(sample: int) -> np.ndarray:
        return fits_of(model, samples.x[sample], samples.y[sample], samples.bootstraps[sample])

    fits = np.array(each(fit_sample, range(SAMPLES)))
    mean_fit = fits.mean(axis=0)  # E[fit]
    bias_squared = (mean_fit - f(GRID)) ** 2  # (E[fit] - f)²
    variance = ((fits - mean_fit) ** 2).mean(axis=0)  # E[(fit - E[fit])²]
    irreducible = np.full(mean_fit.shape, noise**2)  # σ²
    simulated = ((new_y - fits) ** 2).mean(axis=0)  # E[(y - fit)²]
    return Decomposition(f(GRID), fits, bias_squared, variance, irreducible, simulated)
