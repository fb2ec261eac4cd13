"""The same model fitted to resamples of its rows. How much their answers differ is how unsure the answer is."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import t as student

from mlcore.fitting import ROWS_WORTH_THREADS, Fitted, grow
from mlcore.models import choose_model
from mlcore.notes import InputError
from mlcore.paths import Settings
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.splits import units
from mlcore.threads import one_blas_thread

LEVEL = 0.9
FEWEST_REFITS, MOST_REFITS = 20, 100
CELLS_IN_ALL = 20_000_000  # quick models get as many refits as fit in this
RESAMPLE_ROWS = {"forest": 5000, "knn": 5000, "boosting": 20_000, "tree": 20_000}
LINEAR_ROWS = 50_000
RAREST_IN_RESAMPLE = 10
FOREST_TREES = 20  # a forest's own randomness only widens the interval, and little once rows are averaged


@dataclass(frozen=True, eq=False)
class Refits:
    models: list[Fitted]
    reach: float  # the interval's half-width, in standard deviations over the refits

    def margin(self, answer: Callable[[Fitted], float]) -> float:
        """The half-width of the 90% interval of a number that is read from the model."""
        with one_blas_thread:
            return self.reach * float(np.std(each(answer, self.models), ddof=1))


def refit(problem: Problem, model: str, settings: Settings, rows: np.ndarray | None = None, seed: int = 0) -> Refits:
    """The bootstrap, on whole units. A large table gets smaller resamples: m of n units vary √(n / m) times more."""
    declared, rows = choose_model(model), np.arange(len(problem)) if rows is None else rows
    if model == "forest":
        settings = settings | {"trees": min(settings["trees"], FOREST_TREES)}
    unit_of = np.unique(units(problem)[rows], return_inverse=True)[1]
    sizes, by_unit = np.bincount(unit_of), rows[np.argsort(unit_of, kind="stable")]
    starts, size = sizes.cumsum() - sizes, resample_size(problem, model, rows)
    drawn = max(1, round(len(sizes) * size / len(rows)))
    affordable = CELLS_IN_ALL // (size * max(len(problem.terms), 1)) if model in ("linear", "baseline") else 0

    def one(number: int) -> Fitted | None:
        picked = np.random.default_rng([seed, number]).integers(len(sizes), size=drawn)
        counts = sizes[picked]
        resample = by_unit[np.repeat(starts[picked] - (counts.cumsum() - counts), counts) + np.arange(counts.sum())]
        try:
            sweep = grow(problem, declared, settings, [settings.get(declared.axis or "")], resample, number, threads=1)
        except InputError:  # this resample has a single class, or fewer rows than neighbours
            return None
        return Fitted(replace(sweep, rows=None))

    with one_blas_thread:
        numbers = range(min(max(affordable, FEWEST_REFITS), MOST_REFITS))
        models = [fitted for fitted in each(one, numbers, declared.ensemble or size > ROWS_WORTH_THREADS) if fitted]
    if (count := min(len(models), len(sizes))) < 2:
        raise InputError("what_if.cannot_refit")
    return Refits(models, float(student.ppf((1 + LEVEL) / 2, count - 1) * np.sqrt(drawn / (len(sizes) - 1))))


def resample_size(problem: Problem, model: str, rows: np.ndarray) -> int:
    """Enough rows, within limits, for each class and for each level with a column of its own to be drawn."""
    usual = RESAMPLE_ROWS.get(model, LINEAR_ROWS)
    if len(rows) <= usual:
        return len(rows)
    categories = [*problem.cells.codes[rows].T, *([problem.y[rows]] if problem.classes else [])]
    counts = [np.sort(np.bincount(codes[codes >= 0]))[-problem.schema.most_levels :] for codes in categories]
    rarest = min((each[each > 0].min(initial=len(rows)) for each in counts), default=len(rows))
    most = len(rows) if model == "linear" else min(2 * usual, len(rows))
    return int(np.clip(RAREST_IN_RESAMPLE * len(rows) / rarest, usual, most))
