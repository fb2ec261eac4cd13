"""Tables and setups for the tests of both scripts."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import mlcore
from mlcore.metrics import metrics_for
from mlcore.models import MODELS
from mlcore.setup import Setup
from mlcore.splits import Split

SAMPLES = Path(__file__).parents[2] / "sample_data"
ROWS = 120
QUICK = {name: {"trees": 8} for name, model in MODELS.items() if model.axis == "trees"}
AWKWARD_NAMES = [
    'it\'s "x"',
    "a[0]<1",
    "two\r\nlines",
    "`tick`",
    "back\\",
    "=1+1",
    "preço (R$)",
    '"); quit(); ("',
    "if",
]
AWKWARD_LABELS = ["NA", "0012", "12", "=A1", "'=A1", "-", "a;@b", "a b", "a.b", 'q"\\', "x\ny", "Água", "null", " "]


def sample(name):
    return pd.read_csv(SAMPLES / f"{name}.csv")


def simulated():
    """Numbers, a category and a date, all with gaps, and a target for each task."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "size": random.normal(50, 10, ROWS),
            "region": random.choice(["north", "South", "east"], ROWS, p=[0.5, 0.3, 0.2]),
            "rooms": pd.array(random.integers(1, 90, ROWS), "Int64"),
            "when": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.permutation(ROWS) * 173, "h"),
            "new": random.random(ROWS) < 0.4,
        }
    )
    signal = frame["size"] + 3 * (frame["region"] == "east") + random.normal(0, 9, ROWS)
    for name in ("size", "region", "rooms", "when"):
        frame[name] = frame[name].mask(random.random(ROWS) < 0.06)
    return frame, {
        "number": signal,
        "two": np.where(signal > 46, "yes", "no"),  # the rarer class, and so the positive one, sorts first
        "three": np.array([2, 10, 7])[np.digitize(signal, [45, 56])],
    }


@cache
def problem(name):
    """A task (number, two, three) on the simulated table, or one of the harder tables."""
    frame, targets = simulated()
    random = np.random.default_rng(1)
    task, _, kind = name.partition("_")
    frame["y"], target = targets[task], "y"
    if kind == "awkward":
        frame = frame.assign(fold=random.random(ROWS), split=random.random(ROWS), when_month=random.random(ROWS))
        frame["region"] = random.choice(AWKWARD_LABELS, ROWS)
        frame[AWKWARD_NAMES] = random.normal(size=(ROWS, len(AWKWARD_NAMES)))
        if task != "number":
            frame["y"] = frame["y"].map({"yes": "=sim", "no": "NA", 2: "0012", 10: 'não "\\', 7: "+1"})
        target = "@y\n`z`"
        frame = frame.rename(columns={"y": target, "region": "-a'b\\", "new": ""})
    elif kind == "pooled":
        frame = pd.concat([frame, frame.assign(size=frame["size"] + random.normal(size=ROWS))], ignore_index=True)
        frame["city"] = [f"city {number}" for number in random.integers(0, 40, len(frame))]
    elif kind == "rare":  # a reference level and another level that each have one row
        frame.loc[3, "region"], frame.loc[4, "region"] = "Alone", "west"
    elif kind == "crowded":  # 150 shops of four rows, and timestamps that have every part
        frame = pd.concat([frame] * 5, ignore_index=True)
        frame["size"] += random.normal(size=len(frame))
        frame["when"] += pd.to_timedelta(random.integers(0, 10**6, len(frame)), "min")
        frame["shop"] = [f"shop {number}" for number in random.permutation(len(frame)) % 150]
        return mlcore.define(frame, target, unit="shop", time="")
    elif kind == "paired":  # shops that differ greatly, some of them with one row
        shop = np.arange(3 * ROWS) % 200
        frame = pd.DataFrame({"shop": shop.astype(str), "size": random.normal(size=len(shop))})
        frame["y"] = 30 * np.sin(shop) + frame["size"] + random.normal(size=len(shop))
        return mlcore.define(frame, target, unit="shop", time="")
    elif kind == "units":  # extreme units, and a column with one blank
        frame["size"] = frame["size"].fillna(50).mask(frame.index == 7) * 1e-9
        frame["rooms"] += 1_700_000_000
        frame["y"] = 100 + frame["y"] * 1e-5
    elif kind == "plain":
        frame = frame[["size", "y"]].dropna()
    predictors = [column for column in frame.columns if column != target]
    return mlcore.define(frame, target, predictors, "regression" if task == "number" else "classification", time="")


def splits_of(problem, scheme):
    match scheme:
        case "none":
            return []
        case "one":
            return [mlcore.holdout(problem)]
        case "shuffled":
            order = np.random.default_rng(0).permutation(len(problem))
            return [Split(order[:60], order[70:])]
        case "several":
            return [mlcore.holdout(problem, seed=seed) for seed in range(3)]
        case "inner":  # folds inside the training rows
            train = mlcore.holdout(problem).train
            return [Split(train[each.train], train[each.test]) for each in mlcore.make_folds(problem.take(train), 3)]
        case "repeated":
            return mlcore.make_folds(problem, 3, repeats=2)
        case "time":
            return mlcore.make_folds(problem, 3, "time")
        case "each":
            return mlcore.make_folds(problem, np.arange(len(problem)))
    return mlcore.make_folds(problem, 3)


def setup_of(table, model, settings=None, scheme="folds", grid=None, metrics=None, rows=None):
    question = problem(table) if isinstance(table, str) else table
    question = question.take(np.arange(rows)) if rows else question
    metrics = metrics or metrics_for(question.task)
    return Setup(question, model, settings or {}, splits_of(question, scheme), metrics, grid or {}, seed=3)
