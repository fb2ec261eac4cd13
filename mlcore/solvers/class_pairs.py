"""The Hessian of the log loss with many classes, in half the arithmetic of the plain product.

Its block for classes j and k is minus the sum of p_j p_k z z', which is symmetric in the classes and in the columns.
So each pair of classes meets each pair of columns once. The probabilities add up to 1, which gives the blocks j = k.
"""

import numpy as np

Array = np.ndarray
SIZES = range(8, 101)  # of classes and of columns; outside it, forming the pairs costs more than it saves
ROWS_AT_A_TIME = 200


def products(values: Array) -> Array:
    """The product of each row with itself and with each later one, in the order of `np.triu_indices`."""
    result = np.empty((len(values) * (len(values) + 1) // 2, values.shape[1]))
    start = 0
    for first in range(len(values)):
        stop = start + len(values) - first
        np.multiply(values[first], values[first:], out=result[start:stop])
        start = stop
    return result


def pair_sums(p: Array, z: Array) -> Array:
    """From (classes, rows) and (columns, rows), the sums of p_j p_k z_a z_b: (pairs of classes, pairs of columns)."""
    stretches = (slice(start, start + ROWS_AT_A_TIME) for start in range(0, p.shape[1], ROWS_AT_A_TIME))
    return np.asarray(sum(products(p[:, rows]) @ products(z[:, rows]).T for rows in stretches))


def pair_numbers(size: int) -> Array:
    """Where `products` puts each pair, in either order."""
    numbers = np.zeros((size, size), dtype=int)
    numbers[np.triu_indices(size)] = np.arange(size * (size + 1) // 2)
    return np.maximum(numbers, numbers.T)


def hessian_of(sums: Array, classes: int, width: int, floor: Array) -> Array:
    """The whole matrix from its `pair_sums`, with `floor` added to the block of each class with itself."""
    blocks = -sums[pair_numbers(classes)]
    each = np.arange(classes)
    blocks[each, each] = 0
    blocks[each, each] = floor[np.triu_indices(width)] - blocks.sum(axis=1)
    return blocks.take(pair_numbers(width), axis=2).transpose(0, 2, 1, 3).reshape(classes * width, -1)
