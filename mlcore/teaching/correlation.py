"""Simulated pairs with an exact correlation, reached by a cause or by something that moves both."""

import numpy as np
import pandas as pd

SEASONS = 3
ROWS_A_SEASON = 40


def unrelated(*columns: np.ndarray) -> np.ndarray:
    """Each column less what the earlier ones explain of it: means of 0, spreads of 1, and no correlation at all."""
    q, r = np.linalg.qr(np.column_stack([np.ones(len(columns[0])), *columns]))
    return (q * np.sign(r.diagonal()))[:, 1:].T * np.sqrt(len(q))


def caused(correlation: float, curved: bool = False, seed: int = 0) -> pd.DataFrame:
    """Pairs in which x moves y. The rest of y is noise or, if `curved`, mostly x². The `line` is r·x."""
    random = np.random.default_rng(seed)
    x = random.uniform(-1, 1, SEASONS * ROWS_A_SEASON)
    rest = random.normal(size=len(x))
    if curved:
        rest = x**2 + 0.06 * rest
    x, rest = unrelated(x, rest)
    line = correlation * x  # r·x
    y = line + np.sqrt(1 - correlation**2) * rest  # y = r·x + √(1 - r²)·rest
    return pd.DataFrame({"x": x, "y": y, "line": line})


def confounded(correlation: float, seed: int = 0) -> pd.DataFrame:
    """The season moves both x and y. Within a season they are unrelated, so its own line, `within`, is flat."""
    random = np.random.default_rng(seed)
    season = np.arange(SEASONS).repeat(ROWS_A_SEASON)
    noise = np.hstack([unrelated(*random.normal(size=(2, ROWS_A_SEASON))) for _ in range(SEASONS)])
    shared = np.sqrt(abs(correlation)) * unrelated(season)[0]  # √|r| · season
    own_x, own_y = np.sqrt(1 - abs(correlation)) * noise  # √(1 - |r|) · noise
    within = np.sign(correlation) * shared  # a negative r moves y the other way
    x = shared + own_x
    y = within + own_y
    return pd.DataFrame({"x": x, "y": y, "line": correlation * x, "within": within, "season": season})
