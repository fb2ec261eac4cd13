"""`read_table` and what it returns."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from mlcore.notes import InputError, Note
from mlcore.tables import limits
from mlcore.tables.columns import COLUMN_TYPES, DATE_ORDERS, DECIMAL_MARKS, type_columns
from mlcore.tables.delimited import ENCODINGS, read_delimited, split_again
from mlcore.tables.layout import Layout, find_layout, name_columns
from mlcore.tables.parquet import PARQUET, read_parquet
from mlcore.tables.workbooks import COMPOUND_FILE, ZIP, read_workbook

Source = str | os.PathLike[str] | IO[bytes] | IO[str]
DOUBT = "tables.check."  # how the id of such a note starts


@dataclass(frozen=True, eq=False)
class Table:
    """A file as it was read. Each option of `read_table` has a field of its name, with the reading in use."""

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
    encoding: str | None = None  # None unless the file is text
    dash_is_zero: bool | None = None  # None unless a number column holds a dash
    codes: Mapping[str, Mapping[float, bool]] = field(default_factory=dict)  # what may mean missing, and if it does
    cells: pd.DataFrame | None = None  # with `keep_cells`: the rows of `frame`, just as the file holds them

    @property
    def missing_codes(self) -> dict[str, list[float]]:
        """For each column with a number such as 999 that may stand for a missing value, those that do."""
        return {name: [code for code in codes if codes[code]] for name, codes in self.codes.items()}

    @property
    def doubts(self) -> tuple[Note, ...]:
        """The notes that ask the user to check something."""
        return tuple(note for note in self.notes if note.id.startswith(DOUBT))

    @property
    def decisions(self) -> tuple[Note, ...]:
        """The other notes, which only inform."""
        return tuple(note for note in self.notes if not note.id.startswith(DOUBT))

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
    missing_codes: Mapping[str, Sequence[float]] | None = None,
    dash_is_zero: bool | None = None,
    encoding: str | None = None,
    keep_cells: bool = False,
) -> Table:
    """Read delimited text, xlsx, xls, ods or Parquet from a path or a file object. Options left out are inferred.

    Args:
        source: The path, or the open file.
        name: The file's name, where `source` has none.
        sheet: Which sheet of a workbook.
        header: The line of the column names, or 0 for none.
        all_rows: Keep what looks like totals, notes or another table.
        decimal: "." or ",".
        date_order: "dmy", "mdy" or "ymd".
        types: "number", "text" or "date", by column. Here and below, names that the file lacks are ignored.
        na_is_label: Whether "NA" is a category, by text column.
        missing_codes: The numbers that stand for a missing value, by column. An empty list keeps every number.
        dash_is_zero: Whether a dash among numbers is zero, and not a missing value.
        encoding: That of a text file, such as "cp850".
        keep_cells: Also give the cells untouched, as `cells`.

    Returns:
        The table: its `frame`, its `notes`, and the options by which it was read.

    >>> import io
    >>> table = read_table(io.StringIO("loja;vendas\\n007;R$ 1.234,50\\n012;R$ (80,00)"))
    >>> table.frame.to_dict("list")
    {'loja': ['007', '012'], 'vendas': [1234.5, -80.0]}
    """
    _check_option("decimal", decimal, DECIMAL_MARKS)
    _check_option("date_order", date_order, DATE_ORDERS)
    _check_option("encoding", encoding, ENCODINGS)
    _check_codes(missing_codes or {})
    for kind in (types or {}).values():
        _check_option("types", kind, COLUMN_TYPES)
    _check_header(header)
    data = _content(source)
    grid = None
    if data.startswith(PARQUET) and data.endswith(PARQUET):
        names, cells, notes = read_parquet(data)
        layout = Layout(names, cells, np.arange(1, len(cells[0].text) + 1), None, notes)
    else:
        is_workbook = data.startswith((ZIP, COMPOUND_FILE))
        grid = split_again(read_workbook(data, sheet, keep_cells) if is_workbook else read_delimited(data, encoding))
        layout = find_layout(grid, header, all_rows)
    columns, written, naming = name_columns(layout)
    limits.check_shape(len(layout.lines), len(columns))
    has_totals = any(note.id == "tables.totals" for note in layout.notes)
    has_totals |= any(re.match("(?i)total$", name) for name in columns)
    typed = type_columns(
        columns,
        layout.lines,
        grid.separator if grid else None,
        has_totals,
        decimal=decimal,
        date_order=date_order,
        types=types or {},
        na_is_label=na_is_label or {},
        missing_codes=missing_codes or {},
        dash_is_zero=dash_is_zero,
    )
    originals = pd.concat([each.as_given() for each in columns.values()], axis=1, keys=written) if keep_cells else None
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
        encoding=grid.encoding if grid else None,
        dash_is_zero=typed.dash_is_zero,
        codes=typed.codes,
        cells=originals,
    )


def _check_option(option: str, value: Any, choices: tuple[str, ...]) -> None:
    if value is not None and value not in choices:
        raise InputError("tables.bad_option", option=option, value=str(value), choices=choices)


def _check_codes(missing_codes: Mapping[str, Any]) -> None:
    for codes in missing_codes.values():
        if not isinstance(codes, list | tuple) or not all(isinstance(code, Real) for code in codes):
            raise InputError("tables.bad_option", option="missing_codes", value=str(codes), choices=("[]", "[99]", "…"))


def _check_header(header: Any) -> None:
    if header is None:
        return
    if isinstance(header, bool) or not isinstance(header, int | np.integer) or header < 0:
        raise InputError("tables.bad_option", option="header", value=str(header), choices=(0, 1, 2, "…"))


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
