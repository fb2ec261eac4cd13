"""Whether the table can tell a lever's effect from that of the columns held fixed."""

from collections.abc import Sequence

import numpy as np

from mlcore.effects.basis import Basis
from mlcore.effects.design import Design
from mlcore.effects.smoothing import NormalEquations
from mlcore.effects.variables import Values
from mlcore.notes import InputError

NO_VARIATION = 1e-10  # of the rows' total weight
UNSEEN_SHARE = 0.01  # of a change's length
PARTNER_SHARE = 0.05  # of the heaviest weight


def blind_directions(basis: Basis, equations: NormalEquations, design: Design) -> np.ndarray:
    """Sums of straight terms (directions, terms) that never vary within a unit, so that no row tells their effect."""
    straight = np.flatnonzero(basis.of_kind("line", "levels") & ~basis.involving([design.absorbed or ""]))
    sizes, vectors = np.linalg.eigh(equations.gram[np.ix_(straight, straight)])
    is_blind = sizes < NO_VARIATION * equations.weights.sum()
    directions = np.zeros((int(is_blind.sum()), len(basis)))
    directions[:, straight] = vectors.T[is_blind]
    return directions


def check_identified(
    basis: Basis, blind: np.ndarray, design: Design, levers: Sequence[str], before: Values, after: Values
) -> None:
    """Refuse a change that no two rows of the table differ by, and name what it is tied to."""
    varying = {variable.column for variable in basis.variables} | {design.absorbed}
    if constant := [name for name in levers if name not in varying]:
        raise InputError("what_if.never_varies", column=constant[0])
    if not len(blind):
        return
    steps = (basis(after) - basis(before))[: basis.starts[-1]]
    unseen = blind[:, : len(steps)].T @ (blind[:, : len(steps)] @ steps)
    if np.linalg.norm(unseen) <= UNSEEN_SHARE * np.linalg.norm(steps):
        return
    weights = np.abs(unseen).max(axis=1)
    heavy = basis.variable_of(np.flatnonzero(weights > PARTNER_SHARE * weights.max()))
    columns = [basis.variables[place].column for place in heavy]
    tied = list(dict.fromkeys((design.time or name) if name == design.clock else name for name in columns))
    stuck = [name for name in tied if name in levers] or list(levers)
    unit = design.absorbed or design.averaged
    if partners := [name for name in tied if name not in (*levers, unit)]:
        raise InputError("what_if.fixed_by_others", column=stuck[0], partners=partners)
    if len(stuck) > 1:
        raise InputError("what_if.levers_tied", columns=stuck)
    if unit is not None:
        raise InputError("what_if.fixed_within_unit", column=stuck[0], unit=unit)
