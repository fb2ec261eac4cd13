"""The parts of the error at one setting, as the page words them."""

from mlcore.teaching.bias_variance import GRID, Decomposition


def error_parts(result: Decomposition, level: int, place: float | None) -> list[float]:
    """Bias², variance, noise and the simulated error at one level's position: at a `place`, or over the grid."""
    where = slice(None) if place is None else GRID.tolist().index(place)
    parts = result.bias_squared, result.variance, result.noise, result.simulated
    return [round(float(part[level, where].mean()), 6) for part in parts]


def larger_part(bias_squared: float, variance: float) -> str:
    """The part that is more than twice the other, or "both"."""
    if bias_squared > 2 * variance:
        return "bias"
    if variance > 2 * bias_squared:
        return "variance"
    return "both"
