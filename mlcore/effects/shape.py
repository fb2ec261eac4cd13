"""The search for the outcome model's shape: its link, its variance, and the terms that the rows ask for."""

from dataclasses import replace

import numpy as np

from mlcore.effects import selection
from mlcore.effects.basis import Basis, Block
from mlcore.effects.smoothing import Fit, fit
from mlcore.effects.terms import with_bends
from mlcore.effects.training import Training
from mlcore.notes import InputError
from mlcore.solvers.families import IDENTITY, Family

MOST_PRODUCTS, MOST_SPARE_PRODUCTS = 160, 70
ROWS_A_PRODUCT, ROWS_A_SPARE_PRODUCT = 4, 10
ROUNDS = 3
FEWEST_FREE_ROWS = 1.5  # beyond those that the lines take: only they can show how large the noise is
WEAKEST_AUTOCORRELATION, STRONGEST_AUTOCORRELATION = 0.15, 0.95
CLEARLY_BETTER = 1.1
COST_OF_A_TERM = 2  # in degrees of freedom, since the rows chose it as well as fitted it
Known = dict[Block, float]  # each block's penalty so far
Trial = tuple[Training, Fit, Known]


def choose_shape(data: Training, basis: Basis, families: list[Family]) -> Trial:
    """From straight lines to the bends, link, products and jumps that the rows ask for."""
    straight = fit(data, basis, IDENTITY, np.zeros(len(data)), {})
    if straight.equations.rows - straight.degrees < FEWEST_FREE_ROWS:
        raise InputError("what_if.too_few_rows")
    whitened = with_autocorrelation(data, straight)
    bases = [with_bends(data, straight, family) for family in families]
    trials = [with_products(whitened, each, family) for each, family in zip(bases, families, strict=True)]
    data, fitted, known = best_of(trials)
    if basis.of_kind("noise").any() or not selection.jumps(data, fitted):
        return data, plus_products(data, fitted, known, spare=False), known
    # A jump may have passed for a product, or for the other link: choose those again beside it.
    bases = [each.plus(selection.jumps(*trial[:2])) for each, trial in zip(bases, trials, strict=True)]
    data, fitted, known = best_of([with_products(data, *each) for each in zip(bases, families, strict=True)])
    return data, with_jumps(data, fitted, known), known


def first_scores(data: Training, family: Family) -> np.ndarray:
    """Scores to start Newton's method from: between each row's own outcome and its unit's mean."""
    if family.link == "identity":
        return np.zeros(len(data))
    counts = np.bincount(data.level)
    means = ((np.bincount(data.level, data.y) + 0.1 * data.y.mean()) / (counts + 0.1))[data.level]
    if family.link == "log":
        return np.log(np.maximum((data.y + means) / 2, 1e-3))
    means = means.clip(1e-3, 1 - 1e-3)
    return np.log(means / (1 - means))


def with_autocorrelation(data: Training, fitted: Fit) -> Training:
    """The rows, to be whitened if each one's residual clearly carries over to the next."""
    later = np.flatnonzero(data.follows)
    if len(later) < 20:
        return data
    residual = fitted.family.linearised(data.y, fitted.scores)[1]
    rho = float(residual[later] @ residual[later - 1] / len(later) / (np.mean(residual**2) or 1))
    rho += (1 + rho) * (data.levels + 3) / len(data)  # fitted levels pull the residuals' correlation down
    if rho < max(WEAKEST_AUTOCORRELATION, 2 / np.sqrt(len(later))):
        return replace(data, autocorrelation=0.0)
    return replace(data, autocorrelation=min(rho, STRONGEST_AUTOCORRELATION))


def variance_power(data: Training, fitted: Fit) -> float:
    """The power of the mean with which the residuals' variance grows, to the nearest half."""
    mean = fitted.family.mean(fitted.scores)
    usable = np.flatnonzero(mean > 1e-2)
    bands = [band for band in np.array_split(usable[np.argsort(mean[usable])], 8) if len(band)]
    sizes = np.log([mean[band].mean() for band in bands])
    variances = np.log([np.mean((data.y[band] - mean[band]) ** 2) + 1e-12 for band in bands])
    if len(bands) < 2 or np.ptp(sizes) < 0.01:
        return 1
    slope = np.polyfit(sizes, variances, 1)[0]
    return float(np.clip(round(2 * slope) / 2, 0.5, 2 if data.y.min() > 0 else 1.5))


def plus_products(data: Training, fitted: Fit, known: Known, spare: bool) -> Fit:
    free = fitted.equations.rows - fitted.degrees
    room = min(MOST_PRODUCTS, int(free / ROWS_A_PRODUCT)) - sum(map(len, fitted.basis.added))
    blocks = selection.products(data, fitted, room, spare * min(MOST_SPARE_PRODUCTS, int(free / ROWS_A_SPARE_PRODUCT)))
    return fit(data, fitted.basis.plus(blocks), fitted.family, fitted.scores, known) if blocks else fitted


def with_products(data: Training, basis: Basis, family: Family) -> Trial:
    known: Known = {}
    fitted = fit(data, basis, family, first_scores(data, family), known, steps=3)
    if family.link == "log":
        family = Family("log", variance_power(data, fitted))
    whitened = with_autocorrelation(data, fitted)
    if whitened.autocorrelation > data.autocorrelation or family.link != "identity":
        data = max(data, whitened, key=lambda each: each.autocorrelation)
        fitted = fit(data, basis, family, fitted.scores, known)
    return data, plus_products(data, fitted, known, spare=True), known


def best_of(trials: list[Trial]) -> Trial:
    """The link with the least generalised cross-validation error. Rows weigh the same for both."""
    data, last, _ = trials[-1]
    spread = np.sqrt(last.family.variance(np.maximum(last.family.mean(last.scores), 0.05)))

    def error(trial: Trial) -> float:
        fitted = trial[1]
        residual = data.whitened((data.y - fitted.family.mean(fitted.scores)) / spread)
        free = max(fitted.equations.rows - COST_OF_A_TERM * fitted.degrees, 1)
        # Effects that multiply usually come with noise that grows with the mean. Without that, log must win clearly.
        handicap = CLEARLY_BETTER if fitted.family.link == "log" and variance_power(data, fitted) < 1 else 1
        return handicap * float(np.nan_to_num(residual @ residual, nan=np.inf)) / free**2

    return trials[0] if len(trials) == 1 else min(trials, key=error)


def with_jumps(data: Training, fitted: Fit, known: Known) -> Fit:
    """Jumps and further products, for as long as the residuals clearly ask for them."""
    for _ in range(ROUNDS):
        before = fitted
        if blocks := selection.jumps(data, fitted):
            fitted = fit(data, fitted.basis.plus(blocks), fitted.family, fitted.scores, known)
        fitted = plus_products(data, fitted, known, spare=False)
        if fitted is before:
            break
    return fitted
