"""A second file is read as the first was, and comes back as it came."""

import csv
import io
from datetime import date, datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlcore
from mlcore.export.spreadsheet import inert
from mlcore.scenarios.downloads import scored_csv, scored_xlsx
from mlcore.scenarios.scoring import score
from mlcore.scenarios.second_file import example_file, read_like
from tests.tables.test_files import workbook

ROW = np.arange(40)
FRAME = pd.DataFrame({"state": ["SP", "RJ"] * 20, "size": 1 + ROW % 13 / 4, "y": np.sin(ROW) + ROW % 13})
MODEL = mlcore.fit(mlcore.define(FRAME, "y"), "linear")
ODD = [
    ["order", "sku", "", "state", "size", "sku", "when", "count"],
    ["A-77", "1.10", "1E5", "sp", "1.5", "NA", "01/02/24", "3"],
    ["12", "2.5", "999", "SP ", "2", " a  b ", "2024-03-01T10:00Z", "-18"],
    *[[str(n), "3.25", "7", "RJ", "2.25", "-", "", "5"] for n in range(9)],
]


def scored(data, model=MODEL, first=None):
    table = read_like(model.problem, io.BytesIO(data), first)
    return table, score(model, table.frame)


def cells(data, separator=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=separator))


def sheet(data):
    return [list(row) for row in openpyxl.load_workbook(io.BytesIO(data)).active.values]


@pytest.mark.parametrize("language", ["en", "pt"])
def test_every_cell_of_a_text_file_comes_back(language):
    table, result = scored("\n".join(map(",".join, ODD)).encode())
    assert [row[:8] for row in cells(scored_csv(table, result, language))] == ODD
    rows = sheet(scored_xlsx(table, result, language))
    assert [["" if cell is None else str(cell) for cell in row[:8]] for row in rows] == ODD
    assert (rows[1][4], rows[2][7]) == (1.5, -18)
    assert not table.doubts


def test_every_cell_of_a_workbook_or_parquet_file_comes_back():
    rows = [["state", "size", "code", "day", "paid"], ["sp", 2, "1.10", date(2024, 1, 2), True], ["RJ", 1.5, 7, "?", 0]]
    table, result = scored(workbook(Data=rows))
    back = [row[:5] for row in sheet(scored_xlsx(table, result, "en"))]
    assert back == [rows[0], ["sp", 2, "1.10", datetime(2024, 1, 2), True], rows[2]]
    assert cells(scored_csv(table, result, "pt"), ";")[2][:5] == ["RJ", "1,5", "7", "?", "0"]
    table, result = scored(pd.DataFrame({"state": ["sp"], "size": [2.5], "id": [2**62 + 1]}).to_parquet())
    assert sheet(scored_xlsx(table, result, "en"))[1][:3] == ["sp", 2.5, str(2**62 + 1)]
    assert cells(scored_csv(table, result, "en"))[1][:3] == ["sp", "2.5", str(2**62 + 1)]


@pytest.mark.parametrize("row", ["SP,", ",2"])
def test_one_row_with_a_blank_is_scored(row):
    result = scored(f"state,size\n{row}\n".encode())[1]
    assert np.isfinite(result.outputs).tolist() == [True]
    assert [note.id for note in result.notes] == ["what_if.blank_scored"]


def first_file(column, **options):
    text = "x;y\n" + "".join(f"{cell};{n * 7 % 11}\n" for n, cell in enumerate(column))
    first = mlcore.read_table(io.StringIO(text), **options)
    return first, mlcore.define(first, "y", ["x"], "regression", time="")


@pytest.mark.parametrize(
    ("column", "options", "cell", "value"),
    [
        ([f"{n % 9 + 1}.{n}25"[:5] for n in range(10, 50)], {"decimal": "."}, "2.500", 2.5),
        ([f"{n % 9 + 1}.{n}25"[:5] for n in range(10, 50)], {"decimal": ","}, "2.500", 2500),
        ([f"{n % 9 + 1}.5" for n in ROW], {"decimal": "."}, "2,500", 2.5),
        ([f"{n % 12 + 1}/{n % 7 + 1}/2023" for n in ROW], {"date_order": "mdy"}, "1/2/2024", pd.Timestamp("2024-1-2")),
        ([f"{n % 12 + 1}/{n % 27 + 1}/2023" for n in ROW], {}, "1/2/2024", pd.Timestamp("2024-1-2")),
        ([f"24-03-{n % 28 + 1:02}" for n in ROW], {}, "24-04-02", pd.Timestamp("2024-4-2")),
        ([*range(20, 58), 99, 99], {"missing_codes": {"x": [99]}}, "99", None),
        ([1, 2, 3, 4, 99] * 8, {"missing_codes": {"x": []}}, "99", 99),
        (range(20, 60), {}, "9999", None),
        ([*range(1, 39), "-", "-"], {"dash_is_zero": True}, "-", 0),
        ([f"{50 + n}:00" if n < 10 else f"1:{n}:00" for n in ROW], {}, "54:00", pytest.approx(0.9)),
    ],
)
def test_the_first_file_settles_what_the_second_leaves_open(column, options, cell, value):
    first, problem = first_file(column, **options)
    read = read_like(problem, io.StringIO(f"who;x\nAna;{cell}\n"), first).frame["x"][0]
    assert (None if pd.isna(read) else read) == value


def test_the_encoding_and_the_sheet_are_inherited_where_they_fit():
    first = mlcore.read_table(
        io.BytesIO(("x;y\n" + "Belém;1\nPará;2\nBelém;5\nPará;7\n" * 9).encode("cp850")), encoding="cp850"
    )
    problem = mlcore.define(first, "y", ["x"])
    for encoding in ("cp850", "utf-8"):
        assert read_like(problem, io.BytesIO("x;n\nBelém;1\n".encode(encoding)), first).frame["x"][0] == "Belém"
    book = workbook(Old=[["x", "y"], *[["Pará", 1]] * 9], New=[["x", "y"], *[["Belém", 2]] * 9])
    first = mlcore.read_table(io.BytesIO(book), sheet="New")
    assert read_like(problem, io.BytesIO(book), first).sheet == "New"
    assert read_like(problem, io.BytesIO(book), first, sheet="Old").sheet == "Old"


AWKWARD = ["-18", "+5", "=1+1", "x,=1+1", "a;@b", "NA", "-", "Total", "Fonte: IBGE", "kg", "007", "1,5", "TRUE", "x"]
LABELS = st.sampled_from(AWKWARD) | st.text("aAé1 ,;|\t\n\"'=+-@.#", min_size=1, max_size=6).map(str.strip).filter(bool)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(
    labels=st.lists(LABELS, min_size=2, max_size=5, unique_by=inert),
    name=st.sampled_from(["x", "-x", "a,=b", "2024"]),
    sizes=st.sampled_from(
        [None, ROW / 8 - 2, 1.125 + ROW, np.where(ROW % 2, 850, 1.125), np.where(ROW % 3, ROW, np.nan)]
    ),
    language=st.sampled_from(["en", "pt"]),
)
def test_the_example_file_makes_its_round_trip(labels, name, sizes, language):
    frame = pd.DataFrame({name: (labels * 20)[:40], "y": np.sin(ROW)})
    frame = frame if sizes is None else frame.assign(size=sizes)
    model = mlcore.fit(mlcore.define(frame, "y", list(frame.columns.drop("y"))), "linear")
    example = example_file(model.problem, language)
    table, result = scored(example, model)
    assert result.outputs == pytest.approx(model.predict(frame.head(20)))
    separator = ";" if language == "pt" else ","
    back = scored_csv(table, result, language)
    assert [row[: frame.shape[1]] for row in cells(back, separator)] == cells(example, separator)
    for cell in (cell for separator in ",;" for row in cells(back, separator) for cell in row):
        assert not cell.lstrip().startswith(("=", "@"))


@pytest.mark.parametrize(
    ("name", "written", "back"),
    [
        ("price", ["27.10", "3.25"], [27.1, 3.25]),
        *[(name, ["27.10", "3.25"], ["27.10", "3.25"]) for name in ("SKU", "cod_produto", "item", "version")],
        ("v", ["0.0", "-0.0", "2.5"], [0, 0, 2.5]),
        ("v", ["1.10", "1.1"], ["1.10", "1.1"]),
        ("v", ["007", "1E5"], ["007", "1E5"]),
    ],
)
def test_a_code_keeps_its_spelling_even_where_the_model_reads_it_as_a_number(name, written, back):
    model = mlcore.fit(mlcore.define(FRAME.rename(columns={"size": name}), "y", ["state", name]), "linear")
    table, result = scored("\n".join([f"state,{name}", *(f"SP,{cell}" for cell in written)]).encode(), model)
    assert [row[1] for row in sheet(scored_xlsx(table, result, "en"))[1:]] == back


def test_many_columns_with_the_same_doubt_share_one_sentence():
    frame = pd.DataFrame(np.random.default_rng(0).uniform(size=(60, 6)), columns=list("abcdey"))
    model = mlcore.fit(mlcore.define(frame, "y"), "linear")
    new = frame.head(20).copy()
    new.loc[0, list("abcde")] = 2
    new.loc[1:2, "d"] = 2
    new.loc[5, list("abc")] = np.nan
    result = score(model, new)
    *blanks, beyond, _ = result.notes
    assert [note.values["column"] for note in blanks] == ["a", "b", "c"]
    assert str(beyond).endswith("range seen in 5 columns: “d”, “a”, “b”, “c”, “e”. None has more than 3.")
    new.loc[5, "e"] = np.nan
    assert score(model, new).notes[0].values == {"count": 4, "columns": ["a", "b", "c", "e"], "most": 1}
    assert result.doubts[:2].tolist() == ["a, b, c, d, e", "d"]
