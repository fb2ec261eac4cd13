"""`read_table` and what it returns."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from mlcore.notes import InputError, Note
from mlcore.tables import limits
from mlcore.tables.columns import COLUMN_TYPES, DATE_ORDERS, DECIMAL_MARKS, type_columns
from mlcore.tables.delimited import read_delimited, split_lone_column
from mlcore.tables.layout import Layout, find_layout, name_columns
from mlcore.tables.parquet import PARQUET, read_parquet
from mlcore.tables.workbooks import COMPOUND_FILE, ZIP, read_workbook

Source = str | os.PathLike[str] | IO[bytes] | IO[str]


@dataclass(frozen=True, eq=False)
class Table:
    """A file as it was read. The fields from `sheet` on can be passed to `read_table` to read it another way."""

    frame: pd.DataFrame
    notes: tuple[Note, ...]
    name: str
    sheets: tuple[str, ...]  # empty unless the file is a workbook
    sheet: str | None
    header: int | None  # the line of the names, from 1; NO_HEADER (0) without one; None for Parquet
    all_rows: bool
    decimal: str
    date_order: str
    types: Mapping[str, str]
    na_is_label: Mapping[str, bool]  # only the text columns that hold "NA" or its like

    @property
    def doubts(self) -> tuple[Note, ...]:
        """The notes that ask the user to check something. The other notes only inform."""
        return tuple(note for note in self.notes if note.id.startswith("tables.check."))

    @property
    def skips_rows(self) -> bool:
        """Whether `all_rows` would bring any back."""
        return any(note.id in ("tables.totals", "tables.footer", "tables.check.table_below") for note in self.notes)


def read_table(
    source: Source,
    *,
    name: str | None = None,
    sheet: str | None = None,
    header: int | None = None,
    all_rows: bool = False,
    decimal: str | None = None,
    date_order: str | None = None,
    types: Mapping[str, str] | None = None,
    na_is_label: Mapping[str, bool] | None = None,
) -> Table:
    """Read delimited text, xlsx, xls, ods or Parquet from a path or a file object. Options left out are inferred.

    Args:
        source: The path, or the open file.
        name: The file's name, where `source` has none.
        sheet: Which sheet of a workbook.
        header: The line of the column names, or 0 for none.
        all_rows: Keep what looks like totals, notes or another table.
        decimal: "." or ",".
        date_order: "dmy" or "mdy".
        types: "number", "text" or "date", by column. Here and below, names that the file lacks are ignored.
        na_is_label: Whether "NA" is a category, by text column.

    Returns:
        The table: its `frame`, its `notes`, and the options by which it was read.

    >>> import io
    >>> table = read_table(io.StringIO("loja;vendas\\n007;R$ 1.234,50\\n012;R$ (80,00)"))
    >>> table.frame.to_dict("list")
    {'loja': ['007', '012'], 'vendas': [1234.5, -80.0]}
    """
    _check_option("decimal", decimal, DECIMAL_MARKS)
    _check_option("date_order", date_order, DATE_ORDERS)
    for kind in (types or {}).values():
        _check_option("types", kind, COLUMN_TYPES)
    if header is not None and (isinstance(header, bool) or not isinstance(header, int | np.integer) or header < 0):
        raise InputError("tables.bad_option", option="header", value=str(header), choices=(0, 1, 2, "…"))
    data = _content(source)
    grid = None
    if data.startswith(PARQUET) and data.endswith(PARQUET):
        names, cells, notes = read_parquet(data)
        layout = Layout(names, cells, np.arange(1, len(cells[0].text) + 1), None, notes)
    else:
        grid = read_workbook(data, sheet) if data.startswith((ZIP, COMPOUND_FILE)) else read_delimited(data)
        grid = split_lone_column(grid)
        layout = find_layout(grid, header, all_rows)
    columns, naming = name_columns(layout)
    limits.check_shape(len(layout.lines), len(columns))
    typed = type_columns(
        columns,
        layout.lines,
        grid.separator if grid else None,
        decimal=decimal,
        date_order=date_order,
        types=types or {},
        na_is_label=na_is_label or {},
    )
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", "")
    return Table(
        frame=typed.frame,
        notes=(*layout.notes, *naming, *typed.notes),
        name=name or Path(str(path)).name,
        sheets=grid.sheets if grid else (),
        sheet=grid.sheet if grid else None,
        header=layout.header,
        all_rows=all_rows,
        decimal=typed.decimal,
        date_order=typed.date_order,
        types=typed.types,
        na_is_label=typed.na_is_label,
    )


def _check_option(option: str, value: Any, choices: tuple[str, ...]) -> None:
    if value is not None and value not in choices:
        raise InputError("tables.bad_option", option=option, value=str(value), choices=choices)


def _content(source: Source) -> bytes:
    """The file's bytes, of which no more are read than it takes to see that there are too many."""
    try:
        if isinstance(source, str | os.PathLike):
            with open(source, "rb") as file:
                return _content(file)
        if source.seekable():  # the same upload is read again whenever an option changes
            source.seek(0)
        content = source.read(limits.MAX_BYTES + 1)
    except (OSError, UnicodeError):
        raise InputError("tables.cannot_open", file=str(getattr(source, "name", source))) from None
    data = content.encode(errors="replace") if isinstance(content, str) else content
    if len(data) > limits.MAX_BYTES:
        raise InputError("tables.too_large", limit=limits.MAX_BYTES // limits.MEGABYTE)
    if not data:
        raise InputError("tables.empty")
    return data
