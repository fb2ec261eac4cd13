"""`read_table` against pandas, and against itself on a tenth of the rows."""

import io
from collections.abc import Iterator

import numpy as np
import pandas as pd
import xlsxwriter

from benchmarks.timing import Row, best_time
from mlcore.notes import InputError
from mlcore.tables import limits, read_table

ROWS = 50_000
REFUSAL_SECONDS = 2.0


def usual_table(rows: int) -> pd.DataFrame:
    """Thirty columns: measurements, counts and labels."""
    random = np.random.default_rng(0)
    columns = {f"measure_{i}": random.normal(50, 20, rows).round(2 + i % 3) for i in range(18)}
    columns |= {f"count_{i}": random.integers(0, 10 ** (1 + i), rows) for i in range(6)}
    columns |= {f"label_{i}": random.choice(["north", "south", "east", "west"], rows) for i in range(6)}
    return pd.DataFrame(columns)


def as_workbook(frame: pd.DataFrame, far_cell: bool = False) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for index, name in enumerate(frame):
            sheet.write_column(0, index, [name, *frame[name].tolist()])
        if far_cell:
            sheet.write(1_000_000, 16_000, 1)
    return file.getvalue()


def reading_time(data: bytes, repeats: int = 5) -> float:
    return best_time(lambda: read_table(io.BytesIO(data)), repeats)


def refusal_time(data: bytes) -> float:
    def refuse() -> None:
        try:
            read_table(io.BytesIO(data))
        except InputError:
            return
        raise AssertionError("the file was not refused")

    return best_time(refuse, 1)


def run() -> Iterator[Row]:
    frame = usual_table(ROWS)
    clean = frame.to_csv(index=False).encode()
    ours = reading_time(clean)
    yield Row("Read a CSV, 50,000 x 30", "pd.read_csv", ours, best_time(lambda: pd.read_csv(io.BytesIO(clean))), 1 / 5)

    brazilian = frame.to_csv(index=False, sep=";", decimal=",").encode()
    told = best_time(lambda: pd.read_csv(io.BytesIO(brazilian), sep=";", decimal=","))
    yield Row("The same with decimal commas", "pd.read_csv, told the format", reading_time(brazilian), told, None)

    longer = clean + clean.partition(b"\n")[2] * 9
    yield Row("Read a CSV, 500,000 x 30", "ten times 50,000 x 30", reading_time(longer, 3), 10 * ours, 10 / 12)

    workbook = as_workbook(frame)
    default = best_time(lambda: pd.read_excel(io.BytesIO(workbook)), 1)
    yield Row("Read a workbook, 50,000 x 30", "pd.read_excel", reading_time(workbook, 2), default, 3)

    refused = {
        "100 MB of short rows": b"1,2\n" * (limits.MAX_BYTES // 4),
        "45 million cells": (b"1," * 49 + b"1\n") * 900_000,
        "a workbook with a far-away cell": as_workbook(frame.head(), far_cell=True),
    }
    for what, data in refused.items():
        yield Row(f"Refuse {what}", "two seconds", refusal_time(data), REFUSAL_SECONDS, 1)
