"""Guesses at formulas, by forward selection: a sum is a line in the columns, and a product a line in their logs.

Every column is a target at once. A guess need only be near; `formulas.py` holds it to the file's rounding.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from mlcore.checks.formula import LOG, Factor, Formula, Values

SUM_STEPS, PRODUCT_STEPS = 8, 5
WORTH_A_STEP = 0.06  # the share of what is still unexplained that the next term must explain
NEAR = 0.15  # the most that a guess may leave unexplained, in standard deviations
NEAR_WHOLE = 0.2
LIKE_SIZES = 12  # columns that are added or subtracted inside a product differ in size by less than this factor
IN_STEP = 0.85  # the rank correlation of a column with a function of it, given ties and mistyped rows
MOST_PARTNERS = 3
CURVES = ((0, 1), (0, LOG), (1, LOG), (0, 2), (0, 0.5), (0, -1))  # the constant and the power of a lone column


def bare(name: str) -> Factor:
    return Factor(((name, 1),))


def standardised(x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row of `x` with mean 0 and spread 1, and what those were. Values far from the rest become blank."""
    x = np.where(np.isfinite(x), x, np.nan)
    ordered = np.sort(x, axis=1)  # NaN sorts last
    last = np.maximum(np.isfinite(x).sum(axis=1, keepdims=True) - 1, 0)
    low = np.take_along_axis(ordered, last // 16, axis=1)
    high = np.take_along_axis(ordered, last - last // 16, axis=1)
    span = np.where(high > low, high - low, np.inf)
    is_usual = (low - span <= x) & (x <= high + span)
    count = np.maximum(is_usual.sum(axis=1, keepdims=True), 1)
    mean = np.where(is_usual, x, 0).sum(axis=1, keepdims=True) / count
    centred = np.where(is_usual, x - mean, 0)
    spread = np.sqrt((centred * centred).sum(axis=1, keepdims=True) / count)
    return np.where(is_usual, centred / spread, np.nan), mean[:, 0], spread[:, 0]


def trimmed_fits(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Least squares of each y (fits, rows) on its x (fits, terms, rows), without blank rows or the worst few.

    Returns the intercepts and slopes, the residuals with the worst ones clipped, their size, and the design.
    """
    is_known = np.isfinite(y) & np.isfinite(x).all(axis=1)
    design = np.where(is_known[:, None], np.concatenate([np.ones_like(y)[:, None], x], axis=1), 0)
    y = np.where(is_known, y, 0)
    typical_place = y.shape[1] - 1 - is_known.sum(axis=1, keepdims=True) // 6
    kept = design
    for _ in range(3):
        gram = kept @ design.mT + 1e-9 * np.eye(design.shape[1])
        coefficients = np.linalg.solve(gram, kept @ y[..., None])
        residuals = y - (coefficients.mT @ design)[:, 0]
        typical = np.take_along_axis(np.sort(np.abs(residuals), axis=1), typical_place, axis=1)
        limit = 3 * typical + 1e-7
        kept = design * (np.abs(residuals) <= limit)[:, None]
    return coefficients[..., 0], residuals.clip(-limit, limit), typical[:, 0], design


def near_lines(x: np.ndarray, banned: np.ndarray, steps: int) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Each target that is nearly a line in a few terms, with those terms and their slopes.

    `x` is (terms, rows), and its first terms are the targets. `banned` (targets, terms) is what each may not use.
    """
    x, _, spread = standardised(x)
    filled = np.nan_to_num(x)
    squares = filled * filled
    targets = np.arange(len(banned))
    chosen = np.empty((len(targets), 0), int)
    for step in range(steps + 1):
        coefficients, residuals, typical, design = trimmed_fits(x[chosen], x[targets])
        if step > 1:
            for place in np.flatnonzero(typical < NEAR):
                target, terms = targets[place], chosen[place]
                yield target, terms, coefficients[place, 1:] * spread[target] / spread[terms]
        if step == steps:
            return
        # A term's gain is its squared partial correlation with the residuals, given the terms so far.
        inverse = np.linalg.inv(design @ design.mT + 1e-6 * np.eye(step + 1))
        residuals = residuals - (residuals[:, None] @ design.mT @ inverse @ design)[:, 0]
        overlaps = (design.reshape(-1, x.shape[1]) @ filled.T).reshape(len(targets), step + 1, -1)
        unexplained = design[:, 0] @ squares.T - (overlaps * (inverse @ overlaps)).sum(axis=1)
        gains = (residuals @ filled.T) ** 2 / np.maximum(unexplained, 1e-3)
        gains[banned[targets]] = 0
        np.put_along_axis(gains, chosen, 0, axis=1)
        goes_on = gains.max(axis=1) > WORTH_A_STEP * (residuals * residuals).sum(axis=1) + 1e-18
        if not goes_on.any():
            return
        chosen = np.column_stack([chosen, gains.argmax(axis=1)])[goes_on]
        targets = targets[goes_on]


def whole(slopes: np.ndarray, largest: int) -> np.ndarray | None:
    """The slopes as small whole numbers, if they are near such numbers and at least two are not 0."""
    rounded = slopes.round()
    is_near = np.abs(slopes - rounded).max() < NEAR_WHOLE and np.abs(rounded).max() <= largest
    return rounded if is_near and np.count_nonzero(rounded) > 1 else None


def sums(values: Values) -> Iterator[list[Formula]]:
    """Sums, differences and means. Each guess comes as all the ways to write it, one for each column."""
    names = list(values)
    seen = set()
    for target, terms, slopes in near_lines(np.array(list(values.values())), np.eye(len(names), dtype=bool), SUM_STEPS):
        signs = whole(slopes, 1)
        parts = np.sort(terms[slopes > slopes.max() / 2])
        if signs is not None:
            signed = dict(sorted([(target, -1.0), *zip(terms[signs != 0], signs[signs != 0].tolist(), strict=True)]))
            if tuple(signed) not in seen:
                seen.add(tuple(signed))
                yield [sum_for(head, signed, names) for head in signed]
        elif len(parts) > 1 and abs(slopes.max() * len(parts) - 1) < 0.05 and (target, *parts) not in seen:
            seen.add((target, *parts))
            yield [Formula(names[target], (Factor(tuple((names[part], 1) for part in parts)),), 1 / len(parts))]


def sum_for(head: int, signs: dict[int, float], names: Sequence[str]) -> Formula:
    """A signed sum that is constant, solved for one of its columns."""
    weights = tuple((names[place], -sign * signs[head]) for place, sign in signs.items() if place != head)
    return Formula(names[head], (Factor(weights),))


def products(values: Values) -> Iterator[list[Formula]]:
    """Products and ratios: first of columns and rates such as 1 - discount, then of sums and differences too."""
    names = list(values)
    plain = [*map(bare, names), *rates(values)]
    seen = set()
    for factors in (plain, plain + pairs(values)):
        logs = np.log(np.abs([factor.base(values) for factor in factors]))
        banned = np.zeros((len(names), len(factors)), bool)
        for place, factor in enumerate(factors):
            banned[[names.index(name) for name in factor.columns], place] = True
        for target, terms, slopes in near_lines(logs, banned, PRODUCT_STEPS):
            powers = whole(slopes, 2)
            if powers is None:
                continue
            used = sorted([(target, -1.0), *zip(terms[powers != 0], powers[powers != 0].tolist(), strict=True)])
            relation = {factors[place]: power for place, power in used}
            if tuple(relation) not in seen:
                seen.add(tuple(relation))
                ways = [product_for(head, relation) for head in relation if head.is_bare and abs(relation[head]) == 1]
                yield [way for way in ways if way.column not in way.inputs]


def product_for(head: Factor, powers: dict[Factor, float]) -> Formula:
    """A product that is constant, solved for one of its columns."""
    factors = [replace(factor, power=-power * powers[head]) for factor, power in powers.items() if factor != head]
    return Formula(head.columns[0], tuple(factors))


def rates(values: Values) -> Iterator[Factor]:
    """1 - x and 1 + x, for each column that could be a share or a percentage."""
    for name, x in values.items():
        size = np.sort(np.abs(x[np.isfinite(x)]))
        largest = size[len(size) * 19 // 20] if len(size) else np.inf
        if largest <= 100:
            weight = 1 if largest <= 1 else 0.01
            yield from (Factor(((name, sign * weight),), 1) for sign in (-1, 1))


def pairs(values: Values) -> list[Factor]:
    """The sum and the difference of each two columns of like size, the larger first."""
    sizes = pd.DataFrame(values).abs().mean().sort_values(ascending=False, kind="stable").to_dict()
    alike = [(a, b) for a, b in combinations(sizes, 2) if sizes[a] < LIKE_SIZES * sizes[b]]
    return [Factor(((a, 1), (b, sign))) for a, b in alike for sign in (-1, 1)]


def rank_correlations(x: np.ndarray) -> np.ndarray:
    """The size of Spearman's correlation for each two rows of `x`, on the places that both fill; 0 with itself."""
    ranks = pd.DataFrame(x.T).rank(pct=True).to_numpy(np.float32).T
    is_known = np.isfinite(ranks)
    mean = np.nansum(ranks, axis=1, keepdims=True) / np.maximum(is_known.sum(axis=1, keepdims=True), 1)
    centred = np.nan_to_num(ranks - mean).astype(np.float32)
    squares = (centred * centred) @ is_known.T.astype(np.float32)
    sizes = np.abs(centred @ centred.T) / np.sqrt(squares * squares.T + 1e-6)
    np.fill_diagonal(sizes, 0)
    return sizes


def curves(values: Values) -> Iterator[list[Formula]]:
    """A column as a multiple of one other, or of its log, square, root or inverse, with an offset."""
    names = list(values)
    x = np.array(list(values.values()))
    closeness = np.maximum(rank_correlations(x), rank_correlations(np.abs(x)))
    partners = np.argsort(-closeness, axis=1, kind="stable")[:, :MOST_PARTNERS]
    near = {(a, b) for a in range(len(names)) for b in partners[a].tolist() if closeness[a, b] > IN_STEP}
    both_ways = sorted(near | {(b, a) for a, b in near})
    if not both_ways:
        return
    factors = [Factor(((name, 1),), constant, power) for name in names for constant, power in CURVES]
    heads = np.repeat([a for a, _ in both_ways], len(CURVES))
    terms = np.array([b * len(CURVES) + curve for _, b in both_ways for curve in range(len(CURVES))])
    y, y_mean, y_spread = standardised(x)
    z, z_mean, z_spread = standardised(np.array([factor(values) for factor in factors]))
    coefficients, _, typical, _ = trimmed_fits(z[terms, None], y[heads])
    scales = coefficients[:, 1] * y_spread[heads] / z_spread[terms]
    offsets = y_mean[heads] + coefficients[:, 0] * y_spread[heads] - scales * z_mean[terms]
    ways: dict[frozenset[str], list[Formula]] = {}
    # Over a narrow range several curves are near, so the line and the two nearest go on to be checked.
    is_best = typical.reshape(-1, len(CURVES)).argsort(axis=1).argsort(axis=1).ravel() < 2
    is_line = terms % len(CURVES) == 0
    for place in np.flatnonzero((typical < NEAR) & (is_best | is_line) & np.isfinite(offsets)):
        way = Formula(names[heads[place]], (factors[terms[place]],), float(scales[place]), float(offsets[place]))
        ways.setdefault(frozenset(way.members), []).append(way)
    yield from ways.values()
