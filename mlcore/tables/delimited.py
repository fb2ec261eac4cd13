"""CSV, TSV and other text -> a grid."""

import csv
import io
import re
import unicodedata
from collections import Counter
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

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
SEPARATORS = "\t;|,"  # the comma comes last, because it also stands inside numbers and sentences
SAMPLE_LINES = 200
BATCH_CELLS = 200_000
DOCUMENT = re.compile(
    rb'\s*(%PDF|\{\\rtf|\{\s*["}]|\[\s*([\[{\]]|"[^"]*"\s*,|[-\d.,\s]+\]\s*$)|<[?!]|<(html|table|svg)\b)', re.I
)


def read_delimited(data: bytes) -> Grid:
    encoding = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError("tables.not_a_table")
    if encoding != "ascii":  # ASCII is UTF-8 already
        data = unicodedata.normalize("NFC", data.decode(encoding, errors="replace")).lstrip("\ufeff").encode()
    if DOCUMENT.match(data[:1000]):
        raise InputError("tables.not_a_table")
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    data = _without_empty_end(data)
    sample = [line for line in data[: limits.MEGABYTE].decode(errors="ignore").split("\n", 10_000)[:10_000] if line]
    sample = sample[:SAMPLE_LINES]
    separator = _separator(sample)
    rows = _split(sample, separator)
    if _is_prose(sample, rows, separator):
        raise InputError("tables.not_a_table")
    width = _usual_width(rows)[0]
    line_count = data.count(b"\n") + (not data.endswith(b"\n"))
    _check_size(data, line_count, width)
    grid = _read_rectangle(data, separator, width, line_count) or _read_ragged(data, separator)
    if (data.startswith(b'"') or separator == " ") and _lacks_first_name(rows):
        grid = _with_row_names(grid)
    notes = [Note("tables.encoding", encoding=encoding)] if "1252" in encoding else []
    return replace(grid, separator=separator, notes=(*notes, *grid.notes))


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


def _split(lines: list[str], separator: str) -> list[list[str]]:
    lines = [line.strip() if separator == " " else line for line in lines]
    try:
        return list(csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True))
    except csv.Error:  # a cell of absurd length
        return []


def _usual_width(rows: list[list[str]]) -> tuple[int, int]:
    """The commonest count of fields among the lines that have several, and how many lines have it."""
    counts = Counter(len(row) for row in rows if len(row) > 1)
    return max(counts.items(), key=lambda item: (item[1], item[0]), default=(1, 0))


def _separator(lines: list[str]) -> str:
    """The character that cuts most lines into the same number of fields. NUL, which cuts nothing, means one column."""
    if declared := re.fullmatch(r'"?sep=([\t;|,:~^ ])"?[\t;|,]*', lines[0] if lines else "", re.I):
        return declared[1]
    splits = {separator: _split(lines, separator) for separator in SEPARATORS}
    even = {separator: _usual_width(rows)[1] for separator, rows in splits.items()}
    best = max(SEPARATORS, key=lambda separator: even[separator])
    if best == ",":
        # Decimal commas can cut the data evenly, but they leave the header whole.
        for rival in SEPARATORS[:-1]:
            cut = [line for line in lines if rival in line]
            if 2 * len(cut) > even[","] and any("," not in line for line in cut):
                return rival
    if lines and best not in lines[0]:
        if all(is_number(line.strip()) or "," not in line for line in lines[1:]) and best == ",":
            return "\0"
        words = _split(lines, " ")
        width, count = _usual_width(words)
        if count >= max(2, len(words) - 1) and len(words[0]) >= max(2, width - 1) and any(map(is_number, words[-1])):
            return " "
    # Titles may outnumber the rows of a small table, but a stray comma does not cut a list of names.
    bare = sum(bool(re.search(rf"[{best}]\S", line)) for line in lines)
    return best if bare >= 3 or (even[best] and even[best] >= min(len(splits[best]) / 4, 10)) else "\0"


def _is_prose(lines: list[str], rows: list[list[str]], separator: str) -> bool:
    """Sentences: several words to a cell, hardly a number, and a space after each comma or semicolon."""
    cells = [cell for row in rows for cell in row if cell.strip()]
    if not cells:
        return True
    bare = sum(bool(re.search(r"[,;]\S", line)) for line in lines)
    if separator not in ",;\0" or 2 * bare >= len(lines):
        return False
    return sum(len(cell.split()) for cell in cells) >= 3 * len(cells) and 10 * sum(map(is_number, cells)) < len(cells)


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
    """The quick way, for a file in which each line is one row and all are equally wide."""
    if separator in " \0" or (b'"' in data and f'{separator} "'.encode() in data):
        return None
    names = [str(index) for index in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=limits.MEGABYTE),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    if len(table) != line_count:
        return None
    return Grid([Cells(trimmed(column.combine_chunks())) for column in table.columns], np.arange(1, line_count + 1))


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
            lenient = _split([latest.rstrip("\n")], separator)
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
