"""The scripts that take a model's held-out predictions through a view's controls to its figures."""

import pandas as pd

from mlui.frame.scripts import Script
from mlui.lessons.metrics.numbers import HeldOut, noise_draws


def numbers_script(held: HeldOut, seed: int, **settings: float) -> Script:
    def table() -> pd.DataFrame:
        return pd.DataFrame({"observed": held.y, "predicted": held.outputs, "draw": noise_draws(held, seed)})

    return Script("spoilt", table, settings)


def two_class_script(name: str, held: HeldOut, positive: int, **settings: float) -> Script:
    def table() -> pd.DataFrame:
        observed = (held.y == positive).astype(int)
        return pd.DataFrame({"observed": observed, "probability": held.outputs[:, positive].astype(float)})

    return Script(name, table, settings)


def classes_script(held: HeldOut, favoured: int, weight: float) -> Script:
    """The scripts number the classes from 1."""

    def table() -> pd.DataFrame:
        probabilities = pd.DataFrame(held.outputs, dtype=float).rename(columns=lambda index: f"p{index + 1}")
        return probabilities.assign(observed=held.y + 1)

    return Script("classes", table, {"favoured": favoured + 1, "weight": weight})
