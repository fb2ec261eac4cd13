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
        pivot = stack[0, 0]  # G[j, j], in each matrix of the stack
        row = stack[0, 1:]  # G[j, :]
        without = stack[1:, 1:]  # G, with column j left out
        is_redundant = pivot <= NOTHING
        slopes = row / np.where(is_redundant, np.inf, pivot)  # G[j, :] / G[j, j]

        half = len(pivot)
        stack = np.empty((*without.shape[:2], 2 * half))
        stack[..., :half] = without
        within = stack[..., half:]
        np.subtract(without, row[:, None] * slopes, out=within)  # G - G[:, j] G[j, :] / G[j, j]
        within[-1, -1, is_redundant] = np.inf  # a subset with a redundant column never wins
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
    sizes = np.bitwise_count(np.arange(2**columns, dtype=np.uint32))  # how many columns each subset has
    least = np.full(columns + 1, np.inf)
    np.minimum.at(least, sizes, errors)  # the least RSS / TSS of each size
    tied = np.flatnonzero(errors <= (least + ROUNDING)[sizes])
    sets = []
    for size in range(largest + 1):
        winner = tied[sizes[tied] == size][0]
        sets.append([column for column in range(columns) if (winner >> column) & 1])
    return Search(sets, 2**columns)


def best_to_add(gram: np.ndarray, chosen: list[int]) -> tuple[int, float]:
    """The column that lowers RSS most, and the RSS / TSS that it leaves."""
    slopes = np.linalg.solve(gram[np.ix_(chosen, chosen)], gram[chosen])  # of every column, on the chosen ones
    left = gram - gram[:, chosen] @ slopes  # G, with all the chosen columns put in
    variance = left.diagonal()[:-1]  # G[j, j]
    gain = left[-1, :-1] ** 2 / variance.clip(NOTHING)  # G[j, y]² / G[j, j]
    after = left[-1, -1] - gain
    after[variance <= NOTHING] = np.inf  # a redundant column never wins
    after[chosen] = np.inf
    return first_least(after), after.min()


def best_to_drop(gram: np.ndarray, chosen: list[int]) -> tuple[int, float]:
    """The column that is missed least, and the RSS / TSS without it."""
    inverse = np.linalg.inv(gram[np.ix_(chosen, chosen)])  # G⁻¹, of the chosen columns
    slopes = inverse @ gram[chosen, -1]  # b = G⁻¹ G[:, y]
    now = gram[-1, -1] - slopes @ gram[chosen, -1]  # RSS / TSS with all of them
    after = now + slopes**2 / inverse.diagonal()  # dropping column j puts back b_j² / G⁻¹[j, j]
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
        weakest, _ = best_to_drop(gram, chosen)
        chosen = [column for column in chosen if column != weakest]
        sets.append(chosen)
    sets.reverse()  # from the smallest up
    return Search(sets[: largest + 1], tried)


def hybrid(gram: np.ndarray, largest: int) -> Search:
    """Step forward; then step back for as long as that beats the best model yet seen of the smaller size."""
    chosen: list[int] = []
    sets = [chosen] * (largest + 1)  # the best model yet seen of each size
    least = np.full(largest + 1, np.inf)  # and its RSS / TSS
    tried = 1
    while len(chosen) < largest:
        tried += len(gram) - 1 - len(chosen)
        newcomer, error = best_to_add(gram, chosen)
        if error == np.inf:
            return Search(sets[: len(chosen) + 1], tried)
        chosen = [*chosen, newcomer]
        if error < least[len(chosen)]:
            sets[len(chosen)] = chosen
            least[len(chosen)] = error
        while len(chosen) > 2:  # the best single column is already known
            tried += len(chosen) - 1
            weakest, error = best_to_drop(gram, chosen)
            if error > least[len(chosen) - 1] - NOTHING:
                break
            chosen = [column for column in chosen if column != weakest]
            sets[len(chosen)] = chosen
            least[len(chosen)] = error
    return Search(sets, tried)


METHODS = {"best": best_subset, "forward": forward, "backward": backward, "hybrid": hybrid}
