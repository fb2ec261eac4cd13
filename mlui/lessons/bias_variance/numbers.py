"""The parts of the error at one setting, as the page words them, and the samples as a table."""

import numpy as np
import pandas as pd

from mlcore.teaching.bias_variance import GRID, TRUTHS, Decomposition, draw_samples


def error_parts(result: Decomposition, level: int, place: float | None) -> list[float]:
    """Bias², variance, noise and the simulated error at one level's position: at a `place`, or over the grid."""
    where = slice(None) if place is None else GRID.tolist().index(place)
    parts = result.bias_squared, result.variance, result.noise, result.simulated
    return [round(float(part[level, where].mean()), 6) for part in parts]


def larger_part(bias_squared: float, variance: float) -> str:
    """The part that is more than twice the other, or "both", or "neither" where both round to zero."""
    if max(bias_squared, variance) < 0.005:
        return "neither"
    if bias_squared > 2 * variance:
        return "bias"
    if variance > 2 * bias_squared:
        return "variance"
    return "both"


def at_place(result: Decomposition, level: int, count: int, place: float) -> dict[str, float]:
    """What the fits to the first `count` samples predict at one place, beside the truth there."""
    where = GRID.tolist().index(place)
    predictions = result.fits[:count, level, where]
    bias = predictions.mean() - result.truth[where]
    values = {"latest": predictions[-1], "mean": predictions.mean(), "true": result.truth[where]}
    values |= {"bias": bias, "bias_squared": bias**2, "variance": predictions.var()}
    return {name: round(float(value), 6) for name, value in values.items()}


def samples_table(
    model: str, truth: str, rows: int, noise: float, seed: int, count: int, place: float | None
) -> pd.DataFrame:
    """The script's data: the truth at a `place`, or on the grid, as sample 0, and then the first `count` samples."""
    samples = draw_samples(truth, rows, noise, seed)
    number = np.arange(1, count + 1).repeat(rows)
    table = pd.DataFrame({"sample": number, "x": samples.x[:count].ravel(), "y": samples.y[:count].ravel()})
    if model == "tree":
        table["tree_1"] = 1
    if model == "forest":
        for tree, drawn in enumerate(samples.bootstraps[:count].swapaxes(0, 1), 1):
            table[f"tree_{tree}"] = np.concatenate([np.bincount(each, minlength=rows) for each in drawn])
    places = GRID if place is None else np.array([place])
    return pd.concat([pd.DataFrame({"sample": 0, "x": places, "y": TRUTHS[truth](places)}), table])
