"""Simulated tables whose true function is known. `noise` scales the randomness: 1 is usual, 0 is none."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

Random = np.random.Generator


def wave(x: np.ndarray) -> np.ndarray:
    return 2 * np.sin(0.9 * x) + 0.3 * x


def true_curve(table: pd.DataFrame) -> np.ndarray:
    return wave(table["x"].to_numpy())


def curve(rows: int, noise: float, random: Random) -> pd.DataFrame:
    """A wave on a slope. The noise's standard deviation is `noise`."""
    table = pd.DataFrame({"x": random.uniform(0, 10, rows).round(3)})
    return table.assign(y=(true_curve(table) + random.normal(0, noise, rows)).round(3))


def true_sales(table: pd.DataFrame) -> np.ndarray:
    """Each medium has diminishing returns: it gives ceiling * (1 - exp(-budget / scale))."""
    media = {"tv": (140, 110), "radio": (70, 45), "newspaper": (12, 60)}
    return np.asarray(40 + sum(ceiling * -np.expm1(-table[name] / scale) for name, (ceiling, scale) in media.items()))


def advertising(rows: int, noise: float, random: Random) -> pd.DataFrame:
    """One row a market: three media budgets, and the sales that followed."""
    budgets = {"tv": 300, "radio": 120, "newspaper": 120}
    table = pd.DataFrame({name: random.uniform(0, most, rows).round(1) for name, most in budgets.items()})
    return table.assign(sales=(true_sales(table) + random.normal(0, 8 * noise, rows)).round(1))


def draw_outcome(log_odds: np.ndarray, noise: float, random: Random) -> np.ndarray:
    """Yes or no. At noise 1 the chance of yes is exactly 1 / (1 + exp(-log_odds))."""
    return np.where(log_odds + noise * random.logistic(size=len(log_odds)) > 0, "yes", "no")


def log_odds_late(table: pd.DataFrame) -> np.ndarray:
    halfway = table["contract"].map({"fixed": 2200, "revolving": 1400}).astype(float)
    return np.asarray((table["instalment"] - halfway) / 280)


def late_payments(rows: int, noise: float, random: Random) -> pd.DataFrame:
    """Larger instalments are paid late more often, and sooner so on a revolving contract."""
    contract = random.choice(["fixed", "revolving"], rows)
    table = pd.DataFrame({"contract": contract, "instalment": random.uniform(300, 3200, rows).round()})
    return table.assign(late=draw_outcome(log_odds_late(table), noise, random))


def log_odds_churn(table: pd.DataFrame) -> np.ndarray:
    plan = table["plan"].map({"monthly": 1.1, "annual": 0.0, "two_year": -0.9}).astype(float)
    return np.asarray(-3.4 + plan + 0.035 * table["price"] - 0.03 * table["months"] + 0.35 * table["tickets"])


def churn(rows: int, noise: float, random: Random) -> pd.DataFrame:
    """Subscribers who leave: more at a high price, on the monthly plan, when new, and after support tickets."""
    table = pd.DataFrame(
        {
            "plan": random.choice(["monthly", "annual", "two_year"], rows, p=[0.5, 0.3, 0.2]),
            "price": random.normal(65, 16, rows).clip(20, 120).round(2),
            "months": random.integers(1, 61, rows),
            "tickets": random.poisson(1.3, rows),
            "region": random.choice(["north", "south", "east", "west"], rows),
        }
    )
    return table.assign(churned=draw_outcome(log_odds_churn(table), noise, random))


def trousers(rows: int, noise: float, random: Random) -> pd.DataFrame:
    """Three trouser sizes, from weight and height."""
    height = random.normal(170, 9, rows)
    weight = 70 + 0.4 * (height - 170) + random.normal(0, 10, rows)
    girth = (weight - 70) + 0.5 * (height - 170) + random.normal(0, 3.5 * noise, rows)
    size = np.array(["38", "42", "46"])[np.digitize(girth, [-6, 6])]
    return pd.DataFrame({"weight_kg": weight.round(1), "height_cm": height.round(1), "size": size})


def two_shapes(points: np.ndarray, side: np.ndarray, blur: float, random: Random) -> pd.DataFrame:
    x1, x2 = (points + random.normal(0, blur, points.shape)).round(3)
    return pd.DataFrame({"x1": x1, "x2": x2, "class": np.where(side, "B", "A")})


def moons(rows: int, noise: float, random: Random) -> pd.DataFrame:
    """Two interlocking half circles."""
    side = random.permutation(rows) % 2
    angle = random.uniform(0, np.pi, rows)
    arc = np.array([np.cos(angle), np.sin(angle)])
    return two_shapes(np.where(side, np.array([[1], [0.5]]) - arc, arc), side, 0.3 * noise, random)


def circles(rows: int, noise: float, random: Random) -> pd.DataFrame:
    """One ring inside another."""
    side = random.permutation(rows) % 2
    angle = random.uniform(0, 2 * np.pi, rows)
    return two_shapes(np.array([np.cos(angle), np.sin(angle)]) * np.where(side, 0.45, 1), side, 0.2 * noise, random)


@dataclass(frozen=True)
class Simulation:
    generate: Callable[[int, float, Random], pd.DataFrame]
    truth: Callable[[pd.DataFrame], np.ndarray] | None = None  # the target's mean, or the chance of yes at noise 1

    def draw(self, rows: int, noise: float = 1.0, seed: int = 0) -> pd.DataFrame:
        """A table whose last column is the target."""
        return self.generate(rows, noise, np.random.default_rng(seed))


SIMULATIONS = {
    "curve": Simulation(curve, true_curve),
    "advertising": Simulation(advertising, true_sales),
    "late_payments": Simulation(late_payments, lambda table: expit(log_odds_late(table))),
    "churn": Simulation(churn, lambda table: expit(log_odds_churn(table))),
    "trousers": Simulation(trousers),
    "moons": Simulation(moons),
    "circles": Simulation(circles),
}
