"""Euclidean nearest neighbours among many points: a shortlist by 32-bit arithmetic, then its exact distances.

With more than a few columns a tree prunes next to nothing, so every pair has to be looked at. One matrix product
gives each pair a lower bound on its distance, and only the points with the lowest bounds are measured in full.
"""

import numpy as np
from sklearn.neighbors import NearestNeighbors

Array = np.ndarray
CELLS_AT_A_TIME = 500_000  # few enough to stay in the processor's cache
FEWEST_ROWS_AT_A_TIME = 16
LARGEST_GROUP = 32
FARTHEST = 1e12  # in units of the points' own extent; beyond it the squares could overflow
UNDERFLOW = 1e-30
COLUMNS = range(4, 201)  # with fewer a tree is as quick; with more, the bounds are too loose to tell neighbours apart


def is_worthwhile(points: int, columns: int, width: int) -> bool:
    """Whether this beats both a tree, which wins on few columns, and a plain search, which wins on few points."""
    return columns in COLUMNS and max(100, 3 * width) <= points <= 100 * 3.5**columns


class Shortlist:
    def __init__(self, points: Array, width: int) -> None:
        self.points = points
        self.width = width
        self.extent = max(points.max(), -points.min()) or 1.0
        count, columns = points.shape
        # |x - z|² is at least (1 - slack)(|x|² + |z|²) - 2xz, however the 32-bit sum is rounded.
        self.slack = 2 * (columns + 4) * float(np.finfo(np.float32).eps)
        padded = -(-count // LARGEST_GROUP) * LARGEST_GROUP
        self.factors = np.zeros((columns + 1, padded), np.float32)  # (x, 1) times these is the part that has z
        self.factors[:-1, :count] = points.T / self.extent * -2
        self.factors[-1, :count] = self.shrunk_squares(points)
        self.factors[-1, count:] = 1e37

    def shrunk_squares(self, x: Array) -> Array:
        scaled = x / self.extent
        return (1 - self.slack) * np.einsum("ij,ij->i", scaled, scaled)

    def kneighbors(self, x: Array, width: int) -> tuple[Array, Array]:
        """The distances and positions (rows, width) of the nearest points, nearest first.

        The places at the end that a point off the list might deserve all get one distance: the least that such a
        point could have. So they look tied with the last place, and a caller who needs them searches wider.
        A search that is wider than the list is made in full.
        """
        if width > self.width or not np.abs(x).max(initial=0) < FARTHEST * self.extent:
            return NearestNeighbors(algorithm="brute").fit(self.points).kneighbors(x, width)
        distances = np.empty((len(x), width))
        positions = np.empty((len(x), width), dtype=int)
        size = max(FEWEST_ROWS_AT_A_TIME, CELLS_AT_A_TIME // (len(self.points) + 2 * width * x.shape[1]))
        for start in range(0, len(x), size):
            rows = slice(start, start + size)
            listed, floor = self.lowest_bounds(x[rows], width)
            gaps = self.points.take(listed, axis=0)
            gaps -= x[rows, None]
            exact = np.sqrt(np.einsum("ijk,ijk->ij", gaps, gaps))
            order = flat(exact.argsort(axis=1), width)
            distances[rows] = np.minimum(exact.take(order), floor[:, None])
            positions[rows] = listed.take(order)
        return distances, positions

    def lowest_bounds(self, x: Array, width: int) -> tuple[Array, Array]:
        """For each row, the `width` points with the lowest bounds, and a distance that no other point is within."""
        extended = np.ones((len(x), len(self.factors)), np.float32)
        extended[:, :-1] = x / self.extent
        bounds = extended @ self.factors
        # The lowest bounds lie in the groups with the lowest minima, and there are far fewer groups to rank.
        group = min(LARGEST_GROUP, 2 ** int(np.log2(len(self.points) / width) / 2))
        minima = bounds.reshape(len(x), group, -1).min(axis=1)
        groups = lowest(minima, width)
        members = (groups[:, None] + minima.shape[1] * np.arange(group)[:, None]).reshape(len(x), -1)
        chosen = lowest(bounds.take(flat(members, bounds.shape[1])), width)
        listed = members.take(flat(chosen, members.shape[1]))
        highest = bounds.take(flat(listed, bounds.shape[1])).max(axis=1)
        floor = (highest + self.shrunk_squares(x) - UNDERFLOW).clip(min=0)
        return listed, self.extent * np.sqrt(floor)


def lowest(values: Array, count: int) -> Array:
    """The places of each row's `count` lowest values, in any order."""
    return values.argpartition(count - 1, axis=1)[:, :count]


def flat(places: Array, length: int) -> Array:
    """Places within rows of this length, as places in the whole array: `take` is quicker than fancy indexing."""
    return places + length * np.arange(len(places))[:, None]
