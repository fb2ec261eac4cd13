"""What-if against the plain way: edit a copy of the table, predict with a pipeline, and bootstrap by refitting."""

import tracemalloc
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import mlcore
from benchmarks.timing import Row, best_time
from mlcore.teaching.simulate import SIMULATIONS

CUT = {"price": mlcore.Scale(0.9)}
REFITS, TIMED_REFITS = 100, 3  # the plain bootstrap's time is scaled up from a few refits
MOST_BYTES = 2 * 10**9


def customers(rows: int) -> pd.DataFrame:
    """The churn table, widened to 20 columns."""
    extra = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 14))).add_prefix("x")
    return pd.concat([SIMULATIONS["churn"].draw(rows), extra], axis=1)


def plain_fit(frame: pd.DataFrame) -> Pipeline:
    encode = make_column_transformer((OneHotEncoder(drop="first"), ["plan", "region"]), remainder=StandardScaler())
    return make_pipeline(encode, LogisticRegression(C=np.inf)).fit(frame.drop(columns="churned"), frame["churned"])


def plain_effect(model: Pipeline, frame: pd.DataFrame) -> float:
    rows = frame[frame["plan"] == "monthly"].drop(columns="churned")
    return (model.predict_proba(rows.assign(price=rows["price"] * 0.9)) - model.predict_proba(rows))[:, 1].mean()


def rows_for(size: int) -> Iterator[Row]:
    frame = customers(size)
    name = f"{size:,} x {frame.shape[1]}"
    monthly = frame["plan"] == "monthly"

    def plain_refit() -> float:
        return plain_effect(plain_fit(frame.sample(frac=1, replace=True, random_state=0)), frame)

    bootstrap = REFITS * best_time(plain_refit, TIMED_REFITS)
    problem = mlcore.define(frame, "churned")
    for which, changes in (("first", CUT), ("next", {"months": mlcore.Shift(3)})):
        ours = best_time(partial(mlcore.what_if, problem, changes, monthly), 1)
        yield Row(f"What-if, {which} answer with its range, {name}", f"{REFITS} pipeline refits", ours, bootstrap)


def peak_bytes(size: int) -> int:
    """The most that arrays take, from making the table to the first interval."""
    tracemalloc.start()
    try:
        frame = customers(size)
        assert mlcore.what_if(mlcore.define(frame, "churned"), CUT, frame["plan"] == "monthly").interval[1] < 0
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def run() -> Iterator[Row]:
    yield from rows_for(5000)
    yield from rows_for(200_000)
    if (peak := peak_bytes(500_000)) > MOST_BYTES:
        raise MemoryError(f"What-if on 500,000 rows took {peak:,} bytes.")
