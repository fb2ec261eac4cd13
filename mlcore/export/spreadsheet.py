"""A table as a CSV or Excel file in which the user's text is never a live formula or link."""

import csv
import datetime
import io
import math
import numbers
import re
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter

from mlcore.notes import InputError

# A spreadsheet in another language cuts a line at another separator, and then heeds no quotation mark.
CELL_START = r"(^|[,;\t\r\n])"
FORMULA_START = re.compile(rf"""^(?=[\t\r])|{CELL_START}(?=[\s"]*[=+\-@])""")
NO_FORMULA = re.compile(r" *(-|[-+] ?\d[\d.,]*([eE][-+]?\d+)?%?) *", re.ASCII)  # a dash, or a number with its sign
EXCEL_ROWS = 1_048_575
EXCEL_COLUMNS = 16_384
EXCEL_CHARACTERS = 32_767
EXCEL_FIRST_YEAR = 1900
COLUMN_WIDTH = 18


def inert(text: str) -> str:
    """The text, with an apostrophe wherever a spreadsheet would start a formula.

    >>> inert("=1+1"), inert("a-b"), inert("-18")
    ("'=1+1", 'a-b', '-18')
    """
    return text if NO_FORMULA.fullmatch(text) else FORMULA_START.sub(r"\1'", text)


def to_csv(frame: pd.DataFrame, language: str = "en") -> bytes:
    """The columns, without the index, as Excel expects them in that language."""
    separator, decimal = (";", ",") if language == "pt" else (",", ".")

    def cell(value: Any) -> Any:
        if isinstance(value, numbers.Number):
            return str(value).replace(".", decimal)
        return inert(str(value))

    def written(column: pd.Series) -> pd.Series:
        return column if column.dtype.kind in "biufM" else column.astype(object).map(cell, na_action="ignore")

    table = pd.DataFrame({position: written(column) for position, (_, column) in enumerate(frame.items())})
    header = [inert(str(name)) for name in frame.columns]
    write = partial(table.to_csv, index=False, header=header, sep=separator, decimal=decimal, lineterminator="\r\n")
    text = write()
    if separator == "," and re.search(r"(?m)^[-+].*;", text):  # cut at its semicolon, -2,5+A1; is one formula
        text = write(quoting=csv.QUOTE_ALL)
    return text.encode("utf-8-sig")  # without the mark, Excel garbles accents


def to_xlsx(frame: pd.DataFrame) -> bytes:
    """The columns, without the index, as a workbook of one sheet."""
    if len(frame) > EXCEL_ROWS or frame.shape[1] > EXCEL_COLUMNS:
        raise InputError("too_large_for_excel", rows=EXCEL_ROWS, columns=EXCEL_COLUMNS)
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "remove_timezone": True}) as book:
        sheet = book.add_worksheet()
        day, moment = (book.add_format({"num_format": form}) for form in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"))
        clock = book.add_format({"num_format": "[h]:mm:ss"})
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        sheet.set_column(0, frame.shape[1] - 1, COLUMN_WIDTH)
        for position, (name, column) in enumerate(frame.items()):
            write_text(sheet, 0, position, str(name))
            for row, value in zip(np.flatnonzero(column.notna()).tolist(), column.dropna(), strict=True):
                if isinstance(value, bool | np.bool_):
                    sheet.write_boolean(row + 1, position, bool(value))
                elif is_exact_number(value):
                    sheet.write_number(row + 1, position, value)
                elif isinstance(value, datetime.date) and value.year >= EXCEL_FIRST_YEAR:
                    has_time = isinstance(value, datetime.datetime) and value.time() != datetime.time()
                    sheet.write_datetime(row + 1, position, value, moment if has_time else day)
                elif isinstance(value, datetime.time | datetime.timedelta):
                    sheet.write_datetime(row + 1, position, value, clock)
                elif value != "":
                    write_text(sheet, row + 1, position, str(value))
    return file.getvalue()


def is_exact_number(value: Any) -> bool:
    """Excel keeps 15 digits, which would change a long identifier."""
    if isinstance(value, numbers.Integral):
        return abs(int(value)) < 10**15
    return isinstance(value, numbers.Real | Decimal) and math.isfinite(value)


def write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if len(text) > EXCEL_CHARACTERS:
        raise InputError("too_long_for_excel", text=text, characters=EXCEL_CHARACTERS)
    if text.startswith("<r>") and text.endswith("</r>"):  # whole, XlsxWriter would take this for its own markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)
