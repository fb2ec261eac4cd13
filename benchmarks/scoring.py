"""A call list: how often the range of its total holds, how right its reasons are, and how long it takes.

python -m benchmarks.scoring [coverage] [reasons] [speed]
"""

import sys
import time
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import expit

import mlcore
from mlcore.models import MODELS
from mlcore.scenarios.cases import contributions
from mlcore.scenarios.reasons import Explainer

Pair = tuple[pd.DataFrame, pd.DataFrame]  # the model's table and the file to score, each with the outcome `y`
PREDICTING = [name for name, model in MODELS.items() if model.uses_predictors]
TABLES = 200


def customers(random: np.random.Generator, rows: int) -> pd.DataFrame:
    frame = pd.DataFrame(random.normal(size=(rows, 3)), columns=["a", "b", "c"])
    frame["plan"] = random.choice(["monthly", "yearly"], rows)
    frame["worth"] = random.lognormal(3, 0.7, rows)
    risk = expit(-2 + 1.2 * frame.a - 0.7 * frame.b + (frame.plan == "monthly"))
    return frame.assign(y=np.where(random.random(rows) < risk, "yes", "no"))


def churn(random: np.random.Generator) -> Pair:
    return customers(random, 1500), customers(random, 1500)


def risky_only(random: np.random.Generator) -> Pair:
    return customers(random, 1500), customers(random, 3000).query("a > 0.7")


def amounts(random: np.random.Generator, new_rows: int = 3000) -> Pair:
    frame = pd.DataFrame(random.uniform(1, 5, (600 + new_rows, 2)), columns=["a", "b"])
    frame["y"] = (10 * frame.a + frame.b**2) * random.gamma(4, 1 / 4, len(frame))
    return frame[:600], frame[600:]


def few_amounts(random: np.random.Generator) -> Pair:
    return amounts(random, 20)


def patients(random: np.random.Generator) -> Pair:
    frame = pd.DataFrame({"patient": np.arange(1200) // 6, "a": random.normal(size=1200)})
    frame["y"] = 5 * frame.a + np.repeat(random.normal(0, 3, 200), 6) + random.normal(size=1200)
    return frame[:600], frame[600:]


def stores(random: np.random.Generator) -> Pair:
    """Each week has a surprise that all stores share."""
    frame = pd.MultiIndex.from_product([range(1, 65), range(1, 21)], names=["week", "store"]).to_frame(index=False)
    frame["price"] = random.normal(20, 2, len(frame))
    level = np.tile(random.normal(500, 50, 20), 64) + np.repeat(random.normal(0, 10, 64), 20)
    frame["y"] = level + frame.week - 10 * frame.price + random.normal(0, 10, len(frame))
    return frame[frame.week <= 60], frame[frame.week > 60]


def dated_stores(random: np.random.Generator) -> Pair:
    """With dates, a model also learns each month, from barely a year."""
    old, new = (
        each.assign(week=pd.Timestamp("2023-01-02") + pd.to_timedelta(7 * each.week, "D")) for each in stores(random)
    )
    return old, new


def series(random: np.random.Generator) -> Pair:
    """A week's surprise lingers in the next."""
    surprises = pd.Series(random.normal(0, 20, 112)).ewm(alpha=0.4).mean()
    frame = pd.DataFrame({"week": range(1, 113), "price": random.normal(20, 2, 112)})
    frame["y"] = 500 + frame.week - 10 * frame.price + surprises
    return frame[:104], frame[104:]


KINDS = (churn, risky_only, amounts, few_amounts, patients, stores, dated_stores, series)


def coverage(
    kind: Callable[[np.random.Generator], Pair], tables: int, value: str | None = None, model: str = "linear"
) -> tuple[float, float]:
    """The share of tables whose 90% range holds the real total, and its mean width over that of an ideal range."""
    held, widths, misses = 0, [], []
    for seed in range(tables):
        old, new = kind(np.random.default_rng(seed))
        problem = mlcore.define(old, "y")
        calls = mlcore.call_list(mlcore.fit(problem, model), new, 0.5 if problem.classes else None, value=value)
        truth = ((new.y == "yes" if problem.classes else new.y) * (new[value] if value else 1)).sum()
        total = calls.value_at_risk or calls.total
        held += total.low <= truth <= total.high
        widths.append(total.high - total.low)
        misses.append(abs(truth - total.expected))
    return held / tables, float(np.mean(widths) / (2 * np.quantile(misses, 0.9)))


def bent(rows: int, seed: int = 0) -> pd.DataFrame:
    """Twenty columns, with a curve, a product, and a near copy of the strongest."""
    random = np.random.default_rng(seed)
    x = pd.DataFrame(random.normal(size=(rows, 20))).add_prefix("x")
    x["x5"] = x.x0 + random.normal(0, 0.3, rows)
    return x.assign(y=3 * x.x0 + x.x1**2 - 1.5 * x.x2 + x.x3 * x.x4 + random.normal(size=rows))


def print_reasons() -> None:
    problem = mlcore.define(bent(3000), "y")
    for name in PREDICTING:
        model = mlcore.fit(problem, name, **{"trees": 100} if MODELS[name].ensemble else {})
        places = Explainer.learn(model, 0).main(problem.cells[:100])[0]
        exact = [contributions(model, problem.cells[row : row + 1], mlcore.Measure())[1].abs() for row in range(100)]
        named = [each[[problem.predictors[place] for place in row]] for each, row in zip(exact, places, strict=True)]
        first = np.mean([one.index[0] == two.index[0] for one, two in zip(exact, named, strict=True)])
        weight = sum(each.sum() for each in named) / sum(each[:3].sum() for each in exact)
        print(f"{name}: the same first reason in {first:.0%} of rows, and {weight:.0%} of the three largest's size")


def print_speed() -> None:
    problem, new = mlcore.define(bent(5000), "y"), bent(200_000, 1)
    for name in PREDICTING:
        model = mlcore.fit(problem, name, **{"trees": 100} if MODELS[name].ensemble else {})
        start = time.process_time()
        calls = mlcore.call_list(model, new, order="risk")
        middle = time.process_time()
        calls.table()
        print(f"{name}: {middle - start:.1f} s of CPU to score, {time.process_time() - middle:.1f} s for all reasons")


def print_coverage() -> None:
    for kind, value in [*((kind, None) for kind in KINDS), (churn, "worth")]:
        held, width = coverage(kind, TABLES, value)
        print(f"{kind.__name__} {value or ''}: {held:.0%} held, at {width:.1f} times the ideal width")


if __name__ == "__main__":
    parts = {"coverage": print_coverage, "reasons": print_reasons, "speed": print_speed}
    for part in sys.argv[1:] or parts:
        parts[part]()
