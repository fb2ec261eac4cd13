"""CSV, TSV and other text -> a grid."""

import io
import re
from contextlib import suppress
from dataclasses import replace

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.notes import InputError, Note
from mlcore.tables import limits
from mlcore.tables.grid import Cells, Grid
from mlcore.tables.numbers import is_number
from mlcore.tables.separators import SEPARATORS, find_separator, is_prose, lacks_first_name, usual_width
from mlcore.tables.splitting import NO_SEPARATOR, split_cells, split_lines

# Each name that chardet may give, and the option that stands for it.
DETECTED = {"ascii": "utf-8", "utf-8-sig": "utf-8", "windows-1252": "cp1252"}
# In a short file, chardet often takes Windows text for that of DOS or a Mac, so those are left to the user's switch.
DETECTABLE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
ONE_BYTE_ENCODINGS = ("cp1252", "cp850", "mac-roman", "cp1250")
ENCODINGS = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", *ONE_BYTE_ENCODINGS)
GARBLED = re.compile("[\ufffd‚ƒ†‡ˆ‹›ŽŸ¤]|[A-Za-z][¡¢£Æ“”„—–‰][a-z]|[a-z][À-ÖØ-Þ]")
CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")  # as in UTF-16, and in what is not text
SAMPLE_LINES = 150
WEB_PAGE = re.compile(rb"\s*(<[?!]|<(html|head|body|meta|style|div|table)\b|MIME-Version:)", re.I)
DOCUMENT = re.compile(rb'\s*(%PDF|\{\\rtf|\{\s*["}]|\[\s*([\[{\]]|"[^"]*"\s*,|[-\d.,\s]+\]\s*$)|<svg\b)')


def read_delimited(data: bytes, given: str | None) -> Grid:
    found = given or _detect(data)
    if found is None:
        raise InputError("tables.not_a_table")
    encoding = DETECTED.get(found.lower(), found.lower())
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace").read().removeprefix("\ufeff")
    except UnicodeError:  # UTF-16 was asked for, and the file has no byte order mark
        raise InputError("tables.not_a_table") from None
    notes = []
    if not given and encoding in ONE_BYTE_ENCODINGS:
        is_doubtful = GARBLED.search(text, 0, limits.MEGABYTE)
        notes.append(Note("tables.check.encoding" if is_doubtful else "tables.encoding", encoding=encoding))
    in_utf8 = text.encode()
    del text  # on a large file, each copy counts
    if in_utf8 == data:
        in_utf8 = data
    grid = _split(in_utf8)
    return replace(grid, notes=(*notes, *grid.notes), encoding=encoding)


def _detect(data: bytes) -> str | None:
    """Clean UTF-8 spares chardet, whose models would take 23 MB for as long as the process lives."""
    if not CONTROL.search(data, 0, limits.MEGABYTE // 10):
        with suppress(UnicodeError):
            data.decode()
            return "utf-8"
    return chardet.detect(data, max_bytes=len(data), include_encodings=DETECTABLE)["encoding"]


def split_again(grid: Grid) -> Grid:
    """A spreadsheet that opens a CSV file with the wrong separator leaves each line whole, or cuts it at its commas."""
    sample = [",".join(row).rstrip(",") for row in grid.rows(np.arange(min(len(grid.lines), SAMPLE_LINES)))]
    sample = [line for line in sample if line]
    is_cut = any(cells.filled().any() for cells in grid.columns[1:])
    if is_cut:
        separator = ";"
        header = next((line for line in sample if ";" in line), ",")
        if "," in header or grid.separator == ";":
            return grid
        sample = sample[sample.index(header) :]
    else:
        separator = find_separator(sample)
    if separator in (" ", NO_SEPARATOR) or usual_width(split_lines(sample, separator))[1] < len(sample):
        return grid
    if is_number(sample[0]) or f"{separator} " in sample[0]:  # 1,5 and "Silva, Ana" are one value each
        return grid
    parts = [cells.spelled().fill_null("") for cells in grid.columns]
    lines = pc.utf8_rtrim(pc.binary_join_element_wise(*parts, ","), ",") if is_cut else parts[0]
    split = _split("\n".join([""] * (grid.lines[0] - 1) + lines.to_pylist()).encode())
    notes = (*grid.notes, Note("tables.check.rejoined" if is_cut else "tables.split"), *split.notes)
    return replace(split, notes=notes, sheets=grid.sheets, sheet=grid.sheet, encoding=grid.encoding)


def _split(data: bytes) -> Grid:
    if WEB_PAGE.match(data[:1000]):
        raise InputError("tables.web_page")
    if DOCUMENT.match(data[:1000]):
        raise InputError("tables.not_a_table")
    data = _without_empty_end(data)
    sample = [line for line in data[: limits.MEGABYTE].decode(errors="ignore").split("\n", 10_000)[:10_000] if line]
    sample = sample[:SAMPLE_LINES]
    separator = find_separator(sample)
    rows = split_lines(sample, separator)
    if is_prose(sample, rows, separator):
        raise InputError("tables.not_a_table")
    grid = _read_rows(data, separator, usual_width(rows)[0])
    return _with_row_names(grid) if lacks_first_name(sample, rows, separator) else grid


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


def _read_rows(data: bytes, separator: str, width: int) -> Grid:
    line_count = data.count(b"\n") + (not data.endswith(b"\n"))
    # A blank line is no row, and a row with quotation marks may take several lines. The exact count comes later.
    fewest_rows = line_count // 10
    if line_count * width > limits.MAX_CELLS or line_count > limits.MAX_ROWS:
        fewest_rows = max(fewest_rows, line_count - 2 * data.count(b"\n\n") - 5 * data.count(b'"'))
    limits.check_shape(fewest_rows, width, limits.MARGIN_ROWS)
    limits.check_unpacked(4 * line_count * width)
    columns, widths = split_cells(data, separator, width)
    heights = np.ones(len(widths), int)
    lines = []
    if len(widths) < line_count:  # some rows may take several lines
        lines = data.decode().split("\n")
        for column in columns:
            heights += pc.count_substring(column, "\n").fill_null(0).to_numpy()
    starts = np.cumsum(heights) - heights
    broken, strays = [], []
    for start, height in zip(starts[heights > 1].tolist(), heights[heights > 1].tolist(), strict=True):
        spanned = lines[start : start + height]
        if "".join(spanned).count('"') % 2:
            raise InputError("tables.open_quote", line=start + 1)
        if _are_rows([line.split(separator) for line in spanned if line], width):
            strays += [start + 1, start + height]
        else:
            broken.append(start + 1)
    if strays:
        return _with_plain_quotes(lines, strays, separator, width)
    notes = (Note("tables.line_breaks", count=len(broken), lines=broken),) if broken else ()
    return Grid([Cells.of(column) for column in columns], starts + 1, notes, separator, widths)


def _are_rows(lines: list[list[str]], width: int) -> bool:
    """Whether the lines between two quotation marks are rows like the others, and not the text of one cell."""
    full = [cells for cells in lines if len(cells) == width]
    if width < 2 or len(full) < 0.8 * len(lines):
        return False
    columns = zip(*full, strict=True)
    is_ditto = '"' in lines[0] and '"' in lines[-1]
    return len(full) > 3 or is_ditto or any(all(is_number(cell.strip('" ')) for cell in column) for column in columns)


def _with_plain_quotes(lines: list[str], numbers: list[int], separator: str, width: int) -> Grid:
    """Read again, with the unpaired quotation marks of some lines as ordinary characters."""
    before = list(lines)
    for number in numbers:
        cells = lines[number - 1].split(separator)
        escaped = ['"' + cell.replace('"', '""') + '"' if cell.count('"') % 2 else cell for cell in cells]
        lines[number - 1] = separator.join(escaped)
    if lines == before:
        raise InputError("tables.open_quote", line=numbers[0])
    grid = _read_rows("\n".join(lines).encode(), separator, width)
    return replace(grid, notes=(Note("tables.check.stray_quotes", lines=numbers), *grid.notes))


def _with_row_names(grid: Grid) -> Grid:
    """Move each name one column to the right."""
    names = [pa.nulls(1, pa.string()), *(column.text[:1] for column in grid.columns)]
    pairs = zip(names, grid.columns, strict=False)
    columns = [Cells.of(pa.concat_arrays([name, cells.text[1:]])) for name, cells in pairs]
    widths = None if grid.widths is None else np.r_[len(columns), grid.widths[1:]]
    return replace(grid, columns=columns, widths=widths, notes=(*grid.notes, Note("tables.check.row_names")))
