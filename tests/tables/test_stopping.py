"""Reading offers a stop all along, so that a closed tab ends it."""

import io

import pandas as pd
import pytest

from mlcore import read_table
from mlcore.progress import watching
from mlcore.tables import workbooks

FRAME = pd.DataFrame({"price": range(30), "shop": ["a", "b", "c"] * 10})


def workbook():
    file = io.BytesIO()
    FRAME.to_excel(file, index=False, engine="openpyxl")
    return file


def stops_offered(file):
    shares = []
    with watching(shares.append):
        read_table(file)
    return len(shares)


def test_each_column_offers_a_stop_when_it_is_guessed_and_when_it_is_read():
    assert stops_offered(io.StringIO(FRAME.to_csv(index=False))) == 2 * len(FRAME.columns)


def test_each_batch_of_a_workbook_offers_a_stop(monkeypatch):
    in_one_batch = stops_offered(workbook())
    monkeypatch.setattr(workbooks, "BATCH_CELLS", 20)  # ten of its 31 rows
    assert stops_offered(workbook()) == in_one_batch + 3


def test_a_stop_is_not_taken_for_a_damaged_file():
    def stop(share):
        raise MemoryError

    with watching(stop), pytest.raises(MemoryError):
        read_table(workbook())
