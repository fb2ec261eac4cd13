"""xlsx, xls and ods -> a grid."""

import io
import zlib
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import numpy as np
import pyarrow as pa
import python_calamine as calamine

from mlcore.notes import InputError, Note
from mlcore.progress import checkpoint
from mlcore.tables import limits
from mlcore.tables.extents import Extent, check_ods, xlsx_extents
from mlcore.tables.grid import LARGEST_EXACT, Cells, Grid, trimmed

ZIP = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # xls, and any workbook that has a password
BATCH_CELLS = 100_000
DAMAGE = (
    calamine.CalamineError,
    BadZipFile,
    zlib.error,
    ParseError,
    LookupError,
    ValueError,
    EOFError,
    RuntimeError,
    OSError,
)


def read_workbook(data: bytes, sheet: str | None, keep_cells: bool) -> Grid:
    try:
        extents = _measure(data) if data.startswith(ZIP) else None
        with calamine.load_workbook(io.BytesIO(data)) as workbook:
            return _read_sheet(workbook, sheet, extents, keep_cells)
    except calamine.PasswordError:
        raise InputError("tables.password") from None
    except InputError:
        raise
    except DAMAGE:
        raise InputError("tables.damaged") from None


def _measure(data: bytes) -> dict[str, Extent] | None:
    with ZipFile(io.BytesIO(data)) as archive:
        limits.check_unpacked(sum(part.file_size for part in archive.infolist()), len(data))
        names = archive.namelist()
        if "xl/workbook.xml" in names:
            return xlsx_extents(archive)
        if "mimetype" not in names or b"spreadsheet" not in archive.read("mimetype"):
            raise InputError("tables.not_a_table")
        check_ods(archive)
        return None


def _read_sheet(
    workbook: calamine.CalamineWorkbook, name: str | None, extents: dict[str, Extent] | None, keep_cells: bool
) -> Grid:
    listed = [sheet for sheet in workbook.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in listed]
    if extents is None:  # xls and ods, whose sheets are in memory by now
        loaded = (workbook.get_sheet_by_name(each, load_merged_cells=False) for each in names)
        extents = {each.name: Extent(each.height, each.width, each.height * each.width) for each in loaded}
    if name is not None and name not in names:
        raise InputError("tables.no_such_sheet", sheet=name, sheets=names)
    candidates = _candidates(listed, extents)
    notes = []
    if name is None:
        name, rivals = _likeliest_sheet(candidates)
        if rivals:
            notes.append(Note("tables.check.sheet", sheet=name, others=rivals))
    if len(names) > 1 and not notes:
        notes.append(Note("tables.sheet", sheet=name, others=[each for each in names if each != name]))
    extents[name].check()
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=extents[name].merged)
    if extents[name].unsaved:
        notes.append(Note("tables.check.formulas", count=extents[name].unsaved))
    if sheet.end is None:
        raise InputError("tables.empty_sheet", sheet=name)
    limits.check_shape(sheet.height, sheet.width, limits.MARGIN_ROWS)
    columns = _columns(sheet)
    lines = np.arange(sheet.end[0] + 2 - len(columns[0].text), sheet.end[0] + 2)
    if extents[name].merged:
        columns, count = _fill_merged(columns, sheet, int(lines[0]) - 1, sheet.end[1] + 1 - len(columns))
        if count:
            notes.append(Note("tables.merged", count=count))
    if keep_cells:
        values = np.array(
            [[*map(_plain, row)] for row in sheet.iter_rows(preserve_errors=True, empty_as_none=True)], object
        )
        columns = [replace(cells, original=values[:, index]) for index, cells in enumerate(columns)]
    return Grid(columns, lines, tuple(notes), sheets=tuple(names), sheet=name)


def _candidates(listed: list[calamine.SheetMetadata], extents: dict[str, Extent]) -> dict[str, Extent]:
    """The sheets that hold something. Hidden ones count only where there is no other."""
    filled = [sheet for sheet in listed if sheet.name in extents and extents[sheet.name].cells]
    if not filled:
        raise InputError("tables.empty")
    shown = [sheet for sheet in filled if sheet.visible == calamine.SheetVisibleEnum.Visible]
    return {sheet.name: extents[sheet.name] for sheet in shown or filled}


def _likeliest_sheet(candidates: dict[str, Extent]) -> tuple[str, list[str]]:
    """The first of the large sheets, and the other tables. A cover or a list of variables is small beside the data."""
    tables = {name: extent for name, extent in candidates.items() if 1 not in (extent.rows, extent.columns)}
    considered = tables or candidates
    largest = max(extent.cells for extent in considered.values())
    chosen = next(name for name, extent in considered.items() if 2 * extent.cells >= largest)
    rivals = [name for name, extent in tables.items() if name != chosen and extent.cells >= 10]
    return chosen, rivals


def _columns(sheet: calamine.CalamineSheet) -> list[Cells]:
    """Convert in batches, so that the cells are never all Python objects at once."""
    rows = sheet.iter_rows(preserve_errors=True, empty_as_none=True)
    batches, seen, cells = [], 0, 0
    while batch := list(islice(rows, BATCH_CELLS // sheet.width)):
        checkpoint()
        batches.append([_split(column) for column in zip(*batch, strict=True)])
        seen += len(batch)
        cells += sum(
            len(text) - text.null_count + np.count_nonzero(numbers == numbers) for text, numbers in batches[-1]
        )
        if seen > limits.MARGIN_ROWS and cells * 50 < seen * sheet.width:  # xls has no scan ahead of loading
            Extent(sheet.height, sheet.width, cells).check()
    return [
        Cells(trimmed(pa.concat_arrays([text for text, _ in parts])), np.concatenate([numbers for _, numbers in parts]))
        for parts in zip(*batches, strict=True)
    ]


def _split(cells: tuple[Any, ...]) -> tuple[pa.Array, np.ndarray]:
    """The text and the stored numbers among some cells."""
    kinds = set(map(type, cells)) - {type(None)}
    if kinds <= {float, int}:
        return pa.nulls(len(cells), pa.string()), np.array(cells, float)
    if kinds == {str}:
        return pa.array(cells, pa.string()), np.full(len(cells), np.nan)
    numbers = np.array([cell if type(cell) in (float, int) else None for cell in cells], float)
    return pa.array([_spell(cell) for cell in cells], pa.string()), numbers


def _plain(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < LARGEST_EXACT:
        return int(cell)
    return cell.value if isinstance(cell, calamine.CellError) else cell


def _spell(cell: Any) -> str | None:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if cell is None or isinstance(cell, float | int):
        return None
    if isinstance(cell, calamine.CellError):
        return cell.value
    if isinstance(cell, timedelta):
        sign = "-" if cell < timedelta() else ""
        minutes, seconds = divmod(round(abs(cell).total_seconds()), 60)
        return f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return cell.isoformat() if isinstance(cell, date) else str(cell)


def _fill_merged(columns: list[Cells], sheet: calamine.CalamineSheet, top: int, left: int) -> tuple[list[Cells], int]:
    """A cell merged down several rows belongs to each of them."""
    sources: dict[int, np.ndarray] = {}
    count = 0
    for (first, column), (last, last_column) in sheet.merged_cell_ranges:
        if last > first >= top and column == last_column and 0 <= column - left < len(columns):
            if column - left not in sources:
                sources[column - left] = np.arange(len(columns[0].text))
            sources[column - left][first - top : last - top + 1] = first - top
            count += 1
    filled = list(columns)
    for index, rows in sources.items():
        numbers = columns[index].numbers
        filled[index] = Cells(columns[index].text.take(rows), None if numbers is None else numbers[rows])
    return filled, count
