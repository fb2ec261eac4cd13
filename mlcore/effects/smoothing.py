"""A penalised GLM with a free level for every unit, in which the data set each block's penalty."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri

from mlcore.effects.basis import Basis, Block
from mlcore.effects.training import Training
from mlcore.progress import WATCHER
from mlcore.solvers.families import Family

MOST_STEPS = 12
SETTLED = 0.05  # a Newton step that moves the scores by less than this is the last
SETTLED_FROM_A_SAMPLE = 0.15  # a step over all rows is dear, and the correction takes one more
FIRST_UPDATES, LATER_UPDATES = 6, 2
FIRST_PENALTY = 0.02  # as a share of what the rows tell of a term
NO_PENALTY = 1e-9  # of the rows' total weight; it only lets collinear terms be solved for
LEAST_LOGIT_PENALTY = 0.02  # keeps the slopes finite where the classes are separated
DOUBT = 2
HEAVIEST_PENALTY = 1e4
LEAST_DISPERSION = 1e-14


@dataclass(frozen=True, eq=False)
class NormalEquations:
    """One Newton step as least squares, with each unit's mean taken out of the terms and of the response."""

    gram: np.ndarray
    right: np.ndarray
    squares: float  # the response's sum of squares
    rows: int  # less one for each unit
    weights: np.ndarray  # each unit's total weight
    means: np.ndarray  # (terms, units)
    response_means: np.ndarray


@dataclass(frozen=True, eq=False)
class Fit:
    basis: Basis
    family: Family
    equations: NormalEquations
    penalties: np.ndarray  # one a term
    slopes: np.ndarray
    levels: np.ndarray  # each unit's intercept
    scores: np.ndarray  # η of the training rows
    dispersion: float
    effective: np.ndarray  # how much of a free term each one counts for, from 0 to 1

    @property
    def degrees(self) -> float:
        """The effective number of terms."""
        return float(self.effective.sum())

    @property
    def no_penalty(self) -> float:
        return least_penalty(self.equations, self.family)


def normal_equations(data: Training, basis: Basis, family: Family, scores: np.ndarray) -> NormalEquations:
    root, residual = family.linearised(data.y, scores)
    count = len(basis)
    products = np.zeros((count + 1, count + 1))
    sums = np.zeros((count + 1, data.levels))
    weights = np.zeros(data.levels)
    for part, terms in data.chunks(basis):
        WATCHER.get()(part.start / len(data))
        weighted = np.empty((count + 1, terms.shape[1]))
        np.multiply(terms, root[part], out=weighted[:count])
        weighted[count] = root[part] * scores[part] + residual[part]
        weighted = data.whitened(weighted, part)
        intercept = data.whitened(root[part], part)
        products += weighted @ weighted.T
        weighted *= intercept
        levels, by_level = data.sums_by_level(weighted, part)
        sums[:, levels] += by_level
        weights[levels] += data.sums_by_level(intercept**2, part)[1]
    means = sums / weights
    products -= means @ sums.T
    rows = len(data) - data.levels
    return NormalEquations(
        products[:-1, :-1], products[:-1, -1], products[-1, -1], rows, weights, means[:-1], means[-1]
    )


def least_penalty(equations: NormalEquations, family: Family) -> float:
    return NO_PENALTY * equations.weights.sum() + (LEAST_LOGIT_PENALTY if family.link == "logit" else 0)


def inverse_root(gram: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """The matrix R with R'R = (gram + diag(penalties))⁻¹."""
    factor, failed = dpotrf(gram + np.diag(penalties), lower=True)
    if failed:
        raise np.linalg.LinAlgError
    return dtrtri(factor, lower=True)[0]


def smooth(
    equations: NormalEquations, basis: Basis, family: Family, known: dict[Block, float], updates: int
) -> tuple[np.ndarray, np.ndarray, float, np.ndarray]:
    """The penalties, the slopes, the dispersion and what each term counts for. `known` is updated in place.

    A penalty is the dispersion over the prior variance of a block's slopes. Each update raises the marginal
    likelihood, by setting that variance to the slopes' sum of squares over their effective number (MacKay, 1992).
    """
    block_of, prior = basis.block_of, basis.prior
    is_line = basis.of_kind("line")
    least = least_penalty(equations, family)
    information = np.bincount(block_of, equations.gram.diagonal() * prior) / np.bincount(block_of)
    information = np.maximum(information, least)
    # Most products are only chance, so each must be clearer than a bend to count: a lone one needs z² over 1 + DOUBT.
    doubt = np.array([1 + DOUBT / np.sqrt(len(block)) if "product" in block.kind else 1 for block in basis.blocks])
    strengths = np.array([known.get(block, np.nan) for block in basis.blocks])
    strengths = np.where(np.isnan(strengths), FIRST_PENALTY * information, strengths)
    for _ in range(updates + 1):
        known.update(zip(basis.blocks, strengths.tolist(), strict=True))
        penalties = least + np.where(is_line, 0, strengths[block_of] / prior)
        root = inverse_root(equations.gram, penalties)
        slopes = root.T @ (root @ equations.right)
        effective = np.clip(1 - penalties * np.einsum("ij,ij->j", root, root), 0, 1)
        squares = equations.squares - slopes @ (equations.right + penalties * slopes)
        dispersion = max(squares / max(equations.rows - effective.sum(), 1), LEAST_DISPERSION)
        if family.link == "logit":
            dispersion = 1.0
        sizes = np.bincount(block_of, slopes**2 / prior)
        strengths = doubt * dispersion * np.bincount(block_of, effective) / np.maximum(sizes, 1e-300)
        strengths = np.clip(strengths, least, HEAVIEST_PENALTY * information)
    return penalties, slopes, dispersion, effective


def fit(
    data: Training, basis: Basis, family: Family, scores: np.ndarray, known: dict[Block, float], steps: int = MOST_STEPS
) -> Fit:
    """Newton's method from `scores`, and from the penalties that are `known` of earlier fits."""
    for step in range(steps):
        equations = normal_equations(data, basis, family, scores)
        penalties, slopes, dispersion, effective = smooth(
            equations, basis, family, known, LATER_UPDATES if step else FIRST_UPDATES
        )
        levels = equations.response_means - slopes @ equations.means
        previous = scores
        scores = np.concatenate([slopes @ terms for _, terms in data.chunks(basis)]) + levels[data.level]
        if family.link == "identity":
            break
        scores = np.clip(scores, previous - 4, previous + 4) if step < steps - 1 else scores
        weights = family.linearised(data.y, previous)[0] ** 2
        if (
            np.average((scores - previous) ** 2, weights=weights)
            < (SETTLED if data.kept is not None else SETTLED_FROM_A_SAMPLE) ** 2
        ):
            break
    return Fit(basis, family, equations, penalties, slopes, levels, scores, dispersion, effective)
