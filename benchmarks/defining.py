"""What the checks cost beside a bare `pd.read_csv`, and how that grows with the table."""

import io
from collections.abc import Iterator

import numpy as np
import pandas as pd

import mlcore
from benchmarks.timing import Row, best_time
from mlcore.tables import read_table


def table(rows: int, columns: int = 30) -> pd.DataFrame:
    """An id, a date, four categories, numbers, a leak and the target; one row in a hundred is a copy."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, columns - 8)).round(3)).add_prefix("x")
    y = (frame["x0"] + frame["x1"] + random.normal(size=rows)).round(3)
    texts = {f"kind{count}": random.choice([f"level {n}" for n in range(count)], rows) for count in (2, 5, 20, 200)}
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 1000, rows), "D")
    frame = frame.assign(**texts, day=days, tax=(0.12 * y).round(3), y=y)
    return frame.iloc[np.arange(rows) % (rows - rows // 100)].reset_index(drop=True).assign(id=np.arange(rows))


def coded(rows: int) -> pd.DataFrame:
    """A year and eight codes: no panel, but 92 sets of columns that might have been its unit."""
    random = np.random.default_rng(0)
    codes = {f"n{count}": random.integers(count, size=rows) for count in (3, 5, 7, 12, 30, 50, 99, 400)}
    return pd.DataFrame(codes).assign(year=random.integers(2010, 2020, rows), y=random.normal(size=rows))


def defining(frame: pd.DataFrame) -> float:
    return best_time(lambda: mlcore.define(frame, "y"), 3)


def run() -> Iterator[Row]:
    usual, wide = table(50_000), table(2000, 2000)
    for frame, goal in ((usual, 1 / 6), (wide, None), (coded(200_000), None)):
        data, size = frame.to_csv(index=False).encode(), "{:,} x {:,}".format(*frame.shape)
        bare = best_time(lambda data=data: pd.read_csv(io.BytesIO(data)), 3)
        ours = best_time(lambda data=data: mlcore.define(read_table(io.BytesIO(data)), "y"), 3)
        yield Row(f"read_table and define, {size}", "pd.read_csv", ours, bare, goal)
        yield Row(f"define, {size}", "pd.read_csv", defining(frame), bare, 1 / 2.5)
    yield Row("define, 500,000 x 30", "define, 50,000 x 30", defining(table(500_000)), defining(usual), 1 / 12)
