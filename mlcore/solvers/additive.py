"""Ridge regression at every penalty on each column's line and bends, and on products of pairs of columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from mlcore.notes import InputError
from mlcore.parameters import Settings
from mlcore.solvers.elastic_net import LinearPath
from mlcore.solvers.families import Family
from mlcore.solvers.losses import MOST_STEPS, blocks
from mlcore.solvers.splines import PRIOR_VARIANCES, Spline
from mlcore.threads import one_blas_thread
from mlcore.training import Training

LINE = 3  # a line is drawn this many times as large as the first bend, so the penalty holds it back less
TREND = 30  # the same for a date, or its months would take half of its growth and repeat last year's level
PAIR_LIMIT = 3  # in standard deviations: a product stops growing there, or one odd row would decide it
SCREENING_PENALTY = 0.01
MOST_CELLS = 100_000_000
LOG = Family("log", power=1)
CONVERGED = 1e-17


@dataclass(frozen=True, eq=False)
class Features:
    """From standardised columns to what the ridge regression sees."""

    lines: np.ndarray  # the size of each column's line
    splines: dict[int, Spline]  # by column
    first: np.ndarray  # the two columns of each pair
    second: np.ndarray

    @classmethod
    def learn(cls, data: Training, bends: int, pairs: int) -> Self:
        curved = range(data.x.shape[1] if bends else 0)
        splines = {column: Spline.learn(np.ascontiguousarray(data.x[:, column]), bends) for column in curved}
        lines = np.full(data.x.shape[1], LINE)
        lines[list(data.trends)] = TREND
        bent = {column: spline for column, spline in splines.items() if spline}
        return cls(lines, bent, *strongest_pairs(data, pairs))

    def __len__(self) -> int:
        """The bends and products, which come after the lines."""
        return sum(map(len, self.splines.values())) + len(self.first)

    def __call__(self, x: np.ndarray) -> np.ndarray:
        width = x.shape[1] + len(self)
        features = np.empty((width, len(x)))
        for rows in blocks(len(x), width):
            columns = np.ascontiguousarray(x[rows].T)
            limited = columns.clip(-PAIR_LIMIT, PAIR_LIMIT)
            bends = [
                np.sqrt(PRIOR_VARIANCES[: len(spline)])[:, None] * spline(columns[column])
                for column, spline in self.splines.items()
            ]
            products = limited[self.first] * limited[self.second]
            features[:, rows] = np.vstack([self.lines[:, None] * columns, *bends, products])
        return features.T


def strongest_pairs(data: Training, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of columns whose product goes most with what a linear fit leaves of the target."""
    x = data.x
    if not count:
        return np.arange(0), np.arange(0)
    y = np.eye(data.classes)[data.y] if data.classes else data.y[:, None]
    y = y - y.mean(axis=0)
    gram = x.T @ x + SCREENING_PENALTY * len(x) * np.eye(x.shape[1])
    residuals = y - x @ np.linalg.solve(gram, x.T @ y)
    limited = x.clip(-PAIR_LIMIT, PAIR_LIMIT)
    first, second = np.triu_indices(x.shape[1], 1)
    strength = sum(((limited.T * each) @ limited)[first, second] ** 2 for each in residuals.T)
    best = np.argsort(-strength, kind="stable")[:count]
    return first[best], second[best]


class AdditivePath:
    """The loss is half the mean deviance plus penalty / 2 × the squared slopes, whatever the target's units."""

    def __init__(self, data: Training, settings: Settings, penalties: Sequence[float]) -> None:
        self.is_log = settings["link"] == "log" and not data.classes
        if self.is_log and data.y.min() < 0:
            raise InputError("log_link_below_zero", value=float(data.y.min()))
        with one_blas_thread:
            self.features = Features.learn(data, settings["bends"], settings["pairs"])
            if len(self.features) * len(data.x) > MOST_CELLS:
                raise InputError("too_many_features", columns=len(self.features), rows=len(data.x), most=MOST_CELLS)
            x = self.features(data.x)
            self.center = x.mean(axis=0)
            x -= self.center
            if self.is_log:
                self.unit = data.y.mean()
                self.coefficients = log_coefficients(x, data.y / (self.unit or 1), penalties)
            else:
                spread = 1 if data.classes else data.y.std() or 1  # which `LinearPath` divides its penalties by
                self.linear = LinearPath(replace(data, x=x), {"mixture": 0}, [spread * each for each in penalties])

    def predict(self, x: np.ndarray) -> np.ndarray:
        features = self.features(x) - self.center
        if not self.is_log:
            return self.linear.predict(features)
        return self.unit * LOG.mean(self.coefficients[:, :1] + self.coefficients[:, 1:] @ features.T)


def log_coefficients(x: np.ndarray, y: np.ndarray, penalties: Sequence[float]) -> np.ndarray:
    """The intercept and slopes (penalties, 1 + columns) under the log link, for a target whose mean is 1."""
    if x.shape[1] > len(x):  # the slopes lie in the span of the rows
        basis = np.linalg.svd(x, full_matrices=False)[2]
        found = log_coefficients(x @ basis.T, y, penalties)
        return np.hstack([found[:, :1], found[:, 1:] @ basis])
    distinct, position = np.unique(penalties, return_inverse=True)
    return np.array(list(log_path(x, y, distinct[::-1])))[::-1][position]


def curvature(x: np.ndarray, root_weight: np.ndarray) -> np.ndarray:
    """The mean of w z z', with z = (1, x)."""
    total = np.zeros((x.shape[1] + 1,) * 2)
    for rows in blocks(len(x), len(total)):
        weighted = np.vstack([root_weight[rows], x[rows].T * root_weight[rows]])
        total += weighted @ weighted.T
    return total / len(x)


def log_path(x: np.ndarray, y: np.ndarray, penalties: np.ndarray) -> Iterator[np.ndarray]:
    """Newton's method, each penalty from the last one's answer. The Hessian is renewed only when progress slows."""
    point = np.zeros(x.shape[1] + 1)
    score = np.zeros(len(x))
    hessian = curvature(x, np.ones(len(x)))

    def objective(point: np.ndarray, score: np.ndarray, ridge: np.ndarray) -> float:
        with np.errstate(over="ignore"):
            return float(np.mean(np.exp(score) - y * score) + ridge @ point**2 / 2)

    for penalty in penalties:
        ridge = np.append(0, np.full(x.shape[1], penalty))
        factor = cho_factor(hessian + np.diag(ridge), check_finite=False)
        last_gain = np.inf
        for _ in range(MOST_STEPS):
            residuals = y - np.exp(score)
            pull = np.append(residuals.sum(), residuals @ x) / len(x) - ridge * point
            step = cho_solve(factor, pull, check_finite=False)
            gain = step @ pull
            if gain < CONVERGED:
                break
            move = step[0] + x @ step[1:]
            before = objective(point, score, ridge) + 1e-13
            while objective(point + step, score + move, ridge) > before:
                step /= 2
                move /= 2
            point = point + step
            score = score + move
            if gain > last_gain / 5:
                hessian = curvature(x, np.exp(score / 2))  # under this link, a row's weight is its mean
                factor = cho_factor(hessian + np.diag(ridge), check_finite=False)
                gain = np.inf
            last_gain = gain
        yield point
