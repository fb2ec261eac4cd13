"""The cost surface of a line, and how a descent on it ended."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.interpolate import RectBivariateSpline

from mlcore.problem import Problem
from mlcore.teaching.costs import SQUARED, Cost, cost_of, outcomes
from mlcore.teaching.descent import Descent, anneal, bumpy, descend, slide
from mlcore.teaching.inference import estimate, with_ones
from mlui.charts.canvas import Domain, span

CLOSE = 0.001  # a cost within this share of the least has arrived
WORSE = 1.1  # times the first cost: more than an unlucky batch adds at a small rate
FARE = 3.0
BANDS = 12
WALKERS = 200
STRIDE = 1.2
CREST = 1.083  # of the ripples on either side of the bumpy function's deepest valley
Ending = Literal["arrived", "short", "bouncing", "jittering", "unstable", "diverged"]


@dataclass(frozen=True, eq=False)
class CostSurface:
    """The cost of every line over one predictor. Points are (intercept, slope)."""

    x: np.ndarray  # ones, and the predictor as the descent sees it
    y: np.ndarray
    cost: Cost
    weight: int  # what multiplies the mean cost: 1, or the number of rows for their sum
    best: np.ndarray
    is_standardised: bool
    centre: float  # what was subtracted from the predictor
    spread: float  # and what it was then divided by

    def in_units(self, point: np.ndarray) -> tuple[float, float]:
        """The same line over the table's own predictor, from a + b·(x - centre) / spread."""
        slope = point[1] / self.spread
        return float(point[0] - slope * self.centre), float(slope)

    def heights(self, points: np.ndarray) -> np.ndarray:
        return self.weight * self.cost.of_rows(self.y, points @ self.x.T).mean(axis=-1)

    @property
    def least(self) -> float:
        return float(self.heights(self.best))

    @property
    def least_rmse(self) -> float:
        return float(np.sqrt(np.mean((self.y - self.cost.predict(self.x @ self.best)) ** 2)))

    @property
    def rate_limit(self) -> float:
        """Squared error diverges above 2 / its greatest curvature. Log loss has bounded slopes, and only bounces."""
        curvature = 2 * self.weight * np.linalg.eigvalsh(self.x.T @ self.x / len(self.x))[-1]
        return float(2 / curvature) if self.cost == SQUARED else np.inf


def cost_surface(problem: Problem, standardize: bool, summed: bool = False) -> CostSurface:
    exact = estimate(problem)
    column = problem.cells.numbers[:, 0]
    x = with_ones(exact.encoder.transform(problem.cells) if standardize else column)
    best = exact.standardised if standardize else exact.in_units()[0]
    centre, spread = (float(column.mean()), float(column.std())) if standardize else (0.0, 1.0)
    weight = len(x) if summed else 1
    return CostSurface(x, outcomes(problem), cost_of(problem), weight, best, standardize, centre, spread)


@dataclass(frozen=True, eq=False)
class Run:
    walk: Descent
    rate: float
    costs: np.ndarray  # on the surface's scale: means or sums
    ending: Ending
    gap: float  # the last cost's excess over the least, as a share of it; NaN where the least is zero
    arrival: int  # for a run that arrived, the step from which it stayed close


def run(
    surface: CostSurface, start: tuple[float, float], rate: float, steps: int, batch: int = 0, seed: int = 0
) -> Run:
    batch = batch if batch < len(surface.y) else 0
    # A sum is the mean times the number of rows, so its steps are those of the mean at that many times the rate.
    walk = descend(surface.x, surface.y, surface.cost, start, rate * surface.weight, steps, batch, seed)
    costs, least = surface.weight * walk.costs, surface.least
    at_zero = float(surface.heights(np.zeros(2)))
    rounding = 1e-12 * surface.weight * surface.y.var() + 1e-28 * at_zero  # what is left of a perfect fit
    far = costs - least > CLOSE * least + rounding
    arrival = int(np.flatnonzero(far).max(initial=-1)) + 1
    ending: Ending
    if walk.ran_away or (far[-1] and rate > surface.rate_limit * (1 + 1e-9)):
        ending = "diverged"
    elif arrival <= (steps // 2 if batch else steps):  # a noisy walk may pass by the bottom without staying
        ending = "arrived"
    else:
        ending = why_unfinished(walk, bool(batch))
    gap = max(0, costs[-1] / least - 1) if least > rounding else np.nan
    return Run(walk, rate, costs, ending, gap, arrival)


def why_unfinished(walk: Descent, has_batches: bool) -> Ending:
    """Judged from the whole run: its last steps may go down although the others threw it far uphill."""
    costs = walk.costs
    rises = np.diff(costs) > 1e-9 * costs[0]
    if costs.max() > WORSE * costs[0]:
        return "unstable"
    if has_batches:
        is_noisy = rises[len(rises) // 2 :].any() or costs[-1] > costs[0]
        return "jittering" if is_noisy else "short"
    before, last = walk.mean_products[-2:]
    return "bouncing" if rises.any() or before @ last < 0 else "short"


def one_coefficient(rate: float, steps: int) -> Descent:
    """The smallest case: from b = 0, learn the price of a kilometre from one ride of 1 km."""
    return descend(np.ones((1, 1)), np.array([FARE]), SQUARED, [0], rate, steps)


def contours(surface: CostSurface, start: tuple[float, float], pixels: int = 300) -> tuple[Domain, Domain, np.ndarray]:
    """A window on intercepts and on slopes around the best point, and each pixel's band, row by row from the top."""
    away = np.abs(surface.best - start)
    typical = np.array([1, np.abs(surface.x[:, 1]).mean()])
    radius = 1.5 * np.maximum(away, 0.05 * (surface.y.std() or 1) / typical)
    if surface.is_standardised:  # equal ranges, so that a round bowl looks round
        radius[:] = radius.max()
    across, up = (
        np.linspace(low, high, 30) for low, high in zip(surface.best - radius, surface.best + radius, strict=True)
    )
    coarse = surface.heights(np.stack(np.meshgrid(across, up), axis=-1)) - surface.least
    unit = np.linspace(0, 1, 30)
    fine = (np.arange(pixels) + 0.5) / pixels
    excess = RectBivariateSpline(unit, unit, coarse)(fine, fine)[::-1].clip(0)
    bands = (np.sqrt(excess / (excess.max() or 1)) * BANDS).astype(np.uint8)  # the root spaces a bowl's rings evenly
    return span(across, margin=0), span(up, margin=0), bands.ravel()


@dataclass(frozen=True, eq=False)
class Annealing:
    """Descent and annealing from one start on the bumpy function, step by step."""

    descent: np.ndarray
    annealing: np.ndarray
    temperatures: np.ndarray
    descent_is_deepest: bool
    annealing_is_deepest: bool
    share_deepest: float  # of all the WALKERS, of whom the first is shown


def descend_and_anneal(start: float, temperature: float, seed: int = 0, steps: int = 300) -> Annealing:
    temperatures = temperature * np.linspace(1, 0, steps + 1) ** 2
    walkers = anneal(bumpy, np.full(WALKERS, start), temperatures[:-1], STRIDE, seed)
    descent = slide(start, steps)
    deepest = np.abs(walkers[-1]) < CREST
    share = float(deepest.mean())
    shown = walkers[:, 0].copy()  # or the cache would hold them all
    return Annealing(descent, shown, temperatures, bool(abs(descent[-1]) < CREST), bool(deepest[0]), share)
