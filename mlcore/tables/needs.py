"""How much memory reading a file needs, worked out from its shape before it is read."""

import io
from contextlib import suppress
from zipfile import ZipFile

from mlcore.notes import InputError
from mlcore.tables import limits
from mlcore.tables.extents import xlsx_extents
from mlcore.tables.parquet import PARQUET, measure_parquet
from mlcore.tables.separators import SEPARATORS
from mlcore.tables.workbooks import COMPOUND_FILE, DAMAGE, ZIP

# Bytes at the peak of reading, as measured: for each byte of text, each row, and each cell of a kind of file.
PER_BYTE, PER_ROW, PER_TEXT_CELL, PER_PARQUET_CELL, PER_SHEET_CELL = 4, 100, 17, 40, 125
PER_COLUMN, PER_BYTE_TYPED = 20_000, 1.6
PER_PLACE = 50  # for each blank cell of a sheet
BYTES_OF_XLS_CELL, BYTES_OF_ODS_CELL = 6, 60  # the fewest in the file, since neither tells its shape unread


def reading_bytes(data: bytes) -> tuple[int, int]:
    """About the most bytes that `read_table` takes at once, and the file's rows: 0 where it does not tell them.

    >>> reading_bytes(b"price,sales\\n" + b"1.5,20\\n" * 9999)
    (1652008, 10000)
    """
    if data.startswith(PARQUET) and data.endswith(PARQUET):
        rows, columns, text = measure_parquet(data)
        return PER_ROW * rows + PER_PARQUET_CELL * rows * columns + PER_BYTE * text, rows
    if data.startswith(COMPOUND_FILE):
        return PER_SHEET_CELL * len(data) // BYTES_OF_XLS_CELL, 0
    if data.startswith(ZIP):
        with suppress(*DAMAGE), ZipFile(io.BytesIO(data)) as archive:  # the reader will name the fault
            return workbook_bytes(archive)
        return 0, 0
    rows = max(data.count(b"\n"), data.count(b"\r"), 1)
    head = data[: limits.MEGABYTE]
    separators = max(head.count(mark.encode()) for mark in SEPARATORS) * len(data) // max(len(head), 1)
    cells, columns = rows + separators, min(separators // rows + 1, limits.MAX_COLUMNS)
    per_cell = PER_TEXT_CELL + (8 if 8 * rows < limits.MEGABYTE else 0)  # a short column's freed copy stays in the heap
    peak = max(PER_BYTE * len(data), int(PER_BYTE_TYPED * len(data)) + per_cell * cells)  # splitting, and then typing
    return peak + PER_ROW * rows + PER_COLUMN * columns, rows


def workbook_bytes(archive: ZipFile) -> tuple[int, int]:
    sizes = {part.filename: part.file_size for part in archive.infolist()}
    limits.check_unpacked(sum(sizes.values()), sum(part.compress_size for part in archive.infolist()))
    if "xl/workbook.xml" not in sizes:
        return PER_SHEET_CELL * sum(sizes.values()) // BYTES_OF_ODS_CELL, 0
    needs = [(0, 0)]
    for extent in xlsx_extents(archive).values():
        with suppress(InputError):  # such a sheet is never loaded
            extent.check()
            needs.append(
                (PER_SHEET_CELL * extent.cells + PER_PLACE * (extent.rows * extent.columns - extent.cells), extent.rows)
            )
    need, rows = max(needs)
    return need + PER_BYTE * sizes.get("xl/sharedStrings.xml", 0), rows
