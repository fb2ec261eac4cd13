"""Workbooks, Parquet, limits and files that are no table."""

import io
import zipfile
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
import xlsxwriter
from PIL import Image

from mlcore.notes import InputError
from mlcore.tables import limits, read_table

FILES = Path(__file__).with_name("files")
ROWS = [["x", "y"], *([index, index * 1.5] for index in range(1, 9))]


def workbook(edit=lambda book: None, **sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
        edit(book)
    return file.getvalue()


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def ods_with(rows):
    """The sample ODS file, with more rows at the end of its sheet."""
    with zipfile.ZipFile(FILES / "titled.ods") as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["content.xml"] = parts["content.xml"].replace(b"</table:table>", rows.encode() + b"</table:table>")
    return zipped(parts)


def ods_row(rows=1, columns=1, value='office:value-type="float" office:value="1"'):
    cell = f'<table:table-cell table:number-columns-repeated="{columns}" {value}/>'
    return f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'


def parquet(**columns):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pa.table(columns), file)
    return file.getvalue()


def picture(format):
    file = io.BytesIO()
    Image.effect_noise((40, 40), 50).save(file, format)
    return file.getvalue()


def read(data, **options):
    table = read_table(io.BytesIO(data), **options)
    assert all(note.text("en") != note.text("pt") for note in table.notes)
    return table


def refusal(data, **options):
    with pytest.raises(InputError) as caught:
        read(data, **options)
    assert caught.value.note.text("en") != caught.value.note.text("pt")
    return caught.value.id.removeprefix("tables.")


@pytest.mark.parametrize("name", ["titled.xls", "titled.ods"])
def test_older_and_open_formats(name):
    table = read_table(FILES / name)
    assert table.frame.to_dict("list") == {
        "loja": ["007", "012", "120"],
        "dia": list(pd.to_datetime(["2023-01-02", "2023-01-03", "2023-02-01"])),
        "preço": [1.234, 2.5, 4.125],
    }
    assert (table.name, table.header, table.doubts) == (name, 3, ())


def test_stored_values_keep_their_meaning():
    rows = [
        ["weight", "when", "paid", "code", "rate"],
        [1.234, datetime(2023, 1, 2, 10, 30), True, 123456789012, 0.125],
        [2.345, date(2023, 2, 1), False, "007", "25%"],
        ["3,5", "25/03/2023", True, 5, 0.5],
    ]
    assert read(workbook(Data=rows)).frame.to_dict("list") == {
        "weight": [1.234, 2.345, 3.5],
        "when": [pd.Timestamp(when) for when in ("2023-01-02 10:30", "2023-02-01", "2023-03-25")],
        "paid": ["TRUE", "FALSE", "TRUE"],
        "code": ["123456789012", "007", "5"],
        "rate": [0.125, 0.25, 0.5],
    }


def test_rows_are_numbered_as_in_the_spreadsheet():
    table = read(workbook(Data=[[], [], *([None, None, *row] for row in [*ROWS, ["Total", 54]])]))
    assert (table.header, table.frame.shape) == (3, (8, 2))
    assert [note.values["lines"] for note in table.notes] == [[12]]


def test_a_choice_of_sheets_is_a_doubt_and_can_be_switched():
    data = workbook(Cover=[["Read me"]], Jan=ROWS[:7], Feb=ROWS, Blank=[])
    table = read(data)
    assert (table.sheet, table.sheets) == ("Jan", ("Cover", "Jan", "Feb", "Blank"))
    assert [note.values["others"] for note in table.doubts] == [["Feb"]]
    assert (len(read(data, sheet="Feb").frame), read(data, sheet="Feb").doubts) == (8, ())
    assert (refusal(data, sheet="Mar"), refusal(data, sheet="Blank")) == ("no_such_sheet", "empty_sheet")


def test_a_cell_merged_down_belongs_to_each_row():
    rows = [["zone", "y"], [None, 1], [None, 2], ["South", 4]]
    data = workbook(lambda book: book.worksheets()[0].merge_range("A2:A3", "North"), Data=rows)
    assert read(data).frame["zone"].tolist() == ["North", "North", "South"]


def test_far_away_formatting_is_harmless():
    data = workbook(lambda book: book.worksheets()[0].write_blank(10**6, 16_000, None, book.add_format()), Data=ROWS)
    assert read(data).frame.shape == (8, 2)
    assert read(ods_with(ods_row(1_048_000, 1024, value=""))).frame.shape == (3, 3)


def test_parquet():
    table = read(
        parquet(
            id=[2**62 + 1, None],
            size=[1.234, float("inf")],
            price=[Decimal("1.250"), Decimal("2.500")],
            zone=pa.array(["a", "b"]).dictionary_encode(),
            paid=[True, False],
            day=[date(2023, 1, 2), date(2023, 2, 1)],
            at=pa.array([datetime(2023, 1, 2, 15)] * 2, pa.timestamp("ns", "America/Sao_Paulo")),
            tags=[[1], [2]],
        )
    )
    assert table.frame.iloc[0].to_dict() == {
        "id": str(2**62 + 1),
        "size": 1.234,
        "price": 1.25,
        "zone": "a",
        "paid": "True",
        "day": pd.Timestamp("2023-01-02"),
        "at": pd.Timestamp("2023-01-02 12:00"),
    }
    assert {note.id for note in table.notes} == {"tables.nested", "tables.codes", "tables.infinite"}


PROSE = b"Dear all, here is the report.\nSales rose in May, and fell in June.\nWe shall meet, as agreed, on Monday.\n"
REFUSED = {
    "nothing": (lambda: b"", "empty"),
    "blank lines": (lambda: b"\xef\xbb\xbf \r\n;;\r\n", "empty"),
    "blank workbook": (lambda: workbook(Data=[]), "empty"),
    "png": (lambda: picture("png"), "not_a_table"),
    "jpeg": (lambda: picture("jpeg"), "not_a_table"),
    "pdf": (lambda: b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n", "not_a_table"),
    "json": (lambda: b'[\n {"a": 1, "b": 2},\n {"a": 3, "b": 4}\n]', "not_a_table"),
    "json lines": (lambda: b'{"a":1,"b":2}\n{"a":3,"b":4}\n', "not_a_table"),
    "html": (lambda: b"<!DOCTYPE html>\n<p>1,2</p>\n<p>3,4</p>", "web_page"),
    "html saved as xls": (lambda: b'\xef\xbb\xbf<meta charset="utf-8"><table><tr><td>1</td></tr></table>', "web_page"),
    "prose": (lambda: PROSE, "not_a_table"),
    "prose with semicolons": (lambda: PROSE.replace(b",", b";"), "not_a_table"),
    "document": (lambda: zipped({"word/document.xml": "<a/>"}), "not_a_table"),
    "cut workbook": (lambda: workbook(Data=ROWS)[:-300], "damaged"),
    "cut xls": (lambda: (FILES / "titled.xls").read_bytes()[:900], "damaged"),
    "cut parquet": (lambda: b"PAR1" + parquet(a=[1])[-30:], "damaged"),
    "bytes": (lambda: b"1" * (limits.MAX_BYTES + 1), "too_large"),
    "rows": (lambda: b"a,b\n" + b"1,2\n" * (limits.MAX_ROWS + 1), "too_many_rows"),
    "many more rows": (lambda: b"a,b\n" + b'"1",2\n' * 2 * limits.MAX_ROWS, "too_many_rows"),
    "columns": (lambda: b"a," * limits.MAX_COLUMNS + b"a\n" + b"1," * limits.MAX_COLUMNS + b"1", "too_many_columns"),
    "cells": (lambda: (b"1" + b"," * 999 + b"\n") * 31_000, "too_many_cells"),
    "parquet rows": (lambda: parquet(a=pa.nulls(limits.MAX_ROWS + 1, pa.int8())), "too_many_rows"),
    "parquet text": (
        lambda: parquet(a=pa.DictionaryArray.from_arrays([0] * 50_000, ["x" * 50_000])),
        "unpacks_too_far",
    ),
    "bomb": (lambda: zipped({"xl/workbook.xml": b" " * (limits.MAX_BYTES + 1)}), "unpacks_too_far"),
    "shared string": (lambda: workbook(Data=[["x" * 32_000] * 100] * 400), "unpacks_too_far"),
    "far cell": (lambda: workbook(lambda book: book.worksheets()[0].write(900_000, 25, 1), Data=ROWS), "far_cell"),
    "far ods cell": (lambda: ods_with(ods_row(900_000, value="") + ods_row()), "far_cell"),
    "repeated ods cell": (lambda: ods_with(ods_row(900_000, 1000)), "too_many_cells"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusals(case):
    make, id = REFUSED[case]
    assert refusal(make()) == id


def test_the_limits_themselves_are_allowed():
    assert read(b"a,b\n" + b"1,2\n" * limits.MAX_ROWS).frame.shape == (limits.MAX_ROWS, 2)
    assert read(b"a," * limits.MAX_COLUMNS + b"\n" + b"1," * limits.MAX_COLUMNS).frame.shape == (1, limits.MAX_COLUMNS)


def test_a_missing_file_is_an_input_error(tmp_path):
    with pytest.raises(InputError, match="could not be opened"):
        read_table(tmp_path / "absent.csv")


def test_one_upload_can_be_read_twice():
    upload = io.BytesIO(b"a,b\n1,2\n")
    assert read_table(upload).frame.equals(read_table(upload, name="again").frame)
