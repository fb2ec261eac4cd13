"""CSV, TSV and other text -> a grid."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, zip_longest

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.csv

from mlcore.notes import InputError, Note
from mlcore.tables import limits
from mlcore.tables.grid import Cells, Grid, trimmed
from mlcore.tables.numbers import is_number
from mlcore.tables.separators import SEPARATORS, find_separator, is_prose, split_lines, usual_width

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
SAMPLE_LINES = 150
BATCH_CELLS = 200_000
FEW_SHORT_LINES = 1000
DOCUMENT = re.compile(
    rb'\s*(%PDF|\{\\rtf|\{\s*["}]|\[\s*([\[{\]]|"[^"]*"\s*,|[-\d.,\s]+\]\s*$)|<[?!]|<(html|table|svg)\b)', re.I
)


def read_delimited(data: bytes) -> Grid:
    encoding = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError("tables.not_a_table")
    grid = _split(io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace").read().encode())
    notes = [Note("tables.encoding", encoding=encoding)] if "1252" in encoding else []
    return replace(grid, notes=(*notes, *grid.notes))


def split_lone_column(grid: Grid) -> Grid:
    """A spreadsheet that opens a CSV file with the wrong separator puts each whole line in one cell."""
    if not grid.columns or any(cells.filled().any() for cells in grid.columns[1:]):
        return grid
    text = grid.columns[0].spelled()
    sample = text.drop_null()[:SAMPLE_LINES].to_pylist()
    separator = find_separator(sample)
    if separator in " \0" or usual_width(split_lines(sample, separator))[1] < len(sample):
        return grid
    if is_number(sample[0]) or f"{separator} " in sample[0]:  # 1,5 and "Silva, Ana" are one value each
        return grid
    split = _split("\n".join([""] * (grid.lines[0] - 1) + text.fill_null("").to_pylist()).encode())
    return replace(split, notes=(*grid.notes, Note("tables.split"), *split.notes), sheets=grid.sheets, sheet=grid.sheet)


def _split(data: bytes) -> Grid:
    if DOCUMENT.match(data[:1000]):
        raise InputError("tables.not_a_table")
    data = _without_empty_end(data)
    sample = [line for line in data[: limits.MEGABYTE].decode(errors="ignore").split("\n", 10_000)[:10_000] if line]
    sample = sample[:SAMPLE_LINES]
    separator = find_separator(sample)
    rows = split_lines(sample, separator)
    if is_prose(sample, rows, separator):
        raise InputError("tables.not_a_table")
    if any(cell.startswith('="') for row in rows for cell in row):  # ="007" keeps a spreadsheet from dropping zeros
        data = re.sub(rb'(?m)(^|[\t;|,])=("[^"\n]*")', rb"\1\2", data)
    data = data.replace(b"\t", b" ") if separator == " " else data
    width = usual_width(rows)[0]
    line_count = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n"))) + (not data.endswith(b"\n"))
    _check_size(data, line_count, width)
    grid = _read_rectangle(data, separator, width, line_count) or _read_ragged(data, separator)
    if (data.startswith(b'"') or separator == " ") and _lacks_first_name(rows):
        grid = _with_row_names(grid)
    return replace(grid, separator=separator)


def _without_empty_end(data: bytes) -> bytes:
    """Spreadsheets may export a million rows of bare separators below the data."""
    nothing = b" \n\x1a" + SEPARATORS.encode()
    if data[-2:].strip(nothing):  # the usual case, which needs no copy
        return data
    end = len(data.rstrip(nothing))
    if not end:
        raise InputError("tables.empty")
    line_end = data.find(b"\n", end)
    return data if line_end < 0 else data[:line_end]


def _check_size(data: bytes, line_count: int, width: int) -> None:
    """Count the rows without splitting them. Blank lines and line breaks inside quotes start no row."""
    rows = line_count
    if line_count <= 10 * limits.MAX_ROWS and (line_count > limits.MAX_ROWS or line_count * width > limits.MAX_CELLS):
        rows, inside = 1, False
        for start in range(0, len(data), limits.MEGABYTE):
            block = np.frombuffer(data[start : start + limits.MEGABYTE], np.uint8)
            quoted = np.logical_xor.accumulate(block == ord('"')) ^ inside
            ends = (block == ord("\n")) & ~quoted
            rows += int(ends.sum() - (ends[1:] & ends[:-1]).sum())
            inside = quoted[-1]
    limits.check_shape(rows, width, limits.MARGIN_ROWS)


def _read_rectangle(data: bytes, separator: str, width: int, line_count: int) -> Grid | None:
    """The quick way, for a file in which each line is one row and all but a few are equally wide."""
    if separator in " \0" or (b'"' in data and f'{separator} "'.encode() in data):
        return None
    names = [str(index) for index in range(width)]
    short: dict[int, list[str]] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        if (
            row.actual_columns > width
            or len(short) == FEW_SHORT_LINES
            or not (fields := split_lines([row.text], separator))
        ):
            return "error"
        short[row.number - 1] = fields[0]
        return "skip"

    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=limits.MEGABYTE),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    if len(table) + len(short) != line_count:
        return None
    widths = None
    if short:
        widths = np.full(line_count, width)
        widths[list(short)] = [len(fields) for fields in short.values()]
        order = np.argsort(np.r_[np.delete(np.arange(line_count), list(short)), list(short)], kind="stable")
        rows = [dict(zip(names, fields, strict=False)) for fields in short.values()]
        table = pa.concat_tables([table, pa.Table.from_pylist(rows, table.schema)]).take(order)
    columns = [Cells(trimmed(column.combine_chunks())) for column in table.columns]
    return Grid(columns, np.arange(1, line_count + 1), widths=widths)


def _records(data: bytes, separator: str) -> Iterator[tuple[int, int, list[str]]]:
    """Each row's first line, last line and fields."""
    latest = ""

    def lines() -> Iterator[str]:
        nonlocal latest
        for line in io.BytesIO(data):
            latest = line.decode().strip() + "\n" if separator == " " else line.decode()
            yield latest

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        first = reader.line_num + 1
        try:
            fields = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # Text after a closing quote is harmless. A quote that never closes would swallow the rows below it.
            lenient = split_lines([latest.rstrip("\n")], separator)
            if reader.line_num > first or not lenient:
                raise InputError("tables.open_quote", line=first) from None
            fields = lenient[0]
        yield first, reader.line_num, fields


def _read_ragged(data: bytes, separator: str) -> Grid:
    """Read in batches, so that the cells are never all Python strings at once."""
    records = _records(data, separator)
    chunks: list[list[pa.Array]] = []
    lines: list[int] = []
    widths: list[int] = []
    broken: list[int] = []
    count = 0
    while batch := list(islice(records, BATCH_CELLS // max(len(chunks), 20) if chunks else 100)):
        firsts, _, rows = zip(*batch, strict=True)
        width = max(1, len(chunks), *map(len, rows))
        count += len(rows) - rows.count([])
        limits.check_shape(count, width, limits.MARGIN_ROWS)
        limits.check_unpacked(4 * width * (len(lines) + len(rows)))  # a blank line still takes its place in each column
        chunks += [[pa.nulls(len(lines), pa.string())] for _ in range(width - len(chunks))]
        for chunk, cells in zip_longest(chunks, zip_longest(*rows), fillvalue=(None,) * len(rows)):
            chunk.append(pa.array(cells, pa.string()))  # type: ignore[union-attr]
        lines += firsts
        widths += map(len, rows)
        broken += [first for first, last, _ in batch if last > first]
    notes = (Note("tables.line_breaks", count=len(broken), lines=broken),) if broken else ()
    columns = [Cells(trimmed(pa.concat_arrays(chunk))) for chunk in chunks]
    return Grid(columns, np.array(lines), notes, widths=np.array(widths))


def _lacks_first_name(rows: list[list[str]]) -> bool:
    """R and pandas print row names as a first column that has no place in the header."""
    header, *below = rows
    one_more = all(len(row) == len(header) + 1 and row[-1] for row in below if row)
    return len(header) > 1 and bool(below) and one_more and any(map(is_number, below[0]))


def _with_row_names(grid: Grid) -> Grid:
    names = [pa.nulls(1, pa.string()), *(column.text[:1] for column in grid.columns)]
    columns = [
        Cells(pa.concat_arrays([name, cells.text[1:]])) for name, cells in zip(names, grid.columns, strict=False)
    ]
    widths = None if grid.widths is None else np.r_[len(columns), grid.widths[1:]]
    return replace(grid, columns=columns, widths=widths, notes=(*grid.notes, Note("tables.check.row_names")))
