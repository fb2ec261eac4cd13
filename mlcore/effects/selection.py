"""What a sum of single columns misses, found in its residuals: products of columns, and jumps."""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from mlcore.effects.basis import LARGEST_FACTOR, Block, BlockKind
from mlcore.effects.smoothing import Fit, inverse_root
from mlcore.effects.training import Training
from mlcore.effects.variables import Number

MOST_FACTORS = 160  # of the variables' terms, those that are tried in products
BROAD_BENDS = 3
CLEAR = 4.0  # a z-score that chance does not reach among a few hundred candidates
JUMP_STATISTIC = 30  # a χ² that chance does not reach among all the cuts that a tree tries
LEAVES, DEPTH, FEWEST_IN_LEAF = 10, 4, 5
MOST_JUMPS = 4  # in one round
TERMS_AT_A_TIME = 16  # all at once, their copies would be most of what a fit takes
ROWS_FOR_A_TREE, MOST_TREE_COLUMNS = 6000, 10


def residual_scores(data: Training, fitted: Fit) -> np.ndarray:
    """Each row's pull on its own score: the derivative of the log-likelihood."""
    root, residual = fitted.family.linearised(data.y, fitted.scores)
    return root * residual


def z_score(chi_square: float, terms: int) -> float:
    """Wilson and Hilferty's cube root, which puts blocks of any size on one scale."""
    return ((chi_square / terms) ** (1 / 3) - 1 + 2 / (9 * terms)) / np.sqrt(2 / (9 * terms))


def factors_to_try(fitted: Fit) -> list[tuple[list[int], list[int]]]:
    """For the variables that weigh most in the fit, heaviest first: their straight terms, and their broad bends."""
    basis = fitted.basis
    own = basis.starts[-1]
    weight = np.add.reduceat((fitted.slopes**2 * fitted.equations.gram.diagonal())[:own], basis.starts[:-1])
    chosen, room = [], MOST_FACTORS
    for place in np.argsort(-weight, kind="stable"):
        variable = basis.variables[place]
        terms = list(range(*basis.starts[place : place + 2]))
        straight, bends = (terms[:1], terms[1 : 1 + BROAD_BENDS]) if isinstance(variable, Number) else (terms, [])
        if not variable.is_control and len(straight + bends) <= room:
            chosen.append((straight, bends))
            room -= len(straight + bends)
    return chosen


def pair_blocks(factors: list[tuple[list[int], list[int]]]) -> Iterator[tuple[BlockKind, list[tuple[int, int]]]]:
    for (first, first_bends), (second, second_bends) in combinations(sorted(factors), 2):
        straight = list(product(first, second))
        yield "product", straight
        if curved := [*product(first_bends, second + second_bends), *product(first, second_bends)]:
            yield "curved product", curved


def products(data: Training, fitted: Fit, room: int, spare: int) -> list[Block]:
    """The pairs with the strongest score tests: the clear ones in up to `room` terms, and others in `spare`."""
    basis = fitted.basis
    factors = factors_to_try(fitted)
    tried = [term for straight, bends in factors for term in straight + bends]
    place = {term: position for position, term in enumerate(tried)}
    x = data.terms(basis)[tried].clip(-LARGEST_FACTOR, LARGEST_FACTOR).astype(np.float32)
    pull = residual_scores(data, fitted)
    pull = (pull / (pull.std() or 1)).astype(np.float32)
    sums = (x * pull) @ x.T
    x *= x
    x *= np.sqrt((pull**2 + 1) / 2)
    chi_squares = (sums**2 / np.maximum(x @ x.T, 1e-9)).tolist()

    present = {tuple(block.factors[0]) for block in basis.added if block.kind != "jump"}
    candidates = []
    for kind, pairs in pair_blocks(factors):
        if pairs[0] not in present:
            z = z_score(sum(chi_squares[place[first]][place[second]] for first, second in pairs), len(pairs))
            candidates.append((z, kind, pairs))
    chosen = []
    # A small block costs little, so it goes before a large one that is no clearer.
    for z, kind, pairs in sorted(candidates, key=lambda each: np.log(len(each[2])) / 2 - each[0]):
        if len(pairs) <= (room if z > CLEAR else spare):
            factors_of = np.array(pairs)
            chosen.append(Block(kind, factors_of, basis.prior[factors_of].prod(axis=1)))
            room -= len(pairs)
            spare -= len(pairs)
    return chosen


def proposed_jumps(data: Training, fitted: Fit, root: np.ndarray, residual: np.ndarray) -> Iterator[Block]:
    """The regions of three small trees."""
    basis, terms = fitted.basis, data.terms(fitted.basis)
    positions = np.array([term for straight, _ in factors_to_try(fitted)[:MOST_TREE_COLUMNS] for term in straight])
    if not len(positions):
        return
    some = slice(None, None, 1 + len(data) // ROWS_FOR_A_TREE)
    lines, weights, left = terms[positions, some], root[some] ** 2, (residual / root)[some]
    yield from tree_jumps(lines, left, weights, positions)
    # A spline has already smoothed a jump over, so this tree also sees what the bends and the products took.
    curves = np.where(basis.of_kind("bends", "product", "curved product"), fitted.slopes, 0) @ terms[:, some]
    yield from (found := list(tree_jumps(lines, left + curves, weights, positions)))
    # A column that jumps along with the target can stand in for the true region, so this tree does without it.
    if found and (others := positions != found[0].factors[0, 0]).any():
        whole = left + fitted.slopes @ terms[:, some]
        yield from tree_jumps(lines[others], whole, weights, positions[others])


def tree_jumps(lines: np.ndarray, target: np.ndarray, weights: np.ndarray, positions: np.ndarray) -> Iterator[Block]:
    """The regions of a small tree, and those that some of their cuts make alone. The root's cut comes first."""
    tree = DecisionTreeRegressor(
        max_depth=DEPTH, max_leaf_nodes=LEAVES, min_samples_leaf=FEWEST_IN_LEAF, random_state=0
    )
    nodes = tree.fit(np.asfortranarray(lines.T, dtype=np.float32), target, weights, check_input=False).tree_
    paths: dict[int, tuple[tuple[int, float, float], ...]] = {0: ()}
    regions = []
    for node in np.flatnonzero(nodes.children_left >= 0).tolist():
        factor, cut = int(positions[nodes.feature[node]]), float(nodes.threshold[node])
        sides = {nodes.children_left[node]: (factor, -np.inf, cut), nodes.children_right[node]: (factor, cut, np.inf)}
        for child, condition in sides.items():
            paths[child] = (*paths[node], condition)
            regions += [(*earlier, condition) for size in (0, 1, 2) for earlier in combinations(paths[node], size)]
    for region in dict.fromkeys(regions):
        conditions = np.array(region)
        yield Block("jump", conditions[None, :, 0].astype(int), np.ones(1), conditions[:, 1:])


def jumps(data: Training, fitted: Fit) -> list[Block]:
    """Regions in which the target clearly steps away from the fit. Trees propose them, and a score test decides."""
    terms = data.terms(fitted.basis)
    root, residual = fitted.family.linearised(data.y, fitted.scores)
    blocks = list(proposed_jumps(data, fitted, root, residual))
    if not blocks:
        return []
    candidates = np.empty((len(blocks), len(data)), np.float32)
    for row, block in enumerate(blocks):
        block.write(terms, candidates[row : row + 1])

    def within(x: np.ndarray) -> np.ndarray:
        x, intercept = data.whitened(x * root), data.whitened(root)
        means = data.sums_by_level(x * intercept)[1] / data.sums_by_level(intercept**2)[1]
        return (x - means[:, data.level] * intercept).astype(np.float32)

    # What is left of each candidate once the present terms have explained what they can.
    present = np.empty(terms.shape, np.float32)
    for source, centred in ((candidates, candidates), (terms, present)):
        for start in range(0, len(source), TERMS_AT_A_TIME):
            centred[start : start + TERMS_AT_A_TIME] = within(source[start : start + TERMS_AT_A_TIME])
    inverse = inverse_root(fitted.equations.gram, fitted.penalties + 1e-5 * fitted.equations.weights.sum())
    new = candidates - ((candidates @ present.T) @ inverse.T @ inverse).astype(np.float32) @ present
    del candidates, present
    residual = data.whitened(residual).astype(np.float32)
    simplicity = np.array([0.9**block.factors.size for block in blocks])
    chosen = []
    for _ in range(MOST_JUMPS):
        variances = new**2 @ (residual**2 + np.float32(fitted.dispersion)) / 2
        statistics = (new @ residual) ** 2 / np.maximum(variances, 0.5 * fitted.dispersion * np.mean(root**2))
        best = int((statistics * simplicity).argmax())
        if statistics[best] < JUMP_STATISTIC:
            break
        chosen.append(blocks[best])
        direction = new[best] / np.linalg.norm(new[best])
        residual = residual - (residual @ direction) * direction
        new = new - np.outer(new @ direction, direction)
    return chosen
