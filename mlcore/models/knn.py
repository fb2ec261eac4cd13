"""Nearest neighbours: every k from one query."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors

from mlcore.models.code import PythonCode, RCode, Script
from mlcore.models.record import (
    STANDARDIZE,
    Grid,
    Model,
    RowLimits,
    Search,
    Shape,
    keywords,
    same_effort,
    scaled_on_request,
)
from mlcore.notes import InputError
from mlcore.parameters import Parameter, Settings
from mlcore.problem import Problem
from mlcore.progress import checkpoint
from mlcore.solvers import shortlist
from mlcore.source import remark
from mlcore.threads import one_blas_thread, openmp_threads
from mlcore.training import Training

NEIGHBORS = (1, 2, 3, 4, 5, 7, 10, 13, 16, 20, 25, 30, 40, 50, 65, 80, 100, 130, 160, 200)
TIED = 1e-8  # distances that differ by less than this share are equal
SPARE = 4  # points sought beyond the k-th, which settle most ties in one search
MOST_PAIRS = 400_000  # of a row and a neighbour, times the classes, at a time


def neighbor_counts(problem: Problem) -> range:
    return range(1, max(2, min(50, len(problem) // 2)) + 1)


PARAMETERS = (
    Parameter("neighbors", "n_neighbors", "whole", 5, neighbor_counts, low=1, higher_is_simpler=True),
    Parameter("dist_power", "p", "choice", 2, (2, 1)),
    STANDARDIZE,
)


def estimator(data: Training, settings: Settings) -> Any:
    engine = KNeighborsClassifier if data.classes else KNeighborsRegressor
    return engine(**keywords(PARAMETERS, settings))


def search_among(points: np.ndarray, power: int, width: int) -> Any:
    """The quickest way to find `width` neighbours among these points."""
    if power == 2 and shortlist.is_worthwhile(len(points), points.shape[1], width):
        return shortlist.Shortlist(points, width)
    return NearestNeighbors(p=power).fit(points)


class NeighborsPath:
    """Every row that is as near as the k-th votes, so no answer depends on the rows' order or on the other counts.

    Equal rows are searched as one point, which has their number and the sum of their targets.
    """

    def __init__(self, data: Training, settings: Settings, counts: Sequence[int]) -> None:
        if max(counts) > len(data.y):
            raise InputError("more_neighbors_than_rows", neighbors=max(counts), rows=len(data.y))
        self.counts = np.array(counts)
        self.classes = data.classes
        self.threads = data.threads
        x = np.ascontiguousarray(data.x)
        as_bytes = x.view(f"V{x.itemsize * x.shape[1]}")[:, 0]
        _, first, point, self.sizes = np.unique(as_bytes, return_index=True, return_inverse=True, return_counts=True)
        targets = (data.y == label for label in range(data.classes)) if data.classes else [data.y]
        self.sums = np.column_stack([np.bincount(point, target) for target in targets])
        self.search = search_among(x[first], settings["dist_power"], max(counts) + SPARE)

    def predict(self, x: np.ndarray) -> np.ndarray:
        sums, voters = self.votes(x)
        means = sums / voters[..., None]
        return means if self.classes else means[..., 0]

    def votes(self, x: np.ndarray, width: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """The sum of the voters' targets (counts, rows, outputs) and their number, from the `width` nearest points."""
        most = self.counts.max()
        width = min(width or most + SPARE, len(self.sizes))
        if len(x) > 1 and len(x) * width * (self.classes or 1) > MOST_PAIRS:
            halves = [self.votes(half, width) for half in np.array_split(x, 2)]
            sums, voters = (np.concatenate(parts, axis=1) for parts in zip(*halves, strict=True))
            return sums, voters
        checkpoint()
        with one_blas_thread, openmp_threads(self.threads):
            distances, points = (each.T for each in self.search.kneighbors(x, width))  # nearest first
        ends = ends_of_ties(distances, x)
        totals = self.sums.take(points, axis=0).cumsum(axis=0)
        sizes = self.sizes.take(points)
        sums = totals[np.minimum(self.counts, width) - 1]
        voters = np.repeat(self.counts[:, None], len(x), axis=1)
        tied = np.flatnonzero((~ends[:most] | (sizes[:most] > 1)).any(axis=0))  # elsewhere, k points are k voters
        if not len(tied):
            return sums, voters
        running = sizes[:, tied].cumsum(axis=0)
        last = last_voters(running, ends[:, tied], self.counts)
        sums[:, tied] = totals[last, tied]
        voters[:, tied] = np.take_along_axis(running, last, axis=0)
        unfinished = tied[last.max(axis=0) == width - 1]
        if width < len(self.sizes) and len(unfinished):
            sums[:, unfinished], voters[:, unfinished] = self.votes(x[unfinished], 4 * width)
        return sums, voters


def last_voters(running: np.ndarray, ends: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The place (counts, rows) of the last point that votes: the first end of a tie at which `running` reaches k."""
    width, rows = running.shape
    # Lifting each row's tallies above those of the row before lets one search serve them all.
    lifts = np.arange(rows) * (running.max() + 1)
    kth = np.searchsorted((running + lifts).T.ravel(), counts + lifts[:, None]).T % width
    places = np.where(ends, np.arange(width)[:, None], width)
    return np.take_along_axis(np.minimum.accumulate(places[::-1], axis=0)[::-1], kth, axis=0)


def ends_of_ties(distances: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Which of the sorted distances (places, rows) are followed by a larger one, rounding aside."""
    squares = distances**2
    noise = 1e-14 * np.einsum("ij,ij->i", x, x)  # a search may work them out as x² - 2xz + z²
    ends = np.ones(squares.shape, dtype=bool)
    ends[:-1] = squares[1:] > squares[:-1] * (1 + TIED) ** 2 + noise
    return ends


def default_grid(problem: Problem, rows: int) -> Grid:
    return {"neighbors": [count for count in neighbor_counts(problem) if count <= rows]}


def compare_grid(search: Search) -> Grid:
    # A neighbourhood that lacks a class gives it probability zero, and one such miss ruins the log loss.
    most = 200 if search.problem.classes else 50
    most_here = min(most, max(1, 0.8 * search.rows))
    return {"neighbors": [count for count in NEIGHBORS if count <= most_here]}


def most_voters(script: Script) -> int:
    """The most rows that vote on any test row of the script; 0 where no tie ever adds a voter."""
    problem, settings = script.problem, script.settings
    options = {name: [value, *script.grid.get(name, ())] for name, value in settings.items()}
    most, has_ties = 0, False
    for split, power, standardize in product(script.splits, set(options["dist_power"]), set(options["standardize"])):
        encoder, x = problem.encode(split.train, scaled_on_request({"standardize": standardize}))
        counts = np.minimum(options["neighbors"], len(x)).tolist()
        path = NeighborsPath(Training(x, np.zeros(len(x)), 0), {"dist_power": power}, counts)
        cells = problem.cells[split.test]
        for copy, _ in encoder.stand_ins(cells, encoder.unseen(cells)):
            voters = path.votes(encoder.transform(copy))[1]
            most = max(most, int(voters.max()))
            has_ties |= bool((voters > path.counts[:, None]).any())
    return most if has_ties else 0


def memory(shape: Shape, settings: Settings) -> float:
    """Copies of the matrix while equal rows are found, and several numbers for each pair of a row and a neighbour."""
    return 8 * (3 * shape.rows * shape.columns + 10 * MOST_PAIRS)


def python(script: Script) -> PythonCode:
    most = most_voters(script)
    if not most:
        return PythonCode()
    formulas = {
        "n_neighbors": f"min(len(y), max(neighbors, {most}))",
        "weights": f"lambda distances: 1.0 * (distances <= distances[:, [neighbors - 1]] * (1 + {TIED}))",
        "algorithm": '"kd_tree"',
    }
    return PythonCode(formulas=lambda settings, built: formulas, remarks=[remark("tied_neighbors")])


def r(script: Script) -> RCode:
    return RCode(
        function="nearest_neighbor",
        engine="kknn",
        is_exact=False,
        arguments=("neighbors", "dist_power"),
        constants=('weight_func = "rectangular"',),
        # kknn's predictions standardise the columns, whatever its `scale` option says.
        missing=() if script.settings["standardize"] else ("standardize = FALSE",),
        drops_constant_columns=True,
        steps=("step_normalize(all_predictors())",),
    )


KNN = Model(
    name="knn",
    parameters=PARAMETERS,
    estimator=estimator,
    path=NeighborsPath,
    scaling=scaled_on_request,
    imputes=True,
    ensemble=False,
    uses_predictors=True,
    is_linear=False,
    extrapolation="flat",
    default_grid=default_grid,
    compare_grid=compare_grid,
    compare_notches=None,
    quick_grid=compare_grid,
    quick_folds=None,
    compare_order=30,
    limits=RowLimits(compare=25_000, effort=same_effort, fit=25_000, memory=memory),
    python=python,
    r=r,
)
