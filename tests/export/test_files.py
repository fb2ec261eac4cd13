"""Downloads keep numbers as numbers and text as text."""

import ast
import csv
import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlcore
from mlcore import export
from mlcore.export.data import GUARD, guarded
from mlcore.export.spreadsheet import to_csv, to_xlsx
from mlcore.source import quoted
from tests.export.cases import setup_of

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", " =1", "a;=1", "x,=1+1", 'x,"=1+1']
quickly = settings(derandomize=True, deadline=None, database=None)


def cells(data, separator=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=separator))


def is_live(cell):
    return cell.lstrip().startswith(tuple("=+-@")) and not re.fullmatch(r"-|[-+][\d.,]+(e[-+]?\d+)?", cell.strip())


def test_csv_follows_the_language():
    frame = pd.DataFrame(
        {"preço": [-1.5, np.nan], "n": [-2, 3], "mixed": [-0.25, "a.b"], "day": pd.to_datetime(["2024-03-01", None])}
    )
    assert to_csv(frame) == "\ufeffpreço,n,mixed,day\r\n-1.5,-2,-0.25,2024-03-01\r\n,3,a.b,\r\n".encode()
    assert to_csv(frame, "pt") == "\ufeffpreço;n;mixed;day\r\n-1,5;-2;-0,25;2024-03-01\r\n;3;a.b;\r\n".encode()


@pytest.mark.parametrize("dtype", ["float32", "Float64", "float64[pyarrow]", "category"])
def test_every_kind_of_decimal_gets_its_comma(dtype):
    frame = pd.DataFrame({"a": pd.Series([-1.5, None]).astype(dtype), "b": [1, 2]})
    assert cells(to_csv(frame, "pt"), ";") == [["a", "b"], ["-1,5", "1"], ["", "2"]]


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
@pytest.mark.parametrize(("language", "separator"), [("en", ","), ("pt", ";"), ("en", ";"), ("pt", ",")])
def test_csv_holds_no_formula(dtype, language, separator):
    frame = pd.DataFrame({"n": 1, "=name": pd.Series(FORMULAS, dtype=dtype)})
    rows = cells(to_csv(frame, language), separator)
    assert len(rows) == len(FORMULAS) + 1
    assert not any(is_live(cell) for row in rows for cell in row)


def test_a_negative_number_and_the_next_cell_do_not_join_into_a_formula():
    data = to_csv(pd.DataFrame({"n": [-2], "text": ["5+A1;"]}))
    assert cells(data)[1] == ["-2", "5+A1;"]
    assert data.splitlines()[1].startswith(b'"-2","5')


def test_xlsx_keeps_text_as_it_is():
    texts = [*FORMULAS, "{=1+1}", "https://example.com", "mailto:a@example.com", "<r><t>x</t></r>", "0012"]
    sheet = openpyxl.load_workbook(io.BytesIO(to_xlsx(pd.DataFrame({"=name": texts})))).active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"]] == [
        (text, "s", None) for text in ["=name", *texts]
    ]


def test_xlsx_keeps_types():
    moment = pd.Timestamp("2024-03-01 10:30")
    frame = pd.DataFrame(
        {"a": [-1.5, np.inf], "b": pd.array([None, -2]), "c": [True, False], "d": [moment.tz_localize("UTC"), pd.NaT]}
    )
    rows = list(openpyxl.load_workbook(io.BytesIO(to_xlsx(frame))).active.values)
    assert rows == [("a", "b", "c", "d"), (-1.5, None, True, moment), ("inf", -2, False, None)]


@pytest.mark.parametrize("column", [np.zeros(2**20), ["x" * 40_000]])
def test_xlsx_refuses_what_excel_would_cut(column):
    with pytest.raises(mlcore.InputError, match="CSV"):
        to_xlsx(pd.DataFrame({"a": column}))


def test_the_data_file_holds_no_formula_and_the_very_numbers():
    setup = setup_of("three_awkward", "linear")
    data = export.data_file(setup)
    assert not any(is_live(cell) for row in cells(data) for cell in row)
    table = pd.read_csv(io.BytesIO(data))
    np.testing.assert_array_equal(table["size"], setup.problem.frame["size"])
    for number, split in enumerate(setup.splits, 1):
        np.testing.assert_array_equal(np.flatnonzero(table["fold_"] == number), split.test)


@quickly
@given(st.text("=+-@;'\" \t\na,"))
def test_guarded_text_is_inert_and_comes_back(text):
    assert re.sub(GUARD, r"\1", guarded(text)) == text
    assert guarded(text).strip()
    assert not any(is_live(part) for part in re.split("[;,\t\n]", guarded(text)))


@quickly
@given(st.text())
def test_quoted_text_is_one_literal_on_one_line(text):
    assert ast.literal_eval(quoted(text)) == text
    assert quoted(text).isprintable()
