"""How much an answer would differ on another such table: the sandwich variance, by row and by cluster."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtri, stdtrit

from mlcore.effects.design import Design
from mlcore.effects.smoothing import Fit
from mlcore.effects.training import Training
from mlcore.effects.values import codes_of, read_column
from mlcore.problem import Problem

LEVEL = 0.9
NORMAL_POINT = float(ndtri((1 + LEVEL) / 2))
MOST_SUMS = 1000  # more clusters are merged at random, which keeps them independent
ENOUGH_CLUSTERS = 20
FOR_CHOOSING_THE_SHAPE = 1.05  # the sandwich takes the link and the terms as given; set by simulation
LEAST_SHARE = 0.5  # of the variance that equal noise in all rows would give: a few rows say little of their own noise


@dataclass(frozen=True, eq=False)
class Sums:
    """The terms times the residuals, summed within sets of rows that are independent of each other."""

    sums: np.ndarray  # (sets, terms)
    inflation: float  # residuals are smaller than the noise, since the fit has followed some of it

    def variance(self, weights: np.ndarray) -> tuple[float, float]:
        """The variance of weights · gradient, and its degrees of freedom by Satterthwaite's rule."""
        squares = (self.sums @ weights) ** 2
        if not (total := squares.sum()):
            return 0.0, len(squares) - 1
        degrees = 3 / ((squares / total) ** 2).sum()  # normal parts have a fourth moment of 3
        return float(self.inflation * total), float(np.clip(degrees, 2, max(len(squares) - 1, 1)))


@dataclass(frozen=True, eq=False)
class Noise:
    gradient: np.ndarray  # of the log-likelihood, at the fitted slopes
    by_row: Sums
    by_cluster: Sums | None

    def margin(self, weights: np.ndarray, plain: float, added: float) -> float:
        """Half the 90% range of weights · gradient: the wider of that by row and that by cluster.

        `plain` is its variance under equal noise, and `added` a variance that comes on top.
        """
        margins = []
        for sums in filter(None, (self.by_row, self.by_cluster)):
            variance, degrees = sums.variance(weights)
            variance = max(variance, LEAST_SHARE * plain)
            if variance > 0:
                degrees *= (1 + added / variance) ** 2
            margins.append(float(stdtrit(degrees, (1 + LEVEL) / 2) * np.sqrt(variance + added)))
        return FOR_CHOOSING_THE_SHAPE * max(margins)


def clusters_of(problem: Problem, design: Design, data: Training) -> np.ndarray | None:
    """Each training row's cluster: its unit, a stretch of time, or a stretch of one unit where units are few."""
    unit = np.zeros(len(data), dtype=int)
    if design.unit is not None:
        unit = codes_of(read_column(problem, design.unit)[1][data.rows])
    elif problem.units is not None and not design.by_date_alone:
        return codes_of(problem.units[data.rows])
    if design.clock is None:
        return unit if unit.max() + 1 >= ENOUGH_CLUSTERS / 2 else None
    if design.by_date_alone:
        unit = np.zeros_like(unit)
    moment = codes_of(data.values[design.clock][data.rows])
    moments = int(moment.max()) + 1
    wanted = max(ENOUGH_CLUSTERS, 2 * np.sqrt(moments))
    stretches = 1 if unit.max() + 1 >= wanted else min(int(np.ceil(2 * wanted / (unit.max() + 2))), moments)
    clusters = codes_of(unit * stretches + moment * stretches // moments)
    return clusters if clusters.max() + 1 >= ENOUGH_CLUSTERS / 4 else None


def merged(clusters: np.ndarray) -> np.ndarray:
    return np.random.default_rng(0).permutation(clusters.max() + 1)[clusters] % MOST_SUMS


def measure_noise(data: Training, fitted: Fit, clusters: np.ndarray | None) -> Noise:
    of_noise = np.where(fitted.basis.of_kind("noise"), fitted.slopes, 0)
    gradient = np.zeros(len(of_noise))
    root, residual = fitted.family.linearised(data.y, fitted.scores)
    groupings = [merged(each) for each in (np.arange(len(data)), clusters) if each is not None]
    sums = [np.zeros((grouping.max() + 1, len(fitted.basis))) for grouping in groupings]
    means = fitted.equations.means
    for part, terms in data.chunks(fitted.basis):
        terms = terms - (means if data.levels == 1 else means[:, data.level[part]])
        terms *= root[part]
        terms = np.ascontiguousarray(data.whitened(terms, part).T)
        white = data.whitened(residual[part], part)
        gradient += white @ terms
        white = white + terms @ of_noise
        for total, grouping in zip(sums, groupings, strict=True):
            total += csr_array((white, (grouping[part], np.arange(len(white)))), (len(total), len(white))) @ terms
    by_row = Sums(sums[0], inflation(fitted) * len(data) / fitted.equations.rows)
    if clusters is None:
        return Noise(gradient, by_row, None)
    count = len(sums[1])
    return Noise(gradient, by_row, Sums(sums[1], inflation(fitted) * count / max(count - 1, 1)))


def inflation(fitted: Fit) -> float:
    """The noise's variance over the residuals'. Where dates or units are the independent cases, those count."""
    is_noise = fitted.basis.of_kind("noise")
    cases = is_noise.sum() or fitted.equations.rows
    # Terms that the rows chose, and whose penalties they set, follow the noise more than their count says.
    used = fitted.effective[~is_noise].sum()
    chosen = fitted.effective[~is_noise & ~fitted.basis.of_kind("line")].sum()
    return float(cases / max(cases - used - chosen, (cases - used) / 2, 0.2 * is_noise.sum(), 1))
