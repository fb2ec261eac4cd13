"""Four ways to choose the columns of a least-squares fit. None of them goes back to the rows.

All work on the Gram matrix G = Z'Z / n, where Z holds the standardised columns and, last, the target. Putting
column j in the model leaves each other column with only the part that j cannot explain:

    G  <-  G - G[:, j] G[j, :] / G[j, j]

The last entry of G is then RSS / TSS: the share of the target that is still unexplained.
"""

from dataclasses import dataclass

import numpy as np

from mlcore.notes import InputError

MOST_FOR_BEST = 20
NOTHING = 1e-10  # a column with no more than this left of its variance is a combination of those in the model
ROUNDING = 1e-12
LATE_COLUMNS, BATCH = 6, 512  # best subset's last doublings go a batch at a time, which the processor's cache can hold


@dataclass(frozen=True)
class Search:
    sets: list[list[int]]  # the columns chosen at each size, from 0 up
    tried: int  # how many models were scored


def gram_matrix(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """`x` arrives standardised."""
    z = np.column_stack([x, (y - y.mean()) / (y.std() or 1)])
    return z.T @ z / len(z)


def put_in(gram: np.ndarray, column: int) -> np.ndarray:
    return gram - np.outer(gram[column], gram[column]) / gram[column, column]


def independent(gram: np.ndarray) -> list[int]:
    """The columns that are not combinations of earlier ones: those that R's lm would keep."""
    kept = []
    for column in range(len(gram) - 1):
        if gram[column, column] > NOTHING:
            kept.append(column)
            gram = put_in(gram, column)
    return kept


def first_least(values: np.ndarray) -> int:
    """The position of the least value. Where rounding alone tells some apart, the first of them."""
    return int(np.argmax(values <= values.min() + ROUNDING))


def in_or_out(stack: np.ndarray, count: int) -> np.ndarray:
    """Each of the next `count` columns doubles a stack of matrices: one copy leaves it out, one puts it in."""
    for _ in range(count):
        pivot, row, without = stack[0, 0], stack[0, 1:], stack[1:, 1:]
        stack = np.empty((*without.shape[:2], 2 * len(pivot)))
        stack[..., : len(pivot)], within = without, stack[..., len(pivot) :]
        np.subtract(without, row[:, None] * (row / np.where(pivot > NOTHING, pivot, np.inf)), out=within)
        within[-1, -1, pivot <= NOTHING] = np.inf  # a subset with a redundant column never wins
    return stack


def best_subset(gram: np.ndarray, largest: int) -> Search:
    """Score all 2^p subsets. Bit j of a subset's number says whether column j is in."""
    columns = len(gram) - 1
    if columns > MOST_FOR_BEST:
        raise InputError("too_many_for_best_subset", columns=columns, most=MOST_FOR_BEST, models=2.0**columns)
    late = min(columns, LATE_COLUMNS)
    early = in_or_out(gram[:, :, None], columns - late)
    batches = np.split(early, range(BATCH, early.shape[2], BATCH), axis=2)
    errors = np.hstack([in_or_out(batch, late).reshape(2**late, -1) for batch in batches]).ravel()
    sizes, least = np.bitwise_count(np.arange(2**columns, dtype=np.uint32)), np.full(columns + 1, np.inf)
    np.minimum.at(least, sizes, errors)
    tied = np.flatnonzero(errors <= (least + ROUNDING)[sizes])
    winners = [tied[sizes[tied] == size][0] for size in range(largest + 1)]
    return Search([[column for column in range(columns) if each >> column & 1] for each in winners], 2**columns)


def best_to_add(gram: np.ndarray, chosen: list[int]) -> tuple[int, float]:
    """The column that lowers RSS most, and the RSS / TSS that it leaves. Column j takes off G[j, y]² / G[j, j]."""
    left = gram - gram[:, chosen] @ np.linalg.solve(gram[np.ix_(chosen, chosen)], gram[chosen])  # all put in at once
    variance = left.diagonal()[:-1]
    after = np.where(variance > NOTHING, left[-1, -1] - left[-1, :-1] ** 2 / variance.clip(NOTHING), np.inf)
    after[chosen] = np.inf
    return first_least(after), after.min()


def best_to_drop(gram: np.ndarray, chosen: list[int]) -> tuple[int, float]:
    """The column that is missed least, and the RSS / TSS without it. Column j puts back slope_j² / inverse[j, j]."""
    inverse = np.linalg.inv(gram[np.ix_(chosen, chosen)])
    slopes = inverse @ gram[chosen, -1]
    after = gram[-1, -1] - slopes @ gram[chosen, -1] + slopes**2 / inverse.diagonal()
    return chosen[first_least(after)], after.min()


def forward(gram: np.ndarray, largest: int) -> Search:
    """Start with no column, and keep adding the one that helps most."""
    chosen: list[int] = []
    sets, tried = [chosen], 1
    while len(chosen) < largest:
        tried += len(gram) - 1 - len(chosen)
        newcomer, error = best_to_add(gram, chosen)
        if error == np.inf:  # all the columns left are redundant
            break
        chosen = [*chosen, newcomer]
        sets.append(chosen)
    return Search(sets, tried)


def backward(gram: np.ndarray, largest: int) -> Search:
    """Start with all the columns, and keep dropping the one that is missed least."""
    chosen = independent(gram)
    sets, tried = [chosen], 1
    while chosen:
        tried += len(chosen)
        weakest = best_to_drop(gram, chosen)[0]
        chosen = [column for column in chosen if column != weakest]
        sets.append(chosen)
    return Search(sets[::-1][: largest + 1], tried)


def hybrid(gram: np.ndarray, largest: int) -> Search:
    """Step forward; then step back for as long as that beats the best model yet seen of the smaller size."""
    chosen: list[int] = []
    sets, least, tried = [chosen] * (largest + 1), np.full(largest + 1, np.inf), 1
    while len(chosen) < largest:
        tried += len(gram) - 1 - len(chosen)
        newcomer, error = best_to_add(gram, chosen)
        if error == np.inf:
            return Search(sets[: len(chosen) + 1], tried)
        chosen = [*chosen, newcomer]
        if error < least[len(chosen)]:
            sets[len(chosen)], least[len(chosen)] = chosen, error
        while len(chosen) > 2:  # the best single column is already known
            tried += len(chosen) - 1
            weakest, error = best_to_drop(gram, chosen)
            if weakest == newcomer or error > least[len(chosen) - 1] - NOTHING:
                break
            chosen = [column for column in chosen if column != weakest]
            sets[len(chosen)], least[len(chosen)] = chosen, error
    return Search(sets, tried)


METHODS = {"best": best_subset, "forward": forward, "backward": backward, "hybrid": hybrid}
