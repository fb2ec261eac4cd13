"""A table as a CSV or Excel file in which the user's text is never a live formula or link."""

import codecs
import csv
import io
import numbers
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name, xl_rowcol_to_cell

from mlcore.export.excel_cells import BOLD, STYLES, cells_of, row_of, text_cell
from mlcore.notes import InputError

# A spreadsheet in another language cuts a line at another separator, and then heeds no quotation mark.
CELL_START = r"(^|[,;\t\r\n])"
FORMULA_START = re.compile(rf"""^(?=[\t\r])|{CELL_START}(?=[\s"]*[=+\-@])""")
NO_FORMULA = re.compile(r" *(-|[-+] ?\d[\d.,]*([eE][-+]?\d+)?%?) *", re.ASCII)  # a dash, or a number with its sign
EXCEL_ROWS = 1_048_575
EXCEL_COLUMNS = 16_384
COLUMN_WIDTH = 18
CELLS_AT_A_TIME, FEWEST_ROWS = 25_000, 50
LONG_ROWS = 10_000
SHEET = "xl/worksheets/sheet1.xml"


@dataclass(frozen=True)
class LongTable:
    """A table that is made a stretch of rows at a time, so that it never stands in memory whole."""

    length: int
    stretch: Callable[[slice], pd.DataFrame]


def inert(text: str) -> str:
    """The text, with an apostrophe wherever a spreadsheet would start a formula.

    >>> inert("=1+1"), inert("a-b"), inert("-18")
    ("'=1+1", 'a-b', '-18')
    """
    return text if NO_FORMULA.fullmatch(text) else FORMULA_START.sub(r"\1'", text)


def to_csv(frame: pd.DataFrame | LongTable, language: str = "en") -> bytes:
    """The columns, without the index, as Excel expects them in that language."""
    separator, decimal = (";", ",") if language == "pt" else (",", ".")

    def cell(value: Any) -> Any:
        if isinstance(value, numbers.Number):
            return str(value).replace(".", decimal)
        return inert(str(value))

    def written(column: pd.Series) -> pd.Series:
        return column if column.dtype.kind in "biufM" else column.astype(object).map(cell, na_action="ignore")

    def write(quoting: Any) -> bytes | None:
        file = io.BytesIO()
        file.write(codecs.BOM_UTF8)  # without the mark, Excel garbles accents
        for start, part in parts(frame):
            table = pd.DataFrame({position: written(column) for position, (_, column) in enumerate(part.items())})
            header = False if start else [inert(str(name)) for name in part.columns]
            text = table.to_csv(
                index=False, header=header, sep=separator, decimal=decimal, lineterminator="\r\n", quoting=quoting
            )
            # Cut at its semicolon, -2,5+A1; is one formula.
            if quoting != csv.QUOTE_ALL and separator == "," and re.search(r"(?m)^[-+].*;", text):
                return None
            file.write(text.encode())
        return file.getvalue()

    return write(csv.QUOTE_MINIMAL) or write(csv.QUOTE_ALL) or b""


def parts(frame: pd.DataFrame | LongTable) -> Iterator[tuple[int, pd.DataFrame]]:
    """Stretches of rows, each with its start, so that the cells are never all Python objects at once."""
    if isinstance(frame, LongTable):
        for start in range(0, max(frame.length, 1), LONG_ROWS):
            stretch = frame.stretch(slice(start, start + LONG_ROWS))
            yield from ((start + offset, part) for offset, part in parts(stretch))
        return
    size = max(FEWEST_ROWS, CELLS_AT_A_TIME // max(frame.shape[1], 1))
    for start in range(0, max(len(frame), 1), size):
        yield start, frame.iloc[start : start + size]


def writing_bytes(frame: pd.DataFrame) -> int:
    """About the most memory that writing it takes, in either format."""
    _, part = next(parts(frame))
    return 400 * part.size + 4 * frame.size + int(1.25 * frame.memory_usage().sum())


def to_xlsx(frame: pd.DataFrame | LongTable, spelled: Mapping[int, np.ndarray] | None = None) -> bytes:
    """The columns, without the index, as a workbook of one sheet.

    `spelled` marks, by a column's position, the cells whose text is a plain decimal that is to become a number.
    XlsxWriter holds every cell in memory or else on disk. So it makes only the frame, into which the rows are streamed.
    """
    length = frame.length if isinstance(frame, LongTable) else len(frame)
    header = (frame.stretch(slice(1)) if isinstance(frame, LongTable) else frame).columns
    if length > EXCEL_ROWS or len(header) > EXCEL_COLUMNS:
        raise InputError("too_large_for_excel", rows=EXCEL_ROWS, columns=EXCEL_COLUMNS)
    file = io.BytesIO()
    letters = [xl_col_to_name(position) for position in range(len(header))]
    with ZipFile(empty_workbook(len(header))) as empty, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=2) as book:
        for name in empty.namelist():
            if name != SHEET:
                book.writestr(name, empty.read(name))
        head, tail = re.split("<sheetData>.*</sheetData>", empty.read(SHEET).decode())
        last_cell = xl_rowcol_to_cell(length, max(len(header) - 1, 0))
        head = re.sub('<dimension ref="[^"]*"', f'<dimension ref="A1:{last_cell}"', head)
        with book.open(SHEET, "w") as sheet:
            names = [f' s="{BOLD}"{text_cell(str(name))}' for name in header]
            sheet.write(f"{head}<sheetData>{row_of(1, letters, names)}".encode())
            for start, part in parts(frame):
                marks = {position: mask[start : start + len(part)] for position, mask in (spelled or {}).items()}
                columns = [cells_of(column, marks.get(position)) for position, (_, column) in enumerate(part.items())]
                rows = enumerate(zip(*columns, strict=True), start + 2)
                sheet.write("".join(row_of(number, letters, cells) for number, cells in rows).encode())
            sheet.write(f"</sheetData>{tail}".encode())
    return file.getvalue()


def empty_workbook(columns: int) -> io.BytesIO:
    """With a frozen first row and the `STYLES`, which are numbered from 1 in the order of their first use."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, columns - 1, COLUMN_WIDTH)
        for position, style in enumerate(STYLES):
            sheet.write_blank(0, position, None, book.add_format(style))
    return file
