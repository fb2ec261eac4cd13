"""The same model fitted to resamples of its rows. How much their answers differ is how unsure the answer is."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.stats import t as student

from mlcore.fitting import ROWS_WORTH_THREADS, Fitted, grow
from mlcore.models import choose_model
from mlcore.notes import InputError
from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.sampling import sample_rows
from mlcore.scenarios.residual_regression import Leftover
from mlcore.splits import units
from mlcore.threads import one_blas_thread

LEVEL = 0.9
FEWEST_REFITS, MOST_REFITS = 20, 100
CELLS_IN_ALL = 20_000_000  # quick models get as many refits as fit in this
LEFT_OUT_ROWS, LEFT_OUT_CELLS = 50_000, 600_000  # the most that all of the refits together are checked on
LEFT_OUT_ROWS_FOR_NEIGHBORS = 10_000
RAREST_IN_RESAMPLE = 10
HALVINGS = 3
FOREST_TREES = 20  # a forest's own randomness only widens the interval, and little once rows are averaged


@dataclass(frozen=True, eq=False)
class Refits:
    models: list[Fitted]
    quantile: float  # Student's, for the interval
    shrink: float  # from the spread of the resamples to that of the whole table
    leftover: Leftover | None  # None for a model that does not flatten effects
    drawn: np.ndarray  # (refits, rows / 8): a bit for each row of the problem that the refit learnt from

    def answers(self, answer: Callable[[Fitted], np.ndarray | float]) -> np.ndarray:
        with one_blas_thread:
            return np.array(each(answer, self.models))

    def margin(self, answers: np.ndarray) -> float:
        """The half-width of the 90% interval of a number that is read from the model."""
        return self.quantile * self.shrink * float(np.std(answers, ddof=1))

    def left_out_mean(self, answers: np.ndarray, rows: np.ndarray) -> float:
        """The mean of answers (refits, rows), each row's from the refits that never saw it.

        A model that has seen a row clings to its outcome after a small change, which flattens the effect further.
        """
        unseen = np.array([np.unpackbits(bits)[rows] == 0 for bits in self.drawn])
        return float(np.average(answers, axis=0, weights=unseen | ~unseen.any(axis=0)).mean())

    def unflattened(self, answer: float, margin: float, added: np.ndarray) -> list[float]:
        """The 90% interval of the refits' `answer`, with what `Leftover.of` adds to it."""
        margin = max(self.quantile * float(np.std(added[1:], ddof=1)), margin)
        return [answer + float(added[0]) + side * margin for side in (-1, 1)]


def light_fit(problem: Problem, model: str, settings: Settings, rows: np.ndarray, seed: int) -> Fitted | None:
    """One of many fits. None where these rows have a single class, or are fewer than the neighbours."""
    declared = choose_model(model)
    if model == "forest":
        settings = settings | {"trees": min(settings["trees"], FOREST_TREES)}
    try:
        sweep = grow(problem, declared, settings, [settings.get(declared.axis or "")], rows, seed, threads=1)
    except InputError:
        return None
    return Fitted(replace(sweep, rows=None))


def refit(problem: Problem, model: str, settings: Settings, rows: np.ndarray | None = None, seed: int = 0) -> Refits:
    """The bootstrap, on whole units. A large table gets smaller resamples: m of n units vary √(n / m) times more."""
    rows = np.arange(len(problem)) if rows is None else rows
    unit_of = np.unique(units(problem)[rows], return_inverse=True)[1]
    sizes, by_unit = np.bincount(unit_of), rows[np.argsort(unit_of, kind="stable")]
    starts, size, terms = sizes.cumsum() - sizes, resample_size(problem, model, rows), max(len(problem.terms), 1)
    drawn = max(1, round(len(sizes) * size / len(rows)))
    affordable = CELLS_IN_ALL // (size * terms) if model in ("linear", "baseline") else 0
    numbers = range(min(max(affordable, FEWEST_REFITS), MOST_REFITS))
    flattens = model != "baseline" and settings.get("penalty") != 0
    checked = min(LEFT_OUT_ROWS_FOR_NEIGHBORS if model == "knn" else LEFT_OUT_ROWS, LEFT_OUT_CELLS // terms)

    def one(number: int) -> tuple[Fitted, np.ndarray, np.ndarray, np.ndarray] | None:
        picked = np.random.default_rng([seed, number]).integers(len(sizes), size=drawn)
        counts = sizes[picked]
        resample = by_unit[np.repeat(starts[picked] - (counts.cumsum() - counts), counts) + np.arange(counts.sum())]
        if (fitted := light_fit(problem, model, settings, resample, number)) is None:
            return None
        left_out = rows[~np.isin(unit_of, picked, kind="table")] if flattens else rows[:0]
        left_out = sample_rows(left_out, max(checked // len(numbers), 1), number)
        bits = np.packbits(np.bincount(resample, minlength=len(problem)) > 0)
        return fitted, bits, left_out, fitted.sweep.predict_cells(problem.cells[left_out])[0]

    with one_blas_thread:
        made = [
            parts for parts in each(one, numbers, choose_model(model).ensemble or size > ROWS_WORTH_THREADS) if parts
        ]
        if (count := min(len(made), len(sizes))) < 2:
            raise InputError("what_if.cannot_refit")
        models, bits, left_out, predicted = zip(*made, strict=True)
        means = pd.DataFrame(np.concatenate(predicted)).groupby(np.concatenate(left_out)).mean()
        leftover = Leftover.learn(problem, means.index.to_numpy(), means.to_numpy()) if len(means) else None
    quantile = float(student.ppf((1 + LEVEL) / 2, count - 1))
    return Refits(list(models), quantile, float(np.sqrt(drawn / (len(sizes) - 1))), leftover, np.array(bits))


def halves(
    problem: Problem, model: str, settings: Settings, rows: np.ndarray | None = None
) -> list[tuple[Fitted, Fitted]]:
    """Pairs of fits that share no unit, each pair both ways round: what one of them picks, the other can judge."""
    rows = np.arange(len(problem)) if rows is None else rows
    unit_of, size = np.unique(units(problem)[rows], return_inverse=True)[1], resample_size(problem, model, rows)

    def one(number: int) -> list[tuple[Fitted, Fitted]]:
        side = np.random.default_rng(number).permutation(unit_of.max() + 1)[unit_of] % 2
        first, second = (
            light_fit(problem, model, settings, sample_rows(rows[side == half], size), number) for half in (0, 1)
        )
        return [(first, second), (second, first)] if first and second else []

    with one_blas_thread:
        return [pair for pairs in each(one, range(HALVINGS if size == len(rows) else 1)) for pair in pairs]


def resample_size(problem: Problem, model: str, rows: np.ndarray) -> int:
    """Enough rows, within limits, for each class and for each level with a column of its own to be drawn."""
    usual = choose_model(model).limits.resample
    if len(rows) <= usual:
        return len(rows)
    categories = [*problem.cells.codes[rows].T, *([problem.y[rows]] if problem.classes else [])]
    counts = [np.sort(np.bincount(codes[codes >= 0]))[-problem.schema.most_levels :] for codes in categories]
    rarest = min((each[each > 0].min(initial=len(rows)) for each in counts), default=len(rows))
    most = len(rows) if model == "linear" else min(2 * usual, len(rows))
    return int(np.clip(RAREST_IN_RESAMPLE * len(rows) / rarest, usual, most))
