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
    """y = r·x + √(1 - r²)·rest, where the rest is noise or, if `curved`, mostly x². The `line` is r·x."""
    random = np.random.default_rng(seed)
    x, noise = random.uniform(-1, 1, SEASONS * ROWS_A_SEASON), random.normal(size=SEASONS * ROWS_A_SEASON)
    x, rest = unrelated(x, x**2 + 0.06 * noise if curved else noise)
    return pd.DataFrame({"x": x, "y": correlation * x + np.sqrt(1 - correlation**2) * rest, "line": correlation * x})


def confounded(correlation: float, seed: int = 0) -> pd.DataFrame:
    """The season moves both x and y. Within a season they are unrelated, so its own line, `within`, is flat."""
    random, season = np.random.default_rng(seed), np.arange(SEASONS).repeat(ROWS_A_SEASON)
    noise = np.hstack([unrelated(*random.normal(size=(2, ROWS_A_SEASON))) for _ in range(SEASONS)])
    shared, own = np.sqrt(abs(correlation)) * unrelated(season)[0], np.sqrt(1 - abs(correlation)) * noise
    x, within = shared + own[0], np.sign(correlation) * shared
    return pd.DataFrame({"x": x, "y": within + own[1], "line": correlation * x, "within": within, "season": season})
