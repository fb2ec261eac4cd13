"""Columns that give the target away, by their values, by their sum or by being blank.

A score runs up to 1: the share of the target's variance, or of the baseline's mistakes, that one column removes.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np
from scipy.stats import rankdata

from mlcore.columns import Column, correlation

PAIRS = 400
FEWEST_ROWS = 10
WORTH_SCORING = 0.9
FEW_CODES = 10
ROUNDING = 0.002  # of the target's spread
# For a number: worth a note, a leak if the other columns also tell of the target, a leak in any case.
STRONG = 0.99
LIKELY = 0.995
CERTAIN = 0.999
# For classes: a copy with a few slips, and a column that separates them.
COPY, SEPARATES = 0.95, 0.99


def leaks(columns: Sequence[Column], y: np.ndarray, classes: int) -> dict[str, str]:
    """Each suspect with its reason: "leak", "leak_by_blanks", or "strong" for one that falls just short."""
    if len(y) < FEWEST_ROWS:
        return {}
    lower, upper = unlike_pairs(y, classes)
    reasons, scores = {}, {}
    for column in columns:
        if blank_score(column, y, classes, len(columns)) >= COPY:
            reasons[column.name] = "leak_by_blanks"
        elif column.kind != "date" and column.count >= FEWEST_ROWS:
            scores[column] = value_score(column, y, classes, len(columns), lower, upper)
    # The x of a clean line stands among columns that say nothing; a copy of the target stands among its causes.
    weakest_cause = max(0.1, 10 / len(lower))
    has_causes = any(weakest_cause < score < STRONG for score in scores.values())
    for column, score in scores.items():
        if score < (COPY if classes else STRONG):
            continue
        if classes:
            is_leak = score >= SEPARATES or column.distinct <= classes
        else:
            is_leak = score >= (LIKELY if has_causes else CERTAIN) and (is_even(y) or not is_grid(column))
        if is_leak or len(columns) > 1:
            reasons[column.name] = "leak" if is_leak else "strong"
    if classes:
        return reasons
    rest = [column for column in scores if column.name not in reasons]
    parts = formula(rest, y, np.asarray)
    if parts:  # the parts of a total are no more known in advance than it is
        has_causes = any(scores[column] > weakest_cause for column in rest if column.name not in parts)
        return reasons | dict.fromkeys(parts, "leak" if has_causes else "strong")
    return reasons | dict.fromkeys(formula(rest, y, np.log), "strong")  # one factor may be honest, as an area is


def formula(columns: Sequence[Column], y: np.ndarray, scale: Callable[[np.ndarray], np.ndarray]) -> list[str]:
    """The columns that give the target when added or subtracted. On a log scale, when multiplied or divided."""
    rows = np.arange(0, len(y), -(-len(y) // PAIRS))
    numbers = [column for column in columns if column.kind == "number" and not column.blanks]
    if not 2 <= len(numbers) <= len(rows) / 4:
        return []
    with np.errstate(divide="ignore", invalid="ignore"):
        x = scale(np.array([column.values[rows] for column in numbers], float))
        target = scale(y[rows])
    finite = np.isfinite(x).all(axis=1)
    if not np.isfinite(target).all() or finite.sum() < 2:
        return []
    signs = np.zeros(len(x))
    signs[finite] = np.linalg.lstsq(x[finite].T, target)[0].round().clip(-1, 1)
    is_exact = np.abs(signs[finite] @ x[finite] - target).mean() < ROUNDING * target.std()
    parts = [column.name for column, sign in zip(numbers, signs, strict=True) if sign]
    return parts if is_exact and len(parts) > 1 else []


def unlike_pairs(y: np.ndarray, classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of rows whose targets differ: the lower half with the upper, or the two commonest classes."""
    if classes:
        upper, lower = (np.flatnonzero(y == label) for label in np.argsort(np.bincount(y))[-2:])
        lower = lower[np.linspace(0, len(lower) - 1, len(upper)).astype(int)]
    else:
        order, half = np.argsort(y), len(y) // 2
        differ = y[order[:-half]] != y[order[half:]]
        lower, upper = order[:-half][differ], order[half:][differ]
    stride = -(-len(lower) // PAIRS)
    return lower[::stride], upper[::stride]


def value_score(column: Column, y: np.ndarray, classes: int, tries: int, lower: np.ndarray, upper: np.ndarray) -> float:
    if column.kind == "number":
        # A leak orders nearly all pairs one way. That rules out most columns without reading all of their rows.
        low, high = column.values[lower], column.values[upper]
        up = np.count_nonzero(high > low)
        down = np.count_nonzero(high < low)
        tied = np.count_nonzero(high == low)
        is_coded = classes and 20 * tied < len(low) and column.is_whole and column.distinct <= FEW_CODES
        if abs(up - down) < WORTH_SCORING * (up + down + tied) and not is_coded:
            return float((up - down) / (up + down + tied)) ** 2
    x = column.present
    if column.blanks:
        y = y[~np.isnan(column.values)]
    if classes:
        if not beyond_chance(len(y), len(y) - np.bincount(y).max(), tries):
            return 0.0
        if column.kind == "number" and column.distinct > FEW_CODES:
            return separation(x, y)
        return agreement(np.unique(x, return_inverse=True)[1], y)
    if column.kind == "text":
        return adjusted_r_squared(x.astype(int), y)
    by_rank = correlation(rankdata(x), rankdata(y)) ** 2
    if by_rank < COPY:  # one huge row can bring Pearson's r near 1
        return by_rank
    by_line = correlation(x, y) ** 2
    return max(by_line, by_rank) if len(y) >= 2 * FEWEST_ROWS else by_line  # a few rows fall in order by luck


def blank_score(column: Column, y: np.ndarray, classes: int, tries: int) -> float:
    """How well being blank marks one class, or one end of a number's range."""
    rarer = min(column.blanks, column.count)
    if not beyond_chance(len(y), rarer, tries):
        return 0.0
    blank = np.isnan(column.values)
    marked = blank if column.blanks == rarer else ~blank
    if not classes:
        inside, outside = y[marked], y[~marked]
        middle = np.median(inside[:PAIRS])
        is_at_an_end = max(np.mean(outside > middle), np.mean(outside < middle)) >= COPY
        return separation(y, marked.astype(int)) if is_at_an_end else 0.0
    totals = np.bincount(y, minlength=classes)
    hits = np.bincount(y[marked], minlength=classes)
    filled = np.bincount(y[~blank], minlength=classes)
    owners = (filled >= SEPARATES * column.count) & (2 * filled > totals) & (3 * totals < 2 * len(y))
    if owners.any() and column.count >= 3 * FEWEST_ROWS:  # a reason for leaving, which most who left gave
        return 1.0
    mistakes = totals + rarer - 2 * hits
    return 1 - np.minimum(mistakes, len(y) - mistakes).min() / rarer


def beyond_chance(rows: int, rarer: int, tries: int) -> bool:
    """Whether none of `tries` columns of noise would pick out the `rarer` rows, 9,999 times in 10,000."""
    ways = math.lgamma(rows + 1) - math.lgamma(rarer + 1) - math.lgamma(rows - rarer + 1)
    return rarer >= 3 and ways > math.log(2 * 10_000 * tries)


def separation(x: np.ndarray, y: np.ndarray) -> float:
    """The score of giving each class one stretch of `x`."""
    ranks, counts = rankdata(x), np.bincount(y)
    order = np.argsort(np.bincount(y, ranks) / counts.clip(min=1))
    guess = order[np.searchsorted(counts[order].cumsum(), ranks)]
    return 1 - np.count_nonzero(guess != y) / (len(y) - counts.max())


def agreement(codes: np.ndarray, y: np.ndarray) -> float:
    """The score of guessing each level's commonest class. A level of one row proves nothing, and counts as a miss."""
    width = y.max() + 1
    pairs, counts = np.unique(codes * width + y, return_counts=True)
    best = np.maximum.reduceat(counts, np.flatnonzero(np.diff(pairs // width, prepend=-1)))
    return 1 - (len(y) - best[best > 1].sum()) / (len(y) - np.bincount(y).max())


def adjusted_r_squared(codes: np.ndarray, y: np.ndarray) -> float:
    """The adjusted R² of the levels' means."""
    counts = np.bincount(codes)
    freedom = len(y) - np.count_nonzero(counts)
    if freedom < FEWEST_ROWS:
        return 0.0
    variance = y.var(ddof=1)
    if not variance:
        return 0.0
    residuals = y - (np.bincount(codes, y) / counts.clip(min=1))[codes]
    return 1 - residuals @ residuals / freedom / variance


def is_even(values: np.ndarray) -> bool:
    steps = np.diff(np.unique(values).astype(float))
    return len(steps) >= FEWEST_ROWS - 1 and bool(np.ptp(steps) <= 0.05 * steps.mean())


def is_grid(column: Column) -> bool:
    """Evenly spaced values, such as years or doses, were laid out beforehand and not computed from the target."""
    return column.kind == "number" and is_even(column.present)
